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
Everything = Annotated[bool, typer.Option("--all", help="Include those that have been put away.")]
Back = Annotated[bool, typer.Option("--back", help="Bring it back.")]
SetName = Annotated[str, typer.Argument(metavar="SET", help="Its name or number.")]
Hand = Annotated[str | None, typer.Option(metavar="HAND", help="Such as AKQ2.T98.J.65432, spades first.")]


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
def list_boxes(data: Data = None, as_json: AsJson = False, everything: Everything = False) -> None:
    """List the boxes."""
    from station.movement import spans

    with opened(data) as club:
        found, names = club.boxes(put_away=everything), club.box_names()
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
    from station.workflows.boxes.stock import box_cautions, tray_states

    with opened(data) as club:
        box = box_called(club, name)
        states, cautions = tray_states(club, box.id), box_cautions(club, box)
    if as_json:
        trays = [
            {
                "board": state.tray.number,
                "known": state.tray.deal is not None,
                "origin": state.tray.origin,
                "set": state.set_name or None,
                "cards_placed": state.tray.cards_placed,
                "since": state.tray.since and state.tray.since.isoformat(),
                "check": state.check or None,
                "verdict": state.verdict or None,
                "cautions": state.cautions,
            }
            for state in states
        ]
        print_json({"box": box.name, "trays": trays, "cautions": cautions})
        return
    rows = (
        (
            state.tray.number,
            f"known ({state.tray.origin})" if state.tray.deal else "not known",
            state.set_name,
            state.tray.since and f"{state.tray.since:%Y-%m-%d %H:%M}",
            state.check or "not checked",
            " ".join((state.verdict if state.check != "passed" else "", *state.cautions)).strip(),
        )
        for state in states
    )
    print_table(f"Box {box.name}", ("Board>", "Cards", "Set", "Since", "Check", "Notes"), rows)
    for caution in cautions:
        print(caution)


@boxes.command("export")
def export_box(
    name: str,
    target: Annotated[Path, typer.Argument(metavar="OUT", help="The extension picks the format.")],
    data: Data = None,
) -> None:
    """Write a box's hand records to a deal file. That the cards were taken is recorded."""
    from station.formats.overwrite import write_over_deals
    from station.formats.values import at
    from station.movement import name_boards
    from station.workflows.boxes.boxes import box_called
    from station.workflows.boxes.deal_sets import deal_file
    from station.workflows.desk.scan.scans import TrayAddress, note_asking

    extension = target.suffix.lower().removeprefix(".")
    with opened(data) as club:
        box = box_called(club, name)
        if not box.boards:
            raise InputError(f"No board of the box {box.name} is recorded yet.")
        with at(str(target)):
            written = deal_file(box.boards, extension, blind=False, title=box.name)
        write_over_deals(target, written)
        for board in box.boards:
            note_asking(club, TrayAddress(box.name, board.number), f"a {extension.upper()} file")
    print(f"Wrote {name_boards(board.number for board in box.boards)} of {box.name} to {target}")


@boxes.command("undo")
def undo_recording(name: str, data: Data = None) -> None:
    """Take back the last recording in a box, and give its trays their earlier records."""
    from station.movement import name_boards
    from station.store.journal import By
    from station.workflows.boxes import trays
    from station.workflows.boxes.boxes import box_called

    with opened(data) as club:
        box = box_called(club, name)
        last = trays.last_recording(club, box.id)
        if not last:
            raise InputError(f"The last change to {box.name} was not a recording, so it cannot be undone.")
        trays.undo_recording(club, By(), last[0].action)
    print(f"Took back the recording of {name_boards(filled.subject for filled in last)}.")


@boxes.command("put-away")
def put_box_away(name: str, back: Back = False, data: Data = None) -> None:
    """Take a box off the lists. Its records stay."""
    from station.store.journal import By
    from station.workflows.boxes.boxes import box_called, put_box_away

    with opened(data) as club:
        box = box_called(club, name)
        put_box_away(club, By(), box.id, away=not back)
    print(f"The box {box.name} is {'back' if back else 'put away'}.")


