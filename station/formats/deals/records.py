"""Read the deal formats that are a run of fixed-length records."""

from collections.abc import Callable

from station.bridge import Board, Deal
from station.errors import InputError
from station.formats.deals.hands import DealFile
from station.formats.values import WholeFileError, leaving_out
from station.limits import MAX_BOARDS


def read_records(data: bytes, size: int, first: int, decode: Callable[[bytes], Deal]) -> DealFile:
    """Decode the records, numbering the boards from `first`, and leave out any whose deal is damaged.

    Raises `InputError` if one is cut short, since the missing bytes may have shifted those before it.
    """
    count, spare = divmod(len(data), size)
    used = len(data.rstrip(b"\r\n\x1a\x00 "))  # Editors and DOS add these to the end.
    count = min(count, -(-used // size))
    check_count(count)
    if used > count * size:
        raise InputError(f"board {first + count} is cut short: it has {spare} of its {size} bytes")
    boards = []
    damaged: list[str] = []
    for index in range(count):
        with leaving_out("the deal", f"board {first + index}", damaged):
            boards.append(Board.standard(first + index, decode(data[index * size : (index + 1) * size])))
    return DealFile(tuple(boards), damaged=tuple(damaged))


def unspaced(text: str) -> bytes:
    """Strip the line ends and spaces that an editor puts between records."""
    return text.encode(errors="replace").translate(None, b" \t\n")


def check_count(deals: int) -> None:
    if deals > MAX_BOARDS:
        raise WholeFileError(f"there are more deals than the limit of {MAX_BOARDS:,}")
