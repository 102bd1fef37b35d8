"""Verifies a whole session, from the widest explanation to the narrowest.

The deal file comes first, since a wrong one would make every board look wrong. Then each tray is
judged by its scans or, failing those, by its traveller. Last come single lines, each against the
layout that its table seems to have had. Scores need no cards, and are always checked.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from station.bridge import Board, Played, Results, TravellerLine
from station.verify.accounts import Foul
from station.verify.checks import board_checks, unchecked_lines
from station.verify.deal_file import check_deal_file, with_source
from station.verify.evidence import UNKNOWN
from station.verify.features import Array
from station.verify.findings import Finding, FindingKind, Inspection, Verification
from station.verify.inspections import scanned_fouls
from station.verify.lines import LineChecker
from station.verify.model import Weights
from station.verify.rounds import derive_rounds
from station.verify.rulings import rule_on_board
from station.verify.scores import check_scores
from station.verify.travellers import find_foul, ruled_layouts
from station.verify.trays import PlayedTray, PlayedTrays, by_tray


def verify(
    results: Results,
    weights: Weights,
    *,
    inspections: Sequence[Inspection] = (),
    other_deals: Sequence[Board] = (),
    dismissed: Collection[str] = (),
) -> Verification:
    """Return every finding, and what could not be checked. Nothing is changed.

    `other_deals` are deals that the trays held in earlier sessions, under the trays' numbers.
    `dismissed` holds the keys that the director has dismissed. Such a finding is still returned, but one
    about the whole session no longer stands in for those about single boards and lines.
    """
    room = PlayedTrays(results, weights, derive_rounds(results.lines), inspections, other_deals)
    whole_session = check_deal_file(room)
    set_aside = []
    if whole_session and whole_session.key in dismissed:
        set_aside, whole_session = [whole_session], None
    findings = [whole_session] if whole_session else []
    if whole_session and whole_session.sure:
        layouts = {tray: np.full(len(tray.lines), UNKNOWN) for tray in room.trays}
    else:
        board_findings, layouts = _check_boards(room)
        findings += board_findings
    if not whole_session:
        findings += LineChecker(room, layouts).findings()
    findings += _check_scores(results, findings)

    on_unknown_deals = {line for tray in room.trays for line in tray.select(layouts[tray] == UNKNOWN)}
    scanned = {inspection.board for inspection in inspections}
    return Verification(
        findings=tuple(sorted(set_aside + findings, key=_urgency)),
        not_checked=unchecked_lines(results, on_unknown_deals),
        checks=board_checks(results, room.trays, findings, scanned),
    )


def _urgency(finding: Finding) -> tuple[bool, int, float]:
    return not finding.sure, finding.board or 0, -(finding.probability or 1)


def _check_boards(room: PlayedTrays) -> tuple[list[Finding], dict[PlayedTray, Array]]:
    """The fouls as findings, and for each tray the layout that each line was played with."""
    fouls: dict[int, list[Foul]] = defaultdict(list)
    layouts = {}
    for tray in room.trays:
        layouts[tray] = ruled_layouts(tray)
        for foul in _fouls(tray, layouts[tray]):
            fouls[tray.board].append(with_source(room, foul))
            layouts[tray] = np.where(foul.extent.affected, foul.layout, layouts[tray])
    travellers = room.results.travellers()
    findings = [
        finding for board in fouls for finding in rule_on_board(room, fouls[board], travellers.get(board, []))
    ]
    return findings, layouts


def _fouls(tray: PlayedTray, ruled: Array) -> list[Foul]:
    if scanned := scanned_fouls(tray):
        return scanned
    foul = find_foul(tray, ruled)
    return [foul] if foul else []


def _check_scores(results: Results, earlier: Sequence[Finding]) -> list[Finding]:
    findings = [
        finding
        for (board, _, _), lines in by_tray(results.lines).items()
        for finding in check_scores(lines, results.markings_of(board), results.boards.get(board))
    ]
    return [_deferring_to(earlier, finding, results.lines) for finding in findings]


def _deferring_to(earlier: Sequence[Finding], score: Finding, lines: Sequence[TravellerLine]) -> Finding:
    """If the written score is right once the declarer or the board is mended, propose that instead."""
    for cause in earlier:
        if (
            cause.kind in (FindingKind.WRONG_DECLARER, FindingKind.WRONG_BOARD)
            and score.line_ids[0] in cause.line_ids
        ):
            assert cause.remedy is not None
            written = next(line.outcome for line in lines if line.id == score.line_ids[0])
            mended = [line.outcome for line in cause.remedy.lines if isinstance(line.outcome, Played)]
            if isinstance(written, Played) and written.ns_score in [each.ns_score for each in mended]:
                what = "declarer" if cause.kind is FindingKind.WRONG_DECLARER else "board number"
                message = f"{score.message} The score may be right, and the {what} wrong."
                return replace(score, message=message, sure=not cause.sure, remedies=cause.remedies)
    return score
