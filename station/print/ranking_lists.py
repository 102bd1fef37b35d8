"""Rankings as rows of text, which the console, paper, the results page and the terminal all show alike.

These are the lists besides a session's own: with handicaps, by strata, over several sessions, and ladders.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Generic, TypeVar

from station.bridge import Method, Pair, Results, Side
from station.bridge.conditions import Conditions, StrataBasis, Stratum
from station.print.wording import pair_text
from station.scoring import Scores, Standing, place_text, points_text
from station.scoring.competition import Combine, Overall, OverallStanding
from station.scoring.display import counted, date_text
from station.scoring.handicaps import HandicapStanding, rank_with_handicaps
from station.scoring.ladder import Ladder, LadderOf, Rung
from station.scoring.masterpoints import Masterpoints
from station.scoring.strata import StrataStanding, StratumPlaces, rank_in_strata
from station.scoring.summary import Measure, SessionSummary

T = TypeVar("T")

_FIELDS = {Side.NS: "North-South", Side.EW: "East-West", None: ""}
_MOST_SESSION_COLUMNS = 8


class Holds(Enum):
    """What a column holds, which settles how it is set."""

    PLACE = auto()
    LABEL = auto()
    NAMES = auto()
    DETAIL = auto()
    """A figure that a narrow screen can do without."""
    FIGURE = auto()
    RESULT = auto()
    """The figure that the list is ranked on."""

    @property
    def is_text(self) -> bool:
        return self in (Holds.LABEL, Holds.NAMES)


@dataclass(frozen=True, slots=True)
class ListColumn:
    heading: str
    holds: Holds


@dataclass(frozen=True, slots=True)
class RankingList:
    heading: str
    columns: tuple[ListColumn, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, slots=True)
class Bulletin:
    """Some lists, with the notes that stand under them."""

    lists: tuple[RankingList, ...]
    notes: tuple[str, ...]

    @property
    def rows(self) -> int:
        return sum(len(each.rows) for each in self.lists)


@dataclass(frozen=True, slots=True)
class _Cells(Generic[T]):
    heading: str
    holds: Holds
    of: Callable[[T], object]


def _listed(heading: str, rows: Sequence[T], columns: Iterable[_Cells[T]]) -> RankingList:
    """Make a list, without the columns that would be empty."""
    filled = [(each, [str(each.of(row) or "") for row in rows]) for each in columns]
    used = [(ListColumn(each.heading, each.holds), cells) for each, cells in filled if any(cells)]
    columns_used, cells_used = [column for column, _ in used], [cells for _, cells in used]
    return RankingList(heading, tuple(columns_used), tuple(zip(*cells_used, strict=True)))


def _heading(field: Side | None, what: str) -> str:
    return f"{_FIELDS[field]}, {what}" if field else what.capitalize()


def _strata_columns(strata: Sequence[Stratum], of: Callable[[T], StratumPlaces]) -> Iterator[_Cells[T]]:
    def place_in(stratum: int) -> Callable[[T], str]:
        return lambda row: place_text(*of(row)[stratum]) if stratum < len(of(row)) else ""

    return (_Cells(each.label, Holds.PLACE, place_in(count)) for count, each in enumerate(strata))


# One session


def session_bulletin(results: Results, scores: Scores) -> Bulletin:
    """Return what a session of pairs has besides its ranking: handicaps, strata, and how ties were split."""
    if scores.matches:
        return Bulletin((), ())
    measure = Measure.PERCENTAGE if scores.options.method is Method.MATCHPOINTS else Measure.IMPS
    conditions = results.conditions

    def name_of(pair: Pair) -> str:
        return f"pair {pair.label}" + f" ({results.names(pair)})" * bool(results.names(pair))

    def figure(standing: Standing) -> str:
        return measure.text(standing.total if standing.percentage is None else standing.percentage)

    def with_handicaps(field: Side | None, rows: Sequence[HandicapStanding]) -> RankingList:
        columns: list[_Cells[HandicapStanding]] = [
            _Cells("Place", Holds.PLACE, lambda row: row.place_label),
            _Cells("Pair", Holds.LABEL, lambda row: pair_text(row.scratch.pair, field)),
            _Cells("Players", Holds.NAMES, lambda row: results.names(row.scratch.pair)),
            _Cells("Scratch place", Holds.DETAIL, lambda row: row.scratch.place_label),
            _Cells(f"Scratch {measure}", Holds.FIGURE, lambda row: figure(row.scratch)),
            _Cells("Handicap", Holds.DETAIL, lambda row: points_text(row.handicap, signed=True, trim=False)),
            _Cells(f"Result {measure}", Holds.RESULT, lambda row: measure.text(row.result)),
        ]
        return _listed(_heading(field, "with handicaps"), rows, columns)

    def by_strata(heading: str, field: Side | None, rows: Sequence[StrataStanding]) -> RankingList:
        columns: list[_Cells[StrataStanding]] = [
            *_strata_columns(conditions.strata, lambda row: row.in_field if field else row.overall),
            _Cells("Pair", Holds.LABEL, lambda row: pair_text(row.scratch.pair, field)),
            _Cells("Players", Holds.NAMES, lambda row: results.names(row.scratch.pair)),
            _Cells(measure, Holds.RESULT, lambda row: figure(row.scratch)),
        ]
        return _listed(heading, rows, columns)

    handicapped = rank_with_handicaps(scores.ranking, conditions.handicaps)
    lists = [with_handicaps(field, rows) for field, rows in handicapped.items()]
    if eligible := [row for row in rank_in_strata(scores.ranking, conditions) if row.overall]:
        for side in Side:
            if rows := [row for row in eligible if row.scratch.field is side]:
                lists.append(by_strata(_heading(side, "places by stratum"), side, rows))
        heading = "Overall places by stratum" if any(scores.fields()) else "Places by stratum"
        lists.append(by_strata(heading, None, sorted(eligible, key=lambda row: row.overall[0])))
    notes = [split.sentence(name_of) for split in scores.splits]
    if eligible:
        notes += _strata_notes(conditions)
    return Bulletin(tuple(lists), tuple(notes))


def _strata_notes(conditions: Conditions) -> Iterator[str]:
    if limits := [f"{each.label} is under {each.limit}" for each in conditions.strata[1:] if each.limit]:
        holding = "higher" if conditions.basis is StrataBasis.HIGHER else "average"
        yield f"Stratum {', and '.join(limits)}, by a pair's {holding} holding."
    if ineligible := sorted(conditions.ineligible, key=lambda pair: pair.order):
        yield f"Not eligible for a place in the strata: {', '.join(pair.label for pair in ineligible)}."


# Several sessions


def session_text(session: SessionSummary) -> str:
    return f"{session.title}, {date_text(session.date)}" if session.date else session.title


def overall_bulletin(overall: Overall, awarded: Masterpoints | None = None) -> Bulletin:
    """Return a competition's ranking, with the handicap ranking after it if there is one."""
    lists = []
    fields = dict.fromkeys(row.field for row in overall.ranking)
    for field in fields:
        rows = [row for row in overall.ranking if row.field is field]
        columns = list(_overall_columns(overall, field))
        if awarded:
            columns.append(
                _Cells(awarded.scale.unit, Holds.FIGURE, lambda row: awarded.points.get(row.number))
            )
        lists.append(_listed(_heading(field, "overall ranking"), rows, columns))
    for field in fields:
        if rows := [row for row in overall.ranking if row.field is field and row.handicap_place]:
            rows.sort(key=lambda row: row.handicap_place or ())
            lists.append(_listed(_heading(field, "with handicaps"), rows, _handicap_columns(overall, field)))
    return Bulletin(tuple(lists), tuple(_overall_notes(overall)))


