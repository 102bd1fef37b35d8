"""The ranking, with the keys of ``station score --json``."""

from fastapi import APIRouter

from station.bridge import Method
from station.scoring.ranking_json import ranking_json
from station.web.api.common import Pair, Shape
from station.web.console import TheSession
from station.workflows.state.secrecy import as_compared

router = APIRouter(tags=["Ranking"])


class Standing(Pair):
    place: int
    """Within its field, over all sections."""
    tied: bool
    section_place: int
    total: float
    """Matchpoints or IMPs, scaled for sit-outs and less any fines."""
    percentage: float | None
    """Null at IMPs."""
    boards: int
    fines: float
    names: list[str]
    masterpoints: int | None = None
    """For each player, or null for none. Absent unless the session has a scale and its play is over."""


class Ranking(Shape):
    method: Method
    options: dict[str, str | bool | int]
    """Every scoring option, by name."""
    ranking: list[Standing]


@router.get("/evenings/{evening_id}/ranking", response_model_exclude_unset=True)
def get_ranking(session: TheSession) -> Ranking:
    """The ranking as it stands, with the keys of `station score --json`."""
    session = as_compared(session)
    standings = list(map(Standing.model_validate, ranking_json(session.results, session.scores)))
    return Ranking(method=session.options.method, options=session.options.as_dict(), ranking=standings)
