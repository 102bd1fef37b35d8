"""Dealing a run by machine. The driver deals each board, and this job records which were dealt."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from drivers.dealer import Dealer, Dealt
from drivers.source import Sighting
from station.registry.trays import Origin
from station.workflows.desk.deal import runs
from station.workflows.desk.deal.run_job import DealingJob
from station.workflows.desk.deal.runs import DealingOrder, RunTray
from station.workflows.desk.equipment import Equipment, Means
from station.workflows.desk.job import POLL_SECONDS, Work
from station.workflows.desk.operator import Attendant
from station.workflows.desk.view import Choice, Mood, News, Scene
from station.workflows.state.club import Club


class MachineDealing(DealingJob):
    def __init__(self, club: Club, wanted: DealingOrder | int) -> None:
        super().__init__(club, Means.MACHINE, wanted)
        self._attendant = Attendant(self._step, self._say)
        self._ready = threading.Event()
        """Cleared while a board that failed waits for a decision."""
        self._ready.set()

    def _scene(self) -> Scene:
        progress = self.run.dealt, self.run.size
        if self.over or not self._queue:
            return Scene(self.run.deal_set.name, self.summary(), progress=progress)
        choices = self._attendant.choices()
        if not self._ready.is_set():
            choices = (
                Choice("again", "Deal it again", self._ready.set, awaited=True, on_enter=True),
                Choice("skip", "Skip this board", self._skip, awaited=True),
            )
        return Scene(
            self.run.title(self._queue[0]), "", choices, progress=progress, cards=self._attendant.cards
        )

    def last_word(self) -> str:
        return f"{self.view().news.message} {self.summary()}".strip()

    def _see(self, sighting: Sighting) -> None:
        """Ignore what is typed: the machine reads the cards itself."""

    def _skip(self) -> None:
        super()._skip()
        self._ready.set()

    @contextmanager
    def connect(self, equipment: Equipment) -> Iterator[Work]:
        with equipment.dealer() as dealer:
            yield partial(self._work, dealer)

    def _work(self, dealer: Dealer) -> None:
        while not self.over:
            if self._ready.wait(POLL_SECONDS) and not self.over:
                self._deal(dealer, self._queue[0])

    def _deal(self, dealer: Dealer, slot: RunTray) -> None:
        title = self.run.title(slot)
        token = runs.begin_board(self._club, self.run, slot, Origin.MACHINE)
        outcome = self._attendant.deal(dealer, token, self.run.deals[slot.board], self._over)
        if not isinstance(outcome, Dealt):
            runs.fail_board(self._club, self.run, slot, outcome.reason)
            with self._step():
                self._ready.clear()
                advice = ("Its cards count as unknown until it is dealt again or read back.",)
                self._say(News(f"{title} is not dealt. {outcome.reason}", Mood.WARN, advice))
            return
        runs.finish_board(self._club, self.run, slot, Origin.MACHINE)
        with self._step():
            self._move_on()
            left_in = "" if outcome.taken_out else " It is still in the machine: put it in its tray."
            self._say(News(f"{title} is dealt.{left_in}", Mood.GOOD))
            if not self._queue:
                self._over.set()
