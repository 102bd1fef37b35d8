"""All that the firmware needs of a machine. `board` does it with pins, and the simulator with lists."""

POCKETS = "NESW"


class Hardware:
    """A feeder, a code sensor, three gates and some flash. Every method returns within half a second."""

    marks = "modules"
    """What `read_codes` gives: ``modules`` (four hexadecimal digits) or ``names`` (such as ``SA``)."""
    model = ""
    serial = ""

    def hopper_loaded(self) -> bool:
        raise NotImplementedError

    def track_clear(self) -> bool:
        """Whether no card lies between the hopper and the pockets."""
        raise NotImplementedError

    def occupied_pockets(self) -> str:
        """Return the letters of the pockets that hold cards, in the order of `POCKETS`."""
        raise NotImplementedError

    def feed(self) -> int:
        """Move the hopper's bottom card to the sensor. Return how many arrived: 0, 1, or 2 for more."""
        raise NotImplementedError

    def read_codes(self) -> tuple[str | None, str | None]:
        """Read the marks at both ends of the card at the sensor. An unreadable one is None."""
        raise NotImplementedError

    def deliver(self, pocket: str) -> str | None:
        """Send that card to a pocket. Return the pocket that it was seen to enter, or None if it stuck."""
        raise NotImplementedError

    def load(self, slot: int) -> str | None:
        """Return what was last saved in a slot."""
        raise NotImplementedError

    def save(self, slot: int, text: str) -> None:
        """Keep text through a loss of power. An interrupted save leaves the old text or the new."""
        raise NotImplementedError
