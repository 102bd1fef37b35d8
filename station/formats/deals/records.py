"""Read the deal formats that are a run of fixed-length records."""

from collections.abc import Callable

from station.bridge import Board, Deal
from station.errors import InputError
from station.formats.values import WholeFileError, at
from station.limits import MAX_BOARDS


def read_records(data: bytes, size: int, first: int, decode: Callable[[bytes], Deal]) -> tuple[Board, ...]:
    """Decode every record, numbering the boards from `first`. Raises `InputError` if one is cut short."""
    count, spare = divmod(len(data), size)
    used = len(data.rstrip(b"\r\n\x1a\x00 "))  # Editors and DOS add these to the end.
    count = min(count, -(-used // size))
    check_count(count)
    if used > count * size:
        raise InputError(f"board {first + count} is cut short: it has {spare} of its {size} bytes")
    boards = []
    for index in range(count):
        with at(f"board {first + index}"):
            boards.append(Board.standard(first + index, decode(data[index * size : (index + 1) * size])))
    return tuple(boards)


def unspaced(text: str) -> bytes:
    """Strip the line ends and spaces that an editor puts between records."""
    return text.encode(errors="replace").translate(None, b" \t\n")


def check_count(deals: int) -> None:
    if deals > MAX_BOARDS:
        raise WholeFileError(f"there are more deals than the limit of {MAX_BOARDS:,}")
