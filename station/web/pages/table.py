"""A table's own page, for entering results on a phone. Its link can touch nothing but that table."""

import hashlib
from collections.abc import AsyncIterator
from functools import cache, partial
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import BaseModel
from pydantic_core import to_json, to_jsonable_python

from station.bridge.contract import CONTRACTS
from station.limits import MAX_TABLE_STREAMS
from station.store import session_facts as facts
from station.store.club_facts import MEMBERS_STREAM
from station.store.fact import Fact
from station.store.journal import By, Record
from station.store.table_facts import ResultSent
from station.web.access import TableLink
from station.web.console import Console, TheClub, TheConsole, request_key
from station.web.replies import page
from station.web.stream import BEAT, OPENING, counted_stream, wakings
from station.workflows.pictures.tasks import tasks_to_show
from station.workflows.play.table_entry import PairIds, TableResult, enter_at_table, is_too_late, report_seats
from station.workflows.play.table_view import TableView, table_view
from station.workflows.play.timer import clock
from station.workflows.state.session import Session

router = APIRouter(prefix="/table/{token}")


async def _link(console: TheConsole, token: str) -> TableLink:
    return console.access.table_link(token)


TheLink = Annotated[TableLink, Depends(_link)]


class ConfirmedResult(BaseModel):
    round: int
    board: int
    result: str
    pairs: PairIds | None = None
    """Left out only by a page that an older station served, which says `switched` instead."""
    switched: bool = False


class SeatsReport(BaseModel):
    round: int
    pairs: PairIds


@router.get("")
def table_page(request: Request, club: TheClub, link: TheLink) -> Response:
    session = club.session(link.session)
    view = table_view(session, link.section, link.table)
    return page(
        request,
        "table.html",
        table=view.table,
        view=_for_the_phone(view, session, link),
        scores=_score_card(),
    )


@router.post("/results")
async def send_result(request: Request, token: str, sent: ConfirmedResult) -> Response:
    """Store a result, and answer alike whether it is new, the same as before, or different."""
    # These are not declared as dependencies, since solving those would take as long as storing the result.
    console: Console = request.app.state.console
    link, key = console.access.table_link(token), await request_key(request)
    club, result = console.club, TableResult(link.section, link.table, **dict(sent))
    made = await console.entries.store(
        partial(enter_at_table, club, _by(link, key, sent), link.session, result)
    )
    kept = any(isinstance(record.fact, ResultSent) for record in made)
    too_late = kept and is_too_late(
        await run_in_threadpool(club.session, link.session), link.section, sent.round
    )
    return JSONResponse({"received": True} | ({"too_late": True} if too_late else {}))


@router.post("/seats")
def send_seats(
    club: TheClub, link: TheLink, key: Annotated[str, Depends(request_key)], sent: SeatsReport
) -> Response:
    report_seats(club, _by(link, key, sent), link.session, link.section, link.table, sent.round, sent.pairs)
    return JSONResponse({"received": True})


def _by(link: TableLink, key: str, sent: BaseModel) -> By:
    """Tie the key to what was sent, so that something else under a used key is not taken for a repeat."""
    digest = hashlib.sha256(repr(sent).encode()).hexdigest()[:16]
    return By(f"table {link.table}", key=f"{key} {digest}")


async def _count_table(console: TheConsole, link: TheLink) -> AsyncIterator[None]:
    await run_in_threadpool(console.club.session, link.session)  # Refuse before the stream has begun.
    with counted_stream(console, repr(link), MAX_TABLE_STREAMS):
        yield


@router.get("/events", response_class=EventSourceResponse, dependencies=[Depends(_count_table)])
async def follow_table(console: TheConsole, link: TheLink) -> AsyncIterator[ServerSentEvent]:
    """Send the table's view at once, and again whenever it changes."""

    def look() -> tuple[TableView, Session]:
        session = console.club.session(link.session)
        return table_view(session, link.section, link.table), session

    yield OPENING
    sent = None
    async for woken in wakings(console, partial(_may_concern, link)):
        if not woken:
            yield BEAT
            continue
        view, session = await run_in_threadpool(look)
        latest = (view, _pictures(session, link), session.latest(facts.TimerSet), session.phase)
        if latest != sent:
            sent = latest
            yield ServerSentEvent(raw_data=to_json(_for_the_phone(view, session, link)).decode())


def _may_concern(link: TableLink, record: Record[Fact]) -> bool:
    """Whether a fact can change this table's view. Most are other tables' results, which cannot."""
    if record.stream != facts.session_stream(link.session):
        return record.stream == MEMBERS_STREAM
    return not isinstance(record.fact, facts.LineEntered) or record.fact.table in (None, link.table)


def _pictures(session: Session, link: TableLink) -> list[dict[str, object]]:
    return [
        {"board": task.board, "asked": task.asked is not None, "hand": task.seat and task.seat.label}
        for task in tasks_to_show(session, link.section, link.table)
    ]


def _for_the_phone(view: TableView, session: Session, link: TableLink) -> dict[str, object]:
    shown: dict[str, object] = to_jsonable_python(vars(view) | {"clock": clock(session)})
    return shown | {"pictures": _pictures(session, link)}


@cache
def _score_card() -> dict[str, list[list[int]]]:
    """Tabulate declarer's score by contract, vulnerability and tricks, so that a phone need not."""
    return {
        str(contract): [[contract.score(n, vulnerable=vul) for n in range(14)] for vul in (False, True)]
        for contract in CONTRACTS
    }
