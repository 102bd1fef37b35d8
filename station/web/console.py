"""What a running station consists of, and how a page gets at it."""

from __future__ import annotations

import re
import threading
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import fastapi
from fastapi import Depends, Request
from starlette.datastructures import FormData

from drivers.bridgemate.connector import Connector
from station.errors import ConflictError, InputError
from station.folders import config_folder
from station.settings import Settings, default_settings, load_settings
from station.store.journal import By
from station.web.access import Access
from station.web.entry_queue import EntryQueue
from station.web.phones import Phones
from station.workflows.beside.watch import Watch
from station.workflows.bridgemates.address import ConnectorAddress
from station.workflows.bridgemates.link import BridgemateLink
from station.workflows.competitions.standings import StandingsCache
from station.workflows.desk.desk import Desk
from station.workflows.pictures.scanner import PhoneScanner
from station.workflows.review.open_findings import FindingCounter
from station.workflows.review.website import Website
from station.workflows.services.analysis import Analyst
from station.workflows.services.auto_backups import Safekeeper
from station.workflows.services.file_watcher import Follower
from station.workflows.services.handover import open_whole, restore_undoably
from station.workflows.state.club import Club
from station.workflows.state.secrecy import Sight
from station.workflows.state.session import Session
from station.workflows.uploads.held_files import Uploads

_NEW_ADDRESS = "This computer's address has changed, so players must scan the small code on the table cards."
_NO_PHONE = "No phone has reached the station yet. Try one, since a firewall may be in the way."
_BAD_SETTINGS = "The settings cannot be read, so check the club's name and the scoring of a new session."
_STILL_POSSIBLE = "You can still print, export, and back up to a memory stick."


@dataclass(frozen=True)
class Alert:
    """A problem of the background work, which every page of the director's shows until it is mended."""

    text: str
    link: str


