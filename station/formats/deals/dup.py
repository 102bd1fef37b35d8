"""DUP, for the older Duplimate: each deal as BRI and again as DGE, and then the range of boards."""

from collections.abc import Sequence
from dataclasses import replace

from station.bridge import Board, Deal
from station.errors import InputError
from station.formats.deals import bri, dge
from station.formats.deals.hands import DealFile
from station.formats.deals.records import read_records, unspaced
from station.formats.values import as_integer

HIGHEST_BOARD = 999
_SETTINGS = bri.DIGITS + dge.LENGTH
_RECORD = _SETTINGS + 10


def is_dup(data: bytes) -> bool:
    """Whether a file that begins with BRI's digits goes on as DUP, blind or not."""
    shown = data[bri.DIGITS : _SETTINGS]
    return shown.startswith(b"\x06") or shown == b" " * dge.LENGTH


def read(data: bytes, first: int | None) -> DealFile:
    """Read as many boards as the file's length holds, since writers disagree on the highest board."""
    settings = data[_SETTINGS:_RECORD].decode("latin-1")
    found = read_records(data, _RECORD, first or max(1, as_integer(settings[2:5]) or 1), _decode)
    if settings[1:2] == "Y":
        return replace(
            found, warnings=("the file is marked to count downwards; its boards are numbered upwards",)
        )
    return found


def read_digits_only(text: str, first: int) -> DealFile:
    """Read the oldest form, which has BRI's digits and nothing else on each line."""
    return read_records(unspaced(text), bri.DIGITS, first, bri.decode)


def write(boards: Sequence[Board], *, blind: bool) -> bytes:
    settings = f"YN{boards[0].number:<3}0 {boards[-1].number:02}".ljust(10).encode("ascii")
    shown = [dge.encode(board.deal) for board in boards]
    if blind:  # The machine's software looks at the first board alone.
        shown[0] = b" " * dge.LENGTH
    return b"".join(bri.encode(board.deal) + its + settings for board, its in zip(boards, shown, strict=True))


def _decode(record: bytes) -> Deal:
    deal, shown = bri.decode(record), record[bri.DIGITS : _SETTINGS]
    if shown.strip(b" \x00") and dge.decode(shown) != deal:
        raise InputError("the record's two copies of the deal differ")
    return deal
