"""A table's own page, for entering results on a phone. Its link can touch nothing but that table."""

import hashlib
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import BaseModel
from pydantic_core import to_json, to_jsonable_python

from station.limits import MAX_TABLE_STREAMS
from station.store import session_facts as facts
from station.store.fact import Fact
from station.store.journal import By, Record
from station.web.access import TableLink
from station.web.console import TheClub, TheConsole, request_key
from station.web.pages.table_view import TableView, score_card, table_view
from station.web.replies import page
from station.web.stream import BEAT, OPENING, counted_stream, wakings
from station.workflows.play.entry import TableResult, enter_at_table
from station.workflows.play.timer import clock
from station.workflows.state.session import Session

router = APIRouter(prefix="/table/{token}")


async def _link(console: TheConsole, token: str) -> TableLink:
    return console.access.table_link(token)


TheLink = Annotated[TableLink, Depends(_link)]


class Confirmed(BaseModel):
    round: int
    board: int
    result: str
    switched: bool = False


@router.get("")
def table_page(request: Request, club: TheClub, link: TheLink) -> Response:
    session = club.session(link.session)
    view = table_view(session, link)
    return page(request, "table.html", table=view.table, view=_with_clock(view, session), scores=score_card())


@router.post("/results")
def send_result(
    club: TheClub, link: TheLink, key: Annotated[str, Depends(request_key)], sent: Confirmed
) -> Response:
    """Answers alike whether the result is new, the same as before, or different."""
    # Only a guess that differs uses its key up. Were the key not tied to the result, sending it again with
    # a board that is refused would show whether the guess had been right.
    digest = hashlib.sha256(repr(sent).encode()).hexdigest()[:16]
    result = TableResult(link.section, link.table, sent.round, sent.board, sent.result, sent.switched)
    enter_at_table(club, By(f"table {link.table}", key=f"{key} {digest}"), link.session, result)
    return JSONResponse({"received": True})


async def _count_table(console: TheConsole, link: TheLink) -> AsyncIterator[None]:
    await run_in_threadpool(console.club.session, link.session)  # Refuse before the stream has begun.
    with counted_stream(console, repr(link), MAX_TABLE_STREAMS):
        yield


@router.get("/events", response_class=EventSourceResponse, dependencies=[Depends(_count_table)])
async def follow_table(console: TheConsole, link: TheLink) -> AsyncIterator[ServerSentEvent]:
    """Send the table's view at once, and again whenever it changes."""

    def look() -> tuple[TableView, Session]:
        session = console.club.session(link.session)
        return table_view(session, link), session

    yield OPENING
    sent = None
    async for woken in wakings(console, lambda record: _may_concern(link, record)):
        if not woken:
            yield BEAT
            continue
        view, session = await run_in_threadpool(look)
        latest = (view, session.latest(facts.TimerSet), session.phase)
        if latest != sent:
            sent = latest
            yield ServerSentEvent(raw_data=to_json(_with_clock(view, session)).decode())


def _may_concern(link: TableLink, record: Record[Fact]) -> bool:
    """Other tables' entries are nearly all that happens in a session, and cost this table nothing."""
    if record.stream != facts.session_stream(link.session):
        return False
    return not isinstance(record.fact, facts.LineEntered) or record.fact.table in (None, link.table)


def _with_clock(view: TableView, session: Session) -> dict[str, object]:
    shown: dict[str, object] = to_jsonable_python(vars(view) | {"clock": clock(session)})
    return shown
