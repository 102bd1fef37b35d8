"""Reading the tables' pictures, and keeping each draft for the phone that sent it."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from station.card_reader import reader_for
from station.decks import load_deck
from station.errors import NotFoundError
from station.settings import load_settings
from station.store.journal import By
from station.workflows.desk.scan.pictures import read_photo
from station.workflows.pictures.album import Album
from station.workflows.pictures.allowance import Allowance
from station.workflows.pictures.delivery import deliver
from station.workflows.pictures.draft import PictureDraft
from station.workflows.pictures.tasks import PictureTask
from station.workflows.state.club import Club

DRAFT_SECONDS = 300
"""How long a draft is kept while nobody touches it. The phone may be picked up by the next pair."""


@dataclass(frozen=True)
class _Kept:
    session: int
    draft: PictureDraft
    touched: float


class PhoneScanner:
    """Safe to share between threads.

    A draft is found by a random key that only its own phone is given. The table's link is not enough, since
    pairs who have yet to play the board may have that too.
    """

    def __init__(
        self, club: Club, config: Path, readers: ThreadPoolExecutor, clock: Callable[[], float]
    ) -> None:
        self.album, self.allowance = Album(club), Allowance(clock)
        self._club, self._config, self._readers, self._clock = club, config, readers, clock
        self._kept: dict[str, _Kept] = {}
        self._lock = threading.RLock()

    @staticmethod
    @contextmanager
    def open(
        club: Club, config: Path, clock: Callable[[], float] = time.monotonic
    ) -> Iterator["PhoneScanner"]:
        # One picture at a time, in a thread of its own, leaves the other processors to the results.
        readers = ThreadPoolExecutor(1, "table-pictures")
        scanner = PhoneScanner(club, config, readers, clock)
        try:
            with scanner.album.tended():
                yield scanner
        finally:
            readers.shutdown(cancel_futures=True)

    def read(self, session: int, task: PictureTask, data: bytes) -> Future[str | None]:
        """Read a picture in its turn, and give its draft's key. One hand is sent at once, and has none."""

        def work() -> str | None:
            reader = reader_for(load_deck(load_settings(self._config).camera.deck, self._config))
            draft = PictureDraft.of(task, read_photo(data, "Your picture", reader))
            if draft.is_one_hand:
                self._deliver(session, draft)
                return None
            self._keep(key := secrets.token_urlsafe(16), session, draft)
            return key

        return self._readers.submit(work)

    def draft(self, key: str) -> PictureDraft:
        """Raises `NotFoundError`."""
        return self._find(key).draft

    def correct(self, key: str, correction: str) -> None:
        with self._lock:
            kept = self._find(key)
            self._keep(key, kept.session, kept.draft.with_correction(correction))

    def send(self, key: str) -> None:
        """Store a draft's cards, and forget it."""
        kept = self._find(key)
        self._deliver(kept.session, kept.draft)
        with self._lock:
            self._kept.pop(key, None)

    def _deliver(self, session: int, draft: PictureDraft) -> None:
        scan, read = draft.to_send()
        with self.album.adding(session, draft.picture.jpeg) as file:
            deliver(self._club, By(f"table {draft.task.line.table}"), session, draft.task, scan, read, file)

    def _keep(self, key: str, session: int, draft: PictureDraft) -> None:
        """Keep a draft in place of any other for the same task, and drop those that have run out."""
        with self._lock:
            self._kept = {
                other: kept
                for other, kept in self._kept.items()
                if self._is_fresh(kept)
                and (kept.session, kept.draft.task.line.id) != (session, draft.task.line.id)
            } | {key: _Kept(session, draft, self._clock())}

    def _find(self, key: str) -> _Kept:
        if (kept := self._kept.get(key)) and self._is_fresh(kept):
            return kept
        raise NotFoundError(
            "That picture has been sent, replaced or left too long. Go back to the table's page."
        )

    def _is_fresh(self, kept: _Kept) -> bool:
        return self._clock() - kept.touched < DRAFT_SECONDS
