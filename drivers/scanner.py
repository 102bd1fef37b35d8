"""Retail bar code scanners, which read tray labels and decks marked with Code 128."""

import re
import time
from collections import deque

import serial

from drivers.errors import DeviceError
from drivers.source import Sighting, Unreadable, interpret

SILENCE_SECONDS = 0.2
"""A scan that has no ending of its own ends after this long."""
MAX_SCAN_BYTES = 4096

_DELIMITERS = b"\r\n\t\x00\x02\x03"
_AIM_IDENTIFIER = re.compile(r"^\][A-Za-z][0-9A-Za-z]")
_GARBLED = Unreadable("The scanner sent something garbled. Scan again; if it goes on, check its baud rate.")


def clean_scan(text: str) -> str:
    """Strip what a scanner may put round a bar code's text: STX, ETX, line ends, an AIM identifier."""
    return _AIM_IDENTIFIER.sub("", text.strip(_DELIMITERS.decode() + " ")).strip()


class ScanDecoder:
    """Turns a scanner's bytes into sightings, however it frames them. It does no I/O and keeps no clock."""

    def __init__(self) -> None:
        self._scan = bytearray()
        self._overflowed = False

    def feed(self, data: bytes) -> list[Sighting]:
        """Take bytes from the scanner, and return the scans that they finish."""
        sightings = []
        for byte in data:
            if byte in _DELIMITERS:
                sightings += self.silence()
            elif len(self._scan) < MAX_SCAN_BYTES:
                self._scan.append(byte)
            elif not self._overflowed:
                self._overflowed = True
                sightings.append(_GARBLED)
        return sightings

    def silence(self) -> list[Sighting]:
        """Finish the scan under way, if any. Call it when nothing has come for `SILENCE_SECONDS`."""
        text, overflowed = clean_scan(self._scan.decode("utf-8", "replace")), self._overflowed
        self._scan.clear()
        self._overflowed = False
        if overflowed or not text:
            return []
        return [interpret(text) if text.isprintable() and "\ufffd" not in text else _GARBLED]


class SerialScanner:
    """A `Source` on a serial port, or on any of pyserial's URLs. It never writes to the port."""

    def __init__(self, port: str, baud: int = 9600) -> None:
        self._name = port
        self._decoder = ScanDecoder()
        self._sightings: deque[Sighting] = deque()
        self._heard = time.monotonic()
        try:
            self._port = serial.serial_for_url(port, baud, timeout=0.02, exclusive=True)
        except (OSError, ValueError, OverflowError) as error:
            raise DeviceError(f"the scanner on {port} cannot be opened: {_mend(error)}") from None

    def watch(self, timeout: float) -> Sighting | None:
        deadline = time.monotonic() + timeout
        while not self._sightings:
            self._listen()
            if time.monotonic() >= deadline:
                break
        return self._sightings.popleft() if self._sightings else None

    def close(self) -> None:
        self._port.close()

    def _listen(self) -> None:
        try:
            # Asking for more than has come would lose it all if the scanner were then unplugged.
            data = self._port.read(max(1, self._port.in_waiting))
        except (OSError, TypeError):  # pyserial raises TypeError for a port that is closed under it.
            raise DeviceError(
                f"the scanner on {self._name} was unplugged: plug it in, then carry on"
            ) from None
        if data:
            self._heard = time.monotonic()
            self._sightings.extend(self._decoder.feed(data))
        elif time.monotonic() - self._heard >= SILENCE_SECONDS:
            self._sightings.extend(self._decoder.silence())


def _mend(error: Exception) -> str:
    if not isinstance(error, OSError):
        return "check the port's name and the baud rate"
    # On Windows pyserial keeps only the text of the cause, and a busy port is 'Access is denied'.
    cause = str(error).lower()
    if any(sign in cause for sign in ("exclusively lock", "resource busy", "permissionerror")):
        return "another program is using it; close that program"
    if "permission denied" in cause:
        return "you are not allowed to use the port; join the 'dialout' group and log in again"
    return "plug it in, or run 'station doctor' to list the ports"
