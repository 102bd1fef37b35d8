"""The ranking, with the keys of ``station score --json``."""

from fastapi import APIRouter

from station.bridge import Method
from station.scoring.ranking_json import pairs_json, ranking_json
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
    handicap: float | None = None
    """This and the next two are absent unless the session has handicaps."""
    with_handicap: float | None = None
    """The percentage, or at IMPs the total, with the handicap added."""
    handicap_place: int | None = None
    stratum: str | None = None
    """The label of its lowest stratum. This and the next two are absent unless the session has strata."""
    stratum_places: dict[str, int] | None = None
    """Within its field, by the label of each stratum that it is eligible for."""
    overall_stratum_places: dict[str, int] | None = None
    split_by: str | None = None
    """The step that split its tie, or null while lots have to be drawn. Absent unless one was to be split."""
    split: str | None = None
    """The same in a sentence."""


class TeamStanding(Shape):
    team: str
    name: str
    pairs: list[str]
    place: int
    tied: bool
    total: float
    """Victory points, or else IMPs or board points, with any carry-over and less any fines."""
    boards: int
    fines: float
    carry_over: float
    played: int
    wins: int
    draws: int
    names: list[str]
    masterpoints: int | None = None


class Ranking(Shape):
    method: Method
    options: dict[str, str | bool | int]
    """Every scoring option, by name."""
    ranking: list[Standing]
    """At teams it only compares the pairs. At Swiss pairs its totals are the victory points."""
    teams: tuple[TeamStanding, ...] = ()
    """The ranking that counts at teams. Absent otherwise."""


def _shaped(shape: type[Shape], rows: list[dict[str, object]]) -> list[dict[str, object]]:
    return [{key: value for key, value in row.items() if key in shape.model_fields} for row in rows]


@router.get("/evenings/{evening_id}/ranking", response_model_exclude_unset=True)
def get_ranking(session: TheSession) -> Ranking:
    """The ranking as it stands, with the keys of `station score --json`."""
    session = as_compared(session)
    counting = ranking_json(session.results, session.scores)
    lists = {"ranking": _shaped(Standing, counting)}
    if session.kind.has_teams:
        lists = {
            "ranking": pairs_json(session.results, session.scores),
            "teams": _shaped(TeamStanding, counting),
        }
    return Ranking.model_validate(
        {"method": session.options.method, "options": session.options.as_dict(), **lists}
    )
