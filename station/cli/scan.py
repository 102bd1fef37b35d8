"""``station record`` and ``station check``."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from station.cli.data import Data
from station.cli.output import AsJson, print_json, warn
from station.cli.terminal import (
    Camera,
    Device,
    Keyboard,
    Machine,
    Scanner,
    Video,
    attend,
    chosen_means,
    opened,
)
from station.errors import InputError

if TYPE_CHECKING:
    from station.formats.deals.hands import DealFile
    from station.workflows.desk.equipment import Means
    from station.workflows.desk.scan.pictures import Photo
    from station.workflows.desk.scan.scan_job import ScanJob
    from station.workflows.desk.scan.scans import ScanOutcome

Files = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[PICTURE...|DEALFILE]", help="A picture of each board or hand, or one deal file."
    ),
]
BoxName = Annotated[str, typer.Option("--box", metavar="NAME", help="The box.")]
BoardNumber = Annotated[
    int | None,
    typer.Option(
        "--board", metavar="N", help="The first board, unless a label says. Of a deal file, the only one."
    ),
]

_HAND_FILES = (".xml", ".bws")


def record(
    box: BoxName,
    files: Files = None,
    board: BoardNumber = None,
    replace: Annotated[bool, typer.Option("--replace", help="Record over deals that are known.")] = False,
    confirm: Annotated[
        bool, typer.Option("--confirm", help="Where one card is unread, you have seen that it is there.")
    ] = False,
    session: Annotated[
        int | None,
        typer.Option(
            "--evening", metavar="ID", help="Make them the hand records of this session, after play."
        ),
    ] = None,
    camera: Camera = False,
    video: Video = None,
    scanner: Scanner = False,
    keyboard: Keyboard = False,
    machine: Machine = False,
    device: Device = None,
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Record what the boards of a box hold. A box or tray that is new is made. No card is shown."""
    from station.workflows.desk.scan import scans
    from station.workflows.desk.scan.files import record_deals, record_shots, sort_photos
    from station.workflows.desk.scan.record_job import RecordJob

    means = chosen_means(camera, video, scanner, keyboard, machine)
    photos, deals = _read(files or [], means, board)
    with opened(data) as club:
        first = scans.first_place(club, box, board, unrecorded=not replace)
        if session is not None:
            scans.require_use(club, first.box, session)
        if means:
            job = RecordJob(club, means, first, session_id=session, replacing=replace, growing=True)
            _attend(job, video, device, as_json)
        elif deals and files:
            _print(
                record_deals(
                    club, first.box, deals.boards, files[0].name, replacing=replace, session_id=session
                ),
                as_json,
            )
        else:
            shots = sort_photos(club, photos, first)
            _print(
                record_shots(club, shots, replacing=replace, confirmed=confirm, session_id=session), as_json
            )


def check(
    box: BoxName,
    files: Files = None,
    board: BoardNumber = None,
    moves: Annotated[
        bool, typer.Option("--moves", help="Show how to restore a board. That names cards, and is recorded.")
    ] = False,
    checker: Annotated[
        bool, typer.Option("--checker", help="You are not the director, who has yet to play the board.")
    ] = False,
    after_round: Annotated[
        int | None, typer.Option(metavar="N", help="The last round in which the board was played.")
    ] = None,
    table: Annotated[int | None, typer.Option(metavar="N", help="The table at which it is now.")] = None,
    camera: Camera = False,
    video: Video = None,
    scanner: Scanner = False,
    keyboard: Keyboard = False,
    machine: Machine = False,
    device: Device = None,
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Compare boards with their record: the same, turned, hands swapped, cards moved, or another deal."""
    from station.workflows.boxes.boxes import box_called
    from station.workflows.boxes.checks import Occasion
    from station.workflows.desk.scan import scans
    from station.workflows.desk.scan.check_job import CheckJob
    from station.workflows.desk.scan.files import check_shots, compare_deals, sort_photos

    means = chosen_means(camera, video, scanner, keyboard, machine)
    occasion, asked = Occasion(after_round, table), {"checker": checker, "moves": moves}
    photos, deals = _read(files or [], means, board)
    with opened(data) as club:
        first = scans.first_place(club, box_called(club, box).name, board, unrecorded=False)
        if means:
            _attend(CheckJob(club, means, first, occasion, **asked), video, device, as_json)
        elif deals:
            _print(compare_deals(club, box, deals.boards, **asked), as_json)
        else:
            _print(check_shots(club, sort_photos(club, photos, first), occasion, **asked), as_json)


def _read(files: list[Path], means: Means | None, board: int | None) -> tuple[list[Photo], DealFile | None]:
    """Every file, before the data is touched."""
    from station.formats.deal_files import DEAL_FORMATS
    from station.formats.files import read_file
    from station.workflows.desk.equipment import Equipment
    from station.workflows.desk.scan.pictures import read_photo

    if bool(files) == bool(means):
        raise InputError(
            "give pictures, a deal file, or one of --camera, --video, --scanner, --keyboard and --machine"
        )
    if not files:
        return [], None
    suffixes = (*(f".{extension}" for extension in DEAL_FORMATS), *_HAND_FILES)
    if named := [path for path in files if path.suffix.lower() in suffixes]:
        if files[1:]:
            raise InputError(f"{named[0]}: give a deal file by itself")
        return [], _deal_file(files[0], board)
    table = Equipment.load().table
    try:
        return [read_photo(read_file(path), str(path), table) for path in files], None
    except InputError:
        if len(files) == 1:
            with suppress(InputError):  # A deal file is told by its content, whatever it is called.
                return [], _deal_file(files[0], board)
        raise


def _deal_file(path: Path, board: int | None) -> DealFile:
    from dataclasses import replace

    from station.formats.deal_files import read_deals
    from station.formats.files import read_file

    deals = read_deals(read_file(path), str(path))
    wanted = tuple(dealt for dealt in deals.boards if board in (None, dealt.number))
    if not wanted:
        raise InputError(f"{path}: it has no deal for board {board}")
    for warning in deals.warnings:
        warn(f"{path}: {warning}")
    return replace(deals, boards=wanted)


def _attend(job: ScanJob, video: Path | None, device: str | None, as_json: bool) -> None:
    attend(job, video, device, sys.stderr)
    _print(job.reports.values(), as_json)
    if job.failure:
        raise InputError(job.failure)


def _print(reports: Iterable[ScanOutcome], as_json: bool) -> None:
    if as_json:
        print_json({"boards": [_as_json(report) for report in reports]})
        return
    lines = [
        line
        for report in reports
        for line in (f"{report.place}: {report.message}", *(f"  {d}" for d in report.details))
    ]
    print("\n".join(lines) or "No board was read.")


def _as_json(report: ScanOutcome) -> dict[str, object]:
    place = {"box": report.place.box, "board": report.place.board}
    return {**place, "status": report.status, "message": report.message, "details": report.details}
