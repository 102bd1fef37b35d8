"""What every job has in common.

A job is changed by several threads: its device's, and those of the requests that bring what is typed and
pressed. Every change is a *step*, made under the job's lock, and ends by handing a new `View` to whoever is
listening. So views come in order, none is missed, and a step never waits for a device.
"""

import secrets
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress

from drivers.source import Ended, LabelSeen, Sighting
from station.errors import ConflictError, StationError, StorageError
from station.workflows.desk.equipment import Equipment, Means
from station.workflows.desk.scan.pictures import Photo
from station.workflows.desk.view import Mood, News, Scene, View

POLL_SECONDS = 0.1
"""How long a device is waited for before its thread looks whether the job has been stopped."""

_SECRET_SECONDS = 120

Work = Callable[[], None]


class Job(ABC):
    """A piece of work with the cards. Its public methods may be called from any thread."""

    box: int | None = None
    """The box that it is about, if there is one yet."""
    session: int | None = None
    """The session in which what it finds is evidence."""
    _wants_layouts = False
    """Whether its camera looks at cards that are laid out, and not at one at a time."""

    def __init__(self, means: Means) -> None:
        self.id = secrets.token_hex(6)
        self.means = means
        self.failure = ""
        """Why the job could not go on, if it ended for that reason."""
        self._lock = threading.RLock()
        self._over = threading.Event()
        self._listeners: list[Callable[[View], None]] = []
        self._news, self._news_number, self._trouble = News(), 0, ""
        self._idle_timer: threading.Timer | None = None

    @property
    @abstractmethod
    def name(self) -> str:
        """Such as ``Checking box Red``."""

    @abstractmethod
    def _scene(self) -> Scene: ...

    @abstractmethod
    def _see(self, sighting: Sighting) -> None:
        """Take in one sighting. A `StationError` becomes the news."""

    def _begin(self) -> None:  # noqa: B027
        """Store the start of the job. This is called once its device has answered."""

    def _leave_unfinished(self) -> None:  # noqa: B027
        """Store or report the work in hand, as the job is stopped."""

    @contextmanager
    def connect(self, equipment: Equipment) -> Iterator[Work]:
        """Open the job's device, and yield the function for its thread to run."""
        with closing(equipment.source(self.means, self._alarm, laid_out=self._wants_layouts)) as source:
            yield lambda: self._follow(source.watch)

    def begin(self) -> None:
        """Start the job. Raises `StationError`, having stored nothing, if it cannot be done."""
        with self._lock:
            self._begin()

    @property
    def over(self) -> bool:
        return self._over.is_set()

    @property
    def finished(self) -> bool:
        """Whether its work is done. It may still be open, so that the last step can be undone."""
        return self.over

    def view(self) -> View:
        with self._lock:
            return View(self._scene(), self._news, self._news_number, self._trouble, self.over)

    @contextmanager
    def listening(self, listener: Callable[[View], None]) -> Iterator[None]:
        """Give `listener` the present view and every later one. It must be quick."""
        with self._lock:
            self._listeners.append(listener)
            listener(self.view())
        try:
            yield
        finally:
            with self._lock:
                self._listeners.remove(listener)

    def see(self, sighting: Sighting) -> None:
        """Take a card, a label or typed text. A choice's word makes that choice, and so may a bare Enter."""
        with self._step():
            if not self.over and not (isinstance(sighting, LabelSeen) and self._chose(sighting.text)):
                self._see(sighting)

    def show(self, photo: Photo) -> None:
        """Take a picture. Raises `ConflictError` if the job has no use for one."""
        raise ConflictError("No picture is wanted here.")

    def choose(self, word: str) -> None:
        """Make a choice. One that is no longer on offer, as after a double tap, does nothing."""
        with self._step():
            if not self.over:
                self._chose(word)

    def stop(self, failure: str = "") -> None:
        with self._step():
            was_open = not self.over
            self._over.set()
            self._trouble = ""
            if failure:
                self.failure = failure
                self._say(News(failure, Mood.BAD))
            if was_open:
                self._leave_unfinished()

    def _chose(self, text: str) -> bool:
        for choice in self._scene().choices:
            if choice.word == text.casefold() or (choice.on_enter and not text):
                choice.act()
                return True
        return not text

    @contextmanager
    def _step(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except StationError as error:
                self._say(News(str(error), Mood.BAD))
            view = self.view()
            for listener in self._listeners:
                listener(view)

    def _say(self, news: News) -> None:
        self._news = news
        self._news_number += 1

    def _confide(self, news: News) -> None:
        """Show secret news for two minutes, so that it is gone when the director comes back."""
        self._say(news)
        self._when_idle(lambda: self._say(News()))

    def _when_idle(self, act: Callable[[], None], times: float = 1) -> None:
        """Take a step after so many `times` the usual wait, unless there has been other news by then."""
        number = self._news_number

        def step() -> None:
            with suppress(StorageError), self._step():  # The data may have been closed by now.
                if self._news_number == number:
                    act()

        if self._idle_timer:
            self._idle_timer.cancel()
        self._idle_timer = threading.Timer(times * _SECRET_SECONDS, step)
        self._idle_timer.daemon = True
        self._idle_timer.start()

    def _alarm(self, trouble: str) -> None:
        with self._step():
            self._trouble = trouble

    def _follow(self, watch: Callable[[float], Sighting | None]) -> None:
        while not self.over:
            if sighting := watch(POLL_SECONDS):
                self.see(sighting)
            if isinstance(sighting, Ended):
                return
