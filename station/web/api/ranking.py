"""The ranking, with the keys of ``station score --json``."""

from fastapi import APIRouter

from station.bridge import Method
from station.web.api.common import Pair, Shape, number
from station.web.console import TheSession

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


class Ranking(Shape):
    method: Method
    options: dict[str, str | bool | int]
    """Every scoring option, by name."""
    ranking: list[Standing]


@router.get("/evenings/{evening_id}/ranking")
def get_ranking(session: TheSession) -> Ranking:
    """The ranking as it stands, with the keys of `station score --json`."""
    standings = [
        Standing(
            pair=standing.pair.number,
            section=standing.pair.section,
            direction=standing.pair.side,
            place=standing.place,
            tied=standing.tied,
            section_place=standing.section_place,
            total=float(standing.total),
            percentage=number(standing.percentage),
            boards=standing.boards,
            fines=float(standing.fines),
            names=[player.name for player in session.players.get(standing.pair, ())],
        )
        for standing in session.scores.ranking
    ]
    return Ranking(method=session.options.method, options=session.options.as_dict(), ranking=standings)
