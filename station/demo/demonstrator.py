"""Stands in for a person at the desk, showing the camera and the machine whatever a job asks for."""

import random
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace

from drivers.camera import Frame
from drivers.readers.barcode.table import CARD_NAMES, CodeTable
from drivers.simulated.faces import Pixels
from drivers.simulated.scenes import board_picture
from drivers.simulated.video import FRAMES_A_SECOND, dealing_frames, layout_frames
from drivers.source import Ended
from firmware_bridge.simulator import Simulator
from station.bridge import Deal
from station.demo.sessions import TURNED_BOARD
from station.registry.labels import tray_label
from station.workflows.desk.deal.guided import GuidedDealing
from station.workflows.desk.equipment import Equipment, Means
from station.workflows.desk.job import Job
from station.workflows.desk.scan import scans
from station.workflows.desk.scan.scan_job import ScanJob
from station.workflows.desk.scan.scans import TrayAddress
from station.workflows.state.club import Club

_BOARD_SECONDS = 3


class Demonstrator(ExitStack):
    """Frames are rendered as they are wanted, and the real reader reads them."""

    def __init__(self, club: Club, machine: Simulator) -> None:
        super().__init__()
        self._club, self._machine = club, machine
        self._luck = random.Random()
        self._shuffled: dict[TrayAddress, Deal] = {}
        self._turned = scans.known_deal(club, TrayAddress("Red", TURNED_BOARD))
        """The deal that lies turned in its tray, until it has been restored."""

    def equip(self, job: Job, equipment: Equipment) -> Equipment:
        self._restore_if_found()
        if isinstance(job, ScanJob) and job.means is Means.MACHINE:
            self.enter_context(job.listening(lambda _view: self._set_out(job.place)))
        return replace(equipment, stand_in=lambda: _Film(self._frames(job, equipment.table)))

    def _restore_if_found(self) -> bool:
        """Put the turned board right once a check has shown it. Returns whether that was just now."""
        checks = (tray.last_check for box in self._club.boxes() for tray in box.trays.values())
        if self._turned and self._turned.turned(1).scan() in [check.scan for check in checks if check]:
            self._turned = None
            return True
        return False

    def _set_out(self, place: TrayAddress | None) -> None:
        self._restore_if_found()
        if place:
            self._machine.load_board(self._as_it_lies(place).scan().names())

    def _as_it_lies(self, place: TrayAddress) -> Deal:
        deal = scans.known_deal(self._club, place) or self._shuffled.setdefault(place, Deal.shuffled())
        return deal.turned(1) if deal == self._turned else deal

    def _frames(self, job: Job, table: CodeTable) -> Iterator[Pixels]:
        if isinstance(job, ScanJob):
            while place := job.place:
                names = self._as_it_lies(place).scan().names()
                hands = {seat: self._luck.sample(cards, 13) for seat, cards in names.items()}
                label = tray_label(place.box, place.board)
                picture = board_picture(hands, table, "webcam", self._luck.randrange(2**16), label)
                for frame in layout_frames([picture], _BOARD_SECONDS):
                    yield frame
                    if (following := job.place) != place and self._restore_if_found():
                        # Leave the verdict on the screen until the director asks for a board.
                        while job.place == following:
                            yield frame
                        break
        elif isinstance(job, GuidedDealing):
            while left := job.cards_left:
                yield from dealing_frames([self._luck.choice(left).name], table, self._luck.randrange(2**16))
        else:
            yield from dealing_frames(CARD_NAMES, table)


class _Film:
    """Pictures as a camera's frames, no faster than life."""

    def __init__(self, images: Iterator[Pixels]) -> None:
        self._frames = (Frame(image, number / FRAMES_A_SECOND) for number, image in enumerate(images))
        self._due = 0.0

    def next(self, timeout: float) -> Frame | Ended:
        time.sleep(max(0.0, self._due - time.monotonic()))
        self._due = time.monotonic() + 1 / FRAMES_A_SECOND
        return next(self._frames, Ended())

    def close(self) -> None:
        self._frames.close()
