"""How many pictures the tables may send, so that no phone can keep the station from taking results."""

import time
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from station.errors import TooManyTriesError
from station.limits import MAX_PICTURES_AT_ONCE, MAX_TABLE_PICTURES

_WINDOW_SECONDS = 300


class Allowance:
    """For the event loop alone."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._sent: defaultdict[Hashable, deque[float]] = defaultdict(
            lambda: deque(maxlen=MAX_TABLE_PICTURES)
        )
        self._under_way: list[Hashable] = []

    @contextmanager
    def turn(self, table: Hashable) -> Iterator[None]:
        """Count one picture while it is received and read. Raises `TooManyTriesError`."""
        sent = self._sent[table]
        if len(sent) == sent.maxlen and self._clock() - sent[0] < _WINDOW_SECONDS:
            raise TooManyTriesError(
                "This table has sent many pictures. Put the cards back, and call the director."
            )
        # A second is allowed, since a phone that has lost the network leaves its first hanging.
        if self._under_way.count(table) >= 2 or len(self._under_way) >= MAX_PICTURES_AT_ONCE:
            raise TooManyTriesError("The station is busy with other pictures. Send it again in a moment.")
        sent.append(self._clock())
        self._under_way.append(table)
        try:
            yield
        finally:
            self._under_way.remove(table)
