"""Works out a session's teams and matches, from its movement or from the file that it was made from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from station.bridge import Bye, Contestant, EventKind, Match, Pair, Team
from station.movement.matches import Segment, by_pair, byes_of, matches_of, segments_of, teams_of
from station.movement.schedule import Schedule
from station.store.match_facts import MatchAwarded, MatchesImported, TeamNamed

MATCH_DETAILS = ("boards", "later_rounds", "length", "half", "triangle", "points", "vps")


@dataclass(frozen=True)
class Fixtures:
    """Who meets whom. It is empty at pairs."""

    teams: tuple[Team, ...] = ()
    segments: tuple[Segment, ...] = ()
    """Where and when the matches are played, if there is a movement."""
    matches: tuple[Match, ...] = ()
    byes: tuple[Bye, ...] = ()
    carry_overs: Mapping[Contestant, Fraction] = field(default_factory=dict)

    def team_of(self, pair: Pair) -> Team | None:
        return next((team for team in self.teams if pair in team.pairs), None)


def teams_in(
    pairs: Iterable[Pair],
    roster: Mapping[int, Pair],
    listed: MatchesImported | None,
    named: Iterable[TeamNamed],
) -> tuple[Team, ...]:
    """List the teams with their names. A pair that no file has placed plays for the team of its number."""
    teams = {
        each.number: Team(each.number, tuple(roster[pair] for pair in each.pairs), others=each.others)
        for each in (listed.teams if listed else ())
    }
    placed = by_pair(teams.values())
    for team in teams_of(pair for pair in pairs if pair not in placed):
        known = teams.get(team.number, Team(team.number))
        teams[team.number] = replace(known, pairs=(*known.pairs, *team.pairs))
    names = {fact.team: fact.name for fact in named}
    in_order = sorted(teams.values(), key=lambda team: team.order)
    return tuple(replace(team, name=names.get(team.number, "")) for team in in_order)


def from_schedules(kind: EventKind, teams: tuple[Team, ...], schedules: Iterable[Schedule]) -> Fixtures:
    sides = by_pair(teams)
    segments: list[Segment] = []
    matches: list[Match] = []
    byes: list[Bye] = []
    for schedule in schedules:
        own = segments_of(schedule.movement, sides)
        segments += own
        if kind.is_swiss:
            matches += matches_of(own, swiss=True)
            byes += dict.fromkeys([*byes_of(schedule.movement, sides), *_triangle_byes(schedule, sides)])
        else:
            whole = matches_of(segment for segment in own if len(segment.seatings) > 1)
            matches += whole
            byes += _forfeits(schedule, sides, whole)
    return Fixtures(teams, tuple(segments), tuple(matches), tuple(byes))


def _triangle_byes(schedule: Schedule, sides: Mapping[Pair, Contestant]) -> list[Bye]:
    """Give a bye for each of a Swiss's triangle matches that the opponents have left before its end."""
    byes = []
    planned = matches_of(segments_of(schedule.plan, sides), swiss=True) if schedule.absences else []
    for match in (match for match in planned if match.triangle):
        last = match.rounds[-1]
        gone = {
            sides.get(away.pair)
            for away in schedule.absences
            if away.first <= last and (away.last is None or away.last >= match.round)
        }
        if gone & set(match.contestants):
            byes += [Bye(last, team) for team in match.contestants if team not in gone]
    return byes


def _forfeits(schedule: Schedule, sides: Mapping[Pair, Contestant], played: Sequence[Match]) -> list[Bye]:
    """Give a bye for each match that cannot be played at both tables, since the opponents have left."""
    if not schedule.left:
        return []
    gone = {sides.get(pair) for pair in schedule.left}
    standing = {(match.round, frozenset(match.contestants)) for match in played}
    return [
        Bye(match.round, team)
        for match in matches_of(segments_of(schedule.plan, sides))
        if (match.round, frozenset(match.contestants)) not in standing and gone & set(match.contestants)
        for team in match.contestants
        if team not in gone
    ]


def as_listed(fixtures: Fixtures, listed: MatchesImported, pairs: Iterable[Pair]) -> Fixtures:
    """Put a file's matches in place of the movement's, if it has any."""
    known: dict[str, Contestant] = {one.label: one for one in fixtures.teams or pairs}

    def named(label: str) -> Contestant:
        return known.get(label) or Pair(label)

    matches = tuple(
        Match(
            each.round,
            named(each.home),
            named(each.away),
            **{name: getattr(each, name) for name in MATCH_DETAILS},
        )
        for each in listed.matches
    )
    byes = tuple(Bye(each.round, named(each.contestant), each.score) for each in listed.byes)
    carried = {named(label): score for label, score in listed.carry_overs.items()}
    return replace(
        fixtures, matches=matches or fixtures.matches, byes=byes or fixtures.byes, carry_overs=carried
    )


def with_awards(fixtures: Fixtures, awards: Iterable[MatchAwarded]) -> Fixtures:
    given = {(fact.round, fact.home, fact.away): fact.vps for fact in awards}
    matches = (
        replace(match, vps=given.get((match.round, match.home.label, match.away.label), match.vps))
        for match in fixtures.matches
    )
    return replace(fixtures, matches=tuple(matches))
