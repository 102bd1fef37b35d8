"""Running a job of the desk in a terminal: printing its views, and passing on what is typed."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from drivers.source import Ended, KeyboardSource, Sighting, interpret
from station.cli.screen import Screen
from station.errors import InputError
from station.folders import data_folder
from station.limits import MAX_LINE_LENGTH

if TYPE_CHECKING:
    from station.workflows.desk.desk import Owner
    from station.workflows.desk.equipment import Equipment, Means
    from station.workflows.desk.job import Job
    from station.workflows.desk.scan.pictures import Photo
    from station.workflows.state.club import Club

_DEVICE = "How the cards are seen"
Camera = Annotated[bool, typer.Option("--camera", help="The webcam.", rich_help_panel=_DEVICE)]
Video = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A video, in the webcam's place.", rich_help_panel=_DEVICE)
]
Scanner = Annotated[bool, typer.Option("--scanner", help="The serial scanner.", rich_help_panel=_DEVICE)]
Keyboard = Annotated[
    bool, typer.Option("--keyboard", help="Typing, or a scanner that types.", rich_help_panel=_DEVICE)
]
Machine = Annotated[bool, typer.Option("--machine", help="The dealing machine.", rich_help_panel=_DEVICE)]
Device = Annotated[
    str | None,
    typer.Option(
        "--port",
        "--device",
        metavar="NAME",
        help="The machine's or scanner's port, or the camera's number, in place of the settings'.",
        rich_help_panel=_DEVICE,
    ),
]

_POLL_SECONDS = 0.05
_UNDO_SECONDS = 8


@contextmanager
def opened(data: Path | None) -> Iterator[Club]:
    """Open the club's data. Raises `StorageError` while a console has it."""
    from station.workflows.state.club import Club

    with Club.open(data or data_folder()) as club:
        yield club


def chosen_means(
    camera: bool, video: Path | None, scanner: bool, keyboard: bool, machine: bool
) -> Means | None:
    from station.workflows.desk.equipment import Means

    flags = zip(
        (camera, video is not None, scanner, keyboard, machine),
        (Means.CAMERA, Means.CAMERA, Means.SCANNER, Means.KEYBOARD, Means.MACHINE),
        strict=True,
    )
    chosen = [means for given, means in flags if given]
    if len(chosen) > 1:
        raise InputError("give only one of --camera, --video, --scanner, --keyboard and --machine")
    return next(iter(chosen), None)


def attend(
    job: Job, video: Path | None, device: str | None, out: TextIO, photos: Sequence[Photo] = ()
) -> None:
    """Run a job until it ends, its input does, or Ctrl+C is pressed. Raises if it cannot begin."""
    from station.workflows.desk.desk import Owner

    owner = Owner(job, _equipment(video, device), held=True) if job.means.device else None
    if owner is None:
        job.begin()
    with job.listening(Screen(out).draw):
        try:
            with suppress(KeyboardInterrupt):
                if owner:
                    owner.release()
                    _answer(job, owner, by_video=video is not None)
                elif photos:
                    for photo in photos:
                        job.show(photo)
                        job.choose("dealt")
                else:
                    _type(job)
        finally:
            job.stop()
            if owner:
                owner.join()


def _equipment(video: Path | None, device: str | None) -> Equipment:
    from station.workflows.desk.equipment import Equipment

    equipment = Equipment.load()
    settings = equipment.settings
    if video is not None and not video.is_file():
        raise InputError(f"{video}: there is no such file")
    port = {"port": device} if device else {}
    source = str(video.absolute()) if video else device or settings.camera.source
    named = settings.model_copy(
        update={
            "camera": settings.camera.model_copy(update={"source": source}),
            "dealer": settings.dealer.model_copy(update=port),
            "scanner": settings.scanner.model_copy(update=port),
        }
    )
    return replace(equipment, settings=named)


def _type(job: Job) -> None:
    """Pass on what is typed, to a job that has no device."""
    typist = _Typist()
    while not (job.over or typist.gone or typist.has_lingered(job)):
        if sighting := typist.next():
            job.see(sighting)
    job.see(Ended())


def _answer(job: Job, owner: Owner, *, by_video: bool) -> None:
    """Pass on what is typed while a device works: a person's lines at once, and piped ones as answers."""
    typist = _Typist()
    while not (job.over or typist.has_lingered(job)):
        working, view = owner.working, job.view()
        # A live camera or scanner may yet settle a question. A machine, or an ended video, cannot.
        stuck = view.asking and (not working or job.means.device == "dealer")
        if not (working or view.asking) or (typist.gone and (stuck or typist.is_person)):
            return
        if view.trouble and not typist.is_person:
            job.stop(view.trouble)
        elif typist.gone or not (typist.is_person or stuck or (view.asking and not by_video)):
            time.sleep(_POLL_SECONDS)
        elif sighting := typist.next():
            job.see(sighting)


class _Typist:
    """Standard input, read on a thread of its own so that waiting for a line holds nothing up."""

    def __init__(self) -> None:
        self.is_person = sys.stdin is not None and sys.stdin.isatty()
        self.gone = False
        self._busy_at = time.monotonic()
        self._keyboard = KeyboardSource()
        self._wanted = threading.Semaphore()
        threading.Thread(target=self._read, args=(sys.stdin,), daemon=True).start()

    def has_lingered(self, job: Job) -> bool:
        """Whether a job has been finished for so long that its last step will not be undone."""
        if not job.finished:
            self._busy_at = time.monotonic()
        return time.monotonic() - self._busy_at > (_UNDO_SECONDS if self.is_person else 1)

    def next(self) -> Sighting | None:
        sighting = self._keyboard.watch(_POLL_SECONDS)
        self.gone = isinstance(sighting, Ended)
        if sighting:
            self._wanted.release()
        return None if self.gone else sighting

    def _read(self, stream: TextIO | None) -> None:
        from drivers.scanner import clean_scan

        with suppress(OSError, ValueError):
            while stream and self._wanted.acquire() and (line := stream.readline(MAX_LINE_LENGTH)):
                for text in line.removeprefix("\ufeff").splitlines():
                    self._keyboard.put(interpret(clean_scan(text)))
        self._keyboard.put(Ended())
