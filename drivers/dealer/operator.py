"""What the driver asks of the person at the machine."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Protocol


class Need(StrEnum):
    LOAD_PACK = auto()
    TAKE_BOARD = auto()
    """The board of this job is dealt, and goes into its tray."""
    TAKE_EARLIER_BOARD = auto()
    """An earlier job's board is still in the pockets."""
    CLEAR_TRACK = auto()
    """After a jam, a double feed or an unread card."""
    GATHER = auto()
    """The cards in the machine are no board, and go back into the hopper."""
    LOAD_HAND = auto()
    RETURN_HANDS = auto()
    """The hands of a read-back, finished or not, go back into their tray."""
    RECONNECT = auto()


@dataclass(frozen=True)
class Request:
    need: Need
    text: str
    """A sentence or two for the person. It names no card."""
    confirm: bool = False
    """Whether the person must say that it is done. Otherwise the machine sees that for itself."""
    hand: str = ""
    """For `Need.LOAD_HAND`: N, E, S or W."""


class Operator(Protocol):
    """A person, as the driver sees one. It calls these on its own thread, and neither may block."""

    def ask(self, request: Request | None) -> None:
        """Show a request in place of the last, and forget any confirmation. None: nothing is needed now."""

    def confirmed(self) -> bool:
        """Whether the person has said, since it was shown, that the request is done."""


class Messenger:
    """Passes on only what has changed, so that a job may repeat itself as often as it likes."""

    def __init__(self, operator: Operator, on_card: Callable[[int], None]) -> None:
        self._operator, self._on_card = operator, on_card
        self._shown: tuple[Request, object] | None = None
        self._count = 0

    def ask(self, request: Request, occasion: object = None) -> bool:
        """Return whether the request has been confirmed. On another occasion it must be confirmed anew."""
        if self._shown != (request, occasion):
            self._shown = request, occasion
            self._operator.ask(request)
        return request.confirm and self._operator.confirmed()

    def withdraw(self) -> None:
        if self._shown:
            self._shown = None
            self._operator.ask(None)

    def show_progress(self, count: int) -> None:
        if count != self._count:
            self._count = count
            self._on_card(count)


LOAD_PACK = Request(Need.LOAD_PACK, "Put one pack in the hopper.")
TAKE_BOARD = Request(Need.TAKE_BOARD, "Dealt. Move the four hands into the board's tray.")
TAKE_EARLIER_BOARD = Request(
    Need.TAKE_EARLIER_BOARD,
    "The board that was dealt before is still in the machine. Put it in its own tray.",
)
RETURN_HANDS = Request(Need.RETURN_HANDS, "Put the hands that were read back into their own tray.")
RECONNECT = Request(Need.RECONNECT, "The dealer does not answer. Check its cable and its power.")


def clear_track(trouble: str) -> Request:
    action = "Put whatever is in the track back in the hopper, and leave the pockets alone."
    return Request(Need.CLEAR_TRACK, f"{trouble} {action}", confirm=True)


def gather(trouble: str) -> Request:
    action = "Put the whole pack back in the hopper, from the pockets, the track and any cards taken out."
    return Request(Need.GATHER, f"{trouble} {action}", confirm=True)


def restore_hands(trouble: str) -> Request:
    action = "Put each hand back in its tray; cards in the hopper or the track are of the hand loaded last."
    return Request(Need.RETURN_HANDS, f"{trouble} {action}", confirm=True)


def load_hand(hand: str) -> Request:
    name = {"N": "North", "E": "East", "S": "South", "W": "West"}[hand]
    # Before the first hand, a loaded hopper may well be a pack left there for dealing.
    return Request(Need.LOAD_HAND, f"Put {name}'s cards, and no others, in the hopper.", hand == "N", hand)
