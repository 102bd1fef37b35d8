"""Naming a session's pairs, and the queries that names raise."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import combinations

from station.bridge import Pair
from station.bridge.results import partnership
from station.errors import ConflictError, InputError
from station.store.fact import Fact
from station.store.session_facts import PairNamed
from station.workflows.people.lookup import find_person, person_text
from station.workflows.state.actions import session_action
from station.workflows.state.agreement import require_agreement
from station.workflows.state.club import Club
from station.workflows.state.members import MemberList, Person
from station.workflows.state.session import Session


@session_action
def name_pairs(
    club: Club,
    session: Session,
    names: Mapping[int, Sequence[str]],
    were: Mapping[int, Sequence[str]] | None = None,
    agreed: str | None = None,
) -> Iterator[Fact]:
    """Name pairs by internal id, from what was typed. A name that is no member's is a guest's.

    `were` holds what a page's fields said before. Only those that differ are saved.
    """
    members, named = session.members, {}
    for pair_id, texts in names.items():
        pair = session.pair(pair_id)
        if were and pair_id in were:
            named[pair] = _edited(pair, session.people.get(pair, ()), were[pair_id], texts, members)
        else:
            named[pair] = tuple(find_person(text, members) for text in texts if text.strip())
    yield from naming_facts(session, named, agreed)


@session_action
def seat_people(club: Club, session: Session, people: Mapping[int, Sequence[Person]]) -> Iterator[Fact]:
    """Name pairs by internal id, with people who have been identified already."""
    yield from naming_facts(session, {session.pair(pair_id): its for pair_id, its in people.items()})


def naming_facts(
    session: Session, named: Mapping[Pair, Sequence[Person]], agreed: str | None = None
) -> Iterator[Fact]:
    """Yield the namings that change anything. A player who is in another pair is moved, once that is agreed.

    A caller that is not asked leaves them in both, for `in_two_pairs` to report.
    """
    named = {pair: its for pair, its in named.items() if tuple(its) != session.people.get(pair, ())}
    for pair, people in named.items():
        if len({person.identity for person in people}) < len(people):
            raise InputError(f"{people[0].player.name} is in pair {pair.label} twice. Type their partner.")
    left = _moved_from(session, named, agreed) if agreed is not None else {}
    for pair, people in {**named, **left}.items():
        yield PairNamed(
            pair=session.pair_ids[pair],
            players=tuple(person.player for person in people),
            members=tuple(person.member for person in people),
        )


def _moved_from(
    session: Session, named: Mapping[Pair, Sequence[Person]], agreed: str
) -> dict[Pair, list[Person]]:
    """Ask about players who are in another pair, and return those pairs without them."""
    arriving = {
        person.identity: pair
        for pair, people in named.items()
        for person in people
        if person not in session.people.get(pair, ())
    }
    left, moves = {}, []
    for pair, people in session.people.items():
        moving = [
            person
            for person in people
            if person.identity in arriving and pair not in named
            if not _take_turns(session, pair, arriving[person.identity])
        ]
        for person in moving:
            left[pair] = [other for other in people if other not in moving]
            to = arriving[person.identity]
            moves.append(
                f"{person.player.name} is already in pair {pair.label}. Move them to pair {to.label}?"
            )
    if moves:
        require_agreement("\n".join(moves), agreed)
    return left


def _edited(
    pair: Pair, now: Sequence[Person], were: Sequence[str], texts: Sequence[str], members: MemberList
) -> tuple[Person, ...]:
    """Apply the fields that were changed to the players as they are now, whichever page saved them."""
    people = list(now)
    fields = enumerate(zip(were, texts, strict=False))
    changed = [
        (place, was.strip(), text.strip()) for place, (was, text) in fields if was.strip() != text.strip()
    ]
    replaced = {
        place: next((one for one in now if _answers_to(one, was, members)), None) for place, was, _ in changed
    }
    for old in filter(None, set(replaced.values())):
        people.remove(old)
    for place, was, text in changed:
        new = find_person(text, members) if text else None
        # Another page may have saved the same name, but one that this page shows beside it is a slip.
        if new is None or (new in people and not any(_answers_to(new, other, members) for other in were)):
            continue
        if not replaced[place] and (was or len(people) >= len(texts)):
            raise ConflictError(
                f"Pair {pair.label} has been named on another page: "
                f"{partnership(one.player for one in now) or 'nobody'}. Reload this page."
            )
        people.insert(place, new)
    return tuple(people)


def _answers_to(person: Person, text: str, members: MemberList) -> bool:
    try:
        return (
            text == person_text(person, members).strip()
            or find_person(text, members).identity == person.identity
        )
    except InputError:
        return False


def _take_turns(session: Session, one: Pair, other: Pair) -> bool:
    """Whether two partnerships of one team never play in the same round, so that they may share a player."""
    team, movement = session.fixtures.team_of(one), session.movements.get(one.section)
    if not (team and other in team.pairs and len(team.pairs) > 2):
        return False
    rounds = [{at.round for at in movement.of_pair(pair)} for pair in (one, other)] if movement else []
    return not (rounds and rounds[0] & rounds[1])


def in_two_pairs(session: Session, people: Mapping[Pair, Sequence[Person]]) -> dict[Person, list[Pair]]:
    """Return each person who is named in two of these pairs that play at once, with the pairs."""
    pairs: defaultdict[Hashable, list[Pair]] = defaultdict(list)
    first: dict[Hashable, Person] = {}
    for pair, its in people.items():
        for person in its:
            pairs[person.identity].append(pair)
            first.setdefault(person.identity, person)
    return {
        first[identity]: found
        for identity, found in pairs.items()
        if not all(_take_turns(session, *two) for two in combinations(set(found), 2))
    }
