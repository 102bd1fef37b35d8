"""The pairs who usually come to a session, for ticking in and for completing names."""

from dataclasses import dataclass

from station.errors import InputError
from station.workflows.people.attendance import Appearance, appearances
from station.workflows.people.completion import Completion, complete
from station.workflows.people.lookup import find_person
from station.workflows.play.regulars import earlier_sessions
from station.workflows.state.club import Club
from station.workflows.state.headings import SessionHeading
from station.workflows.state.members import Person
from station.workflows.state.session import Session

_SESSIONS_LOOKED_AT = 12


@dataclass(frozen=True)
class UsualPairs:
    last: SessionHeading
    last_time: list[tuple[Person, ...]]
    """In the order of their seats then."""
    others: list[tuple[Person, ...]]
    """Those of the sessions before it, by name."""


def _recent(club: Club, session: Session) -> list[Appearance]:
    return list(appearances(club, earlier_sessions(club, session)[:_SESSIONS_LOOKED_AT]))


def usual_pairs(club: Club, session: Session) -> UsualPairs | None:
    pairs = [each for each in _recent(club, session) if len(each.people) == 2]
    newest = {frozenset(person.identity for person in each.people): each for each in reversed(pairs)}
    if not pairs:
        return None
    last = pairs[0].session
    others = [each.people for each in newest.values() if each.session != last]
    return UsualPairs(
        last,
        [each.people for each in pairs if each.session == last],
        sorted(others, key=lambda people: people[0].player.name.casefold()),
    )


def complete_name(club: Club, session: Session, typed: str, partner: str) -> list[Completion]:
    """Offer names for one of a pair's fields. `partner` is what the other field says."""
    try:
        other = find_person(partner, session.members)
    except InputError:
        other = None
    return complete(session.members, typed, _recent(club, session), other, session) if typed or other else []
