"""A station with nothing real attached: temporary data, a simulated machine and a rendered camera."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from firmware_bridge.simulator import Simulator
from station.decks import load_deck
from station.demo import sessions
from station.demo.demonstrator import Demonstrator
from station.settings import save_settings
from station.web.console import Console

_CARD_SECONDS = 0.06
"""Slow enough to watch, and about as quick as a real machine."""


@contextmanager
def staged(say: Callable[[str], None], *, lan: bool = False) -> Iterator[Console]:
    """A console that holds one finished session and one in play. `say` is told of each step."""
    with (
        tempfile.TemporaryDirectory(prefix="station-demo-", ignore_cleanup_errors=True) as folder,
        Simulator(load_deck().modules, card_seconds=_CARD_SECONDS) as machine,
    ):
        config = Path(folder, "config")
        save_settings({"club": {"name": "Demonstration club"}, "dealer": {"port": machine.url}}, config)
        with Console.open(Path(folder, "data"), config, lan=lan) as console:
            say("Last week: photographing 21 boards with the card renderer, and reading them...")
            sessions.last_week(console.club)
            say("Tonight: dealing 24 boards on the simulated machine, and playing four rounds...")
            sessions.tonight(console.club)
            with Demonstrator(console.club, machine) as demonstrator:
                console.desk.equip = demonstrator.equip
                yield console
