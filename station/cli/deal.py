"""``station deal`` and ``station teach``."""

import sys
from typing import Annotated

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


def deal(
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
    """Deal a set into a box: by hand, guided card by card, or by machine. No card is shown."""
    from station.workflows.boxes.boxes import board_numbers
    from station.workflows.boxes.deal_sets import set_called
    from station.workflows.desk.deal.guided import GuidedDealing
    from station.workflows.desk.deal.machine import MachineDealing
    from station.workflows.desk.deal.runs import DealingOrder, latest_unfinished
    from station.workflows.desk.equipment import Means

    means = chosen_means(camera, video, scanner, keyboard, machine)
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
        attend(job, video, device, sys.stderr if as_json else sys.stdout)
    if as_json:
        waiting = [{"box": job.run.boxes[slot.box], "board": slot.board} for slot in job.run.waiting]
        print_json({"set": job.run.deal_set.name, "dealt": job.run.dealt, "waiting": waiting})
    else:
        print(job.summary())
    if job.failure:
        raise InputError(job.failure)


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
