"""``station deal`` and ``station teach``."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from station.cli.data import Data
from station.cli.output import AsJson, print_json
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
from station.errors import ConflictError, InputError

if TYPE_CHECKING:
    from station.workflows.desk.scan.pictures import Photo


def deal(
    pictures: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PICTURE...]", help="Pictures of one card each, or of several, which are then named."
        ),
    ] = None,
    deal_set: Annotated[
        str | None, typer.Option("--set", metavar="NAME", help="The set of deals, by name or number.")
    ] = None,
    boxes: Annotated[
        list[str] | None, typer.Option("--box", metavar="NAME", help="The box. Repeat it for copies.")
    ] = None,
    numbers: Annotated[
        str | None, typer.Option("--boards", metavar="1-24", help="By default, all of the set.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Carry on with the run that was stopped.")] = False,
    even_in_play: Annotated[
        bool, typer.Option("--even-in-play", help="Deal even those boards that are being played tonight.")
    ] = False,
    camera: Camera = False,
    video: Video = None,
    scanner: Scanner = False,
    keyboard: Keyboard = False,
    machine: Machine = False,
    device: Device = None,
    data: Data = None,
    as_json: AsJson = False,
) -> None:
    """Deal a set into a box: by hand, guided card by card, or by machine."""
    from station.workflows.boxes.boxes import board_numbers
    from station.workflows.boxes.deal_sets import set_called
    from station.workflows.desk.deal.guided import GuidedDealing
    from station.workflows.desk.deal.machine import MachineDealing
    from station.workflows.desk.deal.runs import DealingOrder, latest_unfinished
    from station.workflows.desk.equipment import Means

    means = chosen_means(camera, video, scanner, keyboard, machine)
    if pictures and means:
        raise InputError("give pictures, or one of --camera, --video, --scanner, --keyboard and --machine")
    photos, means = (_photos(pictures), Means.PICTURE) if pictures else ([], means)
    wanted_boards = board_numbers(numbers) if numbers is not None else ()
    with opened(data) as club:
        wanted: DealingOrder | int
        if resume:
            run = latest_unfinished(club, boxes or ())
            if wanted_boards or (deal_set and set_called(club, deal_set).id != run.deal_set.id):
                raise ConflictError(f"--resume carries on dealing {run.name}: leave out --set and --boards")
            wanted, means = run.id, means or (Means.MACHINE if run.by_machine else None)
        elif deal_set and boxes:
            wanted = DealingOrder(set_called(club, deal_set).id, boxes, wanted_boards, even_in_play)
        else:
            raise InputError("give --set and --box, or --resume")
        means = means or Means.CAMERA
        job = MachineDealing(club, wanted) if means is Means.MACHINE else GuidedDealing(club, means, wanted)
        attend(job, video, device, sys.stderr if as_json else sys.stdout, photos)
        summary = job.summary()
    if as_json:
        waiting = [{"box": job.run.boxes[slot.box], "board": slot.board} for slot in job.run.waiting]
        print_json({"set": job.run.deal_set.name, "dealt": job.run.dealt, "waiting": waiting})
    else:
        print(summary)
    if job.failure:
        raise InputError(job.failure)


def _photos(paths: list[Path]) -> list[Photo]:
    from station.formats.files import read_file
    from station.workflows.desk.equipment import Equipment
    from station.workflows.desk.scan.pictures import read_photo

    return [read_photo(read_file(path), str(path), Equipment.load().reader) for path in paths]


def teach(
    name: Annotated[str, typer.Argument(help="A name for the deck, such as its maker's.")],
    use: Annotated[bool, typer.Option("--use", help="Read this deck from now on.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Replace a deck of that name.")] = False,
    video: Video = None,
    device: Device = None,
) -> None:
    """Teach the codes of another maker's deck: show it to the webcam in order, from the ace of spades."""
    from station.workflows.desk.teach_job import DeckTeaching

    job = DeckTeaching(name, None, use=use, replacing=replace)
    attend(job, video, device, sys.stdout)
    if job.failure:
        raise InputError(job.failure)
    print(f"It is in {job.saved}" if job.saved else "Nothing was saved.")
