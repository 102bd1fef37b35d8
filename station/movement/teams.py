"""Teams movements, as ordinary movements of pairs.

Team t has two pairs, N-S t and E-W t. Where table t hosts team e on a set, table e hosts team t on the same
set: at once in a head-to-head or a round robin, and in another round at multiple teams.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import ceil

from station.errors import InputError
from station.limits import MAX_BOX_BOARDS, MAX_TABLES
from station.movement.model import Movement
from station.movement.pattern import Pattern, Round, Slot, wrap


class TeamsKind(StrEnum):
    HEAD_TO_HEAD = "head-to-head"
    ROUND_ROBIN = "round-robin"
    AMERICAN_WHIST = "american-whist"
    EVEN_WHIST = "even-whist"
    STAGGER = "stagger"
    THURNER = "thurner"

    @property
    def label(self) -> str:
        return {
            "round-robin": "round robin",
            "american-whist": "American Whist",
            "even-whist": "even Whist",
            "thurner": "Thurner",
        }.get(self.value, self.value)


@dataclass(frozen=True, slots=True)
class TeamsPlan:
    """What a director chooses. Every field is plain JSON."""

    kind: TeamsKind
    teams: int
    boards_per_round: int
    rounds: int | None = None
    """None for the whole movement, or for a head-to-head in two segments."""
    first_board: int = 1
    copies: int | None = None
    """For a head-to-head or round robin. None for the fewest that leave no table without a board."""


def build_teams(plan: TeamsPlan) -> Movement:
    """Build the movement that a plan describes. Raises `InputError`, saying what would work instead."""
    kind = TeamsKind(plan.kind)
    _check(kind, plan)
    pattern = teams_pattern(f"{plan.teams}-team {kind.label}", _whole(kind, plan))
    if plan.rounds:
        pattern = with_rounds(pattern, plan.rounds)
    return pattern.movement(plan.boards_per_round, first_board=plan.first_board, ew_from_one=True)


def teams_pattern(name: str, rounds: Sequence[Sequence[Slot]]) -> Pattern:
    """Make a pattern from slots that hold team numbers, giving each team a N-S and an E-W pair."""
    teams = max(team for slots in rounds for slot in slots for team in (slot.ns, slot.ew))
    numbered = tuple(tuple(slot._replace(ew=slot.ew and teams + slot.ew) for slot in each) for each in rounds)
    return Pattern(name, numbered, teams + 1)


def with_rounds(pattern: Pattern, rounds: int) -> Pattern:
    """Shorten a teams pattern, leaving out whole matches only. Raises `InputError`."""
    possible = lengths(pattern)
    if rounds not in possible:
        *others, last = map(str, sorted(possible))
        choice = f"{', '.join(others)} or {last}" if others else last
        raise InputError(
            f"the {pattern.name} can be played for {choice} rounds, not {rounds}: each match must be played "
            "at both tables, and each team must play as many"
        )
    return Pattern(pattern.name, tuple(pattern.rounds[r] for r in sorted(possible[rounds])), pattern.first_ew)


def lengths(pattern: Pattern) -> dict[int, frozenset[int]]:
    """Map each number of rounds that a teams pattern can be cut to, to the indices of the rounds to keep."""
    if not all(slot.board_set for slots in pattern.rounds for slot in slots):
        return {len(pattern.rounds): frozenset(range(len(pattern.rounds)))}  # The byes must go round.
    kept: dict[int, frozenset[int]] = {0: frozenset()}
    for group in _linked_rounds(pattern):
        kept = {count + len(group): rounds | group for count, rounds in kept.items()} | kept
    del kept[0]
    return kept


def _linked_rounds(pattern: Pattern) -> list[frozenset[int]]:
    """Group the rounds that complete each other's matches, the earliest group first."""
    teams = (pattern.first_ew or 1) - 1
    groups = {index: frozenset([index]) for index in range(len(pattern.rounds))}
    first: dict[tuple[frozenset[int], int], int] = {}
    for index, slots in enumerate(pattern.rounds):
        for slot in slots:
            other = first.setdefault((frozenset((slot.ns, slot.ew - teams)), slot.board_set), index)
            if other not in groups[index]:
                joined = groups[index] | groups[other]
                groups |= dict.fromkeys(joined, joined)
    return sorted(set(groups.values()), key=min)


def _check(kind: TeamsKind, plan: TeamsPlan) -> None:
    teams = plan.teams
    if not 2 <= teams <= MAX_TABLES:
        raise InputError(f"a teams movement has 2 to {MAX_TABLES} teams, not {teams}")
    counts = {"boards a round": plan.boards_per_round, "rounds": plan.rounds, "copies": plan.copies}
    for what, count in counts.items():
        if count is not None and not 1 <= count <= MAX_BOX_BOARDS:
            raise InputError(f"the number of {what} must be 1 to {MAX_BOX_BOARDS}, not {count}")
    if not suits(kind, teams):
        instead = " or ".join(other for other in TeamsKind if suits(other, teams))
        raise InputError(f"there is no {kind.label} for {teams} teams: choose {instead}")


