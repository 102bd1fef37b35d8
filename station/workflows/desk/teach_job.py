"""Teaching the station a deck with another code table."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from drivers.source import Ended, Sighting
from station.bridge import DECK
from station.decks import deck_names, load_deck, save_deck
from station.errors import ConflictError, InputError, NotFoundError
from station.settings import save_settings
from station.workflows.desk.equipment import Equipment, Means
from station.workflows.desk.job import POLL_SECONDS, Job, Work
from station.workflows.desk.view import Choice, Mood, News, Scene

if TYPE_CHECKING:
    from drivers.live.lesson import DeckLesson, DeckProgress


class DeckTeaching(Job):
    """Learns a deck's codes. With `use`, the station then reads that deck. A bad name raises at once."""

    _lesson: DeckLesson

    def __init__(self, deck: str, config: Path | None, *, use: bool, replacing: bool = False) -> None:
        super().__init__(Means.CAMERA)
        self.deck, self._config, self._use = deck.strip(), config, use
        self.saved: Path | None = None
        if not self.deck:
            raise InputError("The deck's name is missing.")
        if self.deck.casefold() in map(str.casefold, deck_names(config)):
            if not replacing:
                raise ConflictError(
                    f"There is a deck called {self.deck}. Choose another name, or replace it."
                )
            return
        try:
            load_deck(self.deck, config)  # Only this can say whether the name is one that a deck may have.
        except NotFoundError:
            return

    @property
    def name(self) -> str:
        return f"Teaching the deck {self.deck}"

    def _scene(self) -> Scene:
        learnt = self._lesson.progress.learnt
        if self.over or learnt == len(DECK):
            return Scene(self.deck, "" if self.saved else "Nothing was saved.", progress=(learnt, len(DECK)))
        choices = (Choice("undo", "Undo", self._undo),) if learnt else ()
        return Scene(f"Show the {DECK[learnt].label}", choices=choices, progress=(learnt, len(DECK)))

    def _see(self, sighting: Sighting) -> None:
        """Ignore what is typed: only the camera can see a code."""

    def _undo(self) -> None:
        self._say(News(f"The {DECK[self._lesson.undo().learnt].label} is forgotten.", Mood.WARN))

    @contextmanager
    def connect(self, equipment: Equipment) -> Iterator[Work]:
        from drivers.live.lesson import DeckLesson

        with closing(DeckLesson(equipment.frames(self._alarm), equipment.reader)) as self._lesson:
            yield self._work

    def _work(self) -> None:
        while not self.over:
            progress = self._lesson.watch(POLL_SECONDS)
            if isinstance(progress, Ended):
                learnt = self._lesson.progress.learnt
                raise InputError(f"The video ended after {learnt} of the 52 cards, so nothing was saved.")
            if progress:
                self._learn(progress)

    def _learn(self, progress: DeckProgress) -> None:
        if progress.wanted is None:
            self.saved = save_deck(self.deck, self._lesson.table(), self._config)
            if self._use:
                save_settings({"camera": {"deck": self.deck}}, self._config)
        with self._step():
            if progress.problem:
                self._say(News(progress.problem, Mood.WARN))
            elif progress.wanted:
                self._say(News(f"The {DECK[progress.learnt - 1].label} is learnt."))
            else:
                in_use = ", and the station now reads it" if self._use else ""
                self._say(News(f"The deck {self.deck} is saved{in_use}.", Mood.GOOD))
                self._over.set()
