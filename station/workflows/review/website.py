"""Sending a session's results and hands to the club's site on Bridgewebs.

The journal is not locked while the site is waited for, so entry goes on. What was sent is recorded afterwards
with the fact that it was made from, and so a correction made meanwhile leaves it stale.
"""

import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial

from drivers.bridgewebs import BridgewebsClient, BridgewebsError, TextFile
from drivers.errors import DriverError
from station.errors import ConflictError, InputError
from station.formats.deal_files import write_deals
from station.passwords import Passwords, system_keyring
from station.store.fact import Fact, fingerprint
from station.store.federation_facts import SentToBridgewebs
from station.store.journal import By
from station.workflows.review.publications import PublicationOrder, Published, document, results_changed
from station.workflows.state.actions import session_action
from station.workflows.state.agreement import require_agreement
from station.workflows.state.club import Club
from station.workflows.state.session import Session

NEW_EVENT = "new"
_ADDRESS = "https://www.bridgewebs.com/cgi-bin/bwx/api.cgi"


@dataclass(frozen=True)
class Login:
    club: str
    password: str = field(default="", repr=False)
    """If empty, the keyring's is used."""

    @staticmethod
    def typed(club: str, password: str) -> "Login":
        """Read a club's code, or the address of its site. Raises `InputError`."""
        found = re.fullmatch(
            r"(?:\S*bridgewebs\.com/(?!cgi-bin)|\S*[?&]club=)?([\w-]{1,60})([/&]\S*)?", club.strip().lower()
        )
        if not found:
            raise InputError("Type the club's code, which is the word after bridgewebs.com/ in its address.")
        return Login(found[1], password)


class Website:
    """Bridgewebs at some address, and the passwords for it."""

    def __init__(self, address: str, passwords: Passwords) -> None:
        self.address, self.passwords = address, passwords
        self._sending = threading.Lock()

    def events(self, login: Login, session: Session) -> dict[str, str]:
        """Return the titles of the site's events on the session's day, by id."""
        return self._client(login).events(session.date)

    def upload(
        self, club: Club, by: By, order: PublicationOrder, login: Login, event: str, agreed: str | None
    ) -> None:
        """Send a session to an event's id, to `NEW_EVENT`, or with "" to wherever it belongs.

        Asks before sending to an event that the session has not been sent to, whose results it would replace.
        """
        session = order.session
        if obstacle := held_back(club, session):
            raise ConflictError(obstacle)
        client = self._client(login)
        with self._alone():
            earlier = last_upload(club.session(session.id), login.club)
            listed = _events_if_known(client, session) if event == NEW_EVENT else client.events(session.date)
            target = _target(session, event, earlier, listed or {})
            if listed and target and not (earlier and target == earlier.event):
                effect = f"Send to “{listed[target]}” on Bridgewebs? Any results that it has are replaced."
                require_agreement(effect, agreed)
            client.upload(*_files(order), target)
            sent = SentToBridgewebs(
                club=login.club,
                date=session.date,
                event=target or _event_made(client, session, listed),
                as_of=max(record.seq for record in session.records),
            )
            club.journal.now_or_later(partial(note_sent, club, by, session.id, sent))

    def _client(self, login: Login) -> BridgewebsClient:
        password = login.password or self.passwords.get(login.club)
        if not password:
            raise InputError("Type the club's Bridgewebs password.")
        return BridgewebsClient(self.address, login.club, password)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        if not self._sending.acquire(blocking=False):
            raise ConflictError("An upload is already on its way. Wait for it to finish.")
        try:
            yield
        finally:
            self._sending.release()


def real_website() -> Website | None:
    """Return Bridgewebs with the system's keyring, unless ``STATION_BRIDGEWEBS`` is ``off``.

    That variable may instead give the address of a stand-in.
    """
    if (address := os.environ.get("STATION_BRIDGEWEBS", "")) == "off":
        return None
    address = address if address.startswith(("http://", "https://")) else _ADDRESS
    return Website(address, Passwords("bridge-station: Bridgewebs", system_keyring))


def held_back(club: Club, session: Session) -> str:
    """Say why a session cannot be sent yet, or return "" if it can."""
    if session.in_play:
        return "The results can be sent once play has ended."
    if session.described.discarded:
        return "This session was discarded. To send it, bring it back under Set-up."
    if not (session.scores.ranking or (session.kind.has_matches and session.has_scores)):
        return "There are no results to send."
    deals = {fingerprint(board.deal) for board in session.results.boards.values()}
    for other in club.sessions_in_play():
        if any(fingerprint(board.deal) in deals for board in other.boards.values()):
            return f"{other.title} is in play with the same deals. End its play first."
    return ""


def last_upload(session: Session, club_code: str) -> SentToBridgewebs | None:
    """Return the latest upload to a club's site under the session's present date."""
    uploads = reversed(session.every(SentToBridgewebs))
    return next((sent for sent in uploads if (sent.club, sent.date) == (club_code, session.date)), None)


def uploaded(session: Session) -> Published | None:
    """Say when the session was last sent, and whether it has changed since."""
    record = next(reversed(session.standing(SentToBridgewebs)), None)
    return Published(record.at, results_changed(session, record.fact.as_of, record.seq)) if record else None


@session_action
def note_sent(club: Club, session: Session, sent: SentToBridgewebs) -> Iterator[Fact]:
    yield sent


def _target(session: Session, chosen: str, earlier: SentToBridgewebs | None, listed: dict[str, str]) -> str:
    """Return the id of the event to send to, or "" for a new one."""
    if chosen == NEW_EVENT:
        return ""
    if chosen:
        if chosen not in listed:
            raise ConflictError("Bridgewebs no longer lists that event. List the day's events again.")
        return chosen
    if earlier and earlier.event in listed:
        return earlier.event
    # An upload whose answer was lost is found by its title, so that trying again makes no second event.
    namesakes = [key for key, title in listed.items() if title.casefold() == session.title.casefold()]
    if len(namesakes) > 1 or (earlier and listed and not namesakes):
        raise ConflictError("The station cannot tell which event this is. List the day's events, and choose.")
    return namesakes[0] if namesakes else ""


def _events_if_known(client: BridgewebsClient, session: Session) -> dict[str, str] | None:
    with suppress(BridgewebsError):
        return client.events(session.date)
    return None


def _event_made(client: BridgewebsClient, session: Session, before: dict[str, str] | None) -> str:
    """Find the id of the event that an upload has just made, which its reply does not give."""
    with suppress(DriverError):
        if before is not None and len(made := client.events(session.date).keys() - before.keys()) == 1:
            return made.pop()
    return ""


def _files(order: PublicationOrder) -> tuple[TextFile, TextFile | None]:
    session = order.session
    stem, boards = f"{session.date:%Y%m%d}-{session.id}", session.results.boards.values()
    results = TextFile(f"{stem}.xml", document("usebio").make(order))
    return results, TextFile(
        f"{stem}.pbn", write_deals(boards, "pbn", title=session.title)
    ) if boards else None
