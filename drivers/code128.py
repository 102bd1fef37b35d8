"""Where the bars of a Code 128 symbol are, for whatever draws them."""

from itertools import accumulate
from typing import Any

from reportlab.graphics.barcode.code128 import Code128


def code_128_bars(text: str) -> list[tuple[int, int]]:
    """The module at which each bar starts and ends. The last end is the symbol's width."""
    symbol: Any = Code128(text)
    symbol.validate()
    symbol.encode()
    # ReportLab spells a bar of one to four modules as A to D, and a gap as a to d.
    edges = [0, *accumulate("abcd".index(letter.lower()) + 1 for letter in symbol.decompose())]
    return list(zip(edges[::2], edges[1::2], strict=True))
