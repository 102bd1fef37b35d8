"""A job's page: its views as they come, and what is typed, pressed and photographed for it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import ExitStack, suppress
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response, UploadFile
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import Field

from drivers.scanner import MAX_SCAN_BYTES, clean_scan
from drivers.source import interpret
from station.errors import ConflictError, InputError, NotFoundError
from station.web.console import Console, TheConsole
from station.web.forms import FormModel, Posted
from station.web.replies import TEMPLATES, done, page, uploaded
from station.web.stream import BEAT, BEAT_SECONDS, OPENING, POLL_SECONDS
from station.workflows.desk.deal.run_job import DealingJob
from station.workflows.desk.equipment import Equipment
from station.workflows.desk.job import Job
from station.workflows.desk.scan.pictures import Photo, read_photo
from station.workflows.desk.scan.scan_job import ScanJob
from station.workflows.desk.view import View

router = APIRouter(prefix="/desk/jobs/{job_id}")


class TypedForm(FormModel):
    text: str = Field("", max_length=MAX_SCAN_BYTES)


class ChoiceForm(FormModel):
    word: str


class CorrectionForm(FormModel):
    fix: str = Field(title="The correction", max_length=200)


def _job(console: TheConsole, job_id: str) -> Job:
    return console.desk.job(job_id)


TheJob = Annotated[Job, Depends(_job)]


@router.get("")
def job_page(request: Request, console: TheConsole, job_id: str) -> Response:
    try:
        job = console.desk.job(job_id)
    except NotFoundError:
        # The station has been restarted, and the desk says what there is to resume.
        return RedirectResponse("/desk", 303)
    kind = (
        "dealing" if isinstance(job, DealingJob) else "scanning" if isinstance(job, ScanJob) else "teaching"
    )
    return page(request, "desk/job.html", job=job, view=job.view(), kind=kind)


@router.get("/views", response_class=EventSourceResponse)
async def views(console: TheConsole, job: TheJob) -> AsyncIterator[ServerSentEvent]:
    loop, waiting = asyncio.get_running_loop(), asyncio.Queue[View]()
    template = TEMPLATES.get_template("desk/_view.html")

    def pass_on(view: View) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(waiting.put_nowait, view)

    with ExitStack() as stack:
        await run_in_threadpool(stack.enter_context, job.listening(pass_on))
        yield OPENING
        beat_at = loop.time() + BEAT_SECONDS
        while not console.stopping:
            try:
                view = await asyncio.wait_for(waiting.get(), POLL_SECONDS)
            except TimeoutError:
                if loop.time() >= beat_at:
                    beat_at = loop.time() + BEAT_SECONDS
                    yield BEAT
            else:
                yield ServerSentEvent(data=template.render(job=job, view=view))


@router.post("/typed")
def typed(job: TheJob, form: Posted[TypedForm]) -> Response:
    job.see(interpret(clean_scan(form.text)))
    return done()


@router.post("/choice")
def choose(job: TheJob, form: Posted[ChoiceForm]) -> Response:
    job.choose(form.word)
    return done()


@router.post("/correction")
def correct(job: TheJob, form: Posted[CorrectionForm]) -> Response:
    if not isinstance(job, ScanJob):
        raise ConflictError("There is nothing to correct here.")
    job.correct(form.fix)
    return done()


@router.post("/picture")
def take_picture(console: TheConsole, job: TheJob, file: UploadFile) -> Response:
    if job.over:
        raise ConflictError("This job has ended, so the picture was not used.")
    try:
        photo = photo_of(console, file)
    except InputError as error:
        # A file that cannot be opened may still have been a board's turn.
        job.show(Photo(advice=(str(error),)))
        raise
    job.show(photo)
    return done()


@router.get("/picture")
def marked_picture(job: TheJob) -> Response:
    # The news may have moved on since the page asked.
    picture = job.view().news.picture
    return Response(picture, 200 if picture else 204, media_type="image/jpeg")


@router.get("/snapshots/{key}")
def snapshot(job: TheJob, key: str) -> Response:
    """Serve a picture of the cards, for as long as the job is showing it."""
    picture = job.view().picture(key)
    return Response(picture.jpeg if picture else b"", 200 if picture else 204, media_type="image/jpeg")


@router.post("/stop")
def stop(console: TheConsole, job: TheJob) -> Response:
    console.desk.stop(job)
    if isinstance(job, DealingJob):
        return done(job.last_word(), go="/desk" if job.run.waiting else f"/boxes/{job.box}")
    return done(go=f"/desk/jobs/{job.id}" if isinstance(job, ScanJob) else "/desk")


def photo_of(console: Console, file: UploadFile | None) -> Photo:
    if file is None:
        raise InputError("Choose a picture first.")
    return read_photo(*uploaded(file), Equipment.load(console.config).reader)
