"""``station boxes``, ``station sets`` and ``station labels``."""

from pathlib import Path
from typing import Annotated

import typer

from station.cli.data import Data
from station.cli.output import AsJson, print_json, print_table, warn
from station.cli.terminal import opened
from station.errors import InputError

boxes = typer.Typer(help="List, add and look into boxes of boards.")
sets = typer.Typer(help="List, make, import and export sets of deals.")

Numbers = Annotated[str, typer.Option("--boards", metavar="1-24", help="The boards' numbers.")]


@boxes.callback(invoke_without_command=True)
def _boxes(context: typer.Context, data: Data = None, as_json: AsJson = False) -> None:
    if _list_by_default(context, data, as_json):
        list_boxes(data, as_json)


@sets.callback(invoke_without_command=True)
def _sets(context: typer.Context, data: Data = None, as_json: AsJson = False) -> None:
    if _list_by_default(context, data, as_json):
        list_sets(data, as_json)


def _list_by_default(context: typer.Context, data: Path | None, as_json: bool) -> bool:
    """Whether no command follows. If one does, options that came before it are passed on to it."""
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"data": data, "as_json": as_json}}
    return context.invoked_subcommand is None


@boxes.command("list")
def list_boxes(data: Data = None, as_json: AsJson = False) -> None:
    """List the boxes."""
    from station.movement import spans

    with opened(data) as club:
        found, names = club.boxes(), club.box_names()
    rows = [(box.name, list(box.trays), len(box.boards), names.get(box.copy_of or 0)) for box in found]
    if as_json:
        print_json(
            {"boxes": [dict(zip(("name", "boards", "known", "copy_of"), row, strict=True)) for row in rows]}
        )
    elif rows:
        headings = ("Box", "Boards", "Deals known>", "A copy of")
        print_table("", headings, ((name, spans(numbers), *rest) for name, numbers, *rest in rows))
    else:
        print("There are no boxes yet. Add one with 'station boxes add NAME'.")


@boxes.command("add")
def new_box(
    name: str,
    numbers: Numbers = "1-32",
    copy_of: Annotated[str | None, typer.Option(metavar="BOX", help="The box that it duplicates.")] = None,
    data: Data = None,
) -> None:
    """Add a box of numbered trays."""
    from station.movement import name_boards
    from station.store.journal import By
    from station.workflows.boxes.boxes import add_box, board_numbers, box_called

    wanted = board_numbers(numbers)
    with opened(data) as club:
        (added,) = add_box(club, By(), name, wanted, box_called(club, copy_of).id if copy_of else None)
        print(f"Added the box {club.box(added.subject).name}, with {name_boards(wanted)}.")


@boxes.command("show")
def show_box(name: str, data: Data = None, as_json: AsJson = False) -> None:
    """Say what is known of each tray of a box. No card is shown."""
    from station.workflows.boxes.boxes import box_called
    from station.workflows.boxes.stock import tray_states

    with opened(data) as club:
        box = box_called(club, name)
        states = tray_states(club, box.id)
    if as_json:
        trays = [
            {
                "board": state.tray.number,
                "known": state.tray.deal is not None,
                "origin": state.tray.origin,
                "since": state.tray.since and state.tray.since.isoformat(),
                "check": state.check or None,
                "verdict": state.verdict or None,
                "cautions": state.cautions,
            }
            for state in states
        ]
        print_json({"box": box.name, "trays": trays})
        return
    rows = (
        (
            state.tray.number,
            f"known ({state.tray.origin})" if state.tray.deal else "not known",
            state.tray.since and f"{state.tray.since:%Y-%m-%d %H:%M}",
            state.check or "not checked",
            " ".join((state.verdict if state.check != "passed" else "", *state.cautions)).strip(),
        )
        for state in states
    )
    print_table(f"Box {box.name}", ("Board>", "Cards", "Since", "Check", "Notes"), rows)


@sets.command("list")
def list_sets(data: Data = None, as_json: AsJson = False) -> None:
    """List the sets of deals, the newest first."""
    from station.movement import spans

    with opened(data) as club:
        found = club.deal_sets()
    rows = [(s.id, s.name, [b.number for b in s.boards], s.made.date().isoformat(), s.source) for s in found]
    if as_json:
        print_json(
            {
                "sets": [
                    dict(zip(("id", "name", "boards", "made", "source"), row, strict=True)) for row in rows
                ]
            }
        )
    elif rows:
        shown = (
            (id_, name, spans(numbers), made, source or "random") for id_, name, numbers, made, source in rows
        )
        print_table("", ("Number>", "Set", "Boards", "Made", "From"), shown)
    else:
        print("There are no sets yet. Make one with 'station sets new NAME'.")


