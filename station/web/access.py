"""Who may do what.

On loopback alone, whoever is at the computer is the director. On a hall's network there are three kinds
of caller: the director, who has signed in; a table, whose link is signed for that table alone; and a
visitor. A path is the director's unless `is_open` names it, so a new page starts closed.
"""

import hashlib
import hmac
import ipaddress
import re
import secrets
import socket
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from station.errors import InputError, NotFoundError, TooManyTriesError
from station.store.journal import Journal
from station.workflows.play.lasting_cards import card_stock

COOKIE = "station_director"

_OPEN_PATHS = ("/static/", "/sign-in/", "/table/", "/card/", "/watch/", "/api/v1/sign-in/")
_NOT_OURS = "This is not one of the station's table links. Scan the code on the table card again."
_CODE_DIGITS = 8
_WINDOW_SECONDS = 300
_TRIES_FROM_ONE_ADDRESS = 5
_TRIES_FROM_ALL = 30


@dataclass(frozen=True)
class TableLink:
    session: int
    section: str
    table: int
    edition: int = 0
    """That of the lasting card which gave this link, or 0 for a card printed for one session."""


def own_name() -> str:
    """Return the name by which phones can find this computer without a name server."""
    return f"{socket.gethostname().lower().partition('.')[0]}.local"


def is_open(path: str) -> bool:
    """Return whether anybody in the hall may ask for this path."""
    return f"{path}/".startswith(_OPEN_PATHS)


def is_table_picture(path: str) -> bool:
    """Return whether a table sends its pictures to this path, which may therefore take a large body."""
    return re.fullmatch(r"/table/[^/]+/pictures/\d+", path) is not None


class Access:
    def __init__(self, journal: Journal, *, lan: bool, clock: Callable[[], float] = time.monotonic) -> None:
        self.lan = lan
        self.code = "".join(secrets.choice("0123456789") for _ in range(_CODE_DIGITS))
        """What the director signs in with. It is new at each start, and shown only where the station runs."""
        self._sessions: set[str] = set()
        self._failures: deque[tuple[float, str]] = deque()
        self._clock = clock
        self._lock = threading.Lock()
        self.read_key(journal)

    def read_key(self, journal: Journal) -> None:
        """Take the key that signs table links from the club's data, making one if it has none."""
        key = journal.note("table-link-key")
        if key is None:
            # Stored, so that table cards printed before a restart still work after it.
            journal.keep_note("table-link-key", key := secrets.token_hex(32))
        self._key = key.encode()
        self.read_cards(journal)

    def read_cards(self, journal: Journal) -> None:
        """Note which lasting cards are in use, so that checking a link never waits for the database."""
        self.cards = card_stock(journal)

    def allows_host(self, host: str) -> bool:
        """Refuse any name that somebody else's DNS could point here."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        try:
            return ipaddress.ip_address(name).is_loopback or self.lan
        except ValueError:
            own = socket.gethostname().lower()
            return name == "localhost" or (self.lan and name in (own, own_name()))

    def is_director(self, session: str | None) -> bool:
        return not self.lan or session in self._sessions

    def sign_in(self, code: str, address: str) -> str:
        """Return a new session. Raises `InputError` for a wrong code, and `TooManyTriesError`."""
        with self._lock:
            while self._failures and self._clock() - self._failures[0][0] > _WINDOW_SECONDS:
                self._failures.popleft()
            own = sum(failed == address for _, failed in self._failures)
            # Players guessing on their phones must not shut the director out of the laptop itself.
            crowded = len(self._failures) >= _TRIES_FROM_ALL and address not in ("127.0.0.1", "::1")
            if own >= _TRIES_FROM_ONE_ADDRESS or crowded:
                raise TooManyTriesError("Too many wrong codes. Wait five minutes, then try again.")
            if not hmac.compare_digest("".join(code.split()).encode(errors="replace"), self.code.encode()):
                self._failures.append((self._clock(), address))
                raise InputError("That is not the code. The station's own computer shows it under Settings.")
            return self.admit()

    def admit(self) -> str:
        """Return a new session, for somebody who is known to be the director."""
        self._sessions.add(session := secrets.token_urlsafe(32))
        return session

    def sign_out(self, session: str) -> None:
        self._sessions.discard(session)

    def table_token(self, link: TableLink) -> str:
        # A lone section becomes section A when a second is added, and its cards must go on working.
        name = f"{link.session}-{link.section or 'A'}-{link.table}"
        return self._signed(f"{name}-{link.edition}" if link.edition else name)

    def table_link(self, token: str) -> TableLink:
        """Return the table that a token is for. Raises `NotFoundError` if it is not ours, or withdrawn."""
        match self._verified(token):
            case [session, section, table] if session.isdecimal():
                return TableLink(int(session), section, int(table))
            case [session, section, table, edition] if session.isdecimal():
                return TableLink(int(session), *self._in_use(section, int(table), int(edition)))
        raise NotFoundError(_NOT_OURS)

    def card_token(self, section: str, table: int) -> str:
        """Return the token for a table's lasting card, which names no session."""
        return self._signed(f"card-{section}-{table}-{self.cards.edition(section, table)}")

    def lasting_card(self, token: str) -> tuple[str, int, int]:
        """Return a lasting card's section, table and edition. Raises `NotFoundError` as `table_link` does."""
        match self._verified(token):
            case ["card", section, table, edition]:
                return self._in_use(section, int(table), int(edition))
        raise NotFoundError(_NOT_OURS)

    def _in_use(self, section: str, table: int, edition: int) -> tuple[str, int, int]:
        if edition != self.cards.edition(section, table):
            raise NotFoundError("This table card has been withdrawn. Ask the director for the new one.")
        return section, table, edition

    def _signed(self, name: str) -> str:
        return f"{name}-{hmac.new(self._key, name.encode(), hashlib.sha256).hexdigest()[:20]}"

    def _verified(self, token: str) -> list[str]:
        """Split a token that this station signed into its parts. Any other has none."""
        name = token.rpartition("-")[0]
        return name.split("-") if token.isascii() and hmac.compare_digest(self._signed(name), token) else []
