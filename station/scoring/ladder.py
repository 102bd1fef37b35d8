"""Ladders: each player's or partnership's best results out of a run of sessions."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from itertools import zip_longest

from station.bridge.results import partnership
from station.bridge.spelling import name_key
from station.errors import InputError
from station.scoring.display import counted, place_text, points_text
from station.scoring.places import best_first, places
from station.scoring.summary import Measure, Participant, Performance, SessionSummary
from station.scoring.tally import Tally
from station.scoring.ties import TieSplit, TieStep, split_ties


class LadderOf(StrEnum):
    PLAYERS = "players"
    PARTNERSHIPS = "partnerships"


@dataclass(frozen=True, slots=True)
class LadderRules:
    of: LadderOf = LadderOf.PLAYERS
    best: int = 0
    """How many results count. 0 counts them all."""
    minimum: int = 1
    """How many must count before there is a place."""
    points: tuple[Fraction, ...] = ()
    """For first place, second and so on, which are added up. Without any, percentages are averaged."""
    most_with_a_partner: int = 0
    """How many of a player's results with any one partner may count. 0 sets no limit."""
    with_handicaps: bool = False
    """Whether a session's handicap ranking is taken, where it has one."""
    split_down_to: int = 0

    def __post_init__(self) -> None:
        if self.best and self.minimum > self.best:
            raise InputError(f"Only the best {self.best} results count, so {self.minimum} cannot be needed.")
        if list(self.points) != sorted(self.points, reverse=True):
            raise InputError("The points for places start with the winner's, and never rise.")

    def why_not(self, session: SessionSummary) -> str:
        """Say why a session cannot count, or return "" if it can."""
        if session.has_teams and self.of is LadderOf.PARTNERSHIPS:
            return "it was played by teams"
        if not self.points and session.measure is not Measure.PERCENTAGE:
            return f"it was scored by {session.measure}, and has no percentages"
        return ""

    @property
    def description(self) -> str:
        which = f"the best {counted(self.best, 'result')}" if self.best else "all results"
        points = ", ".join(map(points_text, self.points))
        parts = [
            f"Places earn {points} points, and {which} are added" if points else f"The average of {which}"
        ]
        if self.with_handicaps:
            parts.append("with handicaps")
        if self.most_with_a_partner and self.of is LadderOf.PLAYERS:
            parts.append(f"at most {self.most_with_a_partner} with one partner")
        return ", ".join(parts) + "." + f" {self.minimum} are needed to qualify." * (self.minimum > 1)


@dataclass(frozen=True, slots=True)
class LadderResult:
    session: SessionSummary
    performance: Performance
    value: Fraction
    """The percentage, or the points for the place."""
    place: int
    sharing: int

    @property
    def place_label(self) -> str:
        return place_text(self.place, self.sharing > 1)


@dataclass(frozen=True, slots=True)
class Rung:
    players: tuple[Participant, ...]
    counted: tuple[LadderResult, ...]
    """The best first."""
    dropped: tuple[LadderResult, ...]
    score: Fraction
    place: int | None = None
    """None until enough results count."""
    tied: bool = False

    @property
    def name(self) -> str:
        return partnership(one.player for one in self.players) or self.players[0].player.member_number

    @property
    def key(self) -> str:
        """Tells it from every other rung, wherever it stands."""
        return " ".join(sorted(str(one.identity) for one in self.players))

    @property
    def played(self) -> int:
        return len(self.counted) + len(self.dropped)

    @property
    def place_label(self) -> str:
        return place_text(self.place, self.tied) if self.place else ""


@dataclass(frozen=True, slots=True)
class Ladder:
    rules: LadderRules
    sessions: tuple[SessionSummary, ...]
    """Those that count."""
    left_out: tuple[SessionSummary, ...]
    rungs: tuple[Rung, ...]
    """Those who have qualified from the top down, and then the others."""
    splits: tuple[str, ...]
    """How each tie was split, in a sentence."""
    unnamed: int
    """How many results count for nobody, for want of names."""


