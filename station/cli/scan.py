"""``station record`` and ``station check``."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from station.bridge import Card, Seat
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

Top = Annotated[
    str, typer.Option("--top", metavar="N|E|S|W", help="Whose hand is at the top of the pictures.")
]
Placed = Annotated[
    list[str] | None,
    typer.Option(
        "--place", metavar="SEAT:CARD", help="A card that you can see in a hand, such as E:HQ or N:C2,C9."
    ),
]
NameMissing = Annotated[
    bool, typer.Option("--missing", help="Name the few cards that were not seen. That is recorded.")
]
KeepGoing = Annotated[
    bool,
    typer.Option(
        "--keep-going", help="A file that cannot be opened keeps its board, and the others are read."
    ),
]

_HAND_FILES = (".xml", ".bws")
_AFTER_A_BAD_FILE = (
    "Nothing was stored. If it was a board's picture, add --keep-going, so that the later pictures keep "
    "their boards. Otherwise leave it out"
)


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
    top: Top = "N",
    placed: Placed = None,
    missing: NameMissing = False,
    keep_going: KeepGoing = False,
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
    from station.workflows.desk.scan.files import (
        record_deals,
        record_shots,
        sort_photos,
        with_missing_named,
        with_placings,
    )
    from station.workflows.desk.scan.record_job import RecordJob

    means = chosen_means(camera, video, scanner, keyboard, machine)
    photos, deals = _read(files or [], means, board, keep_going)
    seat, placings = Seat.parse(top), _placings(placed or [], photos)
    with opened(data) as club:
        first = scans.first_place(club, box, board, unrecorded=not replace)
        if session is not None:
            scans.require_use(club, first.box, session)
        if means:
            job = RecordJob(club, means, first, session_id=session, replacing=replace, growing=True, top=seat)
            _attend(job, video, device, as_json)
        elif deals and files:
            _print(
                record_deals(
                    club, first.box, deals.boards, files[0].name, replacing=replace, session_id=session
                ),
                as_json,
            )
        else:
            shots = with_placings(sort_photos(club, photos, first, seat), placings)
            shots = list(with_missing_named(club, shots)) if missing else shots
            replacing = first.box if replace else None
            _print(
                record_shots(club, shots, replacing=replacing, confirmed=confirm, session_id=session), as_json
            )
            if not (as_json or missing or confirm) and any(0 < 52 - shot.cards.size <= 13 for shot in shots):
                print("Add a second picture, or name the hidden cards with --missing and --place them.")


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
    top: Top = "N",
    placed: Placed = None,
    missing: NameMissing = False,
    keep_going: KeepGoing = False,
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
    from station.workflows.desk.scan.files import (
        check_shots,
        compare_deals,
        sort_photos,
        with_missing_named,
        with_placings,
    )

    means = chosen_means(camera, video, scanner, keyboard, machine)
    occasion, asked = Occasion(after_round, table), {"checker": checker, "moves": moves}
    photos, deals = _read(files or [], means, board, keep_going)
    seat, placings = Seat.parse(top), _placings(placed or [], photos)
    with opened(data) as club:
        first = scans.first_place(club, box_called(club, box).name, board, unrecorded=False)
        if means:
            _attend(CheckJob(club, means, first, occasion, top=seat, **asked), video, device, as_json)
        elif deals:
            _print(compare_deals(club, box, deals.boards, **asked), as_json)
        else:
            shots = with_placings(sort_photos(club, photos, first, seat, checking=True), placings)
            shots = list(with_missing_named(club, shots)) if missing else shots
            _print(check_shots(club, shots, occasion, **asked), as_json)


def _placings(flags: list[str], photos: list[Photo]) -> dict[Seat, list[Card]]:
    """Read the values of --place."""
    if flags and not photos:
        raise InputError("--place goes with pictures")
    placings: dict[Seat, list[Card]] = {}
    for flag in flags:
        seat, colon, names = flag.partition(":")
        if not colon:
            raise InputError(f"--place {flag[:20]}: give a seat, a colon and a card, such as E:HQ")
        placings.setdefault(Seat.parse(seat), []).extend(map(Card.parse, names.split(",")))
    return placings


def _read(
    files: list[Path], means: Means | None, board: int | None, keep_going: bool
) -> tuple[list[Photo], DealFile | None]:
    """Read every file, before the data is touched."""
    from station.formats.deal_files import DEAL_FORMATS
    from station.formats.files import read_file
    from station.workflows.desk.equipment import Equipment
    from station.workflows.desk.scan.pictures import Photo, read_photo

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
    reader, photos = Equipment.load().reader, []
    for path in files:
        try:
            photos.append(read_photo(read_file(path), str(path), reader))
        except InputError as error:
            if len(files) == 1:
                with suppress(InputError):  # A deal file is told by its content, whatever it is called.
                    return [], _deal_file(path, board)
                raise
            # It may be a board's picture or a stray file, and the wrong guess would move every later board.
            if not keep_going:
                raise InputError(f"{str(error).rstrip('.')}. {_AFTER_A_BAD_FILE}") from None
            photos.append(Photo(str(path), advice=(str(error).removeprefix(f"{path}: "),)))
    return photos, None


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
    from station.workflows.desk.scan.scans import summary

    reports = list(reports)
    lines = [
        line
        for report in reports
        for line in (f"{report.place}: {report.message}", *(f"  {d}" for d in report.details))
    ]
    if len(reports) > 1:
        well = [line for line, went_well in summary(reports) if went_well]
        others = len(summary(reports)) - len(well)
        lines += ["", " ".join((*well, f"{others} of {len(reports)} to see to." if others else "")).strip()]
    print("\n".join(lines) or "No board was read.")


def _as_json(report: ScanOutcome) -> dict[str, object]:
    place = {"box": report.place.box, "board": report.place.board}
    return {**place, "status": report.status, "message": report.message, "details": report.details}
