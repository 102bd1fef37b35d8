"""The journal: appending facts, and reading them back."""

from __future__ import annotations

import datetime
import sqlite3
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from station.bridge import Deal
from station.errors import StorageError
from station.store.database import connect
from station.store.examination import checksum
from station.store.fact import Fact, fingerprint
from station.store.kinds import KINDS
from station.store.lock import sole_use
from station.store.spare_room import spare_room_freed
from station.store.sqlite import DATABASE_NAME, damaged, plain_errors

F = TypeVar("F", bound=Fact, covariant=True)

_RECENT_KEPT = 256

Write = tuple[str, Fact]
"""A fact, with the stream to which it is to be appended."""


@dataclass(frozen=True)
class By:
    """Who is acting, and why. A second action with the same `key` is a repeat, and does nothing."""

    who: str = "director"
    reason: str = ""
    key: str = field(default_factory=lambda: uuid.uuid4().hex)


@dataclass(frozen=True)
class Record(Generic[F]):
    """A fact as the journal holds it."""

    seq: int
    action: int
    stream: str
    at: datetime.datetime
    who: str
    reason: str
    fact: F

    @property
    def subject(self) -> int:
        """The number that ends the stream's name: a session's id, for one."""
        return int(self.stream.rpartition("/")[2])


@dataclass
class OpenCommit:
    """What has been appended and not yet committed."""

    records: list[Record[Fact]] = field(default_factory=list)
    whole: bool = True
    """False once an action has failed half written."""
    snapshots: dict[str, Any] = field(default_factory=dict)
    """What actions have derived from `records`, by stream, which is forgotten with the commit."""


