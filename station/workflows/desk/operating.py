"""The person at the dealing machine, as its driver sees one."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from drivers.dealer import Request
from station.workflows.desk.view import Choice, Mood, News


class Attendant:
    """Turns the machine's requests into a job's news, and a choice into the confirmation of one."""

    def __init__(self, step: Callable[[], AbstractContextManager[None]], say: Callable[[News], None]) -> None:
        self._step, self._say = step, say
        self.request: Request | None = None
        self.cards = 0
        self._confirmed = False

    def ask(self, request: Request | None) -> None:
        with self._step():
            self.request, self._confirmed = request, False
            self._say(News(request.text, Mood.WARN if request.confirm else Mood.CALM) if request else News())

    def confirmed(self) -> bool:
        return self._confirmed

    def count(self, cards: int) -> None:
        with self._step():
            self.cards = cards

    def choices(self) -> tuple[Choice, ...]:
        if self.request and self.request.confirm and not self._confirmed:
            return (Choice("done", "I have done that", self._confirm, awaited=True, on_enter=True),)
        return ()

    def _confirm(self) -> None:
        self._confirmed = True
