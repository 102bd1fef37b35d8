"""The club's members, derived from the facts of the list, and which of them a session's player is.

A name given in the console is stored with its member's id. A guest, a name from a results file and a name
that an older station stored have none, and belong to whoever had that name on the list at the time, or took
it next. So a guest who joins brings their sessions along, and a later namesake takes nobody else's.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from station.bridge import Player
from station.bridge.spelling import name_key, name_words, number_key
from station.errors import NotFoundError
from station.store import member_facts as facts
from station.store.club_facts import MembersListed
from station.store.fact import Fact
from station.store.journal import Record
from station.store.session_facts import PairNamed


@dataclass(frozen=True, slots=True)
class Member:
    id: int
    name: str
    member_number: str
    listed: bool = True
    """False once removed from the list. Their sessions are still theirs."""
    revised: int = 0
    """The newest fact that changed them. Sessions named before it show the name as it is now."""

    @property
    def player(self) -> Player:
        return Player(self.name, self.member_number)

    @property
    def person(self) -> Person:
        return Person(self.player, self.id)


@dataclass(frozen=True, slots=True)
class Person:
    """A player, with their member's id unless they are a guest."""

    player: Player
    member: int | None = None

    @property
    def identity(self) -> Hashable:
        """What is equal for the same person in any two sessions."""
        return self.member or (name_key(self.player.name), number_key(self.player.member_number))


@dataclass(slots=True)
class _Tenure:
    """The facts between which a member went by a name and number."""

    member: int
    player: Player
    since: int
    until: float = math.inf


