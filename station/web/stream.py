"""Server-sent events that tell an open page that something has changed, and never what.

An event's id is the number of the newest fact, so a page that reconnects learns of all that it missed.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from station.web.console import Console, TheConsole

router = APIRouter()

_POLL_SECONDS = 0.5
_POLLS_BETWEEN_HEARTBEATS = 30


@router.get("/events")
async def events(request: Request, console: TheConsole, after: int = 0) -> StreamingResponse:
    return changes(request, console, after, lambda _stream: True)


def changes(
    request: Request, console: Console, after: int, wanted: Callable[[str], bool]
) -> StreamingResponse:
    """Stream the names of the wanted streams as they change, from the fact after `after`."""
    resumed = request.headers.get("last-event-id", "")
    seq = int(resumed) if resumed.isdecimal() and len(resumed) < 18 else min(max(after, 0), 2**62)
    return StreamingResponse(_messages(console, seq, wanted), media_type="text/event-stream")


async def _messages(console: Console, seq: int, wanted: Callable[[str], bool]) -> AsyncIterator[str]:
    journal, loop, changed = console.club.journal, asyncio.get_running_loop(), asyncio.Event()

    def wake(_records: object) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(changed.set)

    def news() -> tuple[int, list[str]]:
        return journal.head(), [stream for stream in journal.streams_since(seq) if wanted(stream)]

    with journal.listening(wake):
        yield "retry: 1000\n\n"
        while not console.stopping:
            changed.clear()
            seq, streams = await run_in_threadpool(news)
            yield f"id: {seq}\ndata: {json.dumps(streams[:100])}\n\n" if streams else ": nothing new\n\n"
            for _ in range(_POLLS_BETWEEN_HEARTBEATS):
                if changed.is_set() or console.stopping:
                    break
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), _POLL_SECONDS)