class Console:
    """The club's data and the background work on it. Take each part afresh, since `restore` replaces them."""

    def __init__(self, folder: Path, config: Path, running: ExitStack, *, lan: bool) -> None:
        self.config = config
        """The folder of the settings."""
        self.settings_problem = ""
        """Why the settings could not be read when they were last needed. Empty if they could."""
        self._settings = default_settings()
        self._read_settings()
        self.hall_address: str | None = None
        """Where phones find the station, such as ``http://192.168.1.20:8470``, if it serves the hall."""
        self.phones = Phones()
        self.quit: Callable[[], None] | None = None
        """Stops the station, if it is a program of its own."""
        self.watch: Watch | None = None
        """Set while the station only watches another scorer."""
        self.website: Website | None = None
        """Where results are uploaded. Only ``station serve`` sets the real one."""
        self.connector_address: ConnectorAddress | None = None
        """Where the Bridgemates are. Without it nothing can reach them."""
        self.stopping = False
        """Set when the server is asked to stop, so that open event streams end."""
        self.open_streams: Counter[str] = Counter()
        """How many event streams each audience has open. Only the event loop touches it."""
        self.uploaded_backup = folder / "uploaded.sqlite3"
        self._folder, self._running = folder, running
        self._restoring = threading.Lock()
        self._start()
        self.access = Access(self.club.journal, lan=lan)

    @staticmethod
    @contextmanager
    def open(folder: Path, config: Path | None = None, *, lan: bool = False) -> Iterator[Console]:
        """Take the data folder and start the background work. Raises `StationError`."""
        with ExitStack() as running:
            yield Console(folder, config or config_folder(), running, lan=lan)

    def _start(self) -> None:
        enter = self._running.enter_context
        club, self.recovery = enter(open_whole(self._folder))
        self.analyst = enter(Analyst(club))
        self.safekeeper = enter(Safekeeper(club, self.config))
        self.follower = enter(Follower(club))
        self.bridgemates = enter(BridgemateLink(club, self._connector))
        self.scanner = enter(PhoneScanner.open(club, self.config))
        self.desk = enter(Desk(club, self.config))
        self.findings = FindingCounter(club)
        self.standings = StandingsCache(club)
        self.uploads = Uploads(club)
        self.entries = EntryQueue(club.journal)
        self.club: Club = club

    def _connector(self) -> Connector:
        if not self.connector_address:
            raise ConflictError("This station does not use Bridgemates.")
        return self.connector_address.connector()

    def restore(self, backup: Path) -> None:
        """Stop the background work, put a backup in place, and start again. The director stays signed in."""
        if self.watch:
            raise ConflictError("The station is only watching. Start it with `station serve` to restore.")
        with self._restoring:
            self._running.close()
            try:
                restore_undoably(self._folder, backup, self.config)
            finally:
                self._start()
                self.access.read_key(self.club.journal)
            self.uploaded_backup.unlink(missing_ok=True)

    def alerts(self) -> list[Alert]:
        """List the present problems. It takes no lock, so the event loop may ask."""
        storage = self.club.journal.failure and f"{self.club.journal.failure} {_STILL_POSSIBLE}"
        alerts = [Alert(text, "/backups") for text in (self.recovery, storage or self.safekeeper.problem)]
        alerts += [Alert(f.problem, f"/evenings/{f.session}/enter#from-file") for f in self.follower.followed]
        if self.settings_problem:
            alerts.append(Alert(_BAD_SETTINGS, "/settings"))
        if link := self.bridgemates.state:
            alerts += [Alert(text, f"/evenings/{link.session}/bridgemates") for text in link.alerts]
        if self.access.cards.outdated_by(self.hall_address):
            alerts.append(Alert(_NEW_ADDRESS, "/table-cards"))
        if self.phones.seem_blocked:
            alerts.append(Alert(_NO_PHONE, "/phones"))
        return [alert for alert in alerts if alert.text]

    @property
    def settings(self) -> Settings:
        """The settings, read afresh so that a change to the file needs no restart.

        A broken file must not stop play, so it gives the last that could be read, or else the usual ones.
        """
        self._read_settings()
        return self._settings

    def _read_settings(self) -> None:
        try:
            self._settings, self.settings_problem = load_settings(self.config), ""
        except InputError as error:
            self.settings_problem = str(error)


async def _console(request: Request) -> Console:
    console: Console = request.app.state.console
    return console


TheConsole = Annotated[Console, Depends(_console)]


async def _club(console: TheConsole) -> Club:
    return console.club


TheClub = Annotated[Club, Depends(_club)]


SessionId = Annotated[int, fastapi.Path(alias="evening_id")]
"""Routes keep the spelling that was released."""


def _session(club: TheClub, session_id: SessionId) -> Session:
    return club.session(session_id)


TheSession = Annotated[Session, Depends(_session)]
"""The session that the path names."""


def _sight(session: TheSession, show: int | None = None) -> Sight:
    return Sight.by_ticket(session, show)


TheSight = Annotated[Sight, Depends(_sight)]
"""What the page may show, given the ticket in its address."""


async def _form(request: Request) -> FormData:
    return await request.form(max_files=200, max_fields=2000)


TheForm = Annotated[FormData, Depends(_form)]
"""For a form whose fields are not known beforehand."""


async def request_key(request: Request) -> str:
    """Return the sender's ``Idempotency-Key``, tied to the path so that nobody can use up another's."""
    key = request.headers.get("idempotency-key") or uuid.uuid4().hex
    if not re.fullmatch(r"[!-~]{1,100}", key):
        raise InputError("An Idempotency-Key is up to 100 printable ASCII characters.")
    return f"{request.url.path} {key}"


async def _director(key: Annotated[str, Depends(request_key)], form: TheForm) -> By:
    return By("director", str(form.get("reason", "")), key)


TheDirector = Annotated[By, Depends(_director)]
"""The director, with the reason that the form gives."""
