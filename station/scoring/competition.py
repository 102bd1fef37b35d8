"""The overall ranking of a competition over several sessions.

At pairs, an entry's result is the mean of its sessions, weighted by the boards it played or else equally.
Its total is that result on every board at the highest top, as if it had never sat out. Matches' totals are
added. Whoever has missed a session is placed below all who have missed fewer, which also puts the finalists
of a two-stage event above those who did not qualify.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction

from station.bridge import Pair, Side
from station.bridge.conditions import Stratum
from station.errors import InputError
from station.scoring.display import place_text
from station.scoring.entrants import Attendance, Competitor, Doubt, EntryList
from station.scoring.masterpoints import Masterpoints, MasterpointScale, award_masterpoints
from station.scoring.places import best_first, places
from station.scoring.ranking import Standing
from station.scoring.strata import StratumPlaces, places_in_strata
from station.scoring.summary import Measure, Performance, SessionSummary
from station.scoring.ties import PlayRecord, TieSplit, TieStep, lots_test, split_ties, tests_of_play

_A_SESSION = 10**9
"""A session played outweighs any score."""


class Combine(StrEnum):
    """What counts equally."""

    BOARDS = "boards"
    SESSIONS = "sessions"


@dataclass(frozen=True, slots=True)
class CompetitionRules:
    combine: Combine = Combine.BOARDS
    weights: Mapping[int, Fraction] = field(default_factory=dict)
    """How much of a session is carried over, in per cent, by its key. One left out counts in full."""
    carry_overs: Mapping[Attendance, Fraction] = field(default_factory=dict)
    """What is added to an entry's overall result, in the competition's measure."""
    split_down_to: int = 0
    lots: tuple[tuple[Attendance, ...], ...] = ()

    def weight(self, session: SessionSummary) -> Fraction:
        return Fraction(self.weights.get(session.key, 100), 100)


@dataclass(frozen=True, slots=True)
class OverallStanding:
    competitor: Competitor
    number: Pair
    """Its first, where those tell the entries apart, and otherwise its place in the list of entries."""
    field: Side | None
    """None unless every entry sat the same way throughout, so that the two directions were never compared."""
    score: Fraction
    """In the competition's measure, with the carry-over."""
    total: Fraction
    """At matchpoints, those that the percentage stands for. Otherwise the same as `score`."""
    carry_over: Fraction
    with_handicap: Fraction
    merit: Fraction
    handicap_merit: Fraction
    place: int = 0
    tied: bool = False
    handicap_place: tuple[int, bool] | None = None
    strata: StratumPlaces = ()

    @property
    def place_label(self) -> str:
        return place_text(self.place, self.tied)

    @property
    def boards(self) -> int:
        return sum(each.boards for each in self.competitor.performances.values())


@dataclass(frozen=True, slots=True)
class Overall:
    sessions: tuple[SessionSummary, ...]
    rules: CompetitionRules
    ranking: tuple[OverallStanding, ...]
    """Each field from its winner down."""
    doubts: tuple[Doubt, ...]
    splits: tuple[TieSplit[Competitor], ...]

    @property
    def measure(self) -> Measure:
        return self.sessions[0].measure if self.sessions else Measure.PERCENTAGE

    @property
    def has_teams(self) -> bool:
        return any(session.has_teams for session in self.sessions)

    @property
    def strata(self) -> tuple[Stratum, ...]:
        return max((session.strata for session in self.sessions), key=len, default=())

    def is_complete(self, standing: OverallStanding) -> bool:
        return len(standing.competitor.performances) == len(self.sessions)

    def masterpoints(self, scale: MasterpointScale) -> Masterpoints:
        """Award the pairs who played throughout, by `OverallStanding.number`, as for one long session."""
        if any(session.has_matches for session in self.sessions):
            reason = f"No {scale.unit} are awarded over several sessions of matches: score each by itself."
            return Masterpoints(scale, {}, (reason,))
        complete = list(filter(self.is_complete, self.ranking))
        shared = places([each.merit for each in complete], [each.field for each in complete])
        ranking = [
            Standing(each.number, *place, each.total, None, each.boards, Fraction(0), *place, each.field)
            for each, place in zip(complete, shared, strict=True)
        ]
        return award_masterpoints(ranking, {"": sum(session.boards for session in self.sessions)}, scale)


def check_alike(sessions: Sequence[SessionSummary]) -> None:
    """Raise `InputError`, naming two sessions, unless they are all ranked in the same way."""
    if odd := next((each for each in sessions if each.scoring != sessions[0].scoring), None):
        raise InputError(
            f"{odd.title} is scored as {odd.scoring}, and {sessions[0].title} as {sessions[0].scoring}, "
            "so they cannot be added together. A ladder by places can count both."
        )


def rank_overall(sessions: Sequence[SessionSummary], entries: EntryList, rules: CompetitionRules) -> Overall:
    """Rank the entries of sessions that each have a result. Raises `InputError` as `check_alike` does."""
    check_alike(sessions)
    rows = [_standing(*numbered, sessions, rules) for numbered in _numbers(entries.competitors).items()]
    rows = sorted(
        best_first(rows, lambda row: row.merit), key=lambda r: (Side.NS, Side.EW, None).index(r.field)
    )
    if any(session.has_handicaps for session in sessions):
        rows = _with_handicap_places(rows)
    rows, splits = _placed(_with_strata(rows), rules)
    return Overall(tuple(sessions), rules, tuple(rows), entries.doubts, tuple(splits))


