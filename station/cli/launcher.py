"""``station open`` and ``station quit``: what the shortcut and the installer run."""

import os
import sys
import time
import traceback
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path

import typer

from drivers.errors import DriverError
from station.cli.data import Data
from station.cli.serve import DEFAULT_PORT, Port, club_console, run_server
from station.errors import ConflictError, StationError
from station.folders import data_folder

LOG_NAME = "station.log"

_PATIENCE_SECONDS = 60
_LONGEST_LOG = 2**20


def open_station(port: Port = DEFAULT_PORT, data: Data = None) -> None:
    """Open the console of the station that is running, or else start one, with phones as they were left."""
    folder = data or data_folder()
    with ExitStack() as stack:
        if sys.stderr is None:  # As under pythonw.exe.
            stack.enter_context(without_a_terminal(folder / LOG_NAME))
        _open(folder, port)


def quit_station(data: Data = None) -> None:
    """Stop the station that is running, and wait until it has let go of the data."""
    from station.store.lock import in_use
    from station.web.running_station import running_on

    folder = data or data_folder()
    if not (station := running_on(folder)):
        print("No station is running on this data.")
        return
    station.quit()
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while in_use(folder):
        if time.monotonic() > deadline:
            raise ConflictError("The station was asked to stop, and has not yet.")
        time.sleep(0.1)
    print("The station has stopped.")


def _open(folder: Path, port: int) -> None:
    from station.store.lock import DataInUseError
    from station.web.running_station import running_on

    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (station := running_on(folder)):
        try:
            _serve(folder, port)
            return
        except DataInUseError:  # The first click's station is still starting, or the last is still stopping.
            if time.monotonic() > deadline:
                raise
            time.sleep(0.25)
    print(f"The station is already running, at {station.url}")
    webbrowser.open(station.entrance)


def _serve(folder: Path, port: int) -> None:
    from station.web.phones import left_on
    from station.web.server import Server
    from station.web.sockets import PortError

    with club_console(folder) as console:
        phones = left_on(console.club.journal)
        try:
            server = Server(console, port, phones=phones)
        except PortError:  # Nobody can give a shortcut another port.
            server = Server(console, 0, phones=phones)
        run_server(console, server, browser=True)


@contextmanager
def without_a_terminal(log: Path) -> Iterator[None]:
    """Send complaints to a file, and show a failure in a window. Output, which has the code, goes nowhere."""
    with ExitStack() as stack:
        errors = nowhere = stack.enter_context(Path(os.devnull).open("w", encoding="utf-8"))
        with suppress(OSError):
            log.parent.mkdir(parents=True, exist_ok=True)
            if log.exists() and log.stat().st_size > _LONGEST_LOG:
                log.unlink()
            errors = stack.enter_context(log.open("a", 1, "utf-8", "replace"))
        stack.enter_context(redirect_stdout(nowhere))
        stack.enter_context(redirect_stderr(errors))
        try:
            yield
        except (StationError, DriverError) as error:
            _fail(f"The station cannot start.\n\n{error}")
        except Exception:
            traceback.print_exc()
            _fail(f"The station has stopped, through a fault of its own. The details are in {log}.")


def _fail(message: str) -> None:
    with suppress(OSError):
        print(time.strftime("%Y-%m-%d %H:%M"), *message.split(), file=sys.stderr, flush=True)
    _show(message)
    raise typer.Exit(2)


def _show(message: str) -> None:
    if sys.platform == "win32":
        import ctypes

        error_in_front = 0x10 | 0x10000
        ctypes.windll.user32.MessageBoxW(None, message, "Bridge station", error_in_front)
