"""The switch for phones, and what is known of whether they get through."""

import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from station.errors import StorageError
from station.store.journal import Journal

_NOTE = "phones"
_PATIENCE_SECONDS = 120
_MOST_COUNTED = 1000


class Phones:
    """Only the event loop changes it."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.switch: Callable[[bool], Awaitable[None]] | None = None
        """Lets phones in or shuts them out. Under ``--lan`` there is none, and they stay on."""
        self.callers: set[str] = set()
        """The addresses of the other devices that have got through since phones were switched on."""
        self._clock = clock
        self._on_since: float | None = None

    def switched(self, on: bool) -> None:
        self.callers.clear()
        self._on_since = self._clock() if on else None

    def heard_from(self, address: str) -> None:
        if len(self.callers) < _MOST_COUNTED:
            self.callers.add(address)

    @property
    def seem_blocked(self) -> bool:
        """Whether phones have been switched on for a while, and none has got through."""
        return (
            self._on_since is not None
            and not self.callers
            and self._clock() - self._on_since > _PATIENCE_SECONDS
        )


def remember(journal: Journal, on: bool) -> None:
    """Keep the switch's position for the shortcut's next start. A full disk does not stop it working now."""
    with suppress(StorageError):
        journal.keep_note(_NOTE, "on" if on else "off")


def left_on(journal: Journal) -> bool:
    return journal.note(_NOTE) == "on"
