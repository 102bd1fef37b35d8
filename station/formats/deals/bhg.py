"""BHG, for Borel: a letter for each card, and line n after the first for board n.

The hands begin with the dealer's, so a deal that is read under the wrong number comes out turned.
"""

import re
import string
from collections.abc import Sequence

from station.bridge import DECK, Board, Markings
from station.errors import InputError
from station.formats.deals.hands import DealFile, whole_deal
from station.formats.deals.records import check_count
from station.formats.values import leaving_out

_LETTERS = string.ascii_uppercase + string.ascii_lowercase


def is_bhg(text: str) -> bool:
    return re.match(r"\s*[A-Za-z]{52}[ \t]*$", text, re.MULTILINE) is not None


def read(text: str, first: int | None) -> DealFile:
    """Read the boards, numbered from `first` unless empty lines stand for the absent ones."""
    text = text.rstrip()
    check_count(text.count("\n"))
    lines = [(count, line.strip()) for count, line in enumerate(text.split("\n")) if line.strip()]
    start = lines[0][0]
    offset = 0 if start > 1 else (first or 1) - start
    boards = []
    damaged: list[str] = []
    for count, letters in lines:
        where = f"line {count + 1}, board {count + offset}"
        if len(letters) != 52:  # A line that was split, joined or added has renumbered those after it.
            raise InputError(f"{where}: a deal is 52 letters, and this line is not")
        with leaving_out("the deal", where, damaged):
            boards.append(_board(count + offset, letters))
    warnings = []
    lowest, highest = start + offset, lines[-1][0] + offset
    if highest >= len(lines) + (first or 1):
        warnings.append(
            f"empty lines make these boards {lowest} to {highest}; "
            "if they are not, remove the lines, or the hands will be turned"
        )
    return DealFile(tuple(boards), tuple(warnings), damaged=tuple(damaged))


def write(boards: Sequence[Board]) -> bytes:
    lines = [""] * (boards[-1].number + 1)
    for board in boards:
        dealer = Markings.for_board(board.number).dealer
        cards = (card for place in range(4) for card in board.deal.hand(dealer.turned(place)))
        lines[board.number] = "".join(_LETTERS[card.index] for card in cards)
    return "".join(f"{line}\r\n" for line in lines).encode("ascii")


def _board(number: int, letters: str) -> Board:
    if letters.strip(_LETTERS):
        raise InputError("a deal is 52 letters, and this line is not")
    cards = [DECK[_LETTERS.index(letter)] for letter in letters]
    dealer = Markings.for_board(number).dealer
    hands = {dealer.turned(place): cards[13 * place : 13 * place + 13] for place in range(4)}
    return Board.standard(number, whole_deal(hands))
