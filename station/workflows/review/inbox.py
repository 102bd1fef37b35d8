"""Filters the open findings down to what a page may show a director who may be playing."""

from collections import defaultdict
from dataclasses import replace

from station.movement import name_boards
from station.verify.findings import Finding, FindingKind
from station.workflows.review.findings import verification
from station.workflows.review.next_plays import next_plays, whereabouts
from station.workflows.review.rulings import open_findings
from station.workflows.state.club import Club
from station.workflows.state.secrecy import Sight, suggest_checker
from station.workflows.state.session import Session


def inbox(club: Club, sight: Sight) -> list[Finding]:
    """Return the open findings, in order of urgency, without evidence that has not been asked for."""
    shown: dict[object, Finding] = {}
    for finding in open_findings(club, sight.session):
        if may_be_told(sight, finding.boards_concerned):
            shown[finding.key] = _plain(sight, finding)
        elif finding.pressing:
            # One stand-in for a board, since the number of its findings would say something too. A mere
            # doubt waits until the director has played it.
            boards = tuple(dict.fromkeys((*finding.boards, *finding.boards_concerned)))
            stand_in = _stand_in(sight.session, replace(finding, boards=boards))
            shown.setdefault(finding.boards_concerned, stand_in)
    return list(shown.values())


def may_be_told(sight: Sight, boards: tuple[int, ...]) -> bool:
    """Whether a finding on these boards may be shown. One that is on no board says nothing about the play."""
    return not boards or sight.remarks(boards)


def not_checked(sight: Sight) -> dict[str, set[int]]:
    """Return the boards whose lines could not all be checked, by the reason that may be given."""
    session, boards = sight.session, defaultdict(set)
    for gap in verification(session).not_checked:
        if gap.board not in session.boards or sight.results(gap.board):
            boards[gap.reason].add(gap.board)
        elif sight.remarks(gap.board):
            boards["a line could not be held against the deal"].add(gap.board)
    if veiled := {
        board for board in sight.unplayed() if board in session.boards and not sight.remarks(board)
    }:
        boards["what was checked is shown once you have played"] = veiled
    return dict(boards)


def _plain(sight: Sight, finding: Finding) -> Finding:
    may_see = sight.cards if finding.evidence_names_cards else sight.results
    if finding.evidence and not may_see(finding.boards_concerned):
        finding = replace(finding, evidence=None, versions=())
    return _located(sight.session, finding) if finding.needs_restoring else finding


def _stand_in(session: Session, finding: Finding) -> Finding:
    """Replace a finding by one that says only which boards need checking, and by whom."""
    needs = (
        "needs checking, and you have yet to play it"
        if finding.board
        else "need checking before you play them"
    )
    stand_in = Finding(
        key=finding.key,
        kind=FindingKind.NEEDS_CHECKING,
        boards=finding.boards,
        section=finding.section if finding.needs_restoring else session.sections[0],
        copy=finding.copy if finding.needs_restoring else 1,
        message=f"{name_boards(finding.boards).capitalize()} {needs}.",
        evidence=None,
        next_play=finding.next_play,
        checker=suggest_checker(session, finding.boards),
    )
    return _located(session, stand_in)


def _located(session: Session, finding: Finding) -> Finding:
    """Add where the finding's tray is, and the box that it belongs to."""
    tray = finding.boards[0], finding.section, finding.copy
    box = next((use.box for use in session.boxes if (use.section, use.copy) == tray[1:]), None)
    return replace(
        finding, whereabouts=whereabouts(session, tray, next_plays(session).get(tray)), box_to_check=box
    )
