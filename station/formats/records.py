"""What the formats that are a bare run of fixed-length records have in common."""

from collections.abc import Callable

from station.bridge import Board, Deal
from station.errors import InputError
from station.formats.values import at
from station.limits import MAX_BOARDS


def read_records(data: bytes, size: int, first: int, decode: Callable[[bytes], Deal]) -> tuple[Board, ...]:
    """Decode every record, numbering the boards from `first`. Raises `InputError` if one is cut short."""
    count, spare = divmod(len(data), size)
    if data[count * size :].strip(b"\r\n\x1a\x00 "):  # Editors and DOS add these to the end.
        raise InputError(f"board {first + count} is cut short: it has {spare} of its {size} bytes")
    check_count(count)
    boards = []
    for index in range(count):
        with at(f"board {first + index}"):
            boards.append(Board.standard(first + index, decode(data[index * size : (index + 1) * size])))
    return tuple(boards)


def check_count(deals: int) -> None:
    if deals > MAX_BOARDS:
        raise InputError(f"there are more deals than the limit of {MAX_BOARDS:,}")
