"""The forms that start a job."""

from fastapi import APIRouter, Request, Response, UploadFile
from pydantic import Field

from station.decks import deck_names
from station.web.console import Console, TheClub, TheConsole, TheDirector
from station.web.desk.jobs import photo_of
from station.web.forms import FormModel, Posted, Whole
from station.web.replies import done, page
from station.workflows.boxes import checks
from station.workflows.boxes.boxes import board_numbers, boards_that_fit
from station.workflows.boxes.deal_sets import RECENT_SETS
from station.workflows.desk.deal import runs
from station.workflows.desk.deal.guided import GuidedDealing
from station.workflows.desk.deal.machine import MachineDealing
from station.workflows.desk.equipment import Means
from station.workflows.desk.job import Job
from station.workflows.desk.scan import scans
from station.workflows.desk.scan.check_job import CheckJob
from station.workflows.desk.scan.record_job import RecordJob
from station.workflows.desk.scan.scan_job import ScanJob
from station.workflows.desk.teach_job import DeckTeaching

router = APIRouter()


class MeansForm(FormModel):
    means: Means = Field(title="The way of seeing the cards")


class DealForm(MeansForm):
    deal_set: Whole = Field(title="The set")
    numbers: str = ""
    copies: list[Whole] = Field([], title="A copy", max_length=100)
    even_in_play: bool = False


class RecordForm(MeansForm):
    board: Whole
    session: Whole | None = None
    replacing: bool = False


class CheckForm(MeansForm):
    board: Whole
    after_round: Whole | None = Field(None, title="The round")
    table: Whole | None = None


class TeachForm(FormModel):
    name: str = Field(title="The deck's name")
    use: bool = False
    replacing: bool = False


@router.get("/desk")
def desk_page(request: Request, console: TheConsole) -> Response:
    return page(request, "desk/desk.html", boxes=console.club.box_names(put_away=False))


@router.get("/boxes/{box_id}/deal")
def deal_page(request: Request, club: TheClub, box_id: int, set: int | None = None) -> Response:
    sets = club.deal_sets(RECENT_SETS, put_away=False)
    if set is not None and all(known.id != set for known in sets):
        sets.append(club.deal_set(set))
    in_play = {use.box for session in club.sessions_in_play() for use in session.boxes}
    values = {"sets": sets, "chosen": set, "boxes": club.box_names(put_away=False), "in_play": in_play}
    return page(request, "desk/deal.html", box=club.box(box_id), **values)


@router.post("/boxes/{box_id}/deal")
def deal(console: TheConsole, box_id: int, form: Posted[DealForm]) -> Response:
    deal_set, boxes = (
        console.club.deal_set(form.deal_set),
        list(map(console.club.box, (box_id, *form.copies))),
    )
    numbers = boards_that_fit(deal_set, boxes, board_numbers(form.numbers) if form.numbers else ())
    order = runs.DealingOrder(deal_set.id, [box.name for box in boxes], numbers, form.even_in_play)
    return _deal(console, form.means, order)


@router.post("/desk/runs/{run_id}/resume")
def resume(console: TheConsole, run_id: int, form: Posted[MeansForm]) -> Response:
    return _deal(console, form.means, run_id)


@router.post("/desk/runs/{run_id}/abandon")
def abandon(console: TheConsole, by: TheDirector, run_id: int) -> Response:
    console.desk.refuse_if_under_way(run_id)
    runs.abandon_run(console.club, by, run_id)
    return done("The rest of that run will not be dealt.")


def _deal(console: Console, means: Means, wanted: runs.DealingOrder | int) -> Response:
    by_machine = means is Means.MACHINE
    job = MachineDealing(console.club, wanted) if by_machine else GuidedDealing(console.club, means, wanted)
    return _start(console, job)


@router.get("/boxes/{box_id}/record")
def record_page(
    request: Request, club: TheClub, box_id: int, board: int | None = None, session: int | None = None
) -> Response:
    box = club.box(box_id)
    place = scans.first_place(club, box.name, board, unrecorded=True)
    scans.tray_at(club, place)
    pinning = club.session(session) if session else None
    return page(request, "desk/record.html", box=box, board=place.board, pinning=pinning)


@router.post("/boxes/{box_id}/record")
def record(
    console: TheConsole, box_id: int, form: Posted[RecordForm], file: UploadFile | None = None
) -> Response:
    club = console.club
    place = scans.TrayAddress(club.box(box_id).name, form.board)
    if form.session:
        scans.require_use(club, place.box, form.session)
    job = RecordJob(club, form.means, place, session_id=form.session, replacing=form.replacing)
    return _scan(console, job, file)


@router.get("/boxes/{box_id}/check")
def check_page(request: Request, club: TheClub, box_id: int, board: int | None = None) -> Response:
    box = club.box(box_id)
    tray = scans.tray_at(club, scans.first_place(club, box.name, board, unrecorded=False))
    return page(request, "desk/check.html", box=box, board=tray.number, during=checks.session_of(club, tray))


@router.post("/boxes/{box_id}/check")
def check(
    console: TheConsole, box_id: int, form: Posted[CheckForm], file: UploadFile | None = None
) -> Response:
    place = scans.TrayAddress(console.club.box(box_id).name, form.board)
    occasion = checks.Occasion(form.after_round, form.table)
    return _scan(console, CheckJob(console.club, form.means, place, occasion), file)


def _scan(console: Console, job: ScanJob, file: UploadFile | None) -> Response:
    photo = photo_of(console, file) if job.means is Means.PICTURE else None
    started = _start(console, job)
    if photo:
        job.show(photo)
    return started


@router.get("/desk/teach")
def teach_page(request: Request, console: TheConsole) -> Response:
    return page(request, "desk/teach.html", decks=deck_names(console.config))


@router.post("/desk/teach")
def teach(console: TheConsole, form: Posted[TeachForm]) -> Response:
    return _start(console, DeckTeaching(form.name, console.config, use=form.use, replacing=form.replacing))


def _start(console: Console, job: Job) -> Response:
    console.desk.start(job)
    return done(go=f"/desk/jobs/{job.id}")
