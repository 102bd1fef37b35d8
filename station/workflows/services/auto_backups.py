"""Backups that nobody has to remember."""

import threading
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Self

from station.errors import StationError
from station.store import backups
from station.store.fact import Fact
from station.store.journal import Record
from station.store.session_facts import PhaseSet
from station.workflows.state.club import Club

_EVERY_SECONDS = 300


class Safekeeper:
    """Backs up whatever the newest backup lacks.

    It does so on starting, every five minutes, when a session starts or ends, and on stopping.
    """

    def __init__(self, club: Club, every: float = _EVERY_SECONDS) -> None:
        self._journal = club.journal
        self._every = every
        self._saved = backups.backed_up_to(club.journal.folder)
        self.problem = ""
        """Why the last backup failed, for the console to show. Empty if it did not."""
        self._due = threading.Event()
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="safekeeper", daemon=True)
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        self._stack.enter_context(self._journal.listening(self._notice))
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()
        self._closed = True
        self._due.set()
        self._thread.join()
        self._back_up()

    def _notice(self, records: Sequence[Record[Fact]]) -> None:
        if any(isinstance(record.fact, PhaseSet) for record in records):
            self._due.set()

    def _run(self) -> None:
        while not self._closed:
            self._back_up()
            self._due.wait(self._every)
            self._due.clear()

    def _back_up(self) -> None:
        try:
            head = self._journal.head()
            if head != self._saved:
                backups.back_up_automatically(self._journal.folder)
                self._saved, self.problem = head, ""
        except StationError as error:
            self.problem = f"The automatic backup failed. {error}"
