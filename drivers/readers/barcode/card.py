"""Where the code is printed on a bridge card. Lengths are in modules, the width of a thin bar's place."""

from drivers.readers.clues import LENGTH_MM, WIDTH_MM

MM = 137 / 11 / 8.8
"""Modules to a millimetre."""

CODE_WIDTH = 8.8 * MM
CODE_HEIGHT = 4.5 * MM
CARD_WIDTH = WIDTH_MM * MM
CARD_LENGTH = LENGTH_MM * MM

NEAR_SIDE = 13.1 * MM + CODE_WIDTH / 2
"""From the middle of a code to the side of the card that it reads towards."""

FAR_SIDE = CARD_WIDTH - NEAR_SIDE

TWIN_ACROSS = FAR_SIDE - NEAR_SIDE
TWIN_ALONG = CARD_LENGTH - CODE_HEIGHT - 1 * MM
"""With `TWIN_ACROSS`, the way from a code to its twin at the other end of the card."""
