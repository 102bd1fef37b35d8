"""Commands on the data folder as a whole, and the option that names it."""

import os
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

    if target and target.endswith(("/", os.sep)) and not Path(target).is_dir():
        raise InputError(f"{target}: there is no such folder. Plug the memory stick in")
    folder = data or data_folder()
    made = back_up(folder, Path(target) if target else None, config=config_folder())
    print(f"Backed up to {made}")
    if target and same_disk(made, folder):
        print("That is on the same disk as the data. If you meant a memory stick, it is not plugged in.")


def restore(
    backup: Annotated[Path | None, typer.Argument(help="By default, the newest backup.")] = None,
    data: Data = None,
) -> None:
    """Go back to a backup. The data and settings that it replaces are kept."""
    from station.store import backups

    used, aside = backups.restore(data or data_folder(), backup, config=config_folder())
    print(f"Restored {used}." + (f" What it replaced is in {aside}." if aside else ""))
