"""The ranking, each pair's scorecard, and the projector's view, which visitors may see too."""

from fastapi import APIRouter, Request, Response

from station.errors import NotFoundError
from station.web.console import TheClub, TheConsole, TheSession, TheSight
from station.web.replies import match_report, page, session_page
from station.workflows.competitions.definition import competitions_of
from station.workflows.play.swiss.seats import Assignments, on_show
from station.workflows.play.timer import clock
from station.workflows.play.watched import watched_session
from station.workflows.state.session import Session

router = APIRouter()


@router.get("/evenings/{evening_id}/results")
def ranking_page(request: Request, console: TheConsole, session: TheSession) -> Response:
    solved = len(console.analyst.makeable(session.results.boards.values()))
    competitions = competitions_of(console.club, session.id)
    return session_page(request, "results.html", session, competitions=competitions, solved=solved)


@router.get("/evenings/{evening_id}/results/{pair_id}")
def scorecard_page(request: Request, sight: TheSight, pair_id: int) -> Response:
    session = sight.session
    pair = session.pair(pair_id)
    if session.kind.has_matches:
        report, contestant = match_report(session), session.fixtures.team_of(pair) or pair
        row = next((row for row in report.ranking if row.contestant == contestant), None)
        if row is None:
            raise NotFoundError(f"Pair {pair.label} has no match in {session.title}.")
        return session_page(request, "match_scorecard.html", session, sight=sight, report=report, row=row)
    return session_page(
        request,
        "scorecard.html",
        session,
        sight=sight,
        pair=pair,
        standing=next((standing for standing in session.scores.ranking if standing.pair == pair), None),
        played=session.scores.scorecards().get(pair, []),
    )


@router.get("/watch")
def watch_the_latest(request: Request, club: TheClub) -> Response:
    """What a visitor sees: the clock, and the ranking once play is over. Before that it hints at results."""
    session = watched_session(club)
    ranked = session is not None and not session.in_play
    return _for_the_room(request, session, ranked=ranked, draw=on_show(session) if session else None)


@router.get("/evenings/{evening_id}/projector")
def projector(request: Request, session: TheSession, ranking: bool = True) -> Response:
    ranked = ranking or not session.in_play
    timer, draw = clock(session), on_show(session)
    clock_alone = not ranked and timer and draw and timer.round >= draw.round
    return _for_the_room(request, session, ranked=ranked, draw=None if clock_alone else draw)


def _for_the_room(
    request: Request, session: Session | None, *, ranked: bool, draw: Assignments | None
) -> Response:
    return page(
        request, "watch.html", session=session, clock=session and clock(session), ranked=ranked, draw=draw
    )
