"""Commands on the data folder as a whole, and the option that names it."""

import os
import re
from pathlib import Path
from typing import Annotated

import typer

from station.errors import InputError
from station.folders import config_folder, data_folder

Data = Annotated[
    Path | None,
    typer.Option("--data", metavar="DIR", help="The data folder. `station doctor` names the usual one."),
]


def backup(
    target: Annotated[
        str | None, typer.Argument(help="A folder, or a new file such as club.sqlite3.")
    ] = None,
    data: Data = None,
) -> None:
    """Copy the data, settings and taught decks to one file. It is safe while the station is running."""
    from station.store.backups import back_up
    from station.workflows.services.drives import same_disk

    folder = data or data_folder()
    if target and not Path(target).exists() and _means_a_folder(target, folder):
        raise InputError(
            f"{target}: there is no such folder. Plug the memory stick in, or name a new file that ends in "
            ".sqlite3"
        )
    made = back_up(folder, Path(target) if target else None, config=config_folder())
    print(f"Backed up to {made}")
    if target and same_disk(made, folder):
        print("That is on the same disk as the data. If you meant a memory stick, it is not plugged in.")


def _means_a_folder(target: str, data: Path) -> bool:
    """Tell an unplugged stick, such as ``/media/stick``, from a new file.

    A file has an extension or a date in its name, or is named without a folder, or is on another disk.
    """
    from station.workflows.services.drives import same_disk

    if target.endswith(("/", os.sep)):
        return True
    path = Path(target)
    is_a_name = re.search(r"\.[A-Za-z]\w*$|(\d\D?){4}", path.name) or path.parent == Path()
    return not is_a_name and same_disk(path.parent, data)


def restore(
    backup: Annotated[Path | None, typer.Argument(help="By default, the newest backup.")] = None,
    data: Data = None,
) -> None:
    """Go back to a backup. The data and settings that it replaces are kept."""
    from station.store import backups

    used, aside = backups.restore(data or data_folder(), backup, config=config_folder())
    print(f"Restored {used}." + (f" What it replaced is in {aside}." if aside else ""))
