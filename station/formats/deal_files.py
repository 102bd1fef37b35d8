"""Read a deal file of any format, told by its content, and write one without losing a board."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from station.bridge import Board, Deal, Markings
from station.errors import InputError
from station.formats.bridgemate import bws
from station.formats.deals import ber, bhg, bri, dge, dlm, dup, lin, pbn, pbn_syntax
from station.formats.deals.hands import DealFile, repeated_deals
from station.formats.deals.records import check_count
from station.formats.files import check_size
from station.formats.results import usebio
from station.formats.results.draft import abridged
from station.formats.text import OPENING, decode_text
from station.formats.values import at
from station.limits import MAX_BOARD_NUMBER

__all__ = ["BLIND_FORMATS", "DEAL_FORMATS", "DealFile", "losses", "read_deals", "write_deals"]

DEAL_FORMATS = {
    "pbn": "Portable Bridge Notation",
    "dup": "Duplimate (older)",
    "dlm": "Duplimate (newer)",
    "bri": "BRI",
    "dge": "DGE",
    "bhg": "Borel",
    "ber": "Bernasconi",
    "lin": "Bridge Base Online",
}
"""By extension, without its dot."""

BLIND_FORMATS = ("dup", "dlm")
"""Those that can tell a machine's software to keep the hands off its screen."""

_SELF_DESCRIBING = ("pbn", "lin")
_UNNUMBERED = ("bri", "dge", "ber")
_HIGHEST_BOARD = {"dup": dup.HIGHEST_BOARD, "dlm": dlm.HIGHEST_BOARD}
_RENUMBER = "Renumber them (--first-board), or write PBN"


def read_deals(data: bytes, name: str, first_board: int | None = None, *, alphabet: str = "") -> DealFile:
    """Read any deal file, or the hands in a USEBIO or Bridgemate file.

    A board that is given twice alike, once for each room, comes out once. Every deal that is left out has
    a warning. With `first_board`, the boards are numbered consecutively from it, in the file's order.
    Raises `InputError` if the file is damaged or has no complete deal. No message names a card.
    """
    with at(name):
        if first_board is not None and not 1 <= first_board <= MAX_BOARD_NUMBER:
            raise InputError(f"the first board is 1 to {MAX_BOARD_NUMBER}, not {first_board}")
        check_size(data)
        found = _read_binary(data, first_board) or _read_text(data, first_board, alphabet)
        warnings = [*found.damaged, *found.warnings]
        boards = _once_each(found.boards)
        check_count(len(boards))
        if not boards:
            reason = f" ({warnings[0]})" if warnings else ""
            raise InputError(f"the file holds no complete deal{reason}")
        if first_board is not None:
            if found.damaged:
                raise InputError(
                    f"renumbering would move the later deals into the wrong boards ({found.damaged[0]}): "
                    "mend that deal, or keep the file's own numbers"
                )
            boards = [_renumbered(board, number) for number, board in enumerate(boards, first_board)]
        if (highest := max(board.number for board in boards)) > MAX_BOARD_NUMBER:
            raise InputError(f"board {highest} is past the highest board number, {MAX_BOARD_NUMBER}")
    return replace(found, boards=tuple(boards), warnings=abridged([*_oddities(boards), *warnings]))


def write_deals(boards: Iterable[Board], format: str, *, blind: bool = False, title: str = "") -> bytes:
    """Write boards in one of `DEAL_FORMATS`.

    Raises `InputError` rather than write a file from which a machine would put a deal in the wrong board.
    """
    format = _known(format)
    boards = list(boards)
    if not boards:
        raise InputError("there are no deals to write")
    if blind and format not in BLIND_FORMATS:
        raise InputError(f"{format.upper()} has no blind form: only DUP and DLM have one")
    if format in _SELF_DESCRIBING:
        return pbn.write(boards, title) if format == "pbn" else lin.write(boards)
    boards.sort(key=lambda board: board.number)
    _check_numbers([board.number for board in boards], format)
    if format == "dup":
        return dup.write(boards, blind=blind)
    if format == "dlm":
        return dlm.write(boards, blind=blind, title=title)
    return {"bri": bri.write, "dge": dge.write, "bhg": bhg.write, "ber": ber.write}[format](boards)


