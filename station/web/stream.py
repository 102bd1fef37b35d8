"""Server-sent events that tell an open page that something has changed, and never what.

For the director an event's id is the number of the newest fact, so a page that reconnects learns of all that
it missed. Nobody else is told the number, which would show what the director and other tables are doing.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse, ServerSentEvent

from station.limits import MAX_PAGE_STREAMS
from station.store.fact import Fact
from station.store.journal import Record
from station.store.session_facts import LineDisputed
from station.store.table_facts import ResultSent
from station.web.console import Alert, Console, TheConsole

router = APIRouter()

OPENING = ServerSentEvent(retry=1000)
"""Every stream's first event, which has the browser reconnect after a second."""
BEAT = ServerSentEvent(event="beat", data={})
"""Lets a page notice a connection that has died quietly. A script cannot see FastAPI's own comments."""
BEAT_SECONDS = 15.0
POLL_SECONDS = 0.5
"""How often a quiet stream looks whether the server is stopping."""


@contextmanager
def counted_stream(console: Console, audience: str, limit: int) -> Iterator[None]:
    """Count an open stream against its audience's limit, so that no audience can crowd out another."""
    if console.open_streams[audience] >= limit:
        message = f"Too many pages are open: the limit is {limit}. Close some, then try again."
        raise HTTPException(503, message, {"Connection": "close"})
    console.open_streams[audience] += 1
    try:
        yield
    finally:
        console.open_streams[audience] -= 1


async def _count_page(request: Request, console: TheConsole) -> AsyncIterator[None]:
    with counted_stream(console, "director" if request.state.is_director else "visitors", MAX_PAGE_STREAMS):
        yield


@router.get("/events", response_class=EventSourceResponse, dependencies=[Depends(_count_page)])
@router.get("/watch/events", response_class=EventSourceResponse, dependencies=[Depends(_count_page)])
async def events(request: Request, console: TheConsole, after: int = 0) -> AsyncIterator[ServerSentEvent]:
    """Tell the director which streams have changed since the fact `after`; a visitor, only that one has."""
    prefix = "evening/" if request.url.path.startswith("/watch") else ""
    resumed = request.headers.get("last-event-id", "")
    seq = int(resumed) if resumed.isdecimal() and len(resumed) < 18 else min(max(after, 0), 2**62)
    yield OPENING
    async for event in _stream_names(console, seq, prefix) if request.state.is_director else _nudges(console):
        yield event


async def wakings(
    console: Console,
    matters: Callable[[Record[Fact]], bool],
    also: Callable[[], bool] = lambda: False,
    *,
    urgent: bool = False,
) -> AsyncIterator[bool]:
    """Yield True at once and after each fact that matters, and False after each quiet quarter of a minute.

    `matters` runs in the writer's thread, and must be quick. A quiet spell is cut short when `also` is true.
    It gives way to tables' results, and unless `urgent` to the ranking that follows a rush of them.
    The wakings end when the server stops or a backup is restored.
    """
    loop, changed = asyncio.get_running_loop(), asyncio.Event()

    def wake(records: Sequence[Record[Fact]]) -> None:
        if any(map(matters, records)):
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(changed.set)

    def is_over() -> bool:
        return console.stopping or console.club is not club

    changed.set()
    with (club := console.club).journal.listening(wake):
        while not is_over():
            if woken := changed.is_set():
                await console.entries.give_way(urgent=urgent)
            changed.clear()
            yield woken
            for _ in range(round(BEAT_SECONDS / POLL_SECONDS)):
                if changed.is_set() or is_over() or also():
                    break
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), POLL_SECONDS)


async def _stream_names(console: Console, seq: int, prefix: str) -> AsyncIterator[ServerSentEvent]:
    journal = console.club.journal

    def news() -> tuple[int, list[str]]:
        return journal.head(), [stream for stream in journal.streams_since(seq) if stream.startswith(prefix)]

    told: list[Alert] = []

    def alerts_changed() -> bool:
        return console.alerts() != told

    async for _ in wakings(console, lambda _record: True, alerts_changed, urgent=True):
        seq, streams = await run_in_threadpool(news)
        before, told = told, console.alerts()
        yield ServerSentEvent(id=str(seq), data=streams[:100]) if streams or told != before else BEAT


async def _nudges(console: Console) -> AsyncIterator[ServerSentEvent]:
    """Yield an empty event whenever a session changes, and one at once for whatever the page has missed."""

    def matters(record: Record[Fact]) -> bool:
        return record.stream.startswith("evening/") and not isinstance(record.fact, LineDisputed | ResultSent)

    async for woken in wakings(console, matters):
        yield ServerSentEvent(id="0", data=[]) if woken else BEAT
