"""A club's data as it stands, and the one way to change it."""

from __future__ import annotations

import datetime
import functools
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Concatenate, ParamSpec

from station.bridge import SEATS, Board, Markings
from station.errors import InputError, NotFoundError
from station.limits import MAX_NAME_LENGTH
from station.registry.trays import Box, Tray, TrayCheck, compare_copies
from station.store import club_facts as facts
from station.store.fact import Fact
from station.store.journal import By, Journal, Record, Write
from station.store.session_facts import Phase, PhaseSet, session_stream
from station.workflows.state.headings import Headings, SessionHeading
from station.workflows.state.members import NO_MEMBERS, MemberList
from station.workflows.state.namings import Namings, PairNamings
from station.workflows.state.session import Session
from station.workflows.state.summaries import Summaries

P = ParamSpec("P")

_PAST_SESSIONS_KEPT_OPEN = 8
"""Those in play are all kept, since many pages go through every one of them."""


@dataclass(frozen=True)
class DealSet:
    id: int
    name: str
    boards: tuple[Board, ...]
    source: str
    made: datetime.datetime
    warnings: tuple[str, ...] = ()
    typed: bool = False

    @property
    def numbers(self) -> list[int]:
        return [board.number for board in self.boards]


class Club:
    """Safe to share between threads. What it returns are snapshots."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self._sessions: dict[int, Session] = {}
        self._headings = Headings(journal)
        self._namings = Namings(journal)
        self.summaries = Summaries(self)
        self._members = (-1, NO_MEMBERS)
        self._trays: dict[str, tuple[int, Tray]] = {}
        self._lock = threading.Lock()

    @staticmethod
    @contextmanager
    def open(folder: Path) -> Iterator[Club]:
        """Take sole use of a data folder, making it if need be. Raises `StorageError`."""
        with Journal.open(folder) as journal:
            yield Club(journal)

    def session(self, session_id: int) -> Session:
        """Return a session as it stands, reading only those of its facts that are new."""
        known, members = self._sessions.get(session_id), self.members()
        if known and known.members is not members:
            known = None
        new = self.journal.read(session_stream(session_id), after=known.seq if known else 0)
        if known and not new:
            return known
        if not new:
            raise NotFoundError(f"There is no session {session_id}.")
        session = known.after(new) if known else Session(session_id, new, members)
        with self._lock:
            rival = self._sessions.pop(session_id, session)
            self._sessions[session_id] = max(
                rival, session, key=lambda one: (one.seq, one.members is members)
            )
            newest = self._sessions[session_id]
            if not (known and known.in_play and newest.in_play):
                past = [each.id for each in self._sessions.values() if not each.in_play]
                for old in past[:-_PAST_SESSIONS_KEPT_OPEN]:
                    del self._sessions[old]
            return newest

    def sessions(self, limit: int | None = None) -> list[SessionHeading]:
        """List the sessions by date, newest first."""
        return self._headings.newest_first()[:limit]

    def sessions_in_play(self) -> list[Session]:
        """Open every session that is in play, in the order in which they were put in play."""
        in_play = self.journal.latest_of_each_where(PhaseSet, "phase", Phase.IN_PLAY.value)
        return [self.session(record.subject) for record in in_play]

    def box_names(self, *, put_away: bool = True) -> dict[int, str]:
        """Return each box's name by its id. Lists to choose from leave out those that are `put_away`."""
        hidden = set() if put_away else self.streams_put_away()
        described = self.journal.latest_of_each(facts.BoxDescribed)
        return dict(sorted((box.subject, box.fact.name) for box in described if box.stream not in hidden))

    def boxes(self, *, put_away: bool = True) -> list[Box]:
        return [self.box(box_id) for box_id in self.box_names(put_away=put_away)]

    def box(self, box_id: int) -> Box:
        described, trays = self._described(box_id)
        copy_of = described.copy_of
        if copy_of:
            alike, different = compare_copies(trays, self._described(copy_of)[1])
            copy_of = None if different and not alike else copy_of
        away = self.journal.latest(facts.box_stream(box_id), facts.PutAway)
        return Box(box_id, described.name, trays, copy_of, bool(away and away.fact.away))

    def _described(self, box_id: int) -> tuple[facts.BoxDescribed, dict[int, Tray]]:
        described = self.journal.latest(facts.box_stream(box_id), facts.BoxDescribed)
        if described is None:
            raise NotFoundError(f"There is no box {box_id}.")
        return described.fact, {number: self._tray(box_id, number) for number in described.fact.boards}

    def streams_put_away(self) -> set[str]:
        return {record.stream for record in self.journal.latest_of_each(facts.PutAway) if record.fact.away}

    def box_named(self, name: str) -> Box | None:
        wanted = " ".join(name.split()).casefold()
        found = (box_id for box_id, known in self.box_names().items() if known.casefold() == wanted)
        return next(map(self.box, found), None)

    def tray(self, box_id: int, number: int) -> Tray:
        box = self.box(box_id)
        if number not in box.trays:
            raise NotFoundError(f"The box {box.name} has no board {number}.")
        return box.trays[number]

    def _tray(self, box_id: int, number: int) -> Tray:
        stream = facts.tray_stream(box_id, number)
        mark, known = self.journal.mark(stream), self._trays.get(stream)
        if known is None or known[0] != mark:
            known = self._trays[stream] = mark, self._read_tray(box_id, number)
        return known[1]

    def _read_tray(self, box_id: int, number: int) -> Tray:
        stream = facts.tray_stream(box_id, number)
        marked = self.journal.latest(stream, facts.TrayMarked)
        markings = (marked and marked.fact.markings) or Markings.for_board(number)
        return self._with_cards(Tray(box_id, number, markings))

    def _with_cards(self, empty: Tray, before: int = 2**62) -> Tray:
        """Return a tray with what it held, and its last check, just before the fact of this number."""
        stream = facts.tray_stream(empty.box, empty.number)
        filled = self.journal.latest(stream, facts.TrayFilled, before=before)
        if filled is None:
            return empty
        if filled.fact.undoes:
            tray = self._with_cards(empty, filled.fact.undoes)
        else:
            tray = replace(
                empty,
                deal=filled.fact.deal,
                origin=filled.fact.origin,
                since=filled.at,
                deal_set=filled.fact.deal_set,
                cards_placed=_cards_placed(filled.fact),
            )
        checked = self.journal.latest(stream, facts.TrayChecked, before=before)
        while checked and checked.fact.undoes:
            checked = self.journal.latest(stream, facts.TrayChecked, before=checked.fact.undoes)
        if checked and checked.seq > filled.seq:
            return replace(tray, last_check=TrayCheck(checked.fact.scan, checked.at))
        return tray

    def deal_sets(self, limit: int = -1, *, put_away: bool = True) -> list[DealSet]:
        """Return the sets, the newest first. Lists to choose from leave out those that are `put_away`."""
        hidden = set() if put_away else self.streams_put_away()
        newest = self.journal.latest_of_each(facts.SetMade, limit=limit + len(hidden) if limit > 0 else limit)
        found = [_deal_set(made) for made in reversed(newest) if made.stream not in hidden]
        return found[:limit] if limit > 0 else found

    def deal_set(self, set_id: int) -> DealSet:
        made = self.journal.latest(facts.set_stream(set_id), facts.SetMade)
        if made is None:
            raise NotFoundError(f"There is no set of deals {set_id}.")
        return _deal_set(made)

    def members(self) -> MemberList:
        mark, known = self.journal.mark(facts.MEMBERS_STREAM), self._members
        if known[0] != mark:
            old = known[1].records
            new = self.journal.read(facts.MEMBERS_STREAM, after=old[-1].seq if old else 0)
            known = self._members = mark, MemberList([*old, *new])
        return known[1]

    def namings(self) -> Mapping[int, PairNamings]:
        """Return the names of every session's pairs, by the session's id."""
        return self._namings.by_session()

    def next_id(self, first_fact: type[Fact]) -> int:
        """Return the id for a new box, set or session. Call it inside an action."""
        return self.journal.count_streams(first_fact) + 1