def losses(boards: Sequence[Board], format: str) -> list[str]:
    """Return a warning for each thing about these boards that this format cannot hold."""
    format = _known(format)
    said = []
    if format in _UNNUMBERED and (first := min((board.number for board in boards), default=1)) != 1:
        said.append(f"{format.upper()} holds no board numbers: tell the machine to start at board {first}")
    if format not in _SELF_DESCRIBING and (unusual := _unusually_marked(boards)):
        said.append(f"{format.upper()} cannot hold the unusual dealer or vulnerability of {_listed(unusual)}")
    return said


def _known(format: str) -> str:
    name = format.lower().removeprefix(".")
    if name not in DEAL_FORMATS:
        raise InputError(f"{format[:20]!r} is not a deal format: use one of {', '.join(DEAL_FORMATS)}")
    return name


def _read_binary(data: bytes, first: int | None) -> DealFile | None:
    if bws.is_bws(data):
        return bws.read_hands(data)
    if data.startswith(b"\x06"):
        return dge.read(data, first or 1)
    if re.match(rb"(?![1-4]{52})[0-9]{78}[^0-9\r\n]", data):
        return dup.read(data, first) if dup.is_dup(data) else bri.read(data, first or 1)
    return None


def _read_text(data: bytes, first: int | None, alphabet: str) -> DealFile:
    text = decode_text(data, long_lines=True, alphabet=alphabet)
    if not text.strip():
        raise InputError("the file is empty")
    opening = text[:OPENING]
    if usebio.is_xml(opening):
        return usebio.read_hands(data, alphabet)
    if pbn_syntax.is_pbn(opening):
        return pbn.read(text)
    if dlm.is_dlm(opening):
        return dlm.read(text)
    if lin.is_lin(opening):
        return lin.read(text)
    if re.match(r"\s*[0-9]{26}", text):
        is_ber = sum(digit in "1234" for digit in text.lstrip()[:52]) > 48
        return ber.read(text, first or 1) if is_ber else dup.read_digits_only(text, first or 1)
    if bhg.is_bhg(opening):
        return bhg.read(text, first)
    raise InputError(f"this is not a deal file: it is none of {', '.join(DEAL_FORMATS).upper()} or USEBIO")


def _once_each(boards: Iterable[Board]) -> list[Board]:
    first: dict[tuple[int, Deal], Board] = {}
    for board in boards:
        first.setdefault((board.number, board.deal), board)
    return list(first.values())


def _renumbered(board: Board, number: int) -> Board:
    """Give a board a new number, and that number's markings unless its own were unusual."""
    if board.markings == Markings.for_board(board.number):
        return Board.standard(number, board.deal)
    return replace(board, number=number)


def _oddities(boards: Sequence[Board]) -> list[str]:
    said = []
    if repeated := _repeated(board.number for board in boards):
        said.append(f"there is more than one deal for {_listed(repeated)}; all are kept")
    if unusual := _unusually_marked(boards):
        said.append(f"the dealer or vulnerability of {_listed(unusual)} is not the usual one, and is kept")
    return said + repeated_deals((board.number, board.deal) for board in boards)


def _check_numbers(numbers: list[int], format: str) -> None:
    name, highest = format.upper(), _HIGHEST_BOARD.get(format, MAX_BOARD_NUMBER)
    if repeated := _repeated(numbers):
        raise InputError(
            f"{name} holds one deal a board, and there are more for {_listed(repeated)}. {_RENUMBER}"
        )
    if numbers[-1] > highest:
        raise InputError(
            f"{name} holds boards up to {highest}, and these go up to {numbers[-1]}. {_RENUMBER}"
        )
    for one, following in pairwise(numbers):
        if following > one + 1 and format != "bhg":
            raise InputError(f"{name} cannot skip from board {one} to board {following}. {_RENUMBER}")


def _repeated(numbers: Iterable[int]) -> list[int]:
    return [number for number, count in Counter(numbers).items() if count > 1]


def _unusually_marked(boards: Iterable[Board]) -> list[int]:
    return sorted({board.number for board in boards if board.markings != Markings.for_board(board.number)})


def _listed(numbers: Sequence[int]) -> str:
    more = f" and {len(numbers) - 8} more" if len(numbers) > 8 else ""
    return f"board{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:8]))}{more}"
