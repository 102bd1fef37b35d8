"""Makeable contracts, solved in the background and stored by deal."""

import threading
from collections.abc import Iterable
from contextlib import suppress
from typing import Self

from station import solver
from station.bridge import Board, Deal
from station.bridge.analysis import Makeable
from station.errors import StationError, StorageError
from station.workflows.state.club import Club


class Analyst:
    """Owns the solver, and the one thread that feeds it. Without the solver it still gives stored tables."""

    def __init__(self, club: Club) -> None:
        self._journal = club.journal
        self.available = solver.available()
        self.problem = ""
        """Why the last deal that failed was not solved."""
        self._solver = solver.Solver()
        self._waiting: dict[Deal, None] = {}
        self._solved: dict[Deal, Makeable] = {}
        self._failed: set[Deal] = set()
        self._work = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="analyst", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._work:
            self._closed = True
            self._work.notify()
        self._solver.close()
        self._thread.join()

    def makeable(self, boards: Iterable[Board]) -> dict[int, Makeable]:
        """Return the tables that are ready, by board number, and queue the other deals."""
        ready = {}
        for board in boards:
            if table := self._known(board.deal):
                ready[board.number] = table
            elif self.available and board.deal not in self._failed:
                with self._work:
                    self._waiting[board.deal] = None
                    self._work.notify()
        return ready

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def _run(self) -> None:
        while deal := self._next():
            try:
                if not self._known(deal):
                    self._keep(deal, self._solver.solve(deal))
            except StationError as error:
                self.problem = str(error)
                self._failed.add(deal)
            with self._work:
                del self._waiting[deal]

    def _known(self, deal: Deal) -> Makeable | None:
        if deal not in self._solved and (text := self._journal.note(_note_name(deal))):
            self._solved[deal] = Makeable.from_text(text)
        return self._solved.get(deal)

    def _keep(self, deal: Deal, table: Makeable) -> None:
        self._solved[deal] = table
        with suppress(StorageError):  # On a full disk it is still shown tonight, and solved again next time.
            self._journal.keep_note(_note_name(deal), table.text())

    def _next(self) -> Deal | None:
        with self._work:
            self._work.wait_for(lambda: self._waiting or self._closed)
            return None if self._closed else next(iter(self._waiting))


def _note_name(deal: Deal) -> str:
    return f"makeable {deal.pbn()}"