@sets.command("list")
def list_sets(data: Data = None, as_json: AsJson = False, everything: Everything = False) -> None:
    """List the sets of deals, the newest first."""
    from station.movement import spans

    with opened(data) as club:
        found = club.deal_sets(put_away=everything)
    rows = [(s.id, s.name, s.numbers, s.made.date().isoformat(), s.source) for s in found]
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
            (s.id, s.name, spans(s.numbers), s.made.date(), s.source or ("typed" if s.typed else "random"))
            for s in found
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
        (made,) = deal_sets.make_set(
            club, By(), name or file.stem[-120:], deals.boards, file.name, deals.warnings
        )
    for warning in deals.warnings:
        warn(f"{file}: {warning}")
    print(f"Made set {made.subject}, with {len(deals.boards)} deal{'s' * (len(deals.boards) != 1)}.")


@sets.command("export")
def export_set(
    name: SetName,
    target: Annotated[Path, typer.Argument(metavar="OUT", help="The extension picks the format.")],
    blind: Annotated[
        bool, typer.Option("--blind", help="Tell the machine not to show the hands (.dup and .dlm).")
    ] = False,
    numbers: Annotated[
        str | None, typer.Option("--boards", metavar="1-24", help="By default, all of the set.")
    ] = None,
    data: Data = None,
) -> None:
    """Write a set to a deal file. That the cards were taken is recorded."""
    from station.formats.deal_files import losses
    from station.formats.overwrite import write_over_deals
    from station.formats.values import at
    from station.store.club_facts import set_stream
    from station.store.journal import By
    from station.workflows.boxes import deal_sets, trays
    from station.workflows.boxes.boxes import board_numbers

    extension = target.suffix.lower().removeprefix(".")
    with opened(data) as club:
        deal_set = deal_sets.set_called(club, name)
        chosen = deal_sets.chosen_boards(deal_set, board_numbers(numbers) if numbers else ())
        with at(str(target)):
            written = deal_sets.deal_file(chosen, extension, blind=blind, title=deal_set.name)
        write_over_deals(target, written)
        trays.note_reveal(club, By(), set_stream(deal_set.id), f"a {extension.upper()} file")
    for loss in losses(chosen, extension):
        warn(f"{target}: {loss}")
    print(f"Wrote {deal_set.name} to {target}")


@sets.command("type")
def type_board(
    name: Annotated[str, typer.Argument(metavar="SET", help="Its name or number. A new one is made.")],
    numbers: Annotated[
        str, typer.Option("--boards", metavar="1-4", help="The board, or several that are to be alike.")
    ],
    north: Hand = None,
    east: Hand = None,
    south: Hand = None,
    west: Hand = None,
    like: Annotated[
        int | None, typer.Option(metavar="N", help="Take the hands that are not given from this board.")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace boards that have other cards.")] = False,
    data: Data = None,
) -> None:
    """Type, edit or copy a board of a set, as for a lesson. Three hands are enough."""
    from station.bridge import SEATS
    from station.errors import NotFoundError
    from station.movement import name_boards
    from station.store.journal import By
    from station.workflows.boxes import deal_sets
    from station.workflows.boxes.boxes import board_numbers
    from station.workflows.desk.scan.typed_hands import typed_hand

    wanted, typed = board_numbers(numbers), zip(SEATS, (north, east, south, west), strict=True)
    hands = {seat: typed_hand(text) for seat, text in typed if text}
    with opened(data) as club:
        try:
            deal_set = deal_sets.set_called(club, name)
        except NotFoundError:
            if like is not None:
                raise
            deal_set = None
        if deal_set and like is not None:
            (model,) = deal_sets.chosen_boards(deal_set, [like])
            hands = {seat: hands.get(seat, list(model.deal.hand(seat))) for seat in SEATS}
        deal, replacing = deal_sets.typed_deal(hands), wanted if replace else [like or 0]
        deal_sets.type_board(club, By(), deal_set.id if deal_set else name, wanted, deal, replacing=replacing)
    print(f"Saved {name_boards(wanted)} of {deal_set.name if deal_set else name}.")


@sets.command("put-away")
def put_set_away(name: SetName, back: Back = False, data: Data = None) -> None:
    """Take a set off the lists."""
    from station.store.journal import By
    from station.workflows.boxes import deal_sets

    with opened(data) as club:
        deal_set = deal_sets.set_called(club, name)
        deal_sets.put_set_away(club, By(), deal_set.id, away=not back)
    print(f"The set {deal_set.name} is {'back' if back else 'put away'}.")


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
