"""Our own reader of the Jannersten bar code that bridge cards carry.

`finder.CodeFinder` takes a `table.CodeTable`, and gives the reader its cards. This file imports nothing, so
that the table can be had without OpenCV.

The code is 13 modules, 8.8 mm wide, at each end of a card. It has no checksum, most cards are one module from
another, and most are another card when read backwards. So the reader is built round one rule: a code that is
in any doubt is left unread, with the reason, and nothing is ever filled in to make up 52.

A picture goes through these stages. Those that touch pixels treat all their candidates at once, as arrays.

1. `stripes` finds the places that are striped, at every angle and at every size.
2. `outlines` keeps those that are a run of bars with plain paper at both ends, and measures each,
   with the slant that it has when seen from a corner.
3. `patterns` fits a drawing of every pattern to each outline, at many blurs, and `marks` calls a code sure
   only if one pattern explains it well and far better than the next.
4. `search` runs those three, and looks again beside what it has read when a card seems to be lacking,
   with the shadows taken out if need be.
5. `direction` decides which way each code reads: towards the nearer side of its card. That is shown by the
   card's other code (`twins`), by its edges (`edges`), and by the cards above and below it. The rule holds
   in a mirror too, so a mirror image is read correctly, and known by which end of the card the code is at.
6. `safeguards` compares the codes with each other, to catch a scratched bar or another maker's deck.
7. `finder` counts each physical card once, and picks out the unread marks that are likely to be cards.

What it cannot see is a bar painted out cleanly, or a new one drawn in exactly, on the only code that shows.
In a board that appears as one card twice and another missing, so the board is not complete.
"""
