"""A station with nothing real attached: temporary data, a rendered camera, and simulated machines."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from drivers.bridgemate.simulator import ConnectorStandIn
from firmware_bridge.simulator import Simulator
from station.bridge import EventKind
from station.decks import load_deck
from station.demo import sessions
from station.demo.bridgemates import players_at
from station.demo.demonstrator import Demonstrator
from station.demo.swiss import swiss_tonight
from station.demo.teams import teams_tonight
from station.settings import save_settings
from station.web.console import Console
from station.workflows.bridgemates.address import ConnectorAddress
from station.workflows.state.club import Club

_CARD_SECONDS = 0.06
"""Slow enough to watch, and about as quick as a real machine."""
_RESULT_SECONDS = 3


@contextmanager
def staged(
    say: Callable[[str], None], *, lan: bool = False, event: EventKind = EventKind.PAIRS
) -> Iterator[Console]:
    """A console that holds a session of this kind in play. `say` is told of each step."""
    with (
        tempfile.TemporaryDirectory(prefix="station-demo-", ignore_cleanup_errors=True) as folder,
        Simulator(load_deck().modules, card_seconds=_CARD_SECONDS) as machine,
        ConnectorStandIn() as stand_in,
        players_at(stand_in.software, _RESULT_SECONDS),
    ):
        config = Path(folder, "config")
        save_settings({"club": {"name": "Demonstration club"}, "dealer": {"port": machine.url}}, config)
        with Console.open(Path(folder, "data"), config, lan=lan) as console:
            console.connector_address = ConnectorAddress(config)
            console.connector_address.save(stand_in.address, "", "")
            _play(console.club, event, say)
            with Demonstrator(console.club, machine) as demonstrator:
                console.desk.equip = demonstrator.equip
                yield console


def _play(club: Club, event: EventKind, say: Callable[[str], None]) -> None:
    if event.is_swiss:
        say(f"Tonight: playing two rounds of {event.label}. The third is waiting under Draw...")
        swiss_tonight(club, event)
    elif event is EventKind.TEAMS:
        say("Tonight: playing four rounds of teams. Two matches can still be saved: see Findings...")
        teams_tonight(club)
    else:
        say("Last week: photographing 21 boards with the card renderer, and reading them...")
        sessions.last_week(club)
        say("Tonight: dealing 24 boards on the simulated machine, and playing four rounds...")
        sessions.tonight(club)
