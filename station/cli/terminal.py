"""Running a job of the desk in a terminal: printing its views, and passing on what is typed."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from drivers.source import Ended, KeyboardSource, interpret
from station.errors import InputError
from station.limits import MAX_LINE_LENGTH
from station.settings import data_folder

if TYPE_CHECKING:
    from station.workflows.club import Club
    from station.workflows.desk.equipment import Equipment, Means
    from station.workflows.desk.job import Job
    from station.workflows.desk.view import View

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
_LETTERS = {
    "N": ("#   #", "##  #", "# # #", "#  ##", "#   #"),
    "E": ("#####", "#    ", "#### ", "#    ", "#####"),
    "S": (" ####", "#    ", " ### ", "    #", "#### "),
    "W": ("#   #", "#   #", "# # #", "## ##", "#   #"),
}
_INDENTS = {"W": 0, "N": 16, "S": 16, "E": 32}


@contextmanager
def opened(data: Path | None) -> Iterator[Club]:
    """The club's data. It is refused while a console has it."""
    from station.workflows.club import Club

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


def attend(job: Job, video: Path | None, device: str | None, out: TextIO) -> None:
    """Run a job until it ends, its input does, or Ctrl+C is pressed. Raises if it cannot begin."""
    from station.workflows.desk.desk import Owner

    owner = Owner(job, _equipment(video, device), held=True) if job.means.device else None
    if owner is None:
        job.begin()
    with job.listening(_Screen(out).draw):
        try:
            with suppress(KeyboardInterrupt):
                if owner:
                    owner.release()
                _pass_on_typing(job, lambda: owner is not None and owner.working, by_video=video is not None)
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
    named = replace(
        settings,
        camera=replace(
            settings.camera, source=str(video.absolute()) if video else device or settings.camera.source
        ),
        dealer=replace(settings.dealer, port=device or settings.dealer.port),
        scanner=replace(settings.scanner, port=device or settings.scanner.port),
    )
    return replace(equipment, settings=named)


def _pass_on_typing(job: Job, working: Callable[[], bool], *, by_video: bool) -> None:
    """A person may type at any time. Piped lines are answers, and each waits for its question."""
    keyboard, at_terminal = KeyboardSource(), sys.stdin is not None and sys.stdin.isatty()
    threading.Thread(target=_read_lines, args=(sys.stdin, keyboard), daemon=True).start()
    typing_only, ended = job.means.device is None, False
    while not job.over:
        is_working, view = working(), job.view()
        if not (typing_only or is_working or view.asking):
            return
        if view.trouble and not at_terminal:
            job.stop(view.trouble)
        elif typing_only or at_terminal or (view.asking and not (by_video and is_working)):
            sighting = Ended() if ended else keyboard.watch(_POLL_SECONDS)
            ended = isinstance(sighting, Ended)
            if sighting and (typing_only or not ended):
                job.see(sighting)
            # A camera or scanner may yet settle the question by itself.
            if ended and (at_terminal or not is_working or job.means.device == "dealer"):
                return
            time.sleep(_POLL_SECONDS if ended else 0)
        else:
            time.sleep(_POLL_SECONDS)


def _read_lines(stream: TextIO | None, keyboard: KeyboardSource) -> None:
    from drivers.scanner import clean_scan

    with suppress(OSError, ValueError):
        while stream and (line := _line(stream)):
            keyboard.put(interpret(clean_scan(line)))
    keyboard.put(Ended())


def _line(stream: TextIO) -> str:
    return stream.readline(MAX_LINE_LENGTH).removeprefix("\ufeff")


class _Screen:
    """Prints what is new in each view."""

    def __init__(self, out: TextIO) -> None:
        self._out = out
        self._news = 0
        self._printed: dict[str, str] = {}

    def draw(self, view: View) -> None:
        scene, news = view.scene, view.news
        if view.news_number != self._news and news.message:
            self._tell(view)
        self._news = view.news_number
        if view.over:
            return
        words = (f"{'Enter' if c.on_enter else c.word} = {c.label}" for c in scene.choices if len(c.word) > 1)
        counts = "  ".join(f"{seat} {count}" for seat, count in scene.counts.items())
        self._once("trouble", view.trouble)
        self._once("title", f"\n{scene.title}")
        self._once("prompt", scene.prompt)
        self._once("counts", f"  {counts}" if not news.message and any(scene.counts.values()) else "")
        self._once("choices", f"  ({'; '.join(words)})" if scene.choices else "")
        if scene.cards and self._out.isatty():
            print(f"  {'#' * (scene.cards // 2):<26} {scene.cards:2}", end="\r", file=self._out, flush=True)

    def _tell(self, view: View) -> None:
        news = view.news
        lines = [news.message, *(f"  {line}" for line in news.details)]
        if news.seat and news.streak > 1 and news.message == news.seat.label:
            lines[0] += f" again ({news.streak} in a row)"
        if self._out.isatty():
            lines[0] = lines[0].ljust(32) + ("\a" if news.seat or news.mood in ("warn", "bad") else "")
            if news.seat:
                rows = (row.replace(" ", "  ").replace("#", "██") for row in _LETTERS[news.seat])
                lines[:0] = ["", *(" " * _INDENTS[news.seat] + row for row in rows)]
        print("\n".join(lines), file=self._out, flush=True)

    def _once(self, part: str, text: str) -> None:
        if text and text != self._printed.get(part):
            print(text, file=self._out, flush=True)
        self._printed[part] = text
