"""Keeps both stories open while play goes on: an odd line is a slip, or the first on a turned board.

One line cannot tell the two apart, and mending the wrong one reverses a true score. So until a later line
or a scan clears the board, the finding is never sure, offers a ruling for each story, and asks for a look.

At teams a board may have no later line, so the stories stay open after play. There is a third, too: the
pairs held each other's cards.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from station.bridge import Played, Remedy, TravellerLine
from station.verify.accounts import Assessment, Extent, Foul
from station.verify.findings import SURE, Finding, FindingKind
from station.verify.layouts import LAYOUTS, TURNS
from station.verify.rulings import rule_on_board
from station.verify.same_way import as_held
from station.verify.trays import PlayedTray, PlayedTrays, is_table_result
from station.verify.wording import line_name, provided

_STORIES = {
    FindingKind.WRONG_DECLARER: "Either the declarer is wrong or the board was turned.",
    FindingKind.WRONG_BOARD: "Either the board number is wrong or the board holds the wrong cards.",
}


def with_both_stories(
    room: PlayedTrays, assessments: Mapping[PlayedTray, Assessment], findings: Sequence[Finding]
) -> list[Finding]:
    """Return the findings about single lines, with those that a foul could also explain made undecided.

    Dummy entered as declarer waits until play has ended. It is common and changes no score, and calling the
    director for it would double the false alarms to catch a third of the half turns a round sooner.
    """
    places = {line.id: (tray, place) for tray in room.trays for place, line in enumerate(tray.lines)}
    told = []
    for finding in findings:
        tray, place = places[finding.line_ids[0]]
        if _is_only_dummy(tray, place, finding):
            told += [] if room.in_play else [finding]
        elif finding.kind not in _STORIES or _is_cleared(room, tray, place, assessments[tray]):
            told.append(finding)
        elif room.results.kind.has_teams and _could_be_turned(room, tray.lines[place], finding):
            told.append(_at_teams(room, tray, place, finding))
        else:
            told.append(_undecided(room, tray, place, finding) if room.in_play else finding)
    return told


def _is_only_dummy(tray: PlayedTray, place: int, finding: Finding) -> bool:
    played, seat = tray.lines[place].outcome, finding.suggested_declarer
    return seat is not None and isinstance(played, Played) and seat.partner is played.declarer


def _could_be_turned(room: PlayedTrays, line: TravellerLine, finding: Finding) -> bool:
    """Whether the line is about declarer, and its score does not show that to be a slip of the pen."""
    played, vulnerability = line.outcome, room.results.markings_of(line.board).vulnerability
    assert isinstance(played, Played)
    agrees = played.expected_ns_score(vulnerability) in (None, played.ns_score)
    return finding.kind is FindingKind.WRONG_DECLARER and agrees


def _is_cleared(room: PlayedTrays, tray: PlayedTray, place: int, assessment: Assessment) -> bool:
    """Whether a scan or a later line shows how the board lay for this line."""
    line, round = tray.lines[place], tray.rounds[place]
    if tray.groups[place] or assessment.layouts[place] or line.id in tray.sent:
        return True
    in_no_order = room.results.kind.has_teams and len(tray.lines) == 2  # Either room may be listed first.
    by_ids = np.array([other.id > line.id for other in tray.lines])
    later = tray.rounds > round if round or in_no_order else by_ids
    scanned = any(look.after_round >= round for look in tray.looks if look.verdict.tells_turns)
    witnessed = (later & tray.evidence.entries.judged).any()
    return bool((scanned or witnessed) and assessment.doubt[place] <= 1 - SURE)


def _undecided(room: PlayedTrays, tray: PlayedTray, place: int, finding: Finding) -> Finding:
    assert finding.remedy is not None
    remedies = [provided("If the board is right", finding.remedy)]
    if finding.kind is FindingKind.WRONG_DECLARER:
        remedies += [provided("If it was turned", remedy) for remedy in _if_turned(room, tray, place)]
    return replace(
        finding,
        message=f"{line_name(tray.lines[place])}. {_STORIES[finding.kind]}",
        sure=False,
        undecided=True,
        needs_restoring=True,
        remedies=tuple(remedies),
    )


def _at_teams(room: PlayedTrays, tray: PlayedTray, place: int, finding: Finding) -> Finding:
    """Add the third story. If another table has played the board, each story changes a match."""
    line, undecided = tray.lines[place], _undecided(room, tray, place, finding)
    assert isinstance(line.outcome, Played)
    assert line.outcome.declarer is not None
    turns = 3 if finding.suggested_declarer is line.outcome.declarer.lho else 1
    held = provided("If the pairs held each other's cards", as_held(room.results, [line], turns))
    undecided = replace(undecided, remedies=(*undecided.remedies, held))
    others = "the declarer is wrong, or the pairs held each other's cards"
    if sum(is_table_result(each) for each in room.results.lines if each.board == line.board) == 1:
        return replace(undecided, message=f"{line_name(line)}. Either the board was turned, or {others}.")
    return replace(
        undecided,
        kind=FindingKind.TURNED,
        message=f"{line_name(line)}. Either the board was turned between the tables, or {others}.",
        sure=(finding.probability or 0) >= SURE,
        quarter_turns=turns,
        from_round=line.round,
    )


def _if_turned(room: PlayedTrays, tray: PlayedTray, place: int) -> tuple[Remedy, ...]:
    """Return the ruling for the turn that suits the line best."""
    layout = max(map(LAYOUTS.index, TURNS), key=lambda turn: tray.evidence.alone[place, turn])
    alone = np.arange(len(tray.lines)) == place
    foul = Foul(
        tray=tray,
        cause="",
        layout=layout,
        extent=Extent(alone, np.zeros_like(alone)),
        probability=1.0,
        restored=False,
        deal=LAYOUTS[layout].applied_to(tray.record.deal),
    )
    return rule_on_board(room, [foul], room.results.travellers()[tray.board])[0].remedies
