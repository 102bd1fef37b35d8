"""What has passed between a session and the Bridgemates, in the stream ``bridgemates/ID``.

What a result does to the session is in the same action, in the session's own stream. The named tuples are
stored as lists, so the order of their fields is the stored format. Their numbers are the Data Connector's.
"""

from typing import NamedTuple

from station.store.fact import Fact


def bridgemate_stream(session: int) -> str:
    return f"bridgemates/{session}"


class KeyedAt(NamedTuple):
    """Where a Bridgemate keeps one result."""

    section: str
    table: int
    round: int
    board: int


class KeyedResult(NamedTuple):
    """A result as a Bridgemate keeps it, with the numbers that it shows for the pairs."""

    ns: int
    ew: int
    level: int
    denomination: int = 0
    stake: int = 0
    declarer: int = 0
    tricks: int = 0
    lead_suit: int = 0
    lead_rank: int = 0
    switched: bool = False


class TableRound(NamedTuple):
    """One round on a Bridgemate: the numbers that it shows, and whose they are. 0 is nobody, or no board."""

    table: int
    round: int
    ns: int = 0
    ew: int = 0
    first_board: int = 0
    last_board: int = 0
    ns_id: int = 0
    ew_id: int = 0
    copy: int = 1


class BridgematesReset(Fact):
    """The director had the Bridgemates wiped and given the session. Earlier facts of the stream are void."""

    kind = "bridgemates.reset"
    guid: str
    scoring_method: int


class BridgematesSet(Fact):
    """What the Bridgemates ask and show."""

    kind = "bridgemates.settings"
    leads: bool = True
    member_numbers: bool = True
    show_results: bool = False
    players_correct: bool = False
    pin: str = "0000"


class LinkSwitched(Fact):
    """The director stopped the link, or carried on."""

    kind = "bridgemates.switched"
    on: bool


class LastResultsRead(Fact):
    """The queue was emptied after play had ended."""

    kind = "bridgemates.last_read"


class RoundsSent(Fact):
    """A section's movement is about to be sent."""

    kind = "bridgemates.rounds"
    section: str
    rounds: tuple[TableRound, ...]
    winners: int
    more_to_come: bool
    """A Swiss has rounds yet to be drawn, for which the Bridgemates must wait."""


class RoundsTaken(Fact):
    """The section's latest movement has arrived, and all that was keyed before it has been read."""

    kind = "bridgemates.rounds_taken"
    section: str


class ResultsPut(Fact):
    """Results are about to be sent. None erases one."""

    kind = "bridgemates.put"
    results: tuple[tuple[KeyedAt, KeyedResult | None], ...]


class ResultKeyed(Fact):
    """One item of the queue of results."""

    kind = "bridgemates.result"
    at: KeyedAt
    result: KeyedResult | None
    """None for an erasure."""
    batch: int
    """The Data Connector's number for the last item that came with it."""
    problem: str = ""
    """Why it could not be followed."""


class SeatKeyed(Fact):
    """One item of the queue of players."""

    kind = "bridgemates.seat"
    section: str
    table: int
    round: int
    direction: int
    text: str
    """The number or name. Empty if the seat was emptied."""
    batch: int
