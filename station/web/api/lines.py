"""Traveller lines: listing, entering and correcting them."""

from fastapi import APIRouter

from station.bridge import Played, Seat, describe, table_score
from station.scoring import ScoredLine
from station.store.session_facts import LineEntered
from station.web.api.common import Caller, Changed, Pair, Reasoned, Shape, Ticketed, number
from station.web.console import SessionId, TheClub, TheSession
from station.workflows.play import entry
from station.workflows.state.secrecy import Sight

router = APIRouter(prefix="/evenings/{evening_id}/lines", tags=["Lines"])


class Result(Shape):
    text: str
    """The result without its lead, in a form that can be entered again."""
    contract: str | None
    """Such as `4S`, `3NTX` or `1CXX`."""
    declarer: Seat | None
    tricks: int | None
    """All that declarer won."""
    lead: str | None
    """Such as `DK` or `ST`. During play it is null unless the ticket is for cards."""
    score_ns: int | None
    """Null for an award, and for a board that was not played."""
    points_ns: float | None
    """Matchpoints or IMPs."""
    points_ew: float | None


class Line(Shape):
    id: int
    board: int
    section: str
    ns: Pair
    ew: Pair
    round: int | None
    table: int | None
    result: Result | None
    """Null during play, unless a ticket opens this board."""


class NewLine(Reasoned):
    board: int
    ns: str
    """The pair that sat North-South, by number. Add its direction, as in `3EW`, if it sat the wrong way."""
    ew: str
    result: str
    """As typed from paper: `4SN+1 DK`, `3nt w 9`, `420`, `p`, `np` or `60/40`."""
    section: str = ""


class Correction(Reasoned):
    """What is left out stays as it is."""

    board: int | None = None
    ns: str | None = None
    ew: str | None = None
    result: str | None = None


class Entered(Shape):
    line: int
    """The new line's id."""
    action: int
    """The change's number in the history, by which it is undone."""


def _result(scored: ScoredLine, *, with_lead: bool) -> Result:
    outcome = scored.line.outcome
    played = outcome if isinstance(outcome, Played) else Played(0)
    return Result(
        text=describe(outcome),
        contract=str(played.contract) if played.contract else None,
        declarer=played.declarer,
        tricks=played.tricks,
        lead=played.lead.name if played.lead and with_lead else None,
        score_ns=table_score(outcome),
        points_ns=number(scored.points_ns),
        points_ew=number(scored.points_ew),
    )


def _line(scored: ScoredLine, sight: Sight) -> Line:
    line = scored.line
    return Line(
        id=line.id,
        board=line.board,
        section=line.section,
        ns=Pair.of(line.ns),
        ew=Pair.of(line.ew),
        round=line.round,
        table=line.table,
        result=_result(scored, with_lead=sight.cards(line.board)) if sight.results(line.board) else None,
    )


@router.get("")
def list_lines(sight: Ticketed, board: int | None = None) -> list[Line]:
    """The lines that count, of one board or of all, in the order of their entry."""
    wanted = (scored for scored in sight.session.scores.lines if board in (None, scored.line.board))
    return [_line(scored, sight) for scored in sorted(wanted, key=lambda scored: scored.line.id)]


@router.post("", status_code=201)
def enter_line(club: TheClub, by: Caller, session_id: SessionId, new: NewLine) -> Entered:
    """Enter what was played. A second line for the same pairs and board is refused."""
    typed = entry.Typed(new.board, new.ns, new.ew, new.result, new.section)
    records = entry.enter_line(club, new.given(by), session_id, typed)
    line = next(record.fact.line for record in records if isinstance(record.fact, LineEntered))
    return Entered(line=line, action=records[0].action)


@router.patch("/{line_id}")
def correct_line(club: TheClub, by: Caller, session: TheSession, line_id: int, new: Correction) -> Changed:
    """Change a line's board, pairs or result. The history keeps what it was."""
    typed = entry.Correction(new.board, new.ns, new.ew, new.result or "")
    return Changed.by(entry.correct_line(club, new.given(by), session.id, line_id, typed))
