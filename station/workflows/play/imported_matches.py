"""Bring a file's teams and matches into a session."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from station.bridge import Contestant, Pair, Results, Side
from station.errors import InputError
from station.movement import Movement
from station.store.fact import Fact
from station.store.match_facts import ListedBye, ListedMatch, ListedTeam, MatchesImported, TeamNamed
from station.workflows.play.pairs import Roster
from station.workflows.state.matches import MATCH_DETAILS
from station.workflows.state.session import Session


def as_the_session_plays(session: Session, results: Results, name: str) -> Results:
    """Give a file's pairs the numbers of a session that follows a teams movement: their team's.

    Raises `InputError` if the file is of a kind of event that the session cannot take.
    """
    alike = session.kind.has_matches and results.kind.has_teams == session.kind.has_teams
    if results.kind.has_matches and not alike:
        raise InputError(
            f"{name}: is of {results.kind.label}, and {session.title} is of {session.kind.label}. "
            "Import it as a session of its own."
        )
    if not session.movements or all(pair.side for team in results.teams for pair in team.pairs):
        return results
    sat_ns = Counter(line.ns for line in results.lines)
    sat_ns.subtract(line.ew for line in results.lines)
    new = {
        pair: Pair(team.number, Side.NS if sat_ns[pair] > 0 else Side.EW, pair.section)
        for team in results.teams
        for pair in team.pairs
    }
    return replace(
        results,
        lines=tuple(replace(line, ns=new[line.ns], ew=new[line.ew]) for line in results.lines),
        players={new[pair]: players for pair, players in results.players.items()},
        teams=tuple(replace(team, pairs=tuple({new[pair] for pair in team.pairs})) for team in results.teams),
    )


def by_number(pairs: Iterable[Pair], movement: Movement) -> dict[Pair, Pair]:
    """Say who a file's pairs are. In matches a number names its contestant, and never a table."""
    seated = set(movement.pairs)
    return {pair: plain if (plain := replace(pair, side=None)) in seated else pair for pair in pairs}


def match_facts(
    session: Session, results: Results, ours: Mapping[Pair, Pair], roster: Roster
) -> Iterator[Fact]:
    """Yield the teams' names, and the file's matches unless the session's movement already gives them.

    `ours` maps the file's pairs to the session's.
    """
    named = {fact.team for fact in session.every(TeamNamed)}
    for team in results.teams:
        if team.name and team.number not in named:
            yield TeamNamed(team=team.number, name=team.name)
    has_its_own = session.is_swiss or any(len(each.seatings) > 1 for each in session.fixtures.segments)
    if has_its_own or not results.kind.has_matches:
        return

    def label(one: Contestant) -> str:
        return (ours.get(one, one) if isinstance(one, Pair) else one).label

    listed = MatchesImported(
        teams=tuple(
            ListedTeam(
                number=team.number,
                pairs=tuple(roster.id_of(ours[pair]) for pair in team.pairs),
                others=team.others,
            )
            for team in results.teams
        ),
        matches=tuple(
            ListedMatch(
                round=match.round,
                home=label(match.home),
                away=label(match.away),
                **{name: getattr(match, name) for name in MATCH_DETAILS},
            )
            for match in results.matches
        ),
        byes=tuple(
            ListedBye(round=bye.round, contestant=label(bye.contestant), score=bye.score)
            for bye in results.byes
        ),
        carry_overs={label(one): score for one, score in results.carry_overs.items()},
    )
    if listed != session.latest(MatchesImported):
        yield listed
