"""Write USEBIO 1.2, with its elements in the order in which EBUScore writes them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from typing import cast
from xml.etree.ElementTree import Element, ProcessingInstruction, SubElement, indent, tostring

from station.bridge import (
    SEATS,
    Adjusted,
    Artificial,
    Assigned,
    Markings,
    Method,
    NotPlayed,
    Outcome,
    Pair,
    Played,
    Results,
    Side,
    Suit,
)
from station.formats.results import notes
from station.formats.results.conditions import stratification
from station.formats.results.export import Export, likeliest_score, particulars
from station.formats.results.outcomes import both_awards
from station.formats.text import one_line
from station.scoring import ScoredLine, Scores, percentage_text, points_text

PROLOGUE = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    '<!DOCTYPE USEBIO SYSTEM "http://www.ebu.co.uk/usebio/usebio_v1_2.dtd">\n'
)
_METHODS = {
    Method.MATCHPOINTS: ("MATCH_POINTS", "MATCH_POINTS"),
    Method.BUTLER: ("BUTLER_IMPS", "BUTLER_POINTS"),
    Method.CROSS_IMPS: ("CROSS_IMPS", "CROSS_IMP_POINTS"),
}
"""The method's name, and the ending of the elements that hold a line's points."""


@dataclass(frozen=True)
class Submission:
    """What the federation needs beside the results: how to bill the session, and whom to ask about it."""

    charge_code: str = ""
    contact: str = ""
    telephone: str = ""
    email: str = ""


def write(results: Results, scores: Scores, submission: Submission | None = None) -> bytes:
    export = Export(results, scores, by_direction=False, lists_pairs=True)
    sections = sorted({pair.section for pair in export.pairs} | {line.section for line in results.lines})
    root = Element("USEBIO", Version="1.2")
    club = SubElement(root, "CLUB")
    SubElement(club, "CLUB_NAME").text = one_line(results.club)
    SubElement(club, "CLUB_ID_NUMBER").text = one_line(results.club_number)
    event = SubElement(root, "EVENT", EVENT_TYPE="PAIRS")
    _describe(event, export, len(sections) or 1, submission or Submission())
    event.extend(stratification(results.conditions, scores))
    event.extend(instruction(note) for note in export.notes(*_unusual_markings(results)))
    if any(sections):
        session = SubElement(event, "SESSION", SESSION_ID="1")
        for section in sections:
            _section(SubElement(session, "SECTION", SECTION_ID=one_line(section)), export, section)
        _handset(session, results)
    else:
        _section(event, export, "")
        _handset(root, results)
    indent(root)
    return f"{PROLOGUE}{tostring(root, encoding='unicode')}\n".encode()


def add(parent: Element, **children: object) -> None:
    """Add an element for each value that is known."""
    for tag, value in children.items():
        if value is not None and value != "":
            SubElement(parent, tag).text = one_line(str(value))


def instruction(note: notes.Note) -> Element:
    return cast(Element, ProcessingInstruction(notes.MARK, notes.encode(note)))


def _describe(event: Element, export: Export, sections: int, submission: Submission) -> None:
    results, scores = export.results, export.scores
    awarded = scores.masterpoints
    winners = 1 if scores.options.one_ranking else export.winners
    each_way = {f"{side}_PAIRS": sum(pair.side is side for pair in export.pairs) for side in Side}
    add(
        event,
        PROGRAM_NAME="bridge-station",
        PROGRAM_VERSION=_version(),
        EVENT_DESCRIPTION=results.title,
        DATE=results.date and f"{results.date:%d/%m/%Y}",
        BOARD_SCORING_METHOD=_METHODS[scores.options.method][0],
        MASTER_POINT_SCALE=awarded and awarded.scale.level,
        SESSION_COUNT=1,
        SECTION_COUNT=sections,
        PAIRS=len(export.pairs),
        WINNER_TYPE=winners,
        **(each_way if winners == 2 else {}),
        BOARDS_PLAYED=max((standing.boards for standing in scores.ranking), default=0),
        P2P_CHARGE_RATE=submission.charge_code,
        MPS_AWARDED_FLAG="Y" if awarded and awarded.points else "N",
    )
    contact = Element("CONTACT")
    add(contact, FULL_NAME=submission.contact, TELEPHONE=submission.telephone, EMAIL=submission.email)
    if len(contact):
        event.append(contact)


def _version() -> str:
    try:
        return version("bridge-station")
    except PackageNotFoundError:  # Run from a checkout that was never installed.
        return ""


def _unusual_markings(results: Results) -> Iterator[notes.Note]:
    for board in sorted({*results.boards, *results.markings}):
        if (marks := results.markings_of(board)) != Markings.for_board(board):
            yield {
                "note": "markings",
                "board": str(board),
                "dealer": marks.dealer,
                "vulnerable": marks.vulnerability,
            }


def _section(holder: Element, export: Export, section: str) -> None:
    participants = SubElement(holder, "PARTICIPANTS")
    for pair in export.pairs:
        if pair.section == section:
            _pair(SubElement(participants, "PAIR"), export, pair)
    travellers: dict[int, list[ScoredLine]] = defaultdict(list)
    for scored in export.scores.lines:
        if scored.line.section == section:
            travellers[scored.line.board].append(scored)
    for number, traveller in sorted(travellers.items()):
        board = SubElement(holder, "BOARD")
        datums = {scored.datum for scored in traveller} - {None}
        add(board, BOARD_NUMBER=number, BOARD_AVERAGE=datums.pop() if len(datums) == 1 else None)
        board.extend(_line(export, scored) for scored in traveller)


def _pair(element: Element, export: Export, pair: Pair) -> None:
    add(element, PAIR_NUMBER=export.spellings[pair], DIRECTION=pair.side)
    if standing := export.standings.get(pair):
        add(
            element,
            TOTAL_SCORE=points_text(standing.total * _scale(export)),
            PERCENTAGE=percentage_text(standing.percentage),
            PLACE=standing.place,
        )
    add(element, **export.grades.get(pair, {}))
    if (awarded := export.scores.masterpoints) and pair in awarded.points:
        add(
            SubElement(element, "MASTER_POINTS"),
            MASTER_POINTS_AWARDED=awarded.points[pair],
            MASTER_POINT_TYPE=awarded.scale.colour,
        )
    for player in export.players(pair):
        listed = SubElement(element, "PLAYER")
        SubElement(listed, "PLAYER_NAME").text = player.name
        add(listed, NATIONAL_ID_NUMBER=player.member_number)


def _scale(export: Export) -> int:
    """Return the factor that puts the event's matchpoints on USEBIO's 2-1-0 scale."""
    options = export.scores.options
    return options.scale.divisor if options.method is Method.MATCHPOINTS else 1


def _line(export: Export, scored: ScoredLine) -> Element:
    line, note = scored.line, particulars(scored.line)
    ns, ew = export.spellings[line.ns], export.spellings[line.ew]
    if isinstance(line.outcome, NotPlayed):  # Other programs expect no line at all.
        return instruction({"ns": ns, "ew": ew, **note})
    element = Element("TRAVELLER_LINE")
    add(element, NS_PAIR_NUMBER=ns, EW_PAIR_NUMBER=ew, **_result(line.outcome))
    ending = _METHODS[export.scores.options.method][1]
    for side in Side:
        add(element, **{f"{side}_{ending}": points_text((scored.points(side) or 0) * _scale(export))})
    if isinstance(line.outcome, Adjusted) and both_awards(_award_code(line.outcome)) == line.outcome:
        note |= {"ns_award": "", "ew_award": ""}
    if any(note.values()):
        element.append(instruction(note))
    return element


def _result(outcome: Outcome) -> dict[str, object]:
    if isinstance(outcome, Played):
        return {
            "CONTRACT": outcome.contract,
            "PLAYED_BY": outcome.declarer,
            "LEAD": outcome.lead,
            "TRICKS": outcome.tricks,
            "SCORE": outcome.ns_score,
        }
    return (
        {"SCORE": _award_code(outcome)} if isinstance(outcome, Adjusted) else {"CONTRACT": "PASS", "SCORE": 0}
    )


def _award_code(outcome: Adjusted) -> str:
    """Write an award as nearly as SCORE allows. The line's note and points give the rest."""
    ns, ew = outcome.ns, outcome.ew
    if isinstance(ns, Artificial) and isinstance(ew, Artificial):
        return "A" + "".join(f"{min(99, round(award.percent)):02}" for award in (ns, ew))
    return next(str(likeliest_score(award)) for award in (ns, ew) if isinstance(award, Assigned))


def _handset(parent: Element, results: Results) -> None:
    if not results.boards:
        return
    handset = SubElement(parent, "HANDSET")
    for number, record in sorted(results.boards.items()):
        board = SubElement(handset, "BOARD")
        add(board, BOARD_NUMBER=number)
        for seat in SEATS:
            hand = SubElement(board, "HAND")
            add(hand, DIRECTION=seat.label)
            for suit in Suit:
                SubElement(hand, suit.name).text = record.deal.holding(seat, suit)
