"""Write USEBIO 1.2, with its elements in the order in which EBUScore writes them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from station.bridge import (
    SEATS,
    Markings,
    Pair,
    Results,
    Side,
    Suit,
)
from station.formats.results import notes, usebio_match_writer
from station.formats.results.conditions import stratification
from station.formats.results.export import Export
from station.formats.results.usebio_elements import (
    METHODS,
    add,
    add_masterpoints,
    add_players,
    instruction,
    line_element,
    scale_factor,
)
from station.formats.text import one_line
from station.scoring import ScoredLine, Scores, percentage_text, points_text

PROLOGUE = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    '<!DOCTYPE USEBIO SYSTEM "http://www.ebu.co.uk/usebio/usebio_v1_2.dtd">\n'
)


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
    event = SubElement(root, "EVENT", EVENT_TYPE=results.kind.name)
    _describe(event, export, 1 if scores.matches else len(sections) or 1, submission or Submission())
    event.extend(stratification(results.conditions, scores))
    event.extend(instruction(note) for note in export.notes(*_unusual_markings(results), lists_teams=True))
    if scores.matches:
        session = SubElement(event, "SESSION", SESSION_ID="1")
        usebio_match_writer.add_matches(session, export, scores.matches)
        _handset(session, results)
    elif any(sections):
        session = SubElement(event, "SESSION", SESSION_ID="1")
        for section in sections:
            _section(SubElement(session, "SECTION", SECTION_ID=one_line(section)), export, section)
        _handset(session, results)
    else:
        _section(event, export, "")
        _handset(root, results)
    indent(root)
    return f"{PROLOGUE}{tostring(root, encoding='unicode')}\n".encode()


def _describe(event: Element, export: Export, sections: int, submission: Submission) -> None:
    results, scores = export.results, export.scores
    awarded = scores.masterpoints
    winners = 1 if scores.options.one_ranking else export.winners
    each_way = {f"{side}_PAIRS": sum(pair.side is side for pair in export.pairs) for side in Side}
    methods: dict[str, object] = {"BOARD_SCORING_METHOD": METHODS[scores.options.method][0]}
    counts: dict[str, object] = {
        "PAIRS": len(export.pairs),
        "WINNER_TYPE": winners,
        **(each_way if winners == 2 else {}),
        "BOARDS_PLAYED": max((standing.boards for standing in scores.ranking), default=0),
    }
    if scores.matches:
        methods = usebio_match_writer.methods(export, scores.matches)
        counts = usebio_match_writer.counts(export, scores.matches)
    add(
        event,
        PROGRAM_NAME="bridge-station",
        PROGRAM_VERSION=_version(),
        EVENT_DESCRIPTION=results.title,
        DATE=results.date and f"{results.date:%d/%m/%Y}",
        **methods,
        MASTER_POINT_SCALE=awarded and awarded.scale.level,
        SESSION_COUNT=1,
        SECTION_COUNT=sections,
        **counts,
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
        board.extend(line_element(export, scored) for scored in traveller)


def _pair(element: Element, export: Export, pair: Pair) -> None:
    add(element, PAIR_NUMBER=export.spellings[pair], DIRECTION=pair.side)
    if standing := export.standings.get(pair):
        add(
            element,
            TOTAL_SCORE=points_text(standing.total * scale_factor(export)),
            PERCENTAGE=percentage_text(standing.percentage),
            PLACE=standing.place,
        )
    add(element, **export.grades.get(pair, {}))
    add_masterpoints(element, export.scores, pair)
    add_players(element, export.players(pair))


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
