"""Server-sent events that tell an open page that something has changed, and never what.

For the director an event's id is the number of the newest fact, so a page that reconnects learns of all that
it missed. Nobody else may count the facts: a table's second version of a result is stored only if it differs,
so the count would show whether a guess at the result was right.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from station.store.fact import Fact
from station.store.journal import Record
from station.store.session_facts import LineDisputed
from station.web.console import Console, TheConsole

router = APIRouter()

_POLL_SECONDS = 0.5
_POLLS_BETWEEN_HEARTBEATS = 30
_HEARTBEAT = ": nothing new\n\n"


@router.get("/events")
async def events(request: Request, console: TheConsole, after: int = 0) -> StreamingResponse:
    return changes(request, console, after, lambda _stream: True)


def changes(
    request: Request, console: Console, after: int, wanted: Callable[[str], bool]
) -> StreamingResponse:
    """Say when one of the wanted streams changes: to the director, which, from the fact after `after`."""
    if not request.state.is_director:
        return event_stream(_nudges(console, wanted))
    resumed = request.headers.get("last-event-id", "")
    seq = int(resumed) if resumed.isdecimal() and len(resumed) < 18 else min(max(after, 0), 2**62)
    return event_stream(_stream_names(console, seq, wanted))


def event_stream(messages: AsyncIterator[str]) -> StreamingResponse:
    async def opened() -> AsyncIterator[str]:
        yield "retry: 1000\n\n"
        async for message in messages:
            yield message

    return StreamingResponse(opened(), media_type="text/event-stream")


async def wakings(console: Console, matters: Callable[[Record[Fact]], bool]) -> AsyncIterator[bool]:
    """Yield True at once and after each fact that matters, and False after each quiet quarter of a minute.

    `matters` runs in the writer's thread, and must be quick. The wakings end when the server stops.
    """
    loop, changed = asyncio.get_running_loop(), asyncio.Event()

    def wake(records: Sequence[Record[Fact]]) -> None:
        if any(map(matters, records)):
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(changed.set)

    changed.set()
    with console.club.journal.listening(wake):
        while not console.stopping:
            woken = changed.is_set()
            changed.clear()
            yield woken
            for _ in range(_POLLS_BETWEEN_HEARTBEATS):
                if changed.is_set() or console.stopping:
                    break
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), _POLL_SECONDS)


async def _stream_names(console: Console, seq: int, wanted: Callable[[str], bool]) -> AsyncIterator[str]:
    journal = console.club.journal

    def news() -> tuple[int, list[str]]:
        return journal.head(), [stream for stream in journal.streams_since(seq) if wanted(stream)]

    async for _ in wakings(console, lambda _record: True):
        seq, streams = await run_in_threadpool(news)
        yield f"id: {seq}\ndata: {json.dumps(streams[:100])}\n\n" if streams else _HEARTBEAT


async def _nudges(console: Console, wanted: Callable[[str], bool]) -> AsyncIterator[str]:
    """The first comes at once, since there is no telling what the page has missed."""

    def matters(record: Record[Fact]) -> bool:
        return wanted(record.stream) and not isinstance(record.fact, LineDisputed)

    async for woken in wakings(console, matters):
        yield "id: 0\ndata: []\n\n" if woken else _HEARTBEAT
