"""Reading boards back through the dealing machine, on the machine's own thread."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager

from drivers.dealer import Dealer, ReadBack
from station.bridge import Scan
from station.workflows.desk.job import POLL_SECONDS
from station.workflows.desk.operator import Attendant
from station.workflows.desk.view import Mood, News


class MachineReader:
    """Reads one board each time it is woken. `take` is given the scan, or why there is none, in a `step`."""

    def __init__(
        self,
        step: Callable[[], AbstractContextManager[None]],
        say: Callable[[News], None],
        over: threading.Event,
        take: Callable[[Scan | News], None],
    ) -> None:
        self.attendant = Attendant(step, say)
        self._step, self._over, self._take = step, over, take
        self._wanted = threading.Event()

    def wake(self) -> None:
        self._wanted.set()

    def serve(self, dealer: Dealer) -> None:
        """Read boards until the job is over."""
        while not self._over.is_set():
            if self._wanted.wait(POLL_SECONDS):
                read = self.attendant.read_back(dealer, self._over)
                with self._step():
                    self._wanted.clear()
                    self._take(
                        Scan.from_names(read.hands)
                        if isinstance(read, ReadBack)
                        else News(read.reason, Mood.WARN)
                    )
