"""Keeps both stories open while play goes on: an odd line is a slip, or the first on a turned board.

One line cannot tell the two apart, and mending the wrong one reverses a true score. So until a later line
or a scan clears the board, the finding is never sure, offers a ruling for each story, and asks for a look.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from station.bridge import Played, Remedy
from station.verify.accounts import Assessment, Extent, Foul
from station.verify.findings import SURE, Finding, FindingKind
from station.verify.layouts import LAYOUTS, TURNS
from station.verify.rulings import rule_on_board
from station.verify.trays import PlayedTray, PlayedTrays
from station.verify.wording import line_name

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
            continue
        is_open = finding.kind in _STORIES and not _is_cleared(tray, place, assessments[tray])
        told.append(_undecided(room, tray, place, finding) if is_open else finding)
    return told


def _is_only_dummy(tray: PlayedTray, place: int, finding: Finding) -> bool:
    played, seat = tray.lines[place].outcome, finding.suggested_declarer
    return seat is not None and isinstance(played, Played) and seat.partner is played.declarer


def _is_cleared(tray: PlayedTray, place: int, assessment: Assessment) -> bool:
    """Whether a scan or a later line shows how the board lay for this line."""
    line, round = tray.lines[place], tray.rounds[place]
    if tray.groups[place] or assessment.layouts[place] or line.id in tray.sent:
        return True
    later = tray.rounds > round if round else np.array([other.id > line.id for other in tray.lines])
    scanned = any(look.after_round >= round for look in tray.looks if look.verdict.tells_turns)
    witnessed = (later & tray.evidence.entries.judged).any()
    return bool((scanned or witnessed) and assessment.doubt[place] <= 1 - SURE)


def _undecided(room: PlayedTrays, tray: PlayedTray, place: int, finding: Finding) -> Finding:
    assert finding.remedy is not None
    remedies = [_provided("If the board is right", finding.remedy)]
    if finding.kind is FindingKind.WRONG_DECLARER:
        remedies += [_provided("If it was turned", remedy) for remedy in _if_turned(room, tray, place)]
    return replace(
        finding,
        message=f"{line_name(tray.lines[place])}. {_STORIES[finding.kind]}",
        sure=False,
        undecided=True,
        needs_restoring=True,
        remedies=tuple(remedies),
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


def _provided(condition: str, remedy: Remedy) -> Remedy:
    return replace(remedy, summary=f"{condition}, {remedy.summary[0].lower()}{remedy.summary[1:]}")
