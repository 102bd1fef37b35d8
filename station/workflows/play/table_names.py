"""Names that players give on a table's phone, which wait for the director.

They are stored as typed, and looked up only for the director's page. So nothing that a phone is told depends
on the list of members, and trying numbers teaches it nothing.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from station.bridge import Pair, Side
from station.errors import ConflictError, InputError, TooManyTriesError
from station.store.fact import Fact
from station.store.journal import Record
from station.store.session_facts import PairNamed
from station.store.table_facts import NamesSent
from station.workflows.people.lookup import find_person
from station.workflows.play.pair_names import in_two_pairs, naming_facts
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club, tidy
from station.workflows.state.members import Person
from station.workflows.state.session import Session

_MOST_SENDINGS = 12
"""For one pair in one session."""


def starting_pairs(session: Session, section: str, table: int) -> dict[Side, Pair]:
    """Return the pairs whose names a table may give: those who start there, while the session is in play."""
    movement = session.movements.get(session.section(section))
    at = movement.seating(1, table) if movement and session.in_play else None
    return {side: pair for side, pair in ((Side.NS, at.ns), (Side.EW, at.ew)) if pair} if at else {}


def _unsettled(session: Session) -> dict[int, Record[NamesSent]]:
    """Return each pair's latest sending, unless the director has since ignored it or named both players."""
    named = {r.fact.pair: r.seq for r in session.standing(PairNamed) if len(r.fact.players) > 1}
    latest = {record.fact.pair: record for record in session.standing(NamesSent)}
    return {pair: sent for pair, sent in latest.items() if sent.fact.texts and sent.seq > named.get(pair, 0)}


def names_wanted(session: Session, section: str, table: int) -> bool:
    """Say whether a pair that starts at a table has yet to give both its names."""
    sent = {session.roster[pair] for pair, record in _unsettled(session).items() if all(record.fact.texts)}
    pairs = starting_pairs(session, section, table).values()
    return any(len(session.names.get(pair, ())) < 2 and pair not in sent for pair in pairs)


@session_action
def send_names(
    club: Club, session: Session, section: str, table: int, names: Mapping[int, Sequence[str]]
) -> Iterator[Fact]:
    """Keep what a table typed for its pairs, by internal id. An empty field keeps what was sent before."""
    own = {session.pair_ids[pair] for pair in starting_pairs(session, section, table).values()}
    if not own.issuperset(names):
        raise ConflictError("These pairs cannot be named from this table now. Please see the director.")
    typed = {
        pair: [tidy(text, "A name", required=False) for text in [*its, "", ""][:2]]
        for pair, its in names.items()
    }
    if not any(map(any, typed.values())):
        raise InputError("Type a name or a member number first.")
    waiting = _unsettled(session)
    for pair, texts in typed.items():
        before = waiting[pair].fact.texts if pair in waiting else ("", "")
        if (merged := tuple(new or old for new, old in zip(texts, before, strict=True))) == before:
            continue
        if sum(sent.pair == pair for sent in session.every(NamesSent)) >= _MOST_SENDINGS:
            raise TooManyTriesError("These names have been sent too often. Please give them to the director.")
        yield NamesSent(pair=pair, table=table, texts=merged)


@dataclass(frozen=True)
class SentNames:
    """What a table sent for a pair, as the director is shown it."""

    seq: int
    table: int
    people: tuple[Person, ...]
    """Those who could be identified, and any player of the pair's whom they leave room for."""
    queries: tuple[str, ...]
    replaces: bool
    """The pair has a name that would go."""

    @property
    def is_clear(self) -> bool:
        return not self.queries and not self.replaces


def sent_names(session: Session) -> dict[Pair, SentNames]:
    """Look up the names that are waiting, leaving out those that would change nothing."""
    found = {}
    for pair_id, record in _unsettled(session).items():
        if (now := session.people.get(pair := session.roster[pair_id])) is None:
            continue
        people, queries = {}, []
        for text in filter(None, record.fact.texts):
            try:
                person = find_person(text, session.members)
                people[person.identity] = person
            except InputError as error:
                queries.append(str(error))
        others = [person for person in now if person.identity not in people]
        room = len(people) + len(others) <= 2
        if queries or not people.keys() <= {person.identity for person in now}:
            everybody = (*people.values(), *(others if room else ()))
            found[pair] = SentNames(record.seq, record.fact.table, everybody, tuple(queries), not room)
    claimed = {
        pair: (*its, *(found[pair].people if pair in found else ())) for pair, its in session.people.items()
    }
    for person, pairs in in_two_pairs(session, claimed).items():
        for pair in (pair for pair in dict.fromkeys(pairs) if pair in found):
            other = next(other for other in pairs if other != pair)
            query = f"{person.player.name} is given for pair {other.label} too."
            found[pair] = replace(found[pair], queries=(*found[pair].queries, query))
    return found


@session_action
def accept_names(
    club: Club, session: Session, seqs: Collection[int], agreed: str | None = None
) -> Iterator[Fact]:
    """Name pairs as in the sendings that the director saw. A later sending goes on waiting."""
    named = {pair: sent.people for pair, sent in sent_names(session).items() if sent.seq in seqs}
    if not named:
        raise ConflictError("Those names have changed since this page showed them. Look at them again.")
    yield from naming_facts(session, named, agreed)


@session_action
def pass_over_names(club: Club, session: Session, seqs: Collection[int]) -> Iterator[Fact]:
    for sent in _unsettled(session).values():
        if sent.seq in seqs:
            yield sent.fact.model_copy(update={"texts": ()})
