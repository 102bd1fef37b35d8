"""What a running station consists of, and how a page gets at it."""

from __future__ import annotations

import re
import uuid
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import fastapi
from fastapi import Depends, Request
from starlette.datastructures import FormData

from station.errors import InputError
from station.settings import Settings, load_settings
from station.store.journal import By
from station.web.access import Access
from station.workflows.beside.watch import Watch
from station.workflows.desk.desk import Desk
from station.workflows.review.open_findings import FindingCounter
from station.workflows.services.analysis import Analyst
from station.workflows.services.auto_backups import Safekeeper
from station.workflows.services.file_watcher import Follower
from station.workflows.state.club import Club
from station.workflows.state.secrecy import Sight
from station.workflows.state.session import Session


@dataclass(frozen=True)
class Alert:
    """A problem of the background work, which every page of the director's shows until it is mended."""

    text: str
    link: str


@dataclass
class Console:
    club: Club
    access: Access
    analyst: Analyst
    safekeeper: Safekeeper
    follower: Follower
    desk: Desk
    findings: FindingCounter
    config: Path | None
    """The folder of the settings, or None for the user's own."""
    hall_address: str | None = None
    """Such as ``http://192.168.1.20:8470``: where phones find the station. None unless it serves the hall."""
    watch: Watch | None = None
    """Set while the station only watches another scorer."""
    stopping: bool = False
    """Set when the server is asked to stop, so that open event streams end."""
    open_streams: Counter[str] = field(default_factory=Counter)
    """How many event streams each audience has open. Only the event loop touches it."""

    @staticmethod
    @contextmanager
    def open(folder: Path, config: Path | None = None, *, lan: bool = False) -> Iterator[Console]:
        """Take the data folder and start the background work. Raises `StationError`."""
        load_settings(config)
        with (
            Club.open(folder) as club,
            Analyst(club) as analyst,
            Safekeeper(club) as safekeeper,
            Follower(club) as follower,
            Desk(club, config) as desk,
        ):
            access, findings = Access(club.journal, lan=lan), FindingCounter(club)
            yield Console(club, access, analyst, safekeeper, follower, desk, findings, config)

    def alerts(self) -> list[Alert]:
        """List the present problems. It takes no lock, so the event loop may ask."""
        alerts = [Alert(self.safekeeper.problem, "/settings")]
        alerts += [Alert(f.problem, f"/evenings/{f.session}/enter#from-file") for f in self.follower.followed]
        return [alert for alert in alerts if alert.text]

    @property
    def settings(self) -> Settings:
        """Read afresh, so that a change to the file needs no restart."""
        return load_settings(self.config)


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
    """The sender's ``Idempotency-Key``. It is tied to the path, so that no caller can use up another's."""
    key = request.headers.get("idempotency-key") or uuid.uuid4().hex
    if not re.fullmatch(r"[!-~]{1,100}", key):
        raise InputError("An Idempotency-Key is up to 100 printable ASCII characters.")
    return f"{request.url.path} {key}"


async def _director(key: Annotated[str, Depends(request_key)], form: TheForm) -> By:
    return By("director", str(form.get("reason", "")), key)


TheDirector = Annotated[By, Depends(_director)]
"""The director, with the reason that the form gives."""
