"""``station simulate-dealer`` and ``station simulate-bridgemates``."""

import os
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from typing import Annotated

import typer

from station.cli.output import warn
from station.errors import InputError


def simulate_dealer(
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port on loopback; 0 takes any.")] = 0,
    pty: Annotated[bool, typer.Option("--pty", help="Use a pseudo-terminal instead.")] = False,
    faults: Annotated[
        bool, typer.Option("--faults", help="Jam, misread, lose bytes and lose power.")
    ] = False,
    seed: Annotated[int, typer.Option(help="Chooses the shuffles and the faults.")] = 0,
    seconds: Annotated[int, typer.Option(min=0, max=600, help="How long a board takes.")] = 5,
    names: Annotated[bool, typer.Option("--names", help="Report card names, not code modules.")] = False,
) -> None:
    """Run a simulated dealing machine, with somebody to load it, and print its port."""
    from firmware_bridge.simulator import FAULTY, Simulator
    from station.decks import load_deck
    from station.settings import load_settings

    machine = Simulator(
        load_deck(load_settings().camera.deck).modules,
        seed=seed,
        faults=FAULTY if faults else None,
        card_seconds=seconds / 52,
        marks="names" if names else "modules",
        port="terminal" if pty else port,
    )
    _run_until_stopped(machine, "a pseudo-terminal" if pty else f"port {port}", lambda: machine.url, "dealer")


def simulate_bridgemates(
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port on loopback; 0 takes any.")] = 0,
    pipe: Annotated[
        str, typer.Option(help="Use the pipe of this path instead; 'pipe' is Control Software's own.")
    ] = "",
    faults: Annotated[bool, typer.Option("--faults", help="Be slow, drop, repeat and restart.")] = False,
    seed: Annotated[int, typer.Option(help="Chooses the results and the faults.")] = 0,
    seconds: Annotated[float, typer.Option(min=0.01, max=600, help="The time between results.")] = 2,
) -> None:
    """Run a stand-in for Bridgemate Control Software, with players at its tables, and print its address."""
    from drivers.bridgemate.simulator import UNRELIABLE, ConnectorStandIn
    from station.demo.bridgemates import players_at

    stand_in = ConnectorStandIn(faults=UNRELIABLE if faults else None, seed=seed, port=port, pipe=pipe)
    with players_at(stand_in.software, seconds, seed):
        _run_until_stopped(stand_in, pipe or f"port {port}", lambda: stand_in.address, "Data Connector")


def _run_until_stopped(
    device: AbstractContextManager[object], place: str, address: Callable[[], str], name: str
) -> None:
    with ExitStack() as running, suppress(KeyboardInterrupt):
        try:
            running.enter_context(device)
        except OSError as error:
            raise InputError(
                f"{place} cannot be used: {os.strerror(error.errno) if error.errno else error}"
            ) from None
        print(address(), flush=True)
        warn(f"the simulated {name} is on that port until you press Ctrl+C")
        while True:
            time.sleep(1)
