"""Tables' results come in rushes, at the end of each board. This stores them first, and together.

Those that wait at one moment share one commit, so the disk is waited for once and not sixty times. None is
answered before that commit. Pages hear of them once all are stored, since a page that was drawn meanwhile
would hold up the rest and be out of date at once. What is less urgent than the ranking waits a second more.
"""

import asyncio
import time
from collections.abc import Callable, Sequence

from fastapi.concurrency import run_in_threadpool

from station.errors import StorageError
from station.store.journal import Journal
from station.workflows.state.club import Done

Entry = Callable[[], Done]

_A_RUSH = 5
"""Results in one commit."""
_RUSH_SECONDS = 1.0
_STRAGGLER_SECONDS = 0.03
"""The first result of a rush is often stored before the second has arrived."""
_LONGEST_HOLD_SECONDS = 2.0


class EntryQueue:
    """Stores tables' results. Only the event loop may call its methods."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._waiting: list[tuple[Entry, asyncio.Future[Done]]] = []
        self._storing: asyncio.Task[None] | None = None
        self._stragglers_end = self._rush_ends = 0.0

    async def store(self, entry: Entry) -> Done:
        """Run an action on one session, and return or raise as it does once its facts are on the disk."""
        future: asyncio.Future[Done] = asyncio.get_running_loop().create_future()
        self._waiting.append((entry, future))
        self._stragglers_end = time.monotonic() + _STRAGGLER_SECONDS
        self._storing = self._storing or asyncio.create_task(self._store_all())
        return await future

    @property
    def in_a_rush(self) -> bool:
        return time.monotonic() < self._rush_ends

    async def give_way(self, *, urgent: bool) -> None:
        """Wait until the results in hand are stored and, unless `urgent`, until any rush is over."""
        give_up_at = time.monotonic() + _LONGEST_HOLD_SECONDS
        while (now := time.monotonic()) < give_up_at:
            until = self._stragglers_end if urgent else max(self._stragglers_end, self._rush_ends)
            if self._storing:
                await asyncio.wait([self._storing], timeout=give_up_at - now)
            elif now < until:
                await asyncio.sleep(min(until, give_up_at) - now)
            else:
                return

    async def _store_all(self) -> None:
        try:
            while self._waiting:
                batch, self._waiting = self._waiting, []
                outcomes = await run_in_threadpool(self._commit, [entry for entry, _ in batch])
                if len(batch) >= _A_RUSH:
                    self._rush_ends = time.monotonic() + _RUSH_SECONDS
                for (_, future), outcome in zip(batch, outcomes, strict=True):
                    if future.cancelled():
                        continue
                    if isinstance(outcome, Exception):
                        future.set_exception(outcome)
                    else:
                        future.set_result(outcome)
        finally:
            self._storing = None

    def _commit(self, entries: Sequence[Entry]) -> Sequence[Done | Exception]:
        try:
            with self._journal.one_commit():
                return [_outcome(entry) for entry in entries]
        except Exception as error:
            return [error] * len(entries)


def _outcome(entry: Entry) -> Done | Exception:
    """Keep a refusal to its own table. A failure to write undoes the whole commit."""
    try:
        return entry()
    except StorageError:
        raise
    except Exception as error:
        return error
