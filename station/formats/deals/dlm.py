"""DLM, for the newer Duplimate: settings, and then 99 slots of which a range holds boards."""

import re
from collections.abc import Sequence
from functools import reduce
from operator import xor

from station.bridge import SEATS, Board, Deal
from station.errors import InputError
from station.formats.deals.hands import DealFile, deal_of_holders
from station.formats.text import check_lines, one_line
from station.formats.values import WholeFileError, as_integer, leaving_out, whole_number

HIGHEST_BOARD = 99
_FILLER = Deal(tuple(seat for seat in SEATS for _ in range(13)))
"""A whole suit to each seat, which is what an unused slot holds."""


def is_dlm(text: str) -> bool:
    return re.search(r"^[ \t]*\[document\]", text, re.IGNORECASE | re.MULTILINE) is not None


def read(text: str) -> DealFile:
    check_lines(text)
    values: dict[str, str] = {}
    for match in re.finditer(r"^([^=\n]{1,40})=(.*)", text, re.MULTILINE):
        key = re.sub(r" 0+(?=\d)", " ", " ".join(match[1].lower().split()))
        if values.setdefault(key, match[2].strip()) != match[2].strip() and key.startswith("board "):
            raise InputError(f"{key} is given twice")
    if values.get("crypto key", "").strip("0"):
        raise InputError("the deals are encrypted (Crypto key is not 0): save the file without a key")
    low = whole_number(values.get("from board", ""), "From board", 1, 999)
    high = whole_number(values.get("to board", ""), "To board", low, 999)
    boards, warnings = [], []
    damaged: list[str] = []
    for number in range(low, high + 1):
        with leaving_out("the deal", f"board {number}", damaged):
            if (deal := _decode(number, values.get(f"board {number}", ""))) == _FILLER:
                warnings.append(f"board {number} is an unused slot, and is left out")
            else:
                boards.append(Board.standard(number, deal))
    for number in range(1, HIGHEST_BOARD + 1):
        letters = values.get(f"board {number}", "")[:26]
        if not low <= number <= high and letters not in ("", _letters(_FILLER)):
            warnings.append(
                f"slot {number} is not empty, but is outside boards {low} to {high} and is left out"
            )
    shown = values.get("status", "show").lower() == "show"
    checksum = (as_integer(values.get("duplicates", "")) or 0) ^ low ^ high ^ shown
    if as_integer(values.get("checksum", str(checksum))) != checksum:
        warnings.append(f"the header's checksum is unusual: check that the boards are {low} to {high}")
    return DealFile(tuple(boards), tuple(warnings), one_line(values.get("headline", "")), tuple(damaged))


def write(boards: Sequence[Board], *, blind: bool, title: str) -> bytes:
    low, high = boards[0].number, boards[-1].number
    lines = [
        "[Document]",
        f"Headline={one_line(title)}",
        f"Status={'Sealed' if blind else 'Show'}",
        "Duplicates=0",
        f"From board={low}",
        f"To board={high}",
        "Next board to duplimate=0",
        "PrintOuts=0",
        "Crypto key=0",
        f"Checksum={low ^ high ^ (not blind)}",
    ]
    deals = {board.number: board.deal for board in boards}
    for number in range(1, HIGHEST_BOARD + 1):
        letters = _letters(deals.get(number, _FILLER))
        lines += [f"Duplicates {number:02}=0", f"Board {number:02}={letters}{_checksum(number, letters):03}"]
    return "".join(f"{line}\r\n" for line in lines).encode("cp1252", errors="replace")


def _letters(deal: Deal) -> str:
    """Encode a deal as 26 letters, each of which places two cards."""
    seats = [SEATS.index(holder) for holder in deal.holders]
    return "".join(
        chr(ord("a") + 4 * one + other) for one, other in zip(seats[::2], seats[1::2], strict=True)
    )


def _checksum(number: int, letters: str) -> int:
    return reduce(xor, letters.encode("ascii"), number)


def _decode(number: int, value: str) -> Deal:
    if not value:
        raise WholeFileError(
            "it is within the file's range, but is missing: the file may have been cut short"
        )
    match = re.fullmatch(r"([a-p]{26})([0-9]{3})", value.lower())
    if not match:
        raise InputError("a deal is 26 letters from a to p and three digits, and this is not")
    if int(match[2]) != _checksum(number, match[1]):
        raise InputError("its checksum is wrong")
    return deal_of_holders([SEATS[seat] for letter in match[1] for seat in divmod(ord(letter) - ord("a"), 4)])
