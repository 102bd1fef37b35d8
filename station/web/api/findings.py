"""Findings, their rulings, and holding a board."""

from fastapi import APIRouter

from station.verify import findings
from station.web.api.common import Caller, Changed, Pair, Reasoned, Shape, Ticketed
from station.web.console import SessionId, TheClub
from station.workflows.play.held_boards import hold_board
from station.workflows.review import rulings
from station.workflows.review.inbox import inbox

router = APIRouter(prefix="/evenings/{evening_id}", tags=["Findings"])


class Ruling(Shape):
    id: str
    """Names the ruling exactly as it now stands, until the station stops."""
    summary: str


class NextPlay(Shape):
    section: str
    copy_number: int
    round: int
    table: int


class Hold(Shape):
    board: int
    section: str = ""
    copy_number: int = 1
    held: bool = True
    """False lets the board go."""


class Finding(Shape):
    id: str
    """Lasts until the station stops."""
    kind: str
    """Such as `turned` or `disputed`, and more may come. On a board that the director has yet to play it is
    `needs_checking`, and the finding says no more."""
    boards: list[int]
    message: str
    sure: bool
    """False if it is only worth a look."""
    probability: float | None
    """Null for a plain fact."""
    lines: list[int]
    evidence: list[str] | None
    """Null while it is withheld: during play, unless the ticket is for cards. Two versions of a result
    need only a ticket for results."""
    rulings: list[Ruling]
    """The likeliest first."""
    checker: Pair | None
    """A pair that could check a board that the director has yet to play."""
    from_round: int | None
    """The first round that a foul affected."""
    next_play: NextPlay | None
    """Where the board is played next, if looking at it before then could save a result."""


def _finding(found: findings.Finding) -> Finding:
    at = found.next_play
    return Finding(
        id=rulings.reference(found),
        kind=found.kind,
        boards=list(found.boards),
        message=found.message,
        sure=found.sure,
        probability=found.probability,
        lines=list(found.line_ids),
        evidence=None if found.evidence is None else list(found.evidence),
        rulings=[Ruling(id=rulings.reference(found, each), summary=each.summary) for each in found.remedies],
        checker=Pair.of(found.checker) if found.checker else None,
        from_round=found.from_round,
        next_play=NextPlay(section=found.section, copy_number=found.copy, round=at.round, table=at.table)
        if at
        else None,
    )


@router.get("/findings")
def list_findings(club: TheClub, sight: Ticketed) -> list[Finding]:
    """The open findings: those that can still save a result, then the sure ones."""
    return [_finding(found) for found in inbox(club, sight)]


@router.post("/rulings/{ruling_id}/accept")
def accept_ruling(
    club: TheClub, by: Caller, session_id: SessionId, ruling_id: str, why: Reasoned | None = None
) -> Changed:
    """Make one of a finding's rulings. It is refused if the ruling has changed since it was listed."""
    return Changed.by(rulings.accept(club, why.given(by) if why else by, session_id, ruling_id))


@router.post("/findings/{finding_id}/dismiss")
def dismiss_finding(
    club: TheClub, by: Caller, session_id: SessionId, finding_id: str, why: Reasoned | None = None
) -> Changed:
    """Put a finding aside. No score changes."""
    return Changed.by(rulings.dismiss(club, why.given(by) if why else by, session_id, finding_id))


@router.post("/holds")
def hold(club: TheClub, by: Caller, session_id: SessionId, hold: Hold) -> Changed:
    """Hold a board, so that its next table's phone says to call the director, or let it go."""
    return Changed.by(
        hold_board(club, by, session_id, hold.board, hold.section, hold.copy_number, held=hold.held)
    )
