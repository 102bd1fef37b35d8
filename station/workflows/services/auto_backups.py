"""Backups that nobody has to remember."""

import threading
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from station.errors import StationError
from station.store import backups, carried_files
from station.store.fact import Fact
from station.store.journal import Record
from station.store.session_facts import PhaseSet
from station.workflows.state.club import Club

_EVERY_SECONDS = 300


class Safekeeper:
    """Backs up whatever the newest backup lacks.

    It looks on starting, every five minutes, when a session starts or ends, and on stopping.
    """

    def __init__(self, club: Club, config: Path | None = None, every: float = _EVERY_SECONDS) -> None:
        self._journal = club.journal
        self._config = config
        self._every = every
        self._saved = backups.newest_backup_holds(club.journal.folder)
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
        self.look()

    def look(self) -> None:
        """Make a backup if anything has changed since the last."""
        try:
            self._journal.retry_postponed()
            present = self._journal.head(), carried_files.files_in(self._config)
            if present != self._saved:
                backups.back_up_automatically(self._journal.folder, self._config)
            self._saved, self.problem = present, ""
        except StationError as error:
            self.problem = f"The automatic backup failed. {error}"

    def _notice(self, records: Sequence[Record[Fact]]) -> None:
        if self._journal.has_postponed or any(isinstance(record.fact, PhaseSet) for record in records):
            self._due.set()

    def _run(self) -> None:
        backups.clear_drafts(self._journal.folder)
        while not self._closed:
            self.look()
            self._due.wait(self._every)
            self._due.clear()
