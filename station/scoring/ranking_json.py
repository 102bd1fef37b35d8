"""A ranking as plain values, with the keys that ``station score --json`` and the API share."""

from station.bridge import Results
from station.scoring.event import Scores
from station.scoring.matches_json import contestants_json
from station.scoring.sessions_json import conditions_json


def ranking_json(results: Results, scores: Scores) -> list[dict[str, object]]:
    """List the ranking that counts: of the teams or a Swiss's pairs if there are matches."""
    return (
        contestants_json(results, scores, scores.matches) if scores.matches else pairs_json(results, scores)
    )


def pairs_json(results: Results, scores: Scores) -> list[dict[str, object]]:
    further = conditions_json(results, scores)
    return [
        {
            "pair": standing.pair.number,
            "section": standing.pair.section,
            "direction": standing.pair.side,
            "place": standing.place,
            "tied": standing.tied,
            "section_place": standing.section_place,
            "total": float(standing.total),
            "percentage": None if standing.percentage is None else float(standing.percentage),
            "boards": standing.boards,
            "fines": float(standing.fines),
            "names": [player.name for player in results.players.get(standing.pair, ())],
        }
        | ({"masterpoints": scores.masterpoints_of(standing.pair)} if scores.masterpoints else {})
        | further.get(standing.pair, {})
        for standing in scores.ranking
    ]
