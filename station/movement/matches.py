"""The matches that a movement holds, at teams or in a Swiss."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase

from station.bridge import Bye, Contestant, Match, Pair, Side, Team
from station.movement.model import Movement, Seating
from station.movement.wording import name_boards


@dataclass(frozen=True, slots=True)
class Segment:
    """Two contestants on one set of boards: a whole match, or a part of a long one."""

    home: Contestant
    away: Contestant
    boards: tuple[int, ...]
    seatings: tuple[Seating, ...]
    """In order of play. Teams have two, and Swiss pairs one."""

    @property
    def rounds(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(at.round for at in self.seatings))


def team_number(pair: Pair) -> str:
    """Return the number of a pair's team. Its later partnerships add a letter to that: 3B, 3C."""
    return pair.number.rstrip(ascii_uppercase) or pair.number


def numbered_as_teams(teams: Sequence[Team]) -> bool:
    """Whether there are teams, and each pair goes by its team's number. In some files it has its own."""
    return bool(teams) and all(team_number(pair) == team.number for team in teams for pair in team.pairs)


def teams_of(pairs: Iterable[Pair]) -> list[Team]:
    """Make teams of the pairs that share a number, in order."""
    members: dict[str, list[Pair]] = {}
    for pair in sorted(pairs, key=lambda pair: pair.order):
        members.setdefault(team_number(pair), []).append(pair)
    return sorted((Team(number, tuple(own)) for number, own in members.items()), key=lambda team: team.order)


def by_pair(teams: Iterable[Team]) -> dict[Pair, Contestant]:
    return {pair: team for team in teams for pair in team.pairs}


def segments_of(movement: Movement, contestants: Mapping[Pair, Contestant]) -> list[Segment]:
    """List the segments by round and table. A pair that `contestants` lacks plays for itself."""
    found: dict[tuple[frozenset[Contestant], tuple[int, ...]], Segment] = {}
    for at in (at for at in movement.seatings if at.is_played):
        home, away = (contestants.get(pair, pair) for pair in at.pairs)
        key = frozenset((home, away)), at.boards
        known = found.get(key) or Segment(home, away, at.boards, ())
        found[key] = replace(known, seatings=(*known.seatings, at))
    return list(found.values())


def matches_of(segments: Iterable[Segment], *, swiss: bool = False) -> list[Match]:
    """Make matches of segments. Outside a Swiss, those that two teams play on end are one match."""
    matches: list[Match] = []
    latest: dict[frozenset[Contestant], int] = {}
    for segment in segments:
        first, *later = segment.rounds
        if swiss and isinstance(segment.home, Team) and len(segment.seatings) == 1:
            later = [first + 1]  # It is in a triangle, whose second round has not been drawn.
        sides = frozenset((segment.home, segment.away))
        begun = matches[latest[sides]] if sides in latest and not swiss and not later else None
        if begun and begun.rounds[-1] == first - 1:
            matches[latest[sides]] = replace(
                begun, boards=(*begun.boards, *segment.boards), later_rounds=(*begun.later_rounds, first)
            )
            continue
        latest[sides] = len(matches)
        triangle = swiss and bool(later)
        matches.append(
            Match(first, segment.home, segment.away, segment.boards, tuple(later), triangle=triangle)
        )
    return matches


def byes_of(movement: Movement, contestants: Mapping[Pair, Contestant]) -> list[Bye]:
    """List the rounds in which a contestant has a seat but no opponent."""
    seats = [(at, contestants.get(pair, pair)) for at in movement.seatings for pair in at.pairs]
    playing = {(at.round, contestant) for at, contestant in seats if at.is_played}
    resting = dict.fromkeys((at.round, contestant) for at, contestant in seats)
    return [Bye(round, contestant) for round, contestant in resting if (round, contestant) not in playing]


def teams_faults(movement: Movement) -> list[str]:
    """List the reasons why a movement cannot be played as teams, beyond those of `Movement.faults`."""
    faults = []
    for segment in segments_of(movement, by_pair(teams_of(movement.pairs))):
        home, away, round = segment.home.label, segment.away.label, segment.rounds[0]
        hosts = sorted(team_number(pair) for at in segment.seatings if (pair := at.pair(Side.NS)))
        if home == away:
            faults.append(f"team {home} plays itself in round {round}")
        elif hosts != sorted((home, away)):
            faults.append(
                f"team {home} plays team {away} on {name_boards(segment.boards)} in round {round}, "
                "and their other pairs never do"
            )
    return faults
