"""What the Bridgemates hold, worked out from what they have sent and been sent."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from station.store import bridgemate_facts as facts
from station.store.bridgemate_facts import KeyedAt, KeyedResult, RoundsSent, TableRound
from station.store.fact import Fact
from station.store.journal import Journal, Record

_T = TypeVar("_T")
_SHOWN = 6
"""How many of a round's fields the Bridgemates are sent."""

Word = tuple[KeyedAt, KeyedResult | None]
"""A result, or with None its erasure."""
SeatWord = tuple[str, int, int, int, str]
"""A section, table, round and direction, and who sits there."""


@dataclass
class QueueLog(Generic[_T]):
    """All that has been stored from one of the Data Connector's queues."""

    items: list[_T] = field(default_factory=list)
    batch: int = 0

    def add(self, item: _T, batch: int) -> None:
        self.items.append(item)
        self.batch = batch

    def new_in(self, offered: Sequence[_T], batch: int) -> Sequence[_T]:
        """Leave out the items that are offered again, as they are when an acknowledgement is lost.

        Only a batch's last item is numbered. Repeats are the start of the batch and the end of the log. If
        the numbers have no gaps they say how many there are, so a result keyed twice is not taken for one.
        """
        most = len(offered) - (batch != self.batch)
        for count in (len(offered) - (batch - self.batch), *range(most, 0, -1)):
            if 0 <= count <= min(most, len(self.items)) and (
                list(offered[:count]) == self.items[len(self.items) - count :]
            ):
                return offered[count:]
        return offered


class Mirror:
    """One session's Bridgemates since they were last reset. One thread at a time may use it."""

    def __init__(self, reset: Record[facts.BridgematesReset]) -> None:
        self.session, self.stream, self.seq = reset.subject, reset.stream, reset.seq
        self.guid, self.scoring_method = reset.fact.guid, reset.fact.scoring_method
        self.started = self.changed = reset.at
        self.settings = facts.BridgematesSet()
        self.on = True
        self.last_read = 0
        """The fact that says when the queue was last emptied after play."""
        self.movements: dict[str, RoundsSent] = {}
        """The latest that each section has been sent."""
        self._shown: dict[tuple[str, int, int], list[TableRound]] = {}
        self._changing: dict[str, dict[int, int]] = {}
        """For each section whose movement is on its way, the first round that it changes at each table."""
        self.held: dict[KeyedAt, KeyedResult | None] = {}
        self.keyed: dict[KeyedAt, KeyedResult] = {}
        """The last result that a table keyed itself, even if it has since been erased or replaced."""
        self.last_put: tuple[KeyedAt, ...] = ()
        self.seats: dict[tuple[int, int], str] = {}
        """What was keyed for each of a pair's two players, by its id and 0 or 1."""
        self.problems: dict[KeyedAt, str] = {}
        self.result_log: QueueLog[Word] = QueueLog()
        self.seat_log: QueueLog[SeatWord] = QueueLog()

    @staticmethod
    def of(journal: Journal) -> "Mirror | None":
        """Return that of the session which was last given to the Bridgemates."""
        for reset in journal.latest_of_each(facts.BridgematesReset, limit=1):
            mirror = Mirror(reset)
            mirror.follow(journal.read(reset.stream, after=reset.seq))
            return mirror
        return None

    def follow(self, records: Iterable[Record[Fact]]) -> None:
        for record in records:
            if record.stream == self.stream and record.seq > self.seq:
                self.seq, self.changed = record.seq, record.at
                self._apply(record.fact)

    def _apply(self, fact: Fact) -> None:
        match fact:
            case facts.BridgematesSet():
                self.settings = fact
            case facts.LinkSwitched():
                self.on, self.last_read = fact.on, 0
            case facts.LastResultsRead():
                self.last_read = self.seq
            case facts.RoundsSent():
                self._expect(fact)
            case facts.RoundsTaken():
                self.held = {
                    at: result
                    for at, result in self.held.items()
                    if at.section != fact.section or not self.is_being_deleted(at)
                }
                del self._changing[fact.section]
            case facts.ResultsPut():
                self.held.update(fact.results)
                self.last_put = tuple(at for at, _ in fact.results)
            case facts.ResultKeyed():
                self._hear(fact)
            case facts.SeatKeyed():
                self.seat_log.add(
                    (fact.section, fact.table, fact.round, fact.direction, fact.text), fact.batch
                )
                if seat := self.seat(fact.section, fact.table, fact.round, fact.direction):
                    self.seats[seat] = fact.text

    def _expect(self, sent: RoundsSent) -> None:
        before = self.movements[sent.section].rounds if sent.section in self.movements else ()
        changing = self._changing.setdefault(sent.section, {})
        for table, round, *_ in {row[:_SHOWN] for row in before} ^ {row[:_SHOWN] for row in sent.rounds}:
            changing[table] = min(round, changing.get(table, round))
        for row in set(sent.rounds).difference(before):
            self._shown.setdefault((sent.section, row.table, row.round), []).append(row)
        self.movements[sent.section] = sent

    def _hear(self, fact: facts.ResultKeyed) -> None:
        self.result_log.add((fact.at, fact.result), fact.batch)
        if fact.problem:
            self.problems[fact.at] = fact.problem
        elif self.is_news(fact.at, fact.result):
            self.problems.pop(fact.at, None)
            if fact.result:
                self.keyed[fact.at] = fact.result
        self.held[fact.at] = fact.result

    def is_news(self, at: KeyedAt, result: KeyedResult | None) -> bool:
        """Whether an item is a table's doing, and not the Data Connector telling us of our own."""
        return result != self.held.get(at)

    def on_its_way(self, section: str) -> bool:
        """Whether a section's latest movement has yet to be known to have arrived."""
        return section in self._changing

    def is_being_deleted(self, at: KeyedAt) -> bool:
        """Whether a movement that is on its way changes this table's round, or an earlier one."""
        return at.round >= self._changing.get(at.section, {}).get(at.table, math.inf)

    def rounds_at(self, section: str, table: int, round: int) -> Iterator[TableRound]:
        """Yield all that a Bridgemate can have shown in a round, the latest first."""
        return reversed(self._shown.get((section, table, round), []))

    def seat(self, section: str, table: int, round: int, direction: int) -> tuple[int, int] | None:
        """Return the id of the pair in a seat, and which of its two players sits there."""
        row = next(self.rounds_at(section, table, max(round, 1)), None)
        pair = row and {1: row.ns_id, 2: row.ew_id, 3: row.ns_id, 4: row.ew_id}.get(direction)
        return (pair, int(direction > 2)) if pair else None