def _fields(competitors: Sequence[Competitor]) -> dict[Competitor, Side | None]:
    sat = {entry: {each.field for each in entry.performances.values()} for entry in competitors}
    kept_apart = all(len(sides) == 1 and None not in sides for sides in sat.values())
    return {entry: entry.first.field if kept_apart else None for entry in competitors}


def _numbers(competitors: Sequence[Competitor]) -> dict[Competitor, Pair]:
    """Keep the first session's numbers where they tell the entries apart, and otherwise count the entries."""
    fields = _fields(competitors)
    own = {entry: replace(entry.first.pair, side=fields[entry]) for entry in competitors}
    if len(set(own.values())) == len(own):
        return own
    return {entry: Pair(str(count), fields[entry]) for count, entry in enumerate(competitors, 1)}


def _standing(
    entry: Competitor, number: Pair, sessions: Sequence[SessionSummary], rules: CompetitionRules
) -> OverallStanding:
    played = [(each, entry.performances[each.key]) for each in sessions if each.key in entry.performances]
    by_boards, longest = rules.combine is Combine.BOARDS, max(each.boards for each in sessions) or 1
    boards = sum(rules.weight(each) * (its.scaled_to if by_boards else longest) for each, its in played)
    carry_over = Fraction(sum(rules.carry_overs.get(attendance, 0) for attendance in entry.attendances))
    kind, at_imps = sessions[0], sessions[0].measure is Measure.IMPS

    def combined(figure: Callable[[Performance], Fraction]) -> Fraction:
        if kind.has_matches:
            stretch = (1 if by_boards else Fraction(longest, each.boards or longest) for each, _ in played)
            parts = zip(stretch, played, strict=True)
            return carry_over + sum(times * rules.weight(each) * figure(its) for times, (each, its) in parts)
        weights = [rules.weight(each) * (its.boards if by_boards else 1) for each, its in played]
        rates = [figure(its) / (its.scaled_to if at_imps else 1) for _, its in played]
        mean = Fraction(sum(w * rate for w, rate in zip(weights, rates, strict=True)), sum(weights) or 1)
        return carry_over + mean * (boards if at_imps else 1)

    score, with_handicap = combined(lambda its: its.score), combined(lambda its: its.score + its.handicap)
    top = max(each.top for each in sessions)
    total = score * top * boards / 100 if kind.measure is Measure.PERCENTAGE else score
    merits = len(played) * _A_SESSION + score, len(played) * _A_SESSION + with_handicap
    return OverallStanding(entry, number, number.side, score, total, carry_over, with_handicap, *merits)


def _with_handicap_places(rows: Sequence[OverallStanding]) -> list[OverallStanding]:
    order = best_first(rows, lambda row: row.handicap_merit)
    placed = places([row.handicap_merit for row in order], [row.field for row in order])
    found = {row.competitor: place for row, place in zip(order, placed, strict=True)}
    return [replace(row, handicap_place=found[row.competitor]) for row in rows]


def _with_strata(rows: Sequence[OverallStanding]) -> list[OverallStanding]:
    """An entry belongs to the highest stratum that it played in, as when it had a stronger substitute."""
    lowest = {}
    for row in rows:
        if strata := [e.stratum for e in row.competitor.performances.values() if e.stratum is not None]:
            lowest[row.competitor] = min(strata)
    merits = {row.competitor: row.merit for row in rows if row.competitor in lowest}
    found = places_in_strata(merits, lowest, {row.competitor: row.field for row in rows})
    return [replace(row, strata=found.get(row.competitor, ())) for row in rows]


def _placed(
    rows: Sequence[OverallStanding], rules: CompetitionRules
) -> tuple[list[OverallStanding], list[TieSplit[Competitor]]]:
    by_entry = {row.competitor: row for row in rows}
    entries = {attendance: entry for entry in by_entry for attendance in entry.attendances}
    lots = [[entries[one] for one in lot if one in entries] for lot in rules.lots]
    records = {entry: _record(entry, entries) for entry in by_entry} if rules.split_down_to else {}
    tests = tests_of_play(records, {row.competitor: row.score for row in rows})
    tests[TieStep.LOT] = lots_test(lots)
    shared = places([row.merit for row in rows], [row.field for row in rows])
    placed, splits = [], []
    for side in dict.fromkeys(row.field for row in rows):
        listed = [
            (row.competitor, at) for row, (at, _) in zip(rows, shared, strict=True) if row.field is side
        ]
        found, decided = split_ties(listed, tests, rules.split_down_to)
        placed += [replace(by_entry[entry], place=place, tied=tied) for entry, (place, tied) in found.items()]
        splits += decided
    return placed, splits


def _record(entry: Competitor, entries: Mapping[Attendance, Competitor]) -> PlayRecord[Competitor]:
    """Add up an entry's records, naming its opponents by their entries."""

    def added(margins_of: Callable[[PlayRecord[int]], Mapping[int, Fraction]]) -> dict[Competitor, Fraction]:
        margins: defaultdict[Competitor, Fraction] = defaultdict(Fraction)
        for session, its in entry.performances.items():
            for opponent, margin in margins_of(its.record).items():
                margins[entries[Attendance(session, opponent)]] += margin
        return margins

    records = [each.record for each in entry.performances.values()]
    return PlayRecord(
        added(lambda record: record.margins),
        Fraction(sum(record.boards_won for record in records)),
        sum(record.boards for record in records),
        added(lambda record: record.point_margins),
    )
