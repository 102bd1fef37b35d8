"""Reading the cards in a picture. Use `reader.Reader`, which returns a `reading.Reading`.

This file imports nothing, so that a reading and a code table can be had without OpenCV.

One rule runs through it: a card that is in any doubt is left unread, with the reason, and nothing is ever
filled in to make up 52. A picture goes through these stages.

1. Three witnesses each give the physical cards that they see, in the terms of `clues`: `barcode` by the
   dealing machines' code, `faces` and then `corners` by the indices, and `code128` by stuck-on labels. Once
   a board is complete, the rest are not asked.
2. `agreement` puts their cards together, and drops any on which they differ.
3. `arrangement` asks `hands` which cards lie together, `seats` whose each hand is, and `advice` what is
   wrong.
4. `overlay` rings those places in the picture.
"""
