"""Verifies a whole session, from the widest explanation to the narrowest.

The deal file comes first, since a wrong one would make every board look wrong. Then each tray is
judged by its scans or, failing those, by its traveller. Then come single lines, each against the
layout that its table seems to have had. Last come the checks that need no cards.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from station.bridge import Board, Played, Results, TravellerLine
from station.verify.accounts import Assessment, Foul
from station.verify.checks import board_checks, unchecked_lines
from station.verify.deal_file import check_deal_file, with_source
from station.verify.evidence import UNKNOWN
from station.verify.field import check_fields
from station.verify.findings import Finding, FindingKind, Inspection, Verification
from station.verify.inspections import assess_scans
from station.verify.lines import LineChecker
from station.verify.model import Weights
from station.verify.rounds import derive_rounds
from station.verify.rulings import rule_on_board
from station.verify.same_way import held_each_others_cards, sat_the_same_way
from station.verify.scores import check_scores
from station.verify.travellers import assess_traveller
from station.verify.trays import PlayedTray, PlayedTrays, TrayKey, by_tray
from station.verify.two_tables import check_two_tables, under_law_86
from station.verify.undecided import with_both_stories
from station.verify.unplayed import unplayed
from station.verify.wording import by_team_numbers


def verify(
    results: Results,
    weights: Weights,
    *,
    inspections: Sequence[Inspection] = (),
    other_deals: Sequence[Board] = (),
    dismissed: Collection[str] = (),
    sent: Mapping[int, Played] | None = None,
    still_due: Collection[TrayKey] | None = None,
) -> Verification:
    """Return every finding, and what could not be checked. Nothing is changed.

    `other_deals` are deals that the trays held in earlier sessions, under the trays' numbers.
    `dismissed` holds the keys that the director has dismissed. Such a finding is still returned, but one
    about the whole session no longer stands in for those about single boards and lines.
    `sent` holds, by line id, what a table sent where a ruling has since changed it. A ruling is not
    evidence, so that is what is weighed.
    `still_due` holds the trays that some table has yet to play, and is None once play has ended.
    """
    sent, at_teams = sent or {}, results.kind.has_teams
    rounds = derive_rounds(results.lines)
    room = PlayedTrays(results, weights, rounds, inspections, other_deals, sent, still_due)
    whole_session = check_deal_file(room)
    set_aside = []
    if whole_session and whole_session.key in dismissed:
        set_aside, whole_session = [whole_session], None
    findings = [whole_session] if whole_session else []
    if whole_session and whole_session.sure:
        assessments = {tray: Assessment.plain(np.full(len(tray.lines), UNKNOWN)) for tray in room.trays}
    else:
        assessments = {tray: assess_scans(tray) or assess_traveller(tray) for tray in room.trays}
        findings += _rule_on_fouls(room, assessments)
    if not whole_session:
        findings += _check_lines(room, assessments)
    findings += _check_scores(results, findings)

    on_unknown_deals = {
        line for tray in room.trays for line in tray.select(assessments[tray].layouts == UNKNOWN)
    }
    judged = {line.id for tray in room.trays for line in tray.select(tray.evidence.entries.judged)}
    if at_teams:
        findings += check_two_tables(results, passed_over=judged | _queried(findings) | set(sent))
    findings += check_fields(results, sent, passed_over=judged | _queried(findings), in_play=room.in_play)
    scanned = {inspection.board for inspection in inspections}
    checks = board_checks(results, room.trays, findings, scanned)
    findings += unplayed(results.lines)
    if at_teams:
        findings = [*under_law_86(results, findings), *sat_the_same_way(results)]
    return Verification(
        findings=tuple(sorted(by_team_numbers(set_aside + findings, results.teams), key=_order)),
        not_checked=unchecked_lines(results, on_unknown_deals),
        checks=checks,
    )


def _order(finding: Finding) -> tuple[bool, int, float]:
    return not finding.sure, finding.board or 0, -(finding.probability or 1)


def _queried(findings: Sequence[Finding]) -> set[int]:
    return {line for finding in findings for line in (*finding.line_ids, *finding.ask_line_ids)}


def _check_lines(room: PlayedTrays, assessments: Mapping[PlayedTray, Assessment]) -> list[Finding]:
    slips = LineChecker(room, assessments).findings()
    if not room.results.kind.has_teams:
        return with_both_stories(room, assessments, slips) if room.in_play else slips
    tables = held_each_others_cards(room, assessments)
    slips = [slip for slip in slips if _queried(tables).isdisjoint(slip.line_ids)]
    return [*tables, *with_both_stories(room, assessments, slips)]


def _rule_on_fouls(room: PlayedTrays, assessments: Mapping[PlayedTray, Assessment]) -> list[Finding]:
    fouls: dict[int, list[Foul]] = defaultdict(list)
    for tray, assessment in assessments.items():
        for foul in assessment.fouls:
            fouls[tray.board].append(with_source(room, foul))
    travellers = room.results.travellers()
    return [
        finding for board in fouls for finding in rule_on_board(room, fouls[board], travellers.get(board, []))
    ]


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
                return replace(score, message=message, sure=not cause.sure, remedies=(cause.remedy,))
    return score
