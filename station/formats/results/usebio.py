"""Read USEBIO, the XML in which clubs send results to their federation and their web site."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, ProcessingInstruction, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from station.bridge import Board, Deal, Markings, Method, Seat, Suit
from station.errors import InputError
from station.formats.deals.hands import DealFile, deal_if_whole, hand
from station.formats.results import notes
from station.formats.results.draft import AS_A_COMPETITION, Draft, DraftLine, refuse_event
from station.formats.results.field import Entrant
from station.formats.results.names import player
from station.formats.results.outcomes import Cells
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
    """Read a pairs event. Raises `InputError` for a damaged file, or for another kind of event."""
    root = parse(data, alphabet)
    events = root.findall("EVENT")
    if len(events) != 1:
        raise InputError(f"the file holds {len(events) or 'no'} events, and the station reads one at a time")
    event = events[0]
    draft = Draft(
        method=_method(event),
        winners={"1": 1, "2": 2}.get(_text(event, "WINNER_TYPE")),
        title=_title(root),
        date=as_date(_text(event, "DATE")),
        club=_text(root, "CLUB/CLUB_NAME"),
        club_number=_text(root, "CLUB/CLUB_ID_NUMBER"),
    )
    _check_sessions(event)
    holders: list[tuple[Element, str]] = []
    for holder in (event, *event.findall("SESSION")):
        sections = [(one, one_line(one.get("SECTION_ID", ""))) for one in holder.findall("SECTION")]
        holders += [(holder, ""), *sections]
    in_reach = sum(len(holder.findall("BOARD/TRAVELLER_LINE")) for holder, _ in holders)
    if astray := len(root.findall(".//TRAVELLER_LINE")) - in_reach:
        raise InputError(
            f"{astray} of the TRAVELLER_LINE elements cannot be placed: each belongs in a BOARD "
            "directly under EVENT, EVENT/SESSION, or a SECTION of either"
        )
    listed: dict[Element, Entrant] = {}
    for holder, section in holders:
        listed |= _listed_pairs(holder, section)
        _read_section(draft, holder, section)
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


def _text(element: Element, path: str) -> str:
    return one_line(element.findtext(path) or "")


def _title(root: Element) -> str:
    return _text(root, "EVENT/EVENT_DESCRIPTION") or _text(root, "EVENT/TITLE")


def _note(element: Element) -> notes.Note | None:
    tag: object = element.tag
    mark, _, body = (element.text or "").partition(" ")
    return notes.decode(body) if tag is ProcessingInstruction and mark == notes.MARK else None


def notes_in(element: Element) -> Iterator[notes.Note]:
    return filter(None, map(_note, element))


def _method(event: Element) -> Method:
    kind = one_line(event.get("EVENT_TYPE") or _text(event, "EVENT_TYPE") or "PAIRS").upper()
    if kind not in ("PAIRS", "IMP_PAIRS", *_METHODS):
        refuse_event(f"{kind.replace('_', ' ').lower().replace('swiss', 'Swiss')} ({kind})")
    for tag, name in (("TEAM", "teams"), ("MATCH", "Swiss pairs")):
        if next(event.iter(tag), None) is not None:
            refuse_event(name)
    scoring = (_text(event, "BOARD_SCORING_METHOD") or _text(event, "SCORING_METHOD")).upper()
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
        numbers = {_text(board, "BOARD_NUMBER") for board in boards}
        if numbers & seen:
            raise InputError(
                f"this event has several sessions with the same board numbers: {AS_A_COMPETITION}"
            )
        seen |= numbers


def _listed_pairs(holder: Element, section: str) -> dict[Element, Entrant]:
    entrants = {}
    for pair in holder.findall("PARTICIPANTS/PAIR"):
        listed = (
            player(_text(one, "PLAYER_NAME"), _text(one, "NATIONAL_ID_NUMBER"))
            for one in pair.findall("PLAYER")
        )
        if number := _text(pair, "PAIR_NUMBER"):
            side = as_side(_text(pair, "DIRECTION"))
            entrants[pair] = Entrant(number, section, side, tuple(filter(None, listed)))
    return entrants


def _read_section(draft: Draft, holder: Element, section: str) -> None:
    within = f"section {section}, " if section else ""
    for count, board in enumerate(holder.findall("BOARD"), 1):
        with leaving_out("the traveller", f"{within}BOARD element {count}", draft.bad_lines):
            number_of_board = board_number(_text(board, "BOARD_NUMBER"))
            for position, line in enumerate(list(_traveller(board)), 1):
                place = f"{within}board {number_of_board}, traveller line {position}"
                draft.add_row(_row(line, place, number_of_board, section))


def _traveller(board: Element) -> Iterator[dict[str, str]]:
    """Yield each line's elements and notes by name. A line that was not played is only a note."""
    for child in board:
        if child.tag == "TRAVELLER_LINE":
            line = {cell.tag: one_line(cell.text or "") for cell in child if isinstance(cell.tag, str)}
            for note in notes_in(child):
                line.update(note)
            yield line
        elif unplayed := _note(child):
            yield {"CONTRACT": "NP", **unplayed}


def _row(line: dict[str, str], place: str, board: int, section: str) -> DraftLine:
    def cell(*names: str) -> str:
        return next(filter(None, map(line.get, names)), "")

    return DraftLine(
        place,
        board,
        cell("NS_PAIR_NUMBER", "ns"),
        cell("EW_PAIR_NUMBER", "ew"),
        Cells(
            contract=cell("CONTRACT"),
            declarer=cell("PLAYED_BY"),
            tricks=cell("TRICKS"),
            lead=cell("LEAD"),
            ns_score=cell("SCORE", "NS_SCORE"),
            ew_score=cell("EW_SCORE"),
            ns_award=cell("ns_award"),
            ew_award=cell("ew_award"),
        ),
        section=section,
        table=cell("table", "TABLE_NUMBER", "TABLE"),
        round=cell("round", "ROUND_NUMBER", "ROUND"),
        copy=cell("copy"),
        group=cell("group"),
    )


def _deals(root: Element, warnings: list[str], damaged: list[str]) -> Iterator[tuple[int, Deal]]:
    # EBUScore puts its HANDSET inside the session, and others beside the event.
    for handset in root.iter("HANDSET"):
        for board in handset.findall("BOARD"):
            written = _text(board, "BOARD_NUMBER")
            with leaving_out("the deal", f"the hands of board {written[:9]}", damaged):
                number = board_number(written)
                hands = {
                    Seat.parse(_text(one, "DIRECTION")): hand(_text(one, suit.name) for suit in Suit)
                    for one in board.findall("HAND")
                }
                if deal := deal_if_whole(hands):
                    yield number, deal
                elif any(hands.values()):
                    warnings.append(f"board {number} has only part of a deal, which is left out")