def suits(kind: TeamsKind, teams: int) -> bool:
    """Whether there is a movement of this kind for so many teams."""
    even = teams % 2 == 0
    return {
        TeamsKind.HEAD_TO_HEAD: even,
        TeamsKind.ROUND_ROBIN: teams > 2,
        TeamsKind.AMERICAN_WHIST: not even,
        TeamsKind.EVEN_WHIST: even and teams > 2,
        TeamsKind.STAGGER: even and teams > 2,
        TeamsKind.THURNER: even and teams > 2 and (teams - 1) % 3 != 0,
    }[kind]


def _whole(kind: TeamsKind, plan: TeamsPlan) -> list[Round]:
    teams = plan.teams
    copies = plan.copies or ceil((teams // 2) / max(1, plan.boards_per_round // 2))
    match kind:
        case TeamsKind.HEAD_TO_HEAD:
            matches = [(home, home + 1) for home in range(1, teams, 2)]
            return [_exchanging(teams, matches, each, copies) for each in range(1, (plan.rounds or 2) + 1)]
        case TeamsKind.ROUND_ROBIN:
            return [_exchanging(teams, each, r, copies) for r, each in enumerate(_circle(teams), 1)]
        case TeamsKind.AMERICAN_WHIST:
            return [_visiting(teams, 2 * r, r, teams) for r in range(1, teams)]
        case TeamsKind.EVEN_WHIST:
            return _even_whist(teams)
        case TeamsKind.STAGGER:
            half = teams // 2
            first = [_visiting(teams, 2 * r - 1, r, half) for r in range(1, half + 1)]
            return first + [_visiting(teams, 2 * r, r, half, after=half) for r in range(1, half)]
        case TeamsKind.THURNER:
            return [_thurner(teams, r) for r in range(1, teams)]


def _exchanging(teams: int, matches: Iterable[tuple[int, int]], board_set: int, copies: int) -> Round:
    """Seat matches whose two tables play at once. A team that has none sits out at its own table."""
    slots: dict[int, Slot] = {}
    for index, (home, away) in enumerate(matches):
        copy = index % copies + 1
        slots |= {home: Slot(home, away, board_set, copy), away: Slot(away, home, board_set, copy)}
    return tuple(slots.get(team, Slot(team, 0, 0)) for team in range(1, teams + 1))


def _circle(teams: int) -> list[list[tuple[int, int]]]:
    """List each round's matches by the circle method. With an odd field, team r has the bye in round r."""
    turning = teams - 1 + teams % 2
    return [
        [(wrap(r + k, turning), wrap(r - k, turning)) for k in range(1, turning // 2 + 1)]
        + ([] if teams % 2 else [(r, teams)])
        for r in range(1, turning + 1)
    ]


def _visiting(teams: int, distance: int, first_set: int, sets: int, after: int = 0) -> Round:
    """Seat each table's visitors from `distance` tables higher, with the sets laid out in order."""
    return _tables(teams, lambda t: (wrap(t + distance, teams), after + wrap(first_set + t - 1, sets)))


def _tables(count: int, visitor_and_set: Callable[[int], tuple[int, int]]) -> Round:
    return tuple(Slot(table, *visitor_and_set(table)) for table in range(1, count + 1))


def _even_whist(teams: int) -> list[Round]:
    """Build a Whist in which each team misses the one opposite it.

    Visitors from an even distance are met as in American Whist. That leaves a run of sets in the middle of
    the room, on which those from an odd distance are met.
    """
    half = teams // 2
    even = [_visiting(teams, distance, distance // 2, teams) for distance in range(2, half, 2)]
    back = [_visiting(teams, -distance, -distance // 2, teams) for distance in range(2, half, 2)]
    odd = [_visiting(teams, d, half + (d - 1) // 2, teams) for d in range(1 - half, half) if d % 2]
    return [*even, *odd, *reversed(back)]


def _thurner(teams: int, round: int) -> Round:
    """Seat one round. The team that would meet itself meets the last team, whose table shares its set."""
    count = teams - 1
    slots = _tables(
        count, lambda t: (wrap(1 + (round - t) * (teams // 2), count), wrap(t + round - 1, count))
    )
    own = next(slot for slot in slots if slot.ns == slot.ew)
    return (*(slot._replace(ew=teams) if slot is own else slot for slot in slots), own._replace(ns=teams))
