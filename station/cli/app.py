"""The list of commands, and the rule that unusable input is one line and exit status 2."""

import io
import sys

import typer

from drivers.errors import DriverError
from station.cli import (
    boxes,
    convert,
    data,
    deal,
    doctor,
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
):
    app.command()(command)
app.add_typer(boxes.boxes, name="boxes")
app.add_typer(boxes.sets, name="sets")


def main(arguments: list[str] | None = None) -> None:
    """Run the command line. Always ends by raising `SystemExit`."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # An old Windows console has no suit signs.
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
