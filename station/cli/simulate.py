"""``station simulate-dealer``."""

import os
import time
from contextlib import ExitStack, suppress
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
    with ExitStack() as running, suppress(KeyboardInterrupt):
        try:
            running.enter_context(machine)
        except OSError as error:
            place = "a pseudo-terminal" if pty else f"port {port}"
            raise InputError(
                f"{place} cannot be used: {os.strerror(error.errno) if error.errno else error}"
            ) from None
        print(machine.url, flush=True)
        warn("the simulated dealer is on that port until you press Ctrl+C")
        while True:
            time.sleep(1)