def _entry_columns(overall: Overall, field: Side | None) -> list[_Cells[OverallStanding]]:
    def names(row: OverallStanding) -> str:
        return row.competitor.name if row.competitor.players or row.competitor.team_name else ""

    return [
        _Cells("No.", Holds.LABEL, lambda row: pair_text(row.number, field)),
        _Cells("Team" if overall.has_teams else "Players", Holds.NAMES, names),
    ]


def _overall_columns(overall: Overall, field: Side | None) -> Iterator[_Cells[OverallStanding]]:
    measure = overall.measure

    def result_in(key: int) -> Callable[[OverallStanding], str]:
        return lambda row: measure.text(its.score) if (its := row.competitor.performances.get(key)) else "–"

    yield _Cells("Place", Holds.PLACE, lambda row: row.place_label)
    yield from _entry_columns(overall, field)
    if len(overall.sessions) <= _MOST_SESSION_COLUMNS:
        for count, session in enumerate(overall.sessions, 1):
            yield _Cells(f"Session {count}", Holds.DETAIL, result_in(session.key))
    else:
        yield _Cells("Sessions", Holds.DETAIL, lambda row: len(row.competitor.performances))
    yield _Cells("Carried over", Holds.DETAIL, lambda row: points_text(row.carry_over or None, signed=True))
    yield _Cells(measure, Holds.RESULT, lambda row: measure.text(row.score))
    if len(overall.strata) > 1:
        yield from _strata_columns(overall.strata, lambda row: row.strata)