class Journal:
    """The facts of one club, in order. It is safe to share between threads."""

    def __init__(self, connection: sqlite3.Connection, folder: Path) -> None:
        self.folder = folder
        self._path = folder / DATABASE_NAME
        self._connection = connection
        self._lock = threading.RLock()
        self._listeners: list[Callable[[Sequence[Record[Fact]]], None]] = []
        self._head: int = self._rows("SELECT coalesce(max(seq), 0) FROM facts")[0][0]
        self._opened_at = self._head
        # Every open page asks what is new after every commit, and must not queue behind the writers for
        # the answer. So these two are replaced whole, and read without the lock.
        self._grown: dict[str, int] = {}
        self._recent: tuple[Record[Fact], ...] = ()
        self._open: OpenCommit | None = None
        self._postponed: list[Callable[[], object]] = []
        self.failure = ""
        """Why the last commit failed. Empty if it did not."""

    @staticmethod
    @contextmanager
    def open(folder: Path) -> Iterator[Journal]:
        """Take sole use of a data folder. Raises `StorageError`, having harmed nothing, if it cannot."""
        with sole_use(folder), spare_room_freed(folder):
            journal = Journal(connect(folder), folder)
            try:
                yield journal
            finally:
                with journal._lock:
                    journal._connection.close()

    def append(self, by: By, decide: Callable[[], Iterable[Write]]) -> list[Record[Fact]]:
        """Commit the facts that `decide` gives, all or none. Nothing else is written while it decides.

        They have reached the disk when this returns, unless it is called inside `one_commit`.
        If `by.key` has been committed before, `decide` is not called and the earlier facts are returned.
        """
        with self.one_commit() as commit:
            if earlier := self._select("key = ?", by.key):
                return earlier
            writes = list(decide())
            if not writes:
                return []
            was_whole, commit.whole = commit.whole, False
            with self._noting_failure():
                if not self._connection.in_transaction:
                    self._connection.execute("BEGIN IMMEDIATE")
                self._insert(by, writes)
                # Read back before the commit: a fact that cannot be read would shut its session for good.
                records = self._select("key = ?", by.key)
            commit.records += records
            commit.whole = was_whole
            return records

    @contextmanager
    def one_commit(self) -> Iterator[OpenCommit]:
        """Commit together what this thread appends meanwhile, none of which is safe until the block ends.

        Until then `read` leaves it out, and a later action finds it in `open_commit`.
        """
        with self._lock:
            if self._open:
                yield self._open
                return
            commit = self._open = OpenCommit()
            try:
                yield commit
                if not commit.whole:
                    raise StorageError("Another result could not be written, so this was not saved.")
                if commit.records:
                    with self._noting_failure():
                        self._connection.execute("COMMIT")
                    self._publish(commit.records)
            finally:
                self._open = None
                with plain_errors(self._path):
                    self._connection.rollback()
        for listener in tuple(self._listeners) if commit.records else ():
            listener(commit.records)

    @property
    def open_commit(self) -> OpenCommit:
        """The commit that an action is being added to. Only its `decide` may ask."""
        assert self._open
        return self._open

    def _publish(self, records: Sequence[Record[Fact]]) -> None:
        self._recent = (*self._recent, *records)[-_RECENT_KEPT:]
        self._grown = self._grown | {record.stream: record.seq for record in records}
        self._head = records[-1].seq
        self.failure = ""

    def now_or_later(self, record: Callable[[], object]) -> None:
        """Record that something was given out or, on a full disk, postpone that so that it still can be."""
        try:
            record()
        except StorageError:
            self._postponed.append(record)

    @property
    def has_postponed(self) -> bool:
        return bool(self._postponed)

    def retry_postponed(self) -> None:
        for _ in range(len(self._postponed)):
            self.now_or_later(self._postponed.pop(0))

    @contextmanager
    def listening(self, listener: Callable[[Sequence[Record[Fact]]], None]) -> Iterator[None]:
        """Tell `listener` of the facts of each commit, in the writer's thread. It must be quick."""
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    def head(self) -> int:
        """Return the number of the newest fact, or 0, without waiting for a writer."""
        return self._head

    def mark(self, stream: str) -> int:
        """Return a cache key that rises whenever the stream grows, without waiting for a writer."""
        return self._grown.get(stream, self._opened_at)

    def streams_since(self, seq: int) -> list[str]:
        """List the streams that have a fact newer than `seq`."""
        if seq >= self._opened_at:
            return [stream for stream, newest in self._grown.items() if newest > seq]
        query = "SELECT DISTINCT stream FROM facts NOT INDEXED WHERE seq > ?"
        return [stream for (stream,) in self._rows(query, seq)]

    def read(self, stream: str, after: int = 0) -> list[Record[Fact]]:
        """Return a stream's facts in order, from the one after `after`."""
        if after >= self.mark(stream):
            return []
        if (recent := self._recent) and recent[0].seq <= after + 1:
            return [record for record in recent if record.seq > after and record.stream == stream]
        with self._lock:  # The head leaves out what this thread has yet to commit.
            return self._select("stream = ? AND seq > ? AND seq <= ?", stream, after, self._head)

    def latest(self, stream: str, kind: type[F], *, before: int = 2**62) -> Record[F] | None:
        newest = "SELECT max(seq) FROM facts WHERE kind = ? AND stream = ? AND seq < ?"
        return next(iter(self._select(f"seq = ({newest})", kind.kind, stream, before)), None)

    def every(self, kind: type[F], stream: str | None = None) -> list[Record[F]]:
        """Return the facts of one kind in order, from one stream or from all."""
        if stream is None:
            return self._select("kind = ?", kind.kind)
        return self._select("kind = ? AND stream = ?", kind.kind, stream)

    def latest_of_each(self, kind: type[F], *, limit: int = -1) -> list[Record[F]]:
        """Return each stream's newest fact of one kind, oldest first. `limit` keeps only the newest."""
        newest = "SELECT max(seq) FROM facts WHERE kind = ? GROUP BY stream ORDER BY 1 DESC LIMIT ?"
        return self._select(f"seq IN ({newest})", kind.kind, limit)

    def latest_of_each_where(
        self, kind: type[F], name: str, value: str | bool, *, limit: int = -1
    ) -> list[Record[F]]:
        """Return those of `latest_of_each` in which a field has this value, decoding no others."""
        newest = "SELECT max(seq) FROM facts WHERE kind = ? GROUP BY stream"
        wanted = f"SELECT seq FROM facts WHERE seq IN ({newest}) AND json_extract(body, ?) = ?"
        return self._select(
            f"seq IN ({wanted} ORDER BY seq DESC LIMIT ?)", kind.kind, f"$.{name}", value, limit
        )

    def count_streams(self, kind: type[Fact]) -> int:
        """Count the streams that hold a fact of this kind."""
        return int(self._rows("SELECT count(DISTINCT stream) FROM facts WHERE kind = ?", kind.kind)[0][0])

    def streams_mentioning(self, deal: Deal) -> list[str]:
        query = "SELECT stream FROM mentions JOIN facts USING (seq) WHERE deal = ? ORDER BY seq"
        return list(dict.fromkeys(stream for (stream,) in self._rows(query, fingerprint(deal))))

    def note(self, name: str) -> str | None:
        rows = self._rows("SELECT value FROM notes WHERE name = ?", name)
        return rows[0][0] if rows else None

    def keep_note(self, name: str, value: str) -> None:
        self._rows("INSERT OR REPLACE INTO notes VALUES (?, ?)", name, value)

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            with plain_errors(self._path):
                yield
        except StorageError as error:
            self.failure = str(error)
            raise

    def _insert(self, by: By, writes: Iterable[Write]) -> None:
        execute = self._connection.execute
        at = datetime.datetime.now().astimezone().isoformat(timespec="seconds")
        action = execute("INSERT INTO actions VALUES (NULL, ?, ?, ?, ?)", (by.key, at, by.who, by.reason))
        for stream, fact in writes:
            content = (stream, fact.kind, fact.version, fact.model_dump_json())
            row = (action.lastrowid, *content, checksum(*content))
            seq = execute("INSERT INTO facts VALUES (NULL, ?, ?, ?, ?, ?, ?)", row).lastrowid
            for deal in fact.mentions():
                execute("INSERT OR IGNORE INTO mentions VALUES (?, ?)", (fingerprint(deal), seq))

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._lock, plain_errors(self._path):
            return self._connection.execute(query, values).fetchall()

    def _select(self, condition: str, *values: object) -> list[Record[Any]]:
        columns = "seq, action, stream, at, who, reason, kind, body"
        query = f"SELECT {columns} FROM facts JOIN actions ON action = id WHERE {condition} ORDER BY seq"
        return [self._record(*row) for row in self._rows(query, *values)]

    def _record(
        self, seq: int, action: int, stream: str, at: str, who: str, reason: str, kind: str, body: str
    ) -> Record[Fact]:
        try:
            moment, fact = datetime.datetime.fromisoformat(at), KINDS[kind].model_validate_json(body)
        except (KeyError, TypeError, ValueError) as error:
            raise damaged(self._path, f"fact {seq}, of kind {kind!r:.40}, cannot be read") from error
        return Record(seq, action, stream, moment, who, reason, fact)
