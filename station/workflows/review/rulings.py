"""Accepts and dismisses findings. They only advise: no score changes until a ruling is accepted."""

import hmac
import secrets
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from station.bridge import Remedy
from station.errors import ConflictError
from station.scoring import PlaceChange, place_changes
from station.store import session_facts as facts
from station.store.fact import Fact
from station.store.hold_facts import BoardHeld
from station.store.journal import By, Record
from station.verify.findings import Finding
from station.workflows.play.entry import line_facts
from station.workflows.play.held_boards import held_trays
from station.workflows.play.pairs import Roster
from station.workflows.review.findings import all_findings
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club, Done
from station.workflows.state.secrecy import as_compared
from station.workflows.state.session import Session

_REFERENCE_KEY = secrets.token_bytes(16)


def open_findings(club: Club, session: Session) -> list[Finding]:
    """Return the findings still to be dealt with: those that can save a result, then the sure ones.

    A dismissal lasts unless a later scan bears the finding out. An accepted one returns if it has spread.
    """
    latest = {record.fact.key: record for record in session.standing(facts.FindingSettled)}
    waiting = [
        finding
        for finding in all_findings(club, session)
        if finding.key not in latest or _is_open_again(session, finding, latest[finding.key])
    ]
    return sorted(waiting, key=lambda finding: (finding.next_play is None, not finding.sure))


def _is_open_again(session: Session, finding: Finding, ruling: Record[facts.FindingSettled]) -> bool:
    if not ruling.fact.accepted:
        scans = (scan for scan in session.standing(facts.BoardInspected) if scan.seq > ruling.seq)
        return finding.needs_restoring and any(
            scan.fact.board == finding.board and scan.fact.scan.complete for scan in scans
        )
    if any(not line.id for remedy in finding.remedies for line in remedy.lines):
        return True  # Somebody is still owed an award.
    # On the lines that the ruling covered, whatever the director has chosen since is the last word.
    covered = finding.line_ids and set(finding.line_ids) <= set(ruling.fact.lines)
    return not covered and any(any(remedy_facts(session, remedy)) for remedy in finding.remedies)


def settled(session: Session) -> list[Record[facts.FindingSettled]]:
    """Return the findings that have been accepted or dismissed, the newest first."""
    return session.standing(facts.FindingSettled)[::-1]


def reference(finding: Finding, remedy: Remedy | None = None) -> str:
    """Make an opaque name for a finding, or for one of its rulings exactly as it now stands.

    Accepting by this name means that a director never accepts a ruling other than the one on the screen.
    It lasts until the station is restarted.
    """
    # Keyed, or the handful of possible findings could be hashed in turn to see which this is.
    return hmac.new(_REFERENCE_KEY, repr((finding.key, remedy)).encode(), "sha256").hexdigest()[:16]


def remedy_facts(session: Session, remedy: Remedy) -> Iterator[Fact]:
    """Yield a ruling's effect as facts, so that it stands whatever later versions would advise."""
    roster, new_ids = Roster(session), count(session.next_line_id)
    for line in remedy.lines:
        yield from line_facts(session, roster, line if line.id else replace(line, id=next(new_ids)))
    yield from roster.facts()
    yield from (facts.LineCancelled(line=line) for line in remedy.cancelled_lines if line in session.lines)
    boards = tuple(board for board in remedy.boards if board != session.boards.get(board.number))
    withdrawn = tuple(number for number in remedy.withdrawn_boards if number in session.boards)
    if boards or withdrawn:
        yield facts.BoardsPinned(boards=boards, withdrawn=withdrawn)
    for board in boards:
        if board.markings != session.markings_of(board.number):
            yield facts.BoardMarked(board=board.number, markings=board.markings)


def effect_on_ranking(session: Session, remedy: Remedy) -> tuple[PlaceChange, ...]:
    after = session.supposing(remedy_facts(session, remedy))
    return place_changes(as_compared(session).scores, as_compared(after).scores)


def accept(club: Club, by: By, session_id: int, ruling: str) -> Done:
    """Make the ruling that has this `reference`."""
    return _accept(club, replace(by, reason=by.reason or "A finding was accepted."), session_id, ruling)


@session_action
def _accept(club: Club, session: Session, ruling: str) -> Iterator[Fact]:
    for finding in open_findings(club, session):
        for remedy in finding.remedies:
            if reference(finding, remedy) == ruling:
                message = f"{finding.message} {remedy.summary}"
                yield facts.FindingSettled(
                    key=finding.key,
                    accepted=True,
                    boards=finding.boards,
                    message=message,
                    lines=finding.line_ids,
                )
                yield from remedy_facts(session, remedy)
                if (
                    finding.undecided and remedy is finding.remedy
                ):  # This ruling says that the board is right.
                    yield from _let_go(session, finding)
                return
    raise ConflictError("That finding has changed, or has been dealt with. Look at it again.")


@session_action
def dismiss(club: Club, session: Session, named: str) -> Iterator[Fact]:
    """Dismiss the finding that has this `reference`."""
    finding = next((n for n in open_findings(club, session) if reference(n) == named), None)
    if finding is None:
        raise ConflictError("That finding has gone, or has been dealt with.")
    yield facts.FindingSettled(
        key=finding.key, accepted=False, boards=finding.boards, message=finding.message
    )
    yield from _let_go(session, finding)


def _let_go(session: Session, finding: Finding) -> Iterator[Fact]:
    """End any hold on the tray that a finding doubted."""
    for board, section, copy in held_trays(session) if finding.needs_restoring else ():
        if (board, section, copy) == (finding.board, finding.section, finding.copy):
            yield BoardHeld(board=board, section=section, copy_number=copy, held=False)
