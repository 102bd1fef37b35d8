"""The page on which a table photographs a board. It is told whether its picture was read, and no more."""

import asyncio

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from starlette.requests import ClientDisconnect

from station.errors import InputError
from station.web.access import TableLink
from station.web.console import Console, TheClub, TheConsole
from station.web.forms import FormModel, Posted
from station.web.pages.table import TheLink
from station.web.replies import TEMPLATES, page
from station.workflows.desk.scan.worksheet import Worksheet
from station.workflows.pictures.scanner import DRAFT_SECONDS
from station.workflows.pictures.tasks import PictureTask, task_for, tasks_at
from station.workflows.state.club import Club

router = APIRouter(prefix="/table/{token}")

_UPLOAD_SECONDS = 90


def _task(club: Club, link: TableLink, board: int) -> PictureTask:
    return task_for(club.session(link.session), link.section, link.table, board)


@router.get("/pictures/{board}")
def picture_page(request: Request, club: TheClub, link: TheLink, token: str, board: int) -> Response:
    wanted = (
        task for task in tasks_at(club.session(link.session), link.section, link.table) if task.board == board
    )
    values = {"board": board, "link": f"/table/{token}", "seconds": DRAFT_SECONDS, "table": link.table}
    return page(request, "table_picture.html", task=next(wanted, None), **values)


@router.post("/pictures/{board}")
async def send_picture(
    request: Request, console: TheConsole, link: TheLink, token: str, board: int
) -> Response:
    """Take a picture file as the whole body, which is not read until the table has been found to be asked."""
    task = await run_in_threadpool(_task, console.club, link, board)
    with console.scanner.allowance.turn(link):
        try:
            data = await asyncio.wait_for(request.body(), _UPLOAD_SECONDS)
        except (TimeoutError, ClientDisconnect):
            raise InputError(
                "The picture did not arrive. Move nearer to the router, and send it again."
            ) from None
        key = await asyncio.wrap_future(console.scanner.read(link.session, task, data))
    return await run_in_threadpool(_next_step, console, token, key)


class DraftForm(FormModel):
    fix: str = ""
    """A correction. Without one, the cards are sent."""


@router.post("/drafts/{key}")
def work_on_draft(
    console: TheConsole, _link: TheLink, token: str, key: str, form: Posted[DraftForm]
) -> Response:
    if form.fix:
        console.scanner.correct(key, form.fix)
    else:
        console.scanner.send(key)
    return _next_step(console, token, key if form.fix else None)


@router.get("/drafts/{key}/{picture}")
def draft_picture(console: TheConsole, _link: TheLink, key: str, picture: str) -> Response:
    return Response(console.scanner.draft(key).picture.jpeg, media_type="image/jpeg")


def _next_step(console: Console, token: str, key: str | None) -> Response:
    """Reply with the draft's screen, or with none once the picture has been sent."""
    if key is None:
        return JSONResponse({"step": None})
    draft = console.scanner.draft(key)
    values = {"draft": draft, "sheet": Worksheet(draft.cards), "address": f"/table/{token}/drafts/{key}"}
    return JSONResponse({"step": TEMPLATES.get_template("_table_draft.html").render(values)})
