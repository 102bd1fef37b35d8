"""A scored session cut down to what competitions, ladders and handicaps need: a line for each contestant."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction

from station.bridge import Contestant, Method, Pair, Player, Results, Side, Team
from station.bridge.conditions import Stratum
from station.bridge.spelling import name_key, number_key
from station.scoring.display import points_text
from station.scoring.event import Scores
from station.scoring.handicaps import rank_with_handicaps
from station.scoring.matches.ties import play_record
from station.scoring.options import SitOuts
from station.scoring.pair_ties import play_records
from station.scoring.ranking import Standing
from station.scoring.ties import PlayRecord


class Measure(StrEnum):
    """What a session is ranked on. The value is the heading of its column."""

    PERCENTAGE = "%"
    IMPS = "IMPs"
    VPS = "VPs"
    BOARD_POINTS = "points"

    def text(self, figure: Fraction | None) -> str:
        return points_text(figure, signed=self is Measure.IMPS, trim=False)


@dataclass(frozen=True, slots=True)
class Participant:
    identity: Hashable
    """What is equal for the same person in any two sessions."""
    player: Player


@dataclass(frozen=True, slots=True)
class Performance:
    """How one pair or team did in one session."""

    key: int
    """Lasts through the session's corrections and renumberings."""
    pair: Pair
    """A team stands as a pair of its number."""
    field: Side | None
    place: int
    sharing: int
    """How many have that place."""
    score: Fraction
    """In the session's measure."""
    boards: int
    """Those that it played."""
    scaled_to: int
    """The boards that its total stands for, once any sit-out is made up."""
    record: PlayRecord[int]
    handicap: Fraction = Fraction(0)
    handicap_place: tuple[int, int] | None = None
    """The place and how many have it, where the session has handicaps."""
    stratum: int | None = None
    """None unless it is ranked in strata."""
    fines: Fraction = Fraction(0)
    """Already taken off the score."""
    team_name: str = ""
    players: tuple[Participant, ...] = ()


@dataclass(frozen=True, slots=True)
class SessionSummary:
    key: int
    title: str
    date: datetime.date | None
    measure: Measure
    has_teams: bool
    has_matches: bool
    top: Fraction
    """The most matchpoints on a board, or 0 where the measure is another."""
    strata: tuple[Stratum, ...]
    performances: tuple[Performance, ...]
    """In the order of the ranking."""

    @property
    def boards(self) -> int:
        """The boards of a contestant that did not sit out."""
        return max((each.scaled_to for each in self.performances), default=0)

    @property
    def has_handicaps(self) -> bool:
        return any(each.handicap_place for each in self.performances)

    @property
    def scoring(self) -> str:
        """Such as ``teams, by VPs``. Only sessions that agree in this can be added together."""
        how = "percentage" if self.measure is Measure.PERCENTAGE else self.measure.value
        return f"{'teams' if self.has_teams else 'pairs'}, by {how}"

    def with_players(self, players: Mapping[int, Sequence[Participant]]) -> "SessionSummary":
        """Return it with each contestant's players, which are given by its key."""
        named = (replace(each, players=tuple(players.get(each.key, ()))) for each in self.performances)
        return replace(self, performances=tuple(named))


def summarise(key: int, results: Results, scores: Scores, keys: Mapping[Contestant, int]) -> SessionSummary:
    """Sum up a session, without its players. `keys` names each contestant."""
    if scores.matches:
        measure, performances = Measure(scores.matches.unit), _in_matches(scores, keys)
    else:
        measure = Measure.PERCENTAGE if scores.options.method is Method.MATCHPOINTS else Measure.IMPS
        performances = _at_pairs(results, scores, keys)
    tops = {each.top or Fraction(0) for each in scores.lines if measure is Measure.PERCENTAGE}
    kind, strata = results.kind, () if scores.matches else results.conditions.strata
    top = max(tops, default=Fraction(0))
    return SessionSummary(
        key, results.title, results.date, measure, kind.has_teams, kind.has_matches, top, strata, performances
    )


