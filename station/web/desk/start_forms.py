"""The forms that start a job."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile

from station.decks import deck_names
from station.errors import InputError
from station.web.console import Console, TheClub, TheConsole, TheDirector, TheForm
from station.web.desk.jobs import photo_of
from station.web.fields import number, optional_number
from station.web.replies import done, page
from station.workflows.boxes import checks
from station.workflows.boxes.boxes import board_numbers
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

_RECENT_SETS = 12

Text = Annotated[str, Form()]
Tick = Annotated[bool, Form()]
By = Annotated[Means, Form()]


@router.get("/desk")
def desk_page(request: Request, console: TheConsole) -> Response:
    return page(request, "desk/desk.html", boxes=console.club.box_names())


@router.get("/boxes/{box_id}/deal")
def deal_page(request: Request, club: TheClub, box_id: int, set: int | None = None) -> Response:
    sets = club.deal_sets(_RECENT_SETS)
    if set is not None and all(known.id != set for known in sets):
        sets.append(club.deal_set(set))
    in_play = {use.box for session in club.sessions_in_play() for use in session.boxes}
    values = {"sets": sets, "chosen": set, "boxes": club.box_names(), "in_play": in_play}
    return page(request, "desk/deal.html", box=club.box(box_id), **values)


@router.post("/boxes/{box_id}/deal")
def deal(console: TheConsole, form: TheForm, box_id: int, means: By, even_in_play: Tick = False) -> Response:
    club, numbers = console.club, str(form.get("numbers", "")).strip()
    deal_set = club.deal_set(number(form.get("deal_set"), "The set"))
    boxes = [club.box(box_id), *(club.box(number(copy, "A copy")) for copy in form.getlist("copies"))]
    fitting = [board.number for board in deal_set.boards if board.number in boxes[0].trays]
    wanted = board_numbers(numbers) if numbers else fitting
    if not wanted:
        raise InputError(f"The box {boxes[0].name} has none of the boards of {deal_set.name}.")
    for box in boxes:
        if absent := [board for board in wanted if board not in box.trays]:
            raise InputError(f"The box {box.name} has no board {absent[0]}.")
    return _deal(
        console, means, runs.DealingOrder(deal_set.id, [box.name for box in boxes], wanted, even_in_play)
    )


@router.post("/desk/runs/{run_id}/resume")
def resume(console: TheConsole, run_id: int, means: By) -> Response:
    return _deal(console, means, run_id)


@router.post("/desk/runs/{run_id}/abandon")
def abandon(console: TheConsole, by: TheDirector, run_id: int) -> Response:
    console.desk.refuse_if_under_way(run_id)
    runs.abandon_run(console.club, by, run_id)
    return done("The rest of that run will not be dealt.")


def _deal(console: Console, means: Means, wanted: runs.DealingOrder | int) -> Response:
    if means is Means.PICTURE:
        raise InputError("Dealing needs a camera, a scanner, the keyboard or a machine.")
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
    console: TheConsole,
    box_id: int,
    means: By,
    board: Text = "",
    session: Text = "",
    replacing: Tick = False,
    file: UploadFile | None = None,
) -> Response:
    club, session_id = console.club, optional_number(session, "The session")
    place = scans.TrayAddress(club.box(box_id).name, number(board, "The board"))
    if session_id:
        scans.require_use(club, place.box, session_id)
    return _scan(console, RecordJob(club, means, place, session_id=session_id, replacing=replacing), file)


@router.get("/boxes/{box_id}/check")
def check_page(request: Request, club: TheClub, box_id: int, board: int | None = None) -> Response:
    box = club.box(box_id)
    tray = scans.tray_at(club, scans.first_place(club, box.name, board, unrecorded=False))
    return page(request, "desk/check.html", box=box, board=tray.number, during=checks.session_of(club, tray))


@router.post("/boxes/{box_id}/check")
def check(
    console: TheConsole,
    box_id: int,
    means: By,
    board: Text = "",
    after_round: Text = "",
    table: Text = "",
    file: UploadFile | None = None,
) -> Response:
    place = scans.TrayAddress(console.club.box(box_id).name, number(board, "The board"))
    occasion = checks.Occasion(optional_number(after_round, "The round"), optional_number(table, "The table"))
    return _scan(console, CheckJob(console.club, means, place, occasion), file)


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
def teach(console: TheConsole, name: Text = "", use: Tick = False, replacing: Tick = False) -> Response:
    return _start(console, DeckTeaching(name, console.config, use=use, replacing=replacing))


def _start(console: Console, job: Job) -> Response:
    console.desk.start(job)
    return done(go=f"/desk/jobs/{job.id}")