def _deal_set(made: Record[facts.SetMade]) -> DealSet:
    fact = made.fact
    return DealSet(made.subject, fact.name, fact.boards, fact.source, made.at, fact.warnings, fact.typed)


def _cards_placed(filled: facts.TrayFilled) -> int:
    if filled.deal is None or filled.scan is None:
        return 0
    return sum(len(set(filled.deal.hand(seat)).difference(filled.scan.hand(seat))) for seat in SEATS)


Done = list[Record[Fact]]
"""The facts that an action committed."""


def action(
    decide: Callable[Concatenate[Club, P], Iterable[Write]],
) -> Callable[Concatenate[Club, By, P], Done]:
    """Make a workflow out of a generator of facts. The workflow takes a `By` after the club.

    The generator sees the club as it stands, with no other writer at work. Its facts are committed
    together, or not at all if it raises. Repeating the `By` repeats nothing.
    """

    @functools.wraps(decide)
    def act(club: Club, by: By, /, *args: P.args, **kwargs: P.kwargs) -> Done:
        return club.journal.append(by, lambda: decide(club, *args, **kwargs))

    return act


def tidy(text: str, what: str, *, required: bool = True) -> str:
    """Put a name or a reason on one line. Raises `InputError` if it is too long or is missing."""
    tidied = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    if len(tidied) > MAX_NAME_LENGTH:
        raise InputError(f"{what} is longer than {MAX_NAME_LENGTH} characters.")
    if required and not tidied:
        raise InputError(f"{what} is missing.")
    return tidied
