"""LIN, Bridge Base Online's stream of ``key|value|`` pairs, in which line breaks mean nothing."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from station.bridge import Board, Card, Deal, Markings, Seat, Suit, Vulnerability
from station.errors import InputError
from station.formats.deals.hands import DealFile, deal_if_whole, holding
from station.formats.deals.records import check_count
from station.formats.text import one_line
from station.formats.values import board_number, leaving_out, vulnerability
from station.limits import MAX_BOARD_NUMBER, MAX_BOARDS

_SEATS = (Seat.SOUTH, Seat.WEST, Seat.NORTH, Seat.EAST)
"""The order of the hands, and what the dealer's digit counts."""
_DEALERS = dict(zip("1234", _SEATS, strict=True))
_VULNERABLE = dict(zip(Vulnerability, "0neb", strict=True))
_MOST_BARS = 300 * MAX_BOARDS


def is_lin(text: str) -> bool:
    return re.search(r"\b(md|qx|vg|pn)\s?(\||%7C)|%7Cmd%7C", text, re.IGNORECASE) is not None


def read(text: str) -> DealFile:
    pairs = [(key, value) for key, value in _pairs(text) if key in ("md", "qx", "ah", "sv", "pn", "vg")]
    boards: list[Board] = []
    warnings = []
    damaged: list[str] = []
    without_deal: dict[int, None] = {}
    number = 0
    for record in _records(pairs):
        written = _written_number(record)
        if "md" not in record:
            without_deal.update(dict.fromkeys([written] if written else []))
            continue
        following = written or number % MAX_BOARD_NUMBER + 1
        before, number = number, following
        with leaving_out("the deal", f"board {number}", damaged):
            deal = _deal(record["md"])
            if not written and boards and boards[-1].deal == deal:  # The other room.
                number = before
            if deal:
                boards.append(Board(number, deal, _markings(number, record)))
            else:
                warnings.append(f"board {number}: only part of a deal is given, so it is left out")
    dealt = {board.number for board in boards}
    warnings += [f"board {number} has no deal" for number in without_deal if number not in dealt]
    title = next((value.partition(",")[0] for key, value in pairs if key == "vg"), "")
    return DealFile(tuple(boards), tuple(warnings), one_line(title), tuple(damaged))


def write(boards: Sequence[Board]) -> bytes:
    lines = []
    for board in boards:
        hands = ",".join(
            "".join(suit + board.deal.holding(seat, suit) for suit in Suit) for seat in _SEATS[:3]
        )
        dealer = _SEATS.index(board.markings.dealer) + 1
        lines.append(
            f"qx|o{board.number}|md|{dealer}{hands}|rh||ah|Board {board.number}|"
            f"sv|{_VULNERABLE[board.markings.vulnerability]}|pg||\r\n"
        )
    return "".join(lines).encode("ascii")


def _pairs(text: str) -> Iterator[tuple[str, str]]:
    if text.count("|") + text.count("%") > _MOST_BARS:
        raise InputError(f"there are more fields than the limit of {_MOST_BARS:,}")
    text = unquote(text)
    check_count(text.lower().count("md") // 2)  # A match gives each deal twice.
    tokens = (token[1] for token in re.finditer(r"([^|]*)(?:\||\Z)", text))
    key = ""
    for token in tokens:
        word = token.strip().lower()
        word = word[0] + word[2] if len(word) == 3 and word[1] == "\n" else word
        # A bar too many or too few puts keys and values out of step. Neither may cost a deal.
        if key and word != "md":
            yield key, token
            key = ""
        else:
            word = word.rpartition("\n")[2].rpartition("lin=")[2].strip()
            key = word if len(word) == 2 else ""


def _records(pairs: list[tuple[str, str]]) -> Iterator[dict[str, str]]:
    """Gather each deal with its number and vulnerability, which may stand before it or after."""
    keys = [key for key, _ in pairs]
    openers = {"qx", "pn"}.intersection(keys[: keys.index("md")] if "md" in keys else keys)
    opener = "qx" if "qx" in openers else "pn" if "pn" in openers else ""
    record: dict[str, str] = {}
    for key, value in pairs:
        repeats = key in record and "md" in record and key != "pn"
        if key == opener == "qx" or (key == opener and "md" in record) or repeats:
            yield record
            record = {}
        record[key] = value
    yield record


def _written_number(record: dict[str, str]) -> int | None:
    heading, room = record.get("ah", ""), record.get("qx", "")
    match = re.search(r"board ?#?0{0,3}([1-9]\d*)", heading, re.IGNORECASE)
    match = match or re.search(r"([1-9]\d*)", room) or re.fullmatch(r"\D*([1-9]\d{0,2})\s*", heading)
    return board_number(match[1]) if match else None


def _markings(number: int, record: dict[str, str]) -> Markings:
    usual, vulnerable = Markings.for_board(number), record.get("sv", "").strip()
    return Markings(
        _DEALERS.get(record["md"].strip()[:1], usual.dealer),
        vulnerability(vulnerable) if vulnerable else usual.vulnerability,
    )


def _deal(value: str) -> Deal | None:
    hands = re.sub(r"^\s*\d|\s", "", value[:1000]).upper().rstrip(",").split(",")
    if len(hands) > 4:
        raise InputError(f"the deal has {len(hands)} hands")
    return deal_if_whole({seat: _hand(text) for seat, text in zip(_SEATS, hands, strict=False)})


def _hand(text: str) -> list[Card]:
    if text and text[0] not in "SHDC":
        raise InputError("a hand does not begin with a suit's letter")
    return [
        card for suit, ranks in re.findall("([SHDC])([^SHDC]*)", text) for card in holding(Suit(suit), ranks)
    ]