def _handicap_columns(overall: Overall, field: Side | None) -> list[_Cells[OverallStanding]]:
    measure = overall.measure
    return [
        _Cells("Place", Holds.PLACE, lambda row: row.handicap_place and place_text(*row.handicap_place)),
        *_entry_columns(overall, field),
        _Cells("Scratch place", Holds.DETAIL, lambda row: row.place_label),
        _Cells(f"Scratch {measure}", Holds.FIGURE, lambda row: measure.text(row.score)),
        _Cells(f"Result {measure}", Holds.RESULT, lambda row: measure.text(row.with_handicap)),
    ]


def _overall_notes(overall: Overall) -> Iterator[str]:
    yield from (split.sentence(lambda entry: entry.name) for split in overall.splits)
    for count, session in enumerate(overall.sessions, 1):
        weight = 100 * overall.rules.weight(session)
        carried = f", of which {points_text(weight)}% is carried over" * (weight != 100)
        yield f"Session {count}: {session_text(session)}, {counted(session.boards, 'board')}{carried}."
    if len(overall.sessions) > 1:
        yield f"Each {'board' if overall.rules.combine is Combine.BOARDS else 'session'} counts equally."
    if not all(map(overall.is_complete, overall.ranking)):
        yield "Whoever has missed a session is placed below all who have missed fewer."
    for row in overall.ranking:
        if others := row.competitor.substitutes:
            yield f"{', '.join(one.player.name for one in others)} also played for {row.competitor.name}."


def ladder_bulletin(ladder: Ladder) -> Bulletin:
    """Return those who have qualified, and then those who have yet to."""
    rules = ladder.rules

    def figure(rung: Rung) -> str:
        return points_text(rung.score, trim=bool(rules.points))

    columns: list[_Cells[Rung]] = [
        _Cells("Place", Holds.PLACE, lambda rung: rung.place_label),
        _Cells("Player" if rules.of is LadderOf.PLAYERS else "Players", Holds.NAMES, lambda rung: rung.name),
        _Cells("Played", Holds.FIGURE, lambda rung: rung.played),
        _Cells("Counted", Holds.DETAIL, lambda rung: len(rung.counted)),
        _Cells(
            "Best", Holds.DETAIL, lambda rung: points_text(rung.counted[0].value, trim=bool(rules.points))
        ),
        _Cells("Points" if rules.points else "Average %", Holds.RESULT, figure),
    ]
    groups = {
        "Ladder": [rung for rung in ladder.rungs if rung.place],
        "Yet to qualify": [rung for rung in ladder.rungs if not rung.place],
    }
    lists = tuple(_listed(heading, rungs, columns) for heading, rungs in groups.items() if rungs)
    return Bulletin(lists, tuple(_ladder_notes(ladder)))


def _ladder_notes(ladder: Ladder) -> Iterator[str]:
    yield from ladder.splits
    yield ladder.rules.description
    if dates := sorted(session.date for session in ladder.sessions if session.date):
        span = f"from {date_text(dates[0])} to {date_text(dates[-1])}"
        when = span if dates[0] < dates[-1] else date_text(dates[0])
        yield f"{counted(len(ladder.sessions), 'session')}, {when}."
    for session in ladder.left_out[-5:]:
        yield f"{session_text(session)} is left out, since {ladder.rules.why_not(session)}."
    if earlier := ladder.left_out[:-5]:
        yield f"{counted(len(earlier), 'earlier session is', 'earlier sessions are')} left out too."
    if ladder.unnamed:
        yield f"{counted(ladder.unnamed, 'result counts', 'results count')} for nobody, lacking names."