def rank_ladder(sessions: Sequence[SessionSummary], rules: LadderRules) -> Ladder:
    """Rank the players or partnerships of sessions, which are given in order of date."""
    counting = [session for session in sessions if not rules.why_not(session)]
    every = [_result(session, each, rules) for session in counting for each in session.performances]
    results: defaultdict[Hashable, dict[int, LadderResult]] = defaultdict(dict)
    named: dict[Hashable, tuple[Participant, ...]] = {}
    unnamed = 0
    for result in best_first(every, lambda each: each.value):
        climbers = _climbers(result.performance, rules)
        unnamed += not climbers
        for key, players in climbers:
            named.setdefault(key, players)
            # Somebody who is named in two pairs has the better result, and not both.
            results[key].setdefault(result.session.key, result)
    rungs = [_rung(named[key], list(its.values()), rules) for key, its in results.items()]
    rungs = best_first(sorted(rungs, key=lambda rung: name_key(rung.name)), lambda rung: rung.score)
    placed, splits = _placed([rung for rung in rungs if len(rung.counted) >= rules.minimum], rules)
    others = sorted(
        (rung for rung in rungs if len(rung.counted) < rules.minimum), key=lambda r: -len(r.counted)
    )
    left_out = tuple(filter(rules.why_not, sessions))
    return Ladder(rules, tuple(counting), left_out, (*placed, *others), splits, unnamed)


def _climbers(performance: Performance, rules: LadderRules) -> list[tuple[Hashable, tuple[Participant, ...]]]:
    if rules.of is LadderOf.PLAYERS:
        return [(one.identity, (one,)) for one in performance.players]
    partners = performance.players[:2]  # Any more came in as substitutes.
    return [(frozenset(one.identity for one in partners), partners)] if len(partners) == 2 else []


def _result(session: SessionSummary, performance: Performance, rules: LadderRules) -> LadderResult:
    handicapped = performance.handicap_place if rules.with_handicaps else None
    place, sharing = handicapped or (performance.place, performance.sharing)
    if rules.points:
        value = Fraction(sum(rules.points[place - 1 : place - 1 + sharing]), sharing)
    else:
        value = performance.score + performance.handicap if handicapped else performance.score
    return LadderResult(session, performance, value, place, sharing)


def _rung(players: tuple[Participant, ...], results: Sequence[LadderResult], rules: LadderRules) -> Rung:
    """Count the best of some results, which are given from the best down."""
    counted: list[LadderResult] = []
    passed_over: list[LadderResult] = []
    with_partner: Counter[Hashable] = Counter()
    tally = Tally()
    for result in results:
        if rules.best and len(counted) == rules.best:
            break
        if rules.most_with_a_partner and len(players) == 1 and not result.session.has_teams:
            partners = frozenset(one.identity for one in result.performance.players)
            with_partner[partners] += 1
            if with_partner[partners] > rules.most_with_a_partner:
                passed_over.append(result)
                continue
        counted.append(result)
        tally.add(result.value)
    dropped = (*passed_over, *results[len(counted) + len(passed_over) :])
    return Rung(players, tuple(counted), dropped, tally.points / (1 if rules.points else tally.boards))


def _placed(rungs: Sequence[Rung], rules: LadderRules) -> tuple[list[Rung], tuple[str, ...]]:
    def best_results(tied: Sequence[int]) -> Sequence[Fraction] | None:
        values = ([each.value for each in (*rungs[one].counted, *rungs[one].dropped)] for one in tied)
        return next((row for row in zip_longest(*values, fillvalue=Fraction(0)) if len(set(row)) > 1), None)

    shared = places([rung.score for rung in rungs], [None] * len(rungs))
    listed = [(index, place) for index, (place, _) in enumerate(shared)]
    splits: list[TieSplit[int]]
    found, splits = split_ties(listed, {TieStep.BEST_RESULTS: best_results}, rules.split_down_to)
    placed = [replace(rungs[index], place=place, tied=tied) for index, (place, tied) in found.items()]
    return placed, tuple(split.sentence(lambda index: rungs[index].name) for split in splits)