@sets.command("new")
def new_set(name: str, numbers: Numbers = "1-32", data: Data = None) -> None:
    """Make a set of deals from the operating system's randomness."""
    from station.store.journal import By
    from station.workflows.boxes import deal_sets
    from station.workflows.boxes.boxes import board_numbers

    dealt = deal_sets.random_boards(board_numbers(numbers))
    with opened(data) as club:
        (made,) = deal_sets.make_set(club, By(), name, dealt)
    print(f"Made set {made.subject}, with {len(dealt)} deal{'s' * (len(dealt) != 1)} that nobody has seen.")


@sets.command("import")
def import_set(
    file: Path,
    name: Annotated[str | None, typer.Option(help="By default, the file's.")] = None,
    first_board: Annotated[
        int | None, typer.Option(metavar="N", help="Number the boards from N, in the file's order.")
    ] = None,
    data: Data = None,
) -> None:
    """Keep the deals of a file as a set."""
    from station.formats.deal_files import read_deals
    from station.formats.files import read_file
    from station.store.journal import By
    from station.workflows.boxes import deal_sets

    deals = read_deals(read_file(file), str(file), first_board)
    with opened(data) as club:
        (made,) = deal_sets.make_set(club, By(), name or file.stem[-120:], deals.boards, file.name)
    for warning in deals.warnings:
        warn(f"{file}: {warning}")
    print(f"Made set {made.subject}, with {len(deals.boards)} deal{'s' * (len(deals.boards) != 1)}.")


@sets.command("export")
def export_set(
    name: Annotated[str, typer.Argument(metavar="SET", help="Its name or number.")],
    target: Annotated[Path, typer.Argument(metavar="OUT", help="The extension picks the format.")],
    blind: Annotated[
        bool, typer.Option("--blind", help="Tell the machine not to show the hands (.dup and .dlm).")
    ] = False,
    data: Data = None,
) -> None:
    """Write a set to a deal file. That the cards were taken is recorded."""
    from station.formats.deal_files import losses, write_deals
    from station.formats.files import write_file
    from station.formats.values import at
    from station.store.club_facts import set_stream
    from station.store.journal import By
    from station.workflows.boxes import deal_sets, trays

    extension = target.suffix.lower().removeprefix(".")
    with opened(data) as club:
        deal_set = deal_sets.set_called(club, name)
        with at(str(target)):
            written = write_deals(deal_set.boards, extension, blind=blind, title=deal_set.name)
        write_file(target, written)
        trays.note_reveal(club, By(), set_stream(deal_set.id), f"a {extension.upper()} file")
    for loss in losses(deal_set.boards, extension):
        warn(f"{target}: {loss}")
    print(f"Wrote {deal_set.name} to {target}")


def labels(
    target: Annotated[Path, typer.Argument(metavar="OUT", help="The PDF to write.")],
    box: Annotated[str | None, typer.Option(metavar="NAME", help="Labels for the trays of this box.")] = None,
    numbers: Annotated[
        str | None, typer.Option("--boards", metavar="1-24", help="By default, all that the box has.")
    ] = None,
    cards: Annotated[bool, typer.Option("--cards", help="Code 128 labels for one pack of cards.")] = False,
    paper: Annotated[str | None, typer.Option(help="A4 or Letter. By default, as in the settings.")] = None,
    data: Data = None,
) -> None:
    """Print labels for a box's trays, or for cards that have no bar code."""
    from station.formats.files import write_file
    from station.print.labels import card_labels, tray_labels
    from station.settings import load_settings
    from station.workflows.boxes.boxes import board_numbers, box_called
    from station.workflows.state.club import tidy

    if cards == (box is not None):
        raise InputError("give --box NAME or --cards")
    if target.suffix.lower() != ".pdf":
        raise InputError(f"{target}: labels are written as PDF, so end the name in .pdf")
    paper = paper or load_settings().club.paper
    if box is None:
        sheets = card_labels(paper)
    elif numbers is not None:
        sheets = tray_labels(tidy(box, "The box's name"), board_numbers(numbers), paper)
    else:
        with opened(data) as club:
            found = box_called(club, box)
        sheets = tray_labels(found.name, found.trays, paper)
    write_file(target, sheets)
    print(f"Wrote {target}. Print it at actual size.")
