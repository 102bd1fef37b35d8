"""Matches and their ranking as plain values, for ``station score --json`` and the API."""

from fractions import Fraction

from station.bridge import Contestant, Results, Team
from station.scoring.event import Scores
from station.scoring.matches.event import MatchScores
from station.scoring.matches.scored import ScoredMatch


def number(points: Fraction | None) -> float | None:
    return None if points is None else float(points)


def contestants_json(results: Results, scores: Scores, matches: MatchScores) -> list[dict[str, object]]:
    """List the teams, or the pairs of a Swiss, from the winner down."""
    in_the_field = {standing.pair: standing.percentage for standing in scores.ranking}

    def identity(one: Contestant) -> dict[str, object]:
        if isinstance(one, Team):
            return {"team": one.number, "name": one.name, "pairs": [pair.label for pair in one.pairs]}
        percentage = number(in_the_field.get(one))
        return {"pair": one.number, "section": one.section, "direction": None, "percentage": percentage}

    return [
        identity(standing.contestant)
        | {
            "place": standing.place,
            "tied": standing.tied,
            "section_place": standing.place,
            "total": float(standing.total),
            "boards": standing.boards,
            "fines": float(standing.fines),
            "carry_over": float(standing.carry_over),
            "played": standing.played,
            "wins": standing.wins,
            "draws": standing.draws,
            "net": float(standing.net),
            "split_by": standing.split_by or None,
            "names": [player.name for player in results.players_of(standing.contestant)],
        }
        | ({"masterpoints": scores.masterpoints_of(standing.contestant)} if scores.masterpoints else {})
        for standing in matches.ranking
    ]


def matches_json(matches: MatchScores) -> dict[str, object]:
    """Return the keys that teams and a Swiss add to a report."""
    return {
        "unit": matches.unit,
        "matches": [_match_json(scored) for scored in matches.matches],
        "byes": [
            {"round": round, "for": one.number, "score": float(score)}
            for round, one, score in matches.ledger.byes
        ],
        "problems": list(matches.problems),
    }


def _match_json(scored: ScoredMatch) -> dict[str, object]:
    match = scored.match
    return {
        "round": match.round or None,
        "home": match.home.number,
        "away": match.away.number,
        "boards": list(match.boards),
        "length": match.length or len(match.boards) or None,
        "points_home": float(scored.points_home) if scored.has_points else None,
        "points_away": float(scored.points_away) if scored.has_points else None,
        "vps_home": number(scored.vps_home),
        "vps_away": number(scored.vps_away),
        "complete": scored.complete,
        "from_totals": scored.from_totals,
        "swings": [
            {"board": each.board, "state": each.state, "home": number(each.home), "away": number(each.away)}
            for each in scored.boards
        ],
    }
