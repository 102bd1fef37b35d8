"""Read USEBIO, the XML in which clubs send results to their federation and their web site."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from station.bridge import Board, Deal, Markings, Method, Seat, Suit
from station.errors import InputError
from station.formats.deals.hands import DealFile, deal_if_whole, hand
from station.formats.results import notes
from station.formats.results.draft import AS_A_COMPETITION, Draft, refuse_event
from station.formats.results.field import Entrant
from station.formats.results.usebio_matches import WITH_MATCHES, kind_of, read_matches
from station.formats.results.usebio_parts import notes_in, players_in, rows_in, text_of
from station.formats.text import decode_text, one_line
from station.formats.values import as_date, as_side, board_number, leaving_out

_MOST_ELEMENTS = 1_000_000
_DECLARED_ALPHABET = re.compile(rb"encoding=.(ISO-8859-(?:[2-9]|1[3-6])|windows-125[013-8])\b", re.IGNORECASE)
_METHODS = {
    "MP_PAIRS": Method.MATCHPOINTS,
    "MATCH_POINTS": Method.MATCHPOINTS,
    "BUTLER_PAIRS": Method.BUTLER,
    "BUTLER": Method.BUTLER,
    "BUTLER_IMPS": Method.BUTLER,
    "CROSS_IMP": Method.CROSS_IMPS,
    "CROSS_IMPS": Method.CROSS_IMPS,
    "CROSS_IMP_PAIRS": Method.CROSS_IMPS,
}


def is_xml(text: str) -> bool:
    return re.match(r"\s*<(\?xml|!DOCTYPE|!--|USEBIO|html)", text, re.IGNORECASE) is not None


def read_event(data: bytes, alphabet: str = "") -> Draft:
    """Read an event. Raises `InputError` for a damaged file, or for a kind of event that is not scored."""
    root = parse(data, alphabet)
    events = root.findall("EVENT")
    if len(events) != 1:
        raise InputError(f"the file holds {len(events) or 'no'} events, and the station reads one at a time")
    event = events[0]
    draft = Draft(
        method=_method(event),
        winners={"1": 1, "2": 2}.get(text_of(event, "WINNER_TYPE")),
        title=_title(root),
        date=as_date(text_of(event, "DATE")),
        club=text_of(root, "CLUB/CLUB_NAME"),
        club_number=text_of(root, "CLUB/CLUB_ID_NUMBER"),
    )
    kind = kind_of(event, _stated_kind(event))
    holders: list[tuple[Element, str]] = []
    for holder in (event, *event.findall("SESSION")):
        sections = [(one, one_line(one.get("SECTION_ID", ""))) for one in holder.findall("SECTION")]
        holders += [(holder, ""), *sections]
    paths = "BOARD/TRAVELLER_LINE", "MATCH/BOARD/TRAVELLER_LINE"
    in_reach = sum(len(holder.findall(path)) for holder, _ in holders for path in paths)
    if astray := len(root.findall(".//TRAVELLER_LINE")) - in_reach:
        raise InputError(
            f"{astray} of the TRAVELLER_LINE elements cannot be placed: each belongs in a BOARD "
            "directly under EVENT, EVENT/SESSION, a SECTION of either, or a MATCH of any of these"
        )
    listed: dict[Element, Entrant] = {}
    if kind.has_matches:
        if any(note.get("note") == "competition" for note in notes_in(event)):
            raise InputError(f"this is a competition of several sessions: {AS_A_COMPETITION}")
        read_matches(draft, event, kind)
    else:
        _check_sessions(event)
        for holder, section in holders:
            listed |= _listed_pairs(holder, section)
            for row in rows_in(holder, f"section {section}, " * bool(section), draft.bad_lines, section):
                draft.add_row(row)
    draft.entrants += listed.values()
    for number, deal in _deals(root, draft.warnings, draft.warnings):
        draft.add_deal(number, deal)
    notes.take_all(draft, notes_in(event))
    draft.conditions.take_listed(event, listed, draft.warnings)
    return draft


def read_hands(data: bytes, alphabet: str = "") -> DealFile:
    """Read the hand records alone, whatever the kind of event."""
    root, draft = parse(data, alphabet), Draft()
    damaged: list[str] = []
    for event in root.findall("EVENT"):
        notes.take_all(draft, notes_in(event))
    boards = [
        Board(number, deal, draft.markings.get(number) or Markings.for_board(number))
        for number, deal in _deals(root, draft.warnings, damaged)
    ]
    return DealFile(tuple(boards), tuple(draft.warnings), _title(root), tuple(damaged))


def parse(data: bytes, alphabet: str) -> Element:
    """Return the root, with every tag in capitals and without its namespace. Raises `InputError`."""
    declared = _DECLARED_ALPHABET.search(data[:200])
    text = decode_text(data, long_lines=True, alphabet=declared[1].decode() if declared else alphabet)
    text = re.sub(r"\A(\s*)<\?xml[^>]*>", r"\1", text)
    if text.count("<") - text.count("</") > _MOST_ELEMENTS:
        raise InputError(f"the XML has more elements than the limit of {_MOST_ELEMENTS:,}")
    parser = DefusedXMLParser(target=TreeBuilder(insert_pis=True))
    try:
        parser.feed(text)
        root: Element = parser.close()
    except ParseError as error:
        cause = ErrorString(error.code) or "damaged"
        if not re.search(r"</\w*:?USEBIO\s*>", text[-1000:], re.IGNORECASE):
            cause += "; the file may have been cut short"
        line, column = error.position
        raise InputError(f"line {line}, column {column + 1}: the XML is not well formed ({cause})") from None
    except DefusedXmlException:
        raise InputError("the XML declares entities, which USEBIO does not use and are unsafe") from None
    for element in root.iter():
        if isinstance(element.tag, str):
            element.tag = element.tag.rpartition("}")[2].upper()
    if root.tag != "USEBIO":
        raise InputError(f"this is XML, but not USEBIO: its root is <{root.tag[:30]}>")
    return root


def _title(root: Element) -> str:
    return text_of(root, "EVENT/EVENT_DESCRIPTION") or text_of(root, "EVENT/TITLE")


def _stated_kind(event: Element) -> str:
    return one_line(event.get("EVENT_TYPE") or text_of(event, "EVENT_TYPE") or "PAIRS").upper()


def _method(event: Element) -> Method:
    kind = _stated_kind(event)
    if kind not in ("PAIRS", "IMP_PAIRS", *_METHODS, *WITH_MATCHES):
        refuse_event(f"{kind.replace('_', ' ').lower()} ({kind})")
    scoring = (text_of(event, "BOARD_SCORING_METHOD") or text_of(event, "SCORING_METHOD")).upper()
    if scoring == "AGGREGATE":
        refuse_event("aggregate")
    if method := _METHODS.get(scoring) or _METHODS.get(kind):
        return method
    if event.find(".//NS_CROSS_IMP_POINTS") is not None:
        return Method.CROSS_IMPS
    at_imps = "IMP" in scoring + kind or event.find(".//NS_BUTLER_POINTS") is not None
    return Method.BUTLER if at_imps else Method.MATCHPOINTS


def _check_sessions(event: Element) -> None:
    """Refuse sessions that share board numbers, since each number then stands for several deals."""
    seen: set[str] = set()
    for session in event.findall("SESSION"):
        boards = (*session.findall("BOARD"), *session.findall("SECTION/BOARD"))
        numbers = {text_of(board, "BOARD_NUMBER") for board in boards}
        if numbers & seen:
            raise InputError(
                f"this event has several sessions with the same board numbers: {AS_A_COMPETITION}"
            )
        seen |= numbers


def _listed_pairs(holder: Element, section: str) -> dict[Element, Entrant]:
    entrants = {}
    for pair in holder.findall("PARTICIPANTS/PAIR"):
        if number := text_of(pair, "PAIR_NUMBER"):
            side = as_side(text_of(pair, "DIRECTION"))
            entrants[pair] = Entrant(number, section, side, players_in(pair))
    return entrants


def _deals(root: Element, warnings: list[str], damaged: list[str]) -> Iterator[tuple[int, Deal]]:
    # EBUScore puts its HANDSET inside the session, and others beside the event.
    for handset in root.iter("HANDSET"):
        for board in handset.findall("BOARD"):
            written = text_of(board, "BOARD_NUMBER")
            with leaving_out("the deal", f"the hands of board {written[:9]}", damaged):
                number = board_number(written)
                hands = {
                    Seat.parse(text_of(one, "DIRECTION")): hand(text_of(one, suit.name) for suit in Suit)
                    for one in board.findall("HAND")
                }
                if deal := deal_if_whole(hands):
                    yield number, deal
                elif any(hands.values()):
                    warnings.append(f"board {number} has only part of a deal, which is left out")
