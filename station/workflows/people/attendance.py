"""Who has played, when and with whom: the club's guests, usual partners, and one player's sessions."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass

from station.scoring import MatchStanding, Standing
from station.workflows.state.club import Club
from station.workflows.state.headings import SessionHeading
from station.workflows.state.members import Person
from station.workflows.state.secrecy import Sight


@dataclass(frozen=True)
class Appearance:
    """A pair in a session."""

    session: SessionHeading
    pair: int
    people: tuple[Person, ...]

    def partners_of(self, person: Person) -> list[Person]:
        return [other for other in self.people if other.identity != person.identity]

    def has(self, person: Person) -> bool:
        return any(other.identity == person.identity for other in self.people)


def appearances(club: Club, sessions: Iterable[SessionHeading]) -> Iterator[Appearance]:
    members, namings = club.members(), club.namings()
    for session in sessions:
        for pair, naming in sorted(namings.get(session.id, {}).items()):
            yield Appearance(session, pair, members.people(naming))


def tally(people: Iterable[Person]) -> list[tuple[Person, int]]:
    """Count each person, the commonest first. Equal counts keep the order in which they came."""
    first: dict[Hashable, Person] = {}
    counts = Counter(first.setdefault(person.identity, person) for person in people)
    return counts.most_common()


def guests(club: Club) -> list[tuple[Person, int]]:
    """List everybody who has played and is no member, with their number of sessions."""
    everybody = (person for each in appearances(club, club.sessions()) for person in each.people)
    return tally(person for person in everybody if not person.member and person.player.name)


def sessions_of(club: Club, person: Person) -> list[Appearance]:
    """List a person's sessions, the newest first."""
    return [each for each in appearances(club, club.sessions()) if each.has(person)]


def partners(person: Person, played: Iterable[Appearance]) -> list[tuple[Person, int]]:
    return tally(other for each in played if each.has(person) for other in each.partners_of(person))


def result_of(club: Club, appearance: Appearance) -> Standing | MatchStanding | None:
    """Return how a pair or its team did, unless that is still secret or they have no result."""
    session = club.session(appearance.session.id)
    if not Sight(session).results(None):
        return None
    pair = session.pair(appearance.pair)
    if matches := session.scores.matches:
        contestant = session.fixtures.team_of(pair) or pair
        return next((each for each in matches.ranking if each.contestant == contestant and each.played), None)
    return next((standing for standing in session.scores.ranking if standing.pair == pair), None)