class MemberList:
    """A snapshot of the list. It iterates over those who are listed, by name."""

    def __init__(self, records: Sequence[Record[Fact]] = ()) -> None:
        self.records = records
        self._members: dict[int, Member] = {}
        self._merged: dict[int, int] = {}
        self._tenures: dict[str, list[_Tenure]] = {}
        self._present: dict[int, _Tenure] = {}
        self._older: dict[Player, int] = {}
        undone = {r.fact.action for r in records if isinstance(r.fact, facts.MemberChangeUndone)}
        standing = [record for record in records if record.action not in undone]
        for record in standing:
            self._apply(record.seq, record.fact)
        changes = [r for r in standing if not isinstance(r.fact, MembersListed | facts.MemberChangeUndone)]
        self.last_change = changes[-1] if changes else None
        """The change that Undo would take back."""
        entered = (max(r.fact.members) for r in records if isinstance(r.fact, facts.MembersEntered))
        self.next_id = max([0, *self._members, *self._merged, *entered]) + 1

    def _apply(self, seq: int, fact: Fact) -> None:
        match fact:
            case MembersListed():
                self._apply_older(seq, fact)
            case facts.MembersEntered():
                for member_id, player in fact.members.items():
                    self._enter(Member(member_id, player.name, player.member_number, revised=seq), seq)
            case facts.MemberRemoved():
                self._remove(fact.member, seq)
            case facts.MembersMerged():
                self._remove(fact.member, seq)
                gone, kept = self._members.pop(fact.member), self._members[fact.into]
                self._merged[gone.id] = kept.id
                number = kept.member_number or gone.member_number
                self._enter(replace(kept, member_number=number, listed=True, revised=seq), seq)
            case facts.GuestIdentified():
                tenure = _Tenure(fact.member, fact.guest, seq, seq)
                self._tenures.setdefault(name_key(fact.guest.name), []).append(tenure)
                self._members[fact.member] = replace(self._members[fact.member], revised=seq)

    def _apply_older(self, seq: int, fact: MembersListed) -> None:
        """Older stations changed an entry by removing and adding it. It is one member if the name stayed."""
        gone = {}
        for player in fact.removed:
            if player in self._older:
                gone[name_key(player.name)] = self._older[player]
                self._remove(self._older.pop(player), seq)
        for player in fact.added:
            if player not in self._older:
                self._older[player] = gone.pop(name_key(player.name), len(self._members) + 1)
                self._enter(Member(self._older[player], player.name, player.member_number), seq)

    def _enter(self, member: Member, seq: int) -> None:
        key, since = name_key(member.name), seq
        if old := self._present.get(member.id):
            old.until = seq
            since = old.since if name_key(old.player.name) == key else seq
        self._members[member.id] = member
        self._present[member.id] = _Tenure(member.id, member.player, since)
        self._tenures.setdefault(key, []).append(self._present[member.id])

    def _remove(self, member_id: int, seq: int) -> None:
        self._members[member_id] = replace(self._members[member_id], listed=False)
        if tenure := self._present.pop(member_id, None):
            tenure.until = seq

    @cached_property
    def _listed(self) -> list[Member]:
        listed = (member for member in self._members.values() if member.listed)
        return sorted(listed, key=lambda member: (name_words(member.name), member.member_number, member.id))

    @cached_property
    def everybody(self) -> list[Person]:
        return [member.person for member in self]

    def __iter__(self) -> Iterator[Member]:
        return iter(self._listed)

    def __len__(self) -> int:
        return len(self._present)

    def before(self, seq: int) -> MemberList:
        earlier = [record for record in self.records if record.seq < seq]
        return self if len(earlier) == len(self.records) else MemberList(earlier)

    def get(self, member_id: int) -> Member | None:
        """Return a member, listed or not. An id that was merged away leads to the member who was kept."""
        while member_id in self._merged:
            member_id = self._merged[member_id]
        return self._members.get(member_id)

    def member(self, member_id: int) -> Member:
        if member := self.get(member_id):
            return member
        raise NotFoundError("There is no such member. Look for them under Members.")

    def named(self, name: str, *, listed: bool = True) -> list[Member]:
        """Return those on the list who have this name, or else those who were removed from it."""
        key = name_key(name)
        ids = dict.fromkeys(tenure.member for tenure in self._tenures.get(key, ()))
        found = filter(None, map(self._members.get, ids))
        return [member for member in found if member.listed == listed and name_key(member.name) == key]

    def numbered(self, number: str) -> Member | None:
        found = self._by_number.get(number_key(number), [])
        return next((one for one in found if one.member_number == number), found[0] if found else None)

    @cached_property
    def _by_number(self) -> dict[str, list[Member]]:
        found: dict[str, list[Member]] = {}
        for member in self:
            if member.member_number:
                found.setdefault(number_key(member.member_number), []).append(member)
        return found

    def people(self, naming: Record[PairNamed]) -> tuple[Person, ...]:
        """Return a pair's players as they are known now."""
        return self.listed_at(naming.seq, naming.fact.players, naming.fact.members)

    def listed_at(
        self, seq: int, players: Sequence[Player], links: Sequence[int | None] = ()
    ) -> tuple[Person, ...]:
        """Return who the players that a fact lists are now. `links` are any members' ids that it has."""
        people, seq = [], seq or 2**62  # A fact that is only supposed has no number, and is the newest.
        for player, link in zip(players, links or (None,) * len(players), strict=True):
            member = (link and self.get(link)) or self._holder(player, seq, guest=bool(links))
            if member and member.revised > seq:
                player = Player(member.name, member.member_number or player.member_number)
            people.append(Person(player, member.id if member else None))
        return tuple(people)

    def _holder(self, player: Player, seq: int, *, guest: bool) -> Member | None:
        """Find who had a name at a fact, or took it next. A `guest` is known to have been no member then."""
        tenures = [
            tenure
            for tenure in self._tenures.get(name_key(player.name), ())
            if (tenure.since if guest else tenure.until) > seq
            and number_key(player.member_number) in ("", number_key(tenure.player.member_number))
        ]
        first = max(seq, min((tenure.since for tenure in tenures), default=0))
        tenures = [tenure for tenure in tenures if tenure.since <= first]
        exact = [tenure for tenure in tenures if tenure.player == player]
        found = {self.member(tenure.member) for tenure in exact or tenures}
        return found.pop() if len(found) == 1 else None


NO_MEMBERS = MemberList()
