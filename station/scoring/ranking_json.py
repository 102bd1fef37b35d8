"""A ranking as plain values, with the keys that ``station score --json`` and the API share."""

from station.bridge import Results
from station.scoring.event import Scores


def ranking_json(results: Results, scores: Scores) -> list[dict[str, object]]:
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
        for standing in scores.ranking
    ]
