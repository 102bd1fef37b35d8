"""Keeps a Windows laptop from sleeping during play, when nobody touches it and the tables need it."""

import ctypes
import sys
import time
from collections.abc import Callable

_AWAKE_SECONDS = 3600
_SYSTEM_REQUIRED = 1


def restart_idle_timer() -> None:
    """Put sleep off as a key press would. The screen may still go dark, and closing the lid still sleeps."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetThreadExecutionState(_SYSTEM_REQUIRED)


class Wakefulness:
    """Holds for an hour after anything is stored, so that a station that is forgotten lets the laptop go."""

    def __init__(self, head: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._head, self._clock = head, clock
        self._until = 0.0

    def is_needed(self, head: int) -> bool:
        """Say whether the computer should stay awake, given the journal's newest fact."""
        if head != self._head:
            self._head, self._until = head, self._clock() + _AWAKE_SECONDS
        return self._clock() < self._until
