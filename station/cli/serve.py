"""Opening the console, on the club's data or on a simulated session."""

import gc
import os
import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from station.bridge import EventKind
from station.cli.data import Data
from station.cli.output import warn
from station.errors import InputError
from station.folders import data_folder

if TYPE_CHECKING:
    from station.web.console import Console
    from station.web.server import Server

DEFAULT_PORT = 8470

Port = Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on. 0 takes any that is free.")]
Browser = Annotated[bool, typer.Option(help="Open the console in a browser.")]
Lan = Annotated[
    bool, typer.Option("--lan", help="Serve phones on the hall's network. The director signs in.")
]
Address = Annotated[
    str | None, typer.Option(help="With --lan: listen on this one of the computer's addresses, not on all.")
]


def serve(
    port: Port = DEFAULT_PORT,
    data: Data = None,
    lan: Lan = False,
    address: Address = None,
    browser: Browser = True,
) -> None:
    """Open the director's console."""
    from station.settings import load_settings

    _check_address(address, lan)
    load_settings()  # Whoever has a terminal can mend the file. The shortcut starts without it.
    with club_console(data or data_folder(), lan=lan) as console:
        run_console(console, port, address, browser)


@contextmanager
def club_console(folder: Path, *, lan: bool = False) -> Iterator["Console"]:
    """Open the club's own data, with its links to the outside."""
    from station.web.console import Console
    from station.workflows.bridgemates.address import ConnectorAddress
    from station.workflows.review.website import real_website

    with Console.open(folder, lan=lan) as console:
        console.website = real_website()
        console.connector_address = ConnectorAddress.with_keyring(console.config)
        print(f"The club's data is in {console.club.journal.folder}")
        if console.recovery:
            warn(console.recovery)
        yield console


def demo(
    port: Port = DEFAULT_PORT + 1,
    browser: Browser = True,
    lan: Lan = False,
    address: Address = None,
    event: Annotated[EventKind, typer.Option(help="The kind of event to show.")] = EventKind.PAIRS,
) -> None:
    """Open the console on a simulated session. Nothing is kept, and your own data is not touched."""
    from station.demo.stage import staged

    _check_address(address, lan)
    with staged(lambda step: print(step, flush=True), lan=lan, event=event) as console:
        run_console(console, port, address, browser)


def _check_address(address: str | None, lan: bool) -> None:
    if address and not lan:
        raise InputError("--address needs --lan, which makes the director sign in")


def run_console(console: "Console", port: int, host: str | None, browser: bool) -> None:
    """Serve until Quit or Ctrl+C."""
    from station.web.server import Server

    run_server(console, Server(console, port, host=host), browser)


def run_server(console: "Console", server: "Server", browser: bool) -> None:
    from station.web.running_station import RunningStation, announced

    code, console.quit = console.access.code, server.stop
    running = RunningStation(server.url, code)
    print(f"The console is at {server.url}")
    if console.hall_address:
        print(f"Phones find it at {console.hall_address}\nThe director's code is {code[:4]} {code[4:]}")
    print("Press Ctrl+C to stop, or choose Quit in the console.", flush=True)
    if browser and _has_a_screen():
        address = running.entrance if console.hall_address else server.url
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    # An entry gives the interpreter up at each of some thirty waits on the disk and the network. At Python's
    # usual 5 ms, a thread that is scoring or verifying would make it wait that long every time.
    sys.setswitchinterval(0.0005)
    gc.freeze()  # Or each full collection would stop everything to go through the libraries' own objects.
    with announced(console.club.journal.folder, running):
        server.serve_forever()


def _has_a_screen() -> bool:
    """Without one, Python would start a text browser on top of the station's own messages."""
    return sys.platform in ("win32", "darwin") or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    )
