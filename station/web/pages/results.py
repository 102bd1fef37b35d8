"""The ranking, each pair's scorecard, and the projector's view, which visitors may see too."""

from fastapi import APIRouter, Request, Response

from station.web.console import TheClub, TheConsole, TheEvening, TheSight
from station.web.replies import evening_page, page
from station.web.stream import changes
from station.workflows.play.timer import clock

router = APIRouter()


@router.get("/evenings/{evening_id}/results")
def ranking_page(request: Request, console: TheConsole, evening: TheEvening) -> Response:
    solved = len(console.analyst.makeable(evening.results.boards.values()))
    return evening_page(request, "results.html", evening, solved=solved)


@router.get("/evenings/{evening_id}/results/{pair_id}")
def scorecard_page(request: Request, sight: TheSight, pair_id: int) -> Response:
    evening = sight.evening
    pair = evening.pair(pair_id)
    return evening_page(
        request,
        "scorecard.html",
        evening,
        sight=sight,
        pair=pair,
        standing=next((standing for standing in evening.scores.ranking if standing.pair == pair), None),
        played=evening.scores.scorecards().get(pair, []),
    )


@router.get("/watch")
def watch_the_latest(request: Request, club: TheClub) -> Response:
    """What a visitor sees: the clock, and the ranking once play is over. Before that it hints at results."""
    latest = club.evenings_in_play()[-1:] or [club.evening(heading.id) for heading in club.evenings(1)]
    evening = latest[0] if latest else None
    ranked = evening is not None and not evening.in_play
    return page(request, "watch.html", evening=evening, clock=evening and clock(evening), ranked=ranked)


@router.get("/watch/events")
async def watch_for_changes(request: Request, console: TheConsole, after: int = 0) -> Response:
    return changes(request, console, after, lambda stream: stream.startswith("evening/"))


@router.get("/evenings/{evening_id}/projector")
def projector(request: Request, evening: TheEvening, ranking: bool = True) -> Response:
    ranked = ranking or not evening.in_play
    return page(request, "watch.html", evening=evening, clock=clock(evening), ranked=ranked)
