"""The one place where the card reader is made, for the console, the commands and the demonstration."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from drivers.readers.barcode.table import CodeTable

if TYPE_CHECKING:
    from drivers.readers.reader import Reader


@lru_cache(maxsize=4)
def reader_for(table: CodeTable) -> Reader:
    """Return the reader of any pack's faces and labels, and of this deck's codes. This loads OpenCV."""
    from drivers.readers.reader import Reader

    return Reader(table)
