"""Opening the devices that the settings name, and getting them back when a cable is pulled."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Generic, Protocol, TypeVar

from drivers.dealer import Dealer
from drivers.errors import DeviceError
from drivers.readers.barcode.table import CodeTable
from drivers.scanner import SerialScanner
from drivers.source import Source
from station.card_reader import reader_for
from station.decks import load_deck
from station.settings import Settings, load_settings

if TYPE_CHECKING:
    from drivers.camera import Frames
    from drivers.readers.reader import Reader

_RETRY_SECONDS = 1.0

Alarm = Callable[[str], None]
"""A callback that is given a device's trouble, and "" when the device is back."""


class Means(StrEnum):
    """How the station gets to see the cards."""

    PICTURE = auto()
    CAMERA = auto()
    SCANNER = auto()
    KEYBOARD = auto()
    MACHINE = auto()

    @property
    def device(self) -> str | None:
        """The device's section in the settings, if it is a device that serves one job at a time."""
        return {Means.CAMERA: "camera", Means.SCANNER: "scanner", Means.MACHINE: "dealer"}.get(self)


@dataclass(frozen=True)
class Equipment:
    """Opens the devices that the settings name. Each method raises `DeviceError` if it cannot."""

    settings: Settings
    table: CodeTable
    stand_in: Callable[[], Frames] | None = None
    """Takes the camera's place."""

    @staticmethod
    def load(config: Path | None = None) -> Equipment:
        settings = load_settings(config)
        return Equipment(settings, load_deck(settings.camera.deck, config))

    @property
    def reader(self) -> Reader:
        return reader_for(self.table)

    def frames(self, alarm: Alarm) -> Frames:
        from drivers.camera import open_camera

        camera = self.settings.camera
        connect = self.stand_in or (lambda: open_camera(camera.source, camera.width, camera.height))
        return _Reconnecting(connect, lambda frames, timeout: frames.next(timeout), alarm)

    def source(self, means: Means, alarm: Alarm, *, laid_out: bool) -> Source:
        """Open the scanner, or the camera for cards that are `laid_out` or else shown one at a time."""
        if means is Means.SCANNER:
            return self._scanner(alarm)
        from drivers.live import CardCamera, LayoutCamera

        return (LayoutCamera if laid_out else CardCamera)(self.frames(alarm), self.reader)

    def dealer(self) -> Dealer:
        dealer = self.settings.dealer
        if not dealer.port:
            raise DeviceError("No dealing machine is set up: give its port in the settings.")
        return Dealer(dealer.port, self.table, dealer.baud)

    def _scanner(self, alarm: Alarm) -> Source:
        scanner = self.settings.scanner
        if not scanner.port:
            raise DeviceError(
                "No serial scanner is set up: give its port in the settings. "
                "For a scanner that acts as a keyboard, choose the keyboard."
            )
        return _Reconnecting(lambda: SerialScanner(scanner.port, scanner.baud), SerialScanner.watch, alarm)


class _Closable(Protocol):
    def close(self) -> None: ...


_Device = TypeVar("_Device", bound=_Closable)
_Seen = TypeVar("_Seen")


class _Reconnecting(Generic[_Device, _Seen]):
    """Wraps a device, and reopens it after it is unplugged. Meanwhile it reports nothing."""

    def __init__(
        self, connect: Callable[[], _Device], poll: Callable[[_Device, float], _Seen], alarm: Alarm
    ) -> None:
        self._connect, self._poll, self._alarm = connect, poll, alarm
        self._device: _Device | None = connect()
        self._retry_at = 0.0

    def watch(self, timeout: float) -> _Seen | None:
        if self._device is None:
            self._retry(timeout)
            return None
        try:
            return self._poll(self._device, timeout)
        except DeviceError as error:
            self.close()
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            self._alarm(str(error))
            return None

    next = watch

    def close(self) -> None:
        if self._device is not None:
            self._device.close()
            self._device = None

    def _retry(self, timeout: float) -> None:
        if time.monotonic() < self._retry_at:
            time.sleep(timeout)
            return
        try:
            self._device = self._connect()
        except DeviceError:
            self._retry_at = time.monotonic() + _RETRY_SECONDS
        else:
            self._alarm("")
