"""Completing a player's name as it is typed, and offering their usual partner."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from station.bridge.spelling import begins, name_key, number_key
from station.workflows.people.attendance import Appearance, partners, tally
from station.workflows.people.lookup import person_text
from station.workflows.state.members import MemberList, Person
from station.workflows.state.session import Session

_MOST_OFFERED = 6


@dataclass(frozen=True)
class Completion:
    text: str
    hint: str


def matching_people(people: Iterable[Person], typed: str) -> Iterator[Person]:
    """Yield those whose name or member number begins as typed. A name's words may come in any order."""
    longest, number = max(name_key(typed).split(), key=len, default=""), number_key(typed.strip())
    for person in people:
        name, own = person.player.name, person.player.member_number
        by_name = longest in name_key(name) and begins(typed, name)
        if by_name or own.startswith(typed) or number_key(own).startswith(number):
            yield person


def complete(
    members: MemberList,
    typed: str,
    recent: Sequence[Appearance] = (),
    partner: Person | None = None,
    session: Session | None = None,
) -> list[Completion]:
    """Offer people for what has been typed so far, or with nothing typed, the partners of `partner`.

    An exact match comes first, then usual partners, then those who played most in `recent`.
    Those who have a place in `session` come last. A guest is offered only once they have played recently.
    """
    usual = {person.identity: times for person, times in (partners(partner, recent) if partner else ())}
    played = tally(person for each in recent for person in each.people)
    times = {person.identity: count for person, count in played}
    pairs = session.people.items() if session else ()
    seated = {person.identity: pair for pair, people in pairs for person in people}
    everybody = [
        *members.everybody,
        *(person for person, _ in played if not person.member and person.player.name),
    ]
    if typed := typed.strip():
        found = matching_people(everybody, typed)
    else:
        found = (one for one in everybody if one.identity in usual and one.identity not in seated)
    name, number = name_key(typed), number_key(typed)

    def rank(person: Person) -> tuple[bool, bool, int, int]:
        who, player = person.identity, person.player
        exact = bool(typed) and (name_key(player.name) == name or number_key(player.member_number) == number)
        return not exact, who in seated, -usual.get(who, 0), -times.get(who, 0)

    def hint(person: Person) -> str:
        if person.identity in seated:
            return f"already in pair {seated[person.identity].label}"
        if person.identity in usual:
            return "usual partner" if usual[person.identity] == max(usual.values()) else "earlier partner"
        words = [f"plays with {other.player.name}" for other, _ in partners(person, recent)[:1]]
        return ", ".join(words if person.member else ["guest", *words])

    best = heapq.nsmallest(_MOST_OFFERED, found, key=rank)
    return [Completion(person_text(person, members), hint(person)) for person in best]
