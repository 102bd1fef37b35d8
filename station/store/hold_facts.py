"""The fact that stops a board from being played until the director has looked at it."""

from station.store.fact import Fact


class BoardHeld(Fact):
    """The director held a tray, or with `held` false let it go."""

    kind = "evening.hold"
    board: int
    section: str
    copy_number: int
    held: bool
