"""Write the parts that every kind of USEBIO event has: players, masterpoints, lines and notes."""

from collections.abc import Iterable
from typing import cast
from xml.etree.ElementTree import Element, ProcessingInstruction, SubElement

from station.bridge import (
    Adjusted,
    Artificial,
    Assigned,
    Contestant,
    Method,
    NotPlayed,
    Outcome,
    Played,
    Player,
    Side,
)
from station.formats.results import notes
from station.formats.results.export import Export, likeliest_score, particulars
from station.formats.results.outcomes import both_awards
from station.formats.text import one_line
from station.scoring import ScoredLine, Scores, points_text

METHODS = {
    Method.MATCHPOINTS: ("MATCH_POINTS", "MATCH_POINTS"),
    Method.BUTLER: ("BUTLER_IMPS", "BUTLER_POINTS"),
    Method.CROSS_IMPS: ("CROSS_IMPS", "CROSS_IMP_POINTS"),
}
"""The method's name, and the ending of the elements that hold a line's points."""


def add(parent: Element, **children: object) -> None:
    """Add an element for each value that is known."""
    for tag, value in children.items():
        if value is not None and value != "":
            SubElement(parent, tag).text = one_line(str(value))


def instruction(note: notes.Note) -> Element:
    return cast(Element, ProcessingInstruction(notes.MARK, notes.encode(note)))


def add_players(parent: Element, players: Iterable[Player]) -> None:
    for player in players:
        listed = SubElement(parent, "PLAYER")
        SubElement(listed, "PLAYER_NAME").text = one_line(player.name)
        add(listed, NATIONAL_ID_NUMBER=player.member_number)


def add_masterpoints(parent: Element, scores: Scores, contestant: Contestant) -> None:
    if (awarded := scores.masterpoints) and contestant in awarded.points:
        add(
            SubElement(parent, "MASTER_POINTS"),
            MASTER_POINTS_AWARDED=awarded.points[contestant],
            MASTER_POINT_TYPE=awarded.scale.colour,
        )


def scale_factor(export: Export) -> int:
    """Return the factor that puts the event's matchpoints on USEBIO's 2-1-0 scale."""
    options = export.scores.options
    return options.scale.divisor if options.method is Method.MATCHPOINTS else 1


def line_element(export: Export, scored: ScoredLine, direction: Side | None = None) -> Element:
    """Write a traveller line. `direction` is that in which a match's home team sat."""
    line, note = scored.line, particulars(scored.line)
    if export.results.kind.has_matches:
        note["section"] = one_line(line.section)
    ns, ew = export.spellings[line.ns], export.spellings[line.ew]
    if isinstance(line.outcome, NotPlayed):  # Other programs expect no line at all.
        return instruction({"ns": ns, "ew": ew, **note})
    element = Element("TRAVELLER_LINE")
    add(element, DIRECTION=direction, NS_PAIR_NUMBER=ns, EW_PAIR_NUMBER=ew, **_result(line.outcome))
    ending = METHODS[export.scores.options.method][1]
    for side in Side:
        add(element, **{f"{side}_{ending}": points_text((scored.points(side) or 0) * scale_factor(export))})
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
