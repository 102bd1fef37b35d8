"""Deals in Portable Bridge Notation."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from station.bridge import Board, Card, Deal, Markings, Seat
from station.errors import InputError
from station.formats.deals.hands import DealFile, deal_if_whole, hand
from station.formats.deals.pbn_syntax import Game, PbnFile, escaped, parse
from station.formats.deals.records import check_count
from station.formats.text import one_line
from station.formats.values import as_integer, at, board_number, leaving_out, quoted, vulnerability
from station.limits import MAX_BOARD_NUMBER

_MANDATORY_TAGS = (
    *("Event", "Site", "Date", "Board", "West", "North", "East", "South"),
    *("Dealer", "Vulnerable", "Deal", "Scoring", "Declarer", "Contract", "Result"),
)


@dataclass(frozen=True, slots=True)
class NumberedGame:
    """A game with its board's number, markings and deal filled in."""

    game: Game
    number: int
    markings: Markings
    deal: Deal | None


def read(text: str) -> DealFile:
    document = parse(text)
    boards = []
    without_deal: dict[int, None] = {}
    for found in numbered_games(document):
        if found.deal:
            boards.append(Board(found.number, found.deal, found.markings))
        elif found.game.value("board") and not found.game.value("deal"):
            without_deal[found.number] = None
    dealt = {board.number for board in boards}
    if boards:
        document.warnings += [f"board {number} has no deal" for number in without_deal if number not in dealt]
    return DealFile(tuple(boards), tuple(document.warnings), title_of(document), tuple(document.bad_deals))


def title_of(document: PbnFile) -> str:
    return one_line(document.first("event") or document.setting("HRTitleEvent"))


def numbered_games(document: PbnFile) -> Iterator[NumberedGame]:
    """Yield every game that is about a board. An unreadable deal is left out, and noted in the document.

    A game with no number continues the one before, if it has no deal or has the deal which that one lacked.
    """
    before: NumberedGame | None = None
    deals: dict[str, Deal | None] = {}
    for game in document.games:
        written, hands = game.value("board"), game.value("deal")
        if not written and not hands:
            if before:
                yield NumberedGame(game, before.number, before.markings, None)
            continue
        place = f"line {game.tags.get('deal', game.tags.get('board', game)).line}"
        place += f", board {written}" if as_integer(written) else ""
        if hands not in deals:
            check_count(len(deals))
        deal = _deal_or_warning(document, hands, place, deals)
        with at(place):
            if before and not written and "deal" not in before.game.tags:
                number, usual = before.number, before.markings
            else:
                number = _number(written, deal, before) if before or written else _first_number(document)
                usual = Markings.for_board(number)
            if written and not re.search("[1-9]", written):
                document.warnings.append(f"{place}: board {quoted(written)} is numbered {number}")
            before = NumberedGame(game, number, _markings(game, usual), deal)
        yield before


def _deal_or_warning(document: PbnFile, hands: str, place: str, known: dict[str, Deal | None]) -> Deal | None:
    """Read a Deal tag, or say why not. `known` caches the deals, which recur from table to table."""
    if hands not in known:
        known[hands] = None
        with leaving_out("the deal", place, document.bad_deals):
            known[hands] = _deal(hands)
            if hands and not known[hands]:
                document.warnings.append(f"{place}: only part of a deal is given, so it is left out")
    return known[hands]


def _first_number(document: PbnFile) -> int:
    """Number an opening game that has no Board tag, by counting back from the first that has one."""
    unnumbered: set[str] = set()
    for game in document.games:
        if number := as_integer(game.value("board")):
            return max(1, number - len(unnumbered - {"", game.value("deal")}))
        unnumbered.add(game.value("deal"))
    return 1


def _number(written: str, deal: Deal | None, before: NumberedGame | None) -> int:
    if as_integer(written):
        return board_number(written)
    if match := re.search("[1-9][0-9]*", written):  # Such as "o7" or "Board 7".
        return board_number(match[0])
    if before is None:
        return 1
    return before.number if deal and deal == before.deal else before.number % MAX_BOARD_NUMBER + 1


def _markings(game: Game, usual: Markings) -> Markings:
    dealer, vulnerable = game.value("dealer"), game.value("vulnerable")
    return Markings(
        Seat.parse(dealer) if dealer.strip("-") else usual.dealer,
        vulnerability(vulnerable) if vulnerable else usual.vulnerability,
    )


def _deal(text: str) -> Deal | None:
    if not text.strip("-"):
        return None
    first, colon, rest = text.partition(":")
    hands = rest.split()
    if not colon or len(first.strip()) > 5:
        raise InputError("the deal does not begin with a seat and a colon, such as N:")
    if len(hands) > 4:
        raise InputError(f"the deal has {len(hands)} hands")
    seat = Seat.parse(first)
    return deal_if_whole({seat.turned(place): _hand(one) for place, one in enumerate(hands)})


def _hand(text: str) -> list[Card]:
    if text in ("-", "?"):
        return []
    holdings = text.upper().split(".")
    if len(holdings) == 5 and not holdings[-1]:
        holdings.pop()
    if len(holdings) != 4:
        raise InputError(f"a hand has {len(holdings)} suits, where three dots should part four")
    return hand(ranks.removeprefix(suit) for suit, ranks in zip("SHDC", holdings, strict=True))


def write(boards: Sequence[Board], title: str) -> bytes:
    games = [game_lines(board.number, board.markings, board.deal, {"Event": title}) for board in boards]
    return document_bytes(games)


def game_lines(number: int, markings: Markings, deal: Deal | None, tags: Mapping[str, str]) -> list[str]:
    """Write one game in export form: the mandatory tags in their order, and then any others."""
    values = {
        **dict.fromkeys(_MANDATORY_TAGS, ""),
        "Date": "????.??.??",
        "Board": str(number),
        "Dealer": markings.dealer.value,
        "Vulnerable": markings.vulnerability.value,
        "Deal": deal.pbn(markings.dealer) if deal else "",
        **tags,
    }
    return [f'[{name} "{_value(value)}"]' for name, value in values.items()]


def _value(text: str) -> str:
    text = escaped(one_line(text))
    return f" {text}" if text.startswith("#") else text  # A leading # would mean "as in the game before".


def document_bytes(games: Sequence[Sequence[str]], escapes: Sequence[str] = ()) -> bytes:
    """Write a whole file in UTF-8, declared the way that BridgeComposer declares it."""
    lines = ["% PBN 2.1", "% EXPORT", "%Content-type: text/x-pbn; charset=UTF-8"]
    lines += [f"%{escape}" for escape in escapes]
    for game in games:
        lines += [*game, ""]
    return "".join(f"{line}\r\n" for line in lines).encode("utf-8")
