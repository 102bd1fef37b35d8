"""``station watch``: verify another scorer's session as it is played."""

import sys
import tempfile
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from station.cli.serve import DEFAULT_PORT, Browser, Port, run_console

if TYPE_CHECKING:
    from station.workflows.beside.watch import Watch


def watch(
    results: Annotated[
        Path, typer.Argument(metavar="RESULTS_FOLDER", help="Where your scorer writes its .bws file.")
    ],
    deals: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Where the deal files are, if not beside it.")
    ] = None,
    port: Port = DEFAULT_PORT + 2,
    browser: Browser = True,
) -> None:
    """Check another scorer's Bridgemate results against the deals, as they come in. It changes no file."""
    from station.web.console import Console
    from station.workflows.beside.news import Announcer
    from station.workflows.beside.watch import Watch

    news = Announcer()

    def tell(watch: "Watch") -> None:
        for item in news.since_last_time(watch):
            bell = "\a" if item.urgent and sys.stdout.isatty() else ""
            print(f"{bell}{time.strftime('%H:%M')}  {item.text}", flush=True)

    with (
        tempfile.TemporaryDirectory(prefix="station-watch-", ignore_cleanup_errors=True) as folder,
        Console.open(Path(folder, "data"), Path(folder, "config")) as console,
        Watch(console.club, results, deals, on_look=tell) as console.watch,
    ):
        run_console(console, port, None, browser)
