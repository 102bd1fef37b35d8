"""``station convert``: from one deal file to another."""

from pathlib import Path
from typing import Annotated

import typer

from station.cli.output import warn
from station.errors import InputError
from station.formats.deal_files import DEAL_FORMATS, losses, read_deals, write_deals
from station.formats.files import read_file
from station.formats.overwrite import write_over_deals
from station.formats.values import at

_EXTENSIONS = ", ".join(f".{extension}" for extension in DEAL_FORMATS)


def convert(
    source: Annotated[
        Path, typer.Argument(metavar="IN", help="A deal file, or a USEBIO or .bws file with hands.")
    ],
    target: Annotated[Path, typer.Argument(metavar="OUT", help=f"The file to write: {_EXTENSIONS}.")],
    first_board: Annotated[
        int | None, typer.Option(metavar="N", help="Number the boards from N, in the file's order.")
    ] = None,
    blind: Annotated[
        bool, typer.Option("--blind", help="Tell the machine not to show the hands (.dup and .dlm).")
    ] = False,
) -> None:
    """Convert a deal file. OUT's extension picks the format."""
    extension = target.suffix.lower().removeprefix(".")
    if extension not in DEAL_FORMATS:
        raise InputError(f"{target}: the extension picks the format, and must be one of {_EXTENSIONS}")
    deals = read_deals(read_file(source), str(source), first_board)
    if deals.damaged and target.exists() and target.samefile(source):
        raise InputError(
            f"{target}: rewriting it would lose a deal ({deals.damaged[0]}). Choose another name"
        )
    with at(str(target)):
        data = write_deals(deals.boards, extension, blind=blind, title=deals.title)
    write_over_deals(target, data)
    for warning in deals.warnings:
        warn(f"{source}: {warning}")
    for loss in losses(deals.boards, extension):
        warn(f"{target}: {loss}")
    numbers = [board.number for board in deals.boards]
    boards = (
        f"{len(numbers)} boards, {min(numbers)} to {max(numbers)}," if numbers[1:] else f"board {numbers[0]}"
    )
    print(f"Wrote {boards} to {target}")
