"""The list of commands, and the rule that unusable input is one line and exit status 2."""

import io
import os
import sys

import typer

from drivers.errors import DriverError
from station.cli import (
    boxes,
    convert,
    data,
    deal,
    doctor,
    launcher,
    movement,
    read,
    scan,
    score,
    serve,
    simulate,
    verify,
    watch,
)
from station.cli.output import warn
from station.errors import StationError

app = typer.Typer(
    help="A dealing and scoring station for duplicate bridge.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    serve.demo,
    serve.serve,
    doctor.doctor,
    deal.deal,
    scan.record,
    scan.check,
    read.read,
    convert.convert,
    score.score,
    verify.verify,
    watch.watch,
    movement.movement,
    boxes.labels,
    deal.teach,
    data.backup,
    data.restore,
    doctor.udev,
    simulate.simulate_dealer,
    simulate.simulate_bridgemates,
):
    app.command()(command)
app.command("open")(launcher.open_station)
app.command("quit")(launcher.quit_station)
app.add_typer(boxes.boxes, name="boxes")
app.add_typer(boxes.sets, name="sets")


def main(arguments: list[str] | None = None) -> None:
    """Run the command line. Always ends by raising `SystemExit`."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a pipe or a file the country's code page, which has no suit signs.
            chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if chosen else "utf-8", errors="replace")
    try:
        status = app(arguments, prog_name="station", standalone_mode=False)
    except (StationError, DriverError) as error:
        warn(str(error))
        status = 2
    except typer.Abort:
        status = 130
    except typer.TyperException as error:
        # A command that is given nothing has printed its help, and has no message.
        if message := " ".join(error.format_message().split()):
            warn(f"{message} Try --help.")
        status = 2
    sys.exit(status)
