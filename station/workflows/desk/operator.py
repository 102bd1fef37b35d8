"""Passing the dealing machine's requests to the person beside it, and their answers back."""

import threading
import uuid
from collections.abc import Callable
from contextlib import AbstractContextManager

from drivers.dealer import Dealer, Dealt, Failed, ReadBack, Request, Stopped, Unknown
from station.bridge import Deal
from station.workflows.desk.view import Choice, Mood, News


class Attendant:
    """Turns the machine's requests into a job's news, and a choice into the confirmation of one."""

    def __init__(self, step: Callable[[], AbstractContextManager[None]], say: Callable[[News], None]) -> None:
        self._step, self._say = step, say
        self.request: Request | None = None
        self.cards = 0
        self._confirmed = False

    def deal(
        self, dealer: Dealer, token: str, deal: Deal, stop: threading.Event
    ) -> Dealt | Stopped | Unknown | Failed:
        self._count(0)
        return dealer.deal(token, deal.scan().names(), operator=self, on_card=self._count, stop=stop)

    def read_back(self, dealer: Dealer, stop: threading.Event) -> ReadBack | Stopped | Unknown | Failed:
        """Have the machine read a board. That changes no tray, so the token is not stored."""
        self._count(0)
        return dealer.read_back(uuid.uuid4().hex, operator=self, on_card=self._count, stop=stop)

    def ask(self, request: Request | None) -> None:
        with self._step():
            self.request, self._confirmed = request, False
            self._say(News(request.text, Mood.WARN if request.confirm else Mood.CALM) if request else News())

    def confirmed(self) -> bool:
        return self._confirmed

    def _count(self, cards: int) -> None:
        with self._step():
            self.cards = cards

    def choices(self) -> tuple[Choice, ...]:
        if self.request and self.request.confirm and not self._confirmed:
            return (Choice("done", "I have done that", self._confirm, awaited=True, on_enter=True),)
        return ()

    def _confirm(self) -> None:
        self._confirmed = True
