"""Handicaps, strata, split ties, overall rankings and ladders as values for ``station score --json``."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from station.bridge import Pair, Results
from station.bridge.conditions import Stratum
from station.scoring.competition import Overall, OverallStanding
from station.scoring.event import Scores
from station.scoring.handicaps import rank_with_handicaps
from station.scoring.ladder import Ladder
from station.scoring.masterpoints import Masterpoints
from station.scoring.strata import StratumPlaces, rank_in_strata
from station.scoring.summary import Measure
from station.scoring.ties import TieSplit

K = TypeVar("K", bound=Hashable)


def conditions_json(results: Results, scores: Scores) -> dict[Pair, dict[str, object]]:
    """Return the further keys of each pair's entry in one session's ranking."""
    conditions = results.conditions
    extra = _splits_json(scores.splits, lambda pair: f"pair {pair.label}")
    for field in rank_with_handicaps(scores.ranking, conditions.handicaps).values():
        for row in field:
            figures = {"handicap": float(row.handicap), "with_handicap": float(row.result)}
            extra.setdefault(row.scratch.pair, {}).update(figures, handicap_place=row.place)
    for each in rank_in_strata(scores.ranking, conditions):
        extra.setdefault(each.scratch.pair, {}).update(
            stratum=conditions.strata[each.stratum].label,
            stratum_places=_places_json(conditions.strata, each.in_field),
            overall_stratum_places=_places_json(conditions.strata, each.overall),
        )
    return extra


def _places_json(strata: Sequence[Stratum], places: StratumPlaces) -> dict[str, int]:
    return {stratum.label: place for stratum, (place, _) in zip(strata, places, strict=False)}


def _splits_json(splits: Iterable[TieSplit[K]], name_of: Callable[[K], str]) -> dict[K, dict[str, object]]:
    return {
        one: {"split_by": split.step, "split": split.sentence(name_of)}
        for split in splits
        for one in split.tied
    }


def overall_json(overall: Overall, awarded: Masterpoints | None) -> list[dict[str, object]]:
    splits = _splits_json(overall.splits, lambda entry: entry.name)
    return [
        _entry_json(overall, row)
        | splits.get(row.competitor, {})
        | ({"masterpoints": awarded.points.get(row.number)} if awarded else {})
        for row in overall.ranking
    ]


def _entry_json(overall: Overall, row: OverallStanding) -> dict[str, object]:
    entry, at_matchpoints = row.competitor, overall.measure is Measure.PERCENTAGE
    played = (entry.performances.get(session.key) for session in overall.sessions)
    key = "team" if overall.has_teams else "pair"
    report: dict[str, object] = {
        key: row.number.number,
        "section": row.number.section,
        "direction": row.field,
        "place": row.place,
        "tied": row.tied,
        "total": float(row.total),
        "percentage": float(row.score) if at_matchpoints else None,
        "boards": row.boards,
        "section_place": row.place,
        "fines": float(sum(its.fines for its in entry.performances.values())),
        "carry_over": float(row.carry_over),
        "names": [one.player.name for one in entry.players],
        "substitutes": [one.player.name for one in entry.substitutes],
        "sessions": [
            its
            and {key: its.pair.number, "direction": its.field, "place": its.place, "score": float(its.score)}
            for its in played
        ],
    }
    if overall.has_teams:
        report["name"] = entry.team_name
    if row.handicap_place:
        report |= {"with_handicap": float(row.with_handicap), "handicap_place": row.handicap_place[0]}
    if row.strata:
        report["stratum_places"] = _places_json(overall.strata, row.strata)
    return report


def ladder_json(ladder: Ladder) -> list[dict[str, object]]:
    return [
        {
            "names": [one.player.name for one in rung.players],
            "member_numbers": [one.player.member_number for one in rung.players],
            "place": rung.place,
            "tied": rung.tied,
            "score": float(rung.score),
            "played": rung.played,
            "counted": [{"session": each.session.key, "value": float(each.value)} for each in rung.counted],
        }
        for rung in ladder.rungs
    ]
