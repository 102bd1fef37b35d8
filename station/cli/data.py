"""Commands on the data folder as a whole, and the option that names it."""

from pathlib import Path
from typing import Annotated

import typer

from station.folders import data_folder

Data = Annotated[
    Path | None,
    typer.Option("--data", metavar="DIR", help="The data folder. `station doctor` names the usual one."),
]


def backup(
    target: Annotated[Path | None, typer.Argument(help="A new file, or a folder.")] = None, data: Data = None
) -> None:
    """Copy all of the station's data to one file. It is safe while the station is running."""
    from station.store.backups import back_up

    print(f"Backed up to {back_up(data or data_folder(), target)}")


def restore(
    backup: Annotated[Path | None, typer.Argument(help="By default, the newest backup.")] = None,
    data: Data = None,
) -> None:
    """Go back to a backup. The data that it replaces is kept."""
    from station.store import backups

    used, aside = backups.restore(data or data_folder(), backup)
    print(f"Restored {used}." + (f" What it replaced is in {aside}." if aside else ""))