def _at_pairs(results: Results, scores: Scores, keys: Mapping[Contestant, int]) -> tuple[Performance, ...]:
    conditions, records = results.conditions, play_records(scores.lines)
    sharing = Counter((each.field, each.place) for each in scores.ranking)
    handicap_places: dict[Pair, tuple[int, int]] = {}
    for field in rank_with_handicaps(scores.ranking, conditions.handicaps).values():
        times = Counter(each.place for each in field)
        handicap_places |= {each.scratch.pair: (each.place, times[each.place]) for each in field}
    scaled_to = _boards_scaled_to(scores)
    return tuple(
        Performance(
            keys[each.pair],
            each.pair,
            each.field,
            each.place,
            sharing[each.field, each.place],
            each.total if each.percentage is None else each.percentage,
            each.boards,
            scaled_to[each.pair],
            records[each.pair].renamed(keys.__getitem__),
            conditions.handicaps.get(each.pair, Fraction(0)),
            handicap_places.get(each.pair),
            conditions.lowest_stratum.get(each.pair, 0)
            if conditions.strata and each.pair not in conditions.ineligible
            else None,
            each.fines,
        )
        for each in scores.ranking
    )


def _boards_scaled_to(scores: Scores) -> dict[Pair, int]:
    def section(standing: Standing) -> str:
        return standing.pair.section if scores.options.separate_sections else ""

    if scores.options.sit_outs is SitOuts.UNSCALED:
        return {each.pair: each.boards for each in scores.ranking}
    if scores.options.sit_outs is SitOuts.ALL_BOARDS:
        in_play = len({each.line.board for each in scores.lines if each.ns or each.ew})
        return {each.pair: in_play for each in scores.ranking}
    most = {section(each): each.boards for each in sorted(scores.ranking, key=lambda each: each.boards)}
    return {each.pair: most[section(each)] for each in scores.ranking}


def _in_matches(scores: Scores, keys: Mapping[Contestant, int]) -> tuple[Performance, ...]:
    """List the teams, or the pairs of a Swiss, that have played a match."""
    assert scores.matches
    ranking = [each for each in scores.matches.ranking if each.played]
    sharing, longest = Counter(each.place for each in ranking), max((e.boards for e in ranking), default=0)
    return tuple(
        Performance(
            keys[one],
            Pair(one.number) if isinstance(one, Team) else one,
            None,
            each.place,
            sharing[each.place],
            each.total,
            each.boards,
            longest,
            play_record(one, scores.matches.of(one), scores.matches.ledger.worth).renamed(keys.__getitem__),
            team_name=one.name if isinstance(one, Team) else "",
        )
        for each in ranking
        for one in [each.contestant]
    )


def identity_of(player: Player) -> Hashable:
    """Return who a player is, going by that entry alone: their number, or else their name."""
    number = number_key(player.member_number)
    return ("number", number) if number else ("name", name_key(player.name))


def recognise(sessions: Iterable[Iterable[Player]]) -> dict[Player, Participant]:
    """Work out who is who among the players of several sessions.

    The same member number is the same person, unless two players of one session have it, as a club's guests
    may. Somebody without one is the only numbered player of their name, if there is just one, and otherwise
    whoever else has that name and no number.
    """
    listed = [set(session) for session in sessions]
    shared: set[Hashable] = set()
    for session in listed:
        names = {(identity_of(one), name_key(one.name)) for one in session if one.member_number}
        shared |= {number for number, times in Counter(number for number, _ in names).items() if times > 1}
    players = set().union(*listed)
    numbered = {one for one in players if one.member_number and identity_of(one) not in shared}
    numbers: defaultdict[str, set[Hashable]] = defaultdict(set)
    for player in numbered:
        numbers[name_key(player.name)].add(identity_of(player))

    def identity(player: Player) -> Hashable:
        known = {identity_of(player)} if player in numbered else numbers[name_key(player.name)]
        return next(iter(known)) if len(known) == 1 else identity_of(Player(player.name))

    return {player: Participant(identity(player), player) for player in players}
