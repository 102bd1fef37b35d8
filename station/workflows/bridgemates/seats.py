"""Players' names, from the Bridgemates and to them.

A number or name that is clear names the pair at once. One that is unknown, is another pair's or would replace
the director's waits on the Pairs page, as a phone's does.
"""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress

from bridgemate_dataconnector.dto import ParticipationDTO

from station.bridge import Player
from station.errors import ConflictError, InputError
from station.limits import MAX_NAME_LENGTH
from station.store.bridgemate_facts import SeatKeyed
from station.store.fact import Fact
from station.store.journal import By, Write
from station.store.table_facts import NamesSent
from station.workflows.bridgemates.mirror import Mirror, SeatWord
from station.workflows.people.lookup import find_person, player_text
from station.workflows.play.pair_names import naming_facts
from station.workflows.play.table_names import accept_names, sent_names
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club, Done, tidy
from station.workflows.state.members import Person
from station.workflows.state.session import Session

StartingSeat = tuple[str, int, int]
"""A section, a table and a direction, from 1 for North to 4 for West."""


def seat_word_of(item: ParticipationDTO) -> SeatWord:
    name, number = (
        f"{item.first_name or ''} {item.last_name or ''}".strip(),
        (item.player_number or "").strip(),
    )
    text = "" if item.is_removal else player_text(Player(name, number)) if name else number
    text = tidy(text[:MAX_NAME_LENGTH], "A name", required=False)
    return item.section_letters or "", item.table_number, item.round_number, int(item.direction), text


@session_action
def take_seat(
    club: Club, session: Session, mirror: Mirror, word: SeatWord, batch: int
) -> Iterator[Fact | Write]:
    """Store one item of the queue. It takes the place of whoever was keyed for that seat before."""
    section, table, round, direction, text = word
    if seat := mirror.seat(section, table, round, direction):
        pair_id, slot = seat
        before = [mirror.seats.get((pair_id, each), "") for each in (0, 1)]
        texts = (before[0], text) if slot else (text, before[1])
        gone, pair = _identities(session, before) - _identities(session, texts), session.pair(pair_id)
        staying = [person for person in session.people.get(pair, ()) if person.identity not in gone]
        yield from naming_facts(session, {pair: staying})
        yield NamesSent(pair=pair_id, table=table, texts=texts)
    keyed = SeatKeyed(section=section, table=table, round=round, direction=direction, text=text, batch=batch)
    yield mirror.stream, keyed


def accept_clear_names(club: Club, session_id: int, taken: Done) -> None:
    """Name the pairs for whom `take_seat` has just stored names that raise no query."""
    seqs = {record.seq for record in taken}
    waiting = sent_names(club.session(session_id)).values()
    if clear := [sent.seq for sent in waiting if sent.seq in seqs and sent.is_clear]:
        with suppress(ConflictError):  # The director has just named them.
            accept_names(club, By("Bridgemates"), session_id, clear)


def person_keyed(session: Session, text: str) -> Person | None:
    with suppress(InputError):
        return find_person(text, session.members)
    return None


def _identities(session: Session, texts: Iterable[str]) -> set[Hashable]:
    return {person.identity for text in texts if (person := person_keyed(session, text))}


def wanted_seats(session: Session, mirror: Mirror) -> dict[StartingSeat, Player | None]:
    """Return who sits where in the first round, but for pairs whose names are waiting for the director."""
    seats: dict[StartingSeat, Player | None] = {}
    waiting = sent_names(session)
    for letters, sent in mirror.movements.items():
        for row in (row for row in sent.rounds if row.round == 1 and not mirror.on_its_way(letters)):
            for direction, pair_id in ((1, row.ns_id), (2, row.ew_id)):
                if pair_id and session.pair(pair_id) not in waiting:
                    first, second = _as_they_sit(session, mirror, pair_id)
                    seats[letters, row.table, direction] = first.player if first else None
                    seats[letters, row.table, direction + 2] = second.player if second else None
    return seats


def _as_they_sit(session: Session, mirror: Mirror, pair_id: int) -> list[Person | None]:
    """Return a pair's two players, the other way round if that is how they keyed their numbers."""
    people = [*session.people.get(session.pair(pair_id), ()), None, None][:2]
    for slot, other in enumerate(reversed(people)):
        if other and other.identity in _identities(session, [mirror.seats.get((pair_id, slot), "")]):
            return people[::-1]
    return people


def numbered_players(session: Session, mirror: Mirror) -> dict[str, Player]:
    """Return everybody whose number a Bridgemate should know: the members, and tonight's visitors."""
    tonight = (player for players in session.players.values() for player in players)
    everybody = (*(member.player for member in session.members), *tonight)
    return {player.member_number: player for player in everybody if player.member_number}
