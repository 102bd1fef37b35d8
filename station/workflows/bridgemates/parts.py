"""What the Bridgemates are told besides the movement and the results: at the start, and at each change."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from bridgemate_dataconnector.dto import ScoringProgramDataConnectorCommands as Command

from drivers.bridgemate.connector import Message
from station.bridge import Board
from station.store.bridgemate_facts import BridgematesSet
from station.workflows.bridgemates import messages, seats
from station.workflows.bridgemates.mirror import Mirror
from station.workflows.state.session import Session


@dataclass(frozen=True)
class Part:
    name: str
    command: Command
    field: str
    """Its place in the event that starts them."""
    wanted: Callable[[Session, Mirror], Mapping[Any, Any]]
    message: Callable[[str, Any, Any], Message]

    def messages(self, guid: str, wanted: Mapping[Any, Any], told: Mapping[Any, Any]) -> list[Message]:
        return [self.message(guid, key, value) for key, value in wanted.items() if value != told.get(key)]


def _boards(session: Session, mirror: Mirror) -> dict[tuple[str, int], Board]:
    return {(min(mirror.movements), number): board for number, board in session.results.boards.items()}


def _settings(session: Session, mirror: Mirror) -> dict[str, BridgematesSet]:
    """Return each section's settings. In a match, another table's result would give the score away."""
    shown = mirror.settings.show_results and not session.kind.has_matches
    chosen = mirror.settings.model_copy(update={"show_results": shown})
    return {section: chosen for section in mirror.movements if not mirror.on_its_way(section)}


PARTS = (
    Part("the members", Command.PutPlayerData, "player_data", seats.numbered_players, messages.player),
    Part("the names", Command.PutParticipations, "participations", seats.wanted_seats, messages.seat),
    Part("the hands", Command.PutHandrecords, "handrecords", _boards, messages.hands),
    Part(
        "the settings", Command.PutBridgemate2Settings, "bridgemate2_settings", _settings, messages.settings_2
    ),
    Part(
        "the settings", Command.PutBridgemate3Settings, "bridgemate3_settings", _settings, messages.settings_3
    ),
)
"""In the order in which they must be sent: a player's number has to be known before it is seated."""
