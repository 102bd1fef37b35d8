"""The host's port: it repeats each command until it is answered, and keeps the machine's latest news."""

import errno
import os
import random
import sys
import time
from contextlib import suppress
from dataclasses import dataclass

import serial

from firmware_bridge import codec
from firmware_bridge.codec import CardMoved, Command, Delivery, Identity, Message, State
from firmware_bridge.pico.firmware import MAX_CARDS, VERSION
from firmware_bridge.pico.framing import MAX_SEQUENCE, NOTICE


class LinkError(Exception):
    """The port cannot be opened, has gone, or does not answer. The message gives the cause alone."""


class ProtocolError(Exception):
    """The device answers, but not as this version of the protocol says."""


@dataclass(frozen=True)
class Timing:
    """In seconds. The defaults outlast the two seconds that an Arduino takes to start."""

    reply: float = 0.6
    """How long to wait for an answer before repeating a command."""
    tries: int = 6
    quiet: float = 1.0
    """How long the machine may be silent before it is asked for its state."""


_TICK = 0.02

if sys.platform == "win32":
    _SetUpError = OSError
else:
    from termios import error as _SetUpError  # noqa: N812 - pyserial lets it through if a port goes as it opens


class Link:
    """An open port with a dealer at the other end. After a `LinkError`, close it and open another."""

    def __init__(self, port: str, baud: int, timing: Timing) -> None:
        """Open the port and ask who is there. Raises `LinkError` or `ProtocolError`."""
        self._timing = timing
        self._decoder = codec.Decoder()
        # Answers to an earlier host may still be on their way, and must not pass for ours.
        self._sequence = random.randrange(MAX_SEQUENCE)
        self._heard_at = time.monotonic()
        self._state: State | None = None
        self._moved_in = 0
        self._moved: dict[int, Delivery] = {}
        self._port = _open(port, baud)
        try:
            self.identity = self.identify()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with suppress(OSError):
            self._port.close()

    def identify(self) -> Identity:
        identity = self.call(codec.HELLO)
        if isinstance(identity, Identity) and identity.version != VERSION:
            raise ProtocolError(f"it speaks version {identity.version} of the protocol, and not {VERSION}")
        if not isinstance(identity, Identity) or identity.marks not in ("names", "modules"):
            raise ProtocolError("it does not identify itself as a dealer")
        return identity

    def call(self, command: Command) -> Message:
        """Send a command until it is answered, and return the answer."""
        self._sequence = self._sequence % MAX_SEQUENCE + 1
        line = command.encode(self._sequence)
        for _ in range(self._timing.tries):
            try:
                self._port.write(line)
            except OSError:
                raise LinkError("the connection was lost") from None
            deadline = time.monotonic() + self._timing.reply
            while time.monotonic() < deadline:
                for sequence, message in self._receive():
                    if sequence == self._sequence:
                        return message
        raise LinkError("nothing answers as a dealer")

    def state(self) -> State:
        """Return the state that the machine last reported."""
        return self._state or self.refresh()

    def refresh(self) -> State:
        """Ask the machine for its state."""
        if not isinstance(self.call(codec.STATUS), State) or self._state is None:
            raise ProtocolError("it will not give its state")
        return self._state

    def listen(self) -> None:
        """Wait a moment for news. Notices can be lost, so a silent machine is asked."""
        deadline = time.monotonic() + _TICK
        while not self._receive() and time.monotonic() < deadline:
            pass
        if time.monotonic() - self._heard_at > self._timing.quiet:
            self.refresh()

    def moved(self, run: int) -> dict[int, Delivery]:
        """Return the cards of a run whose notices arrived, keyed by their count from 1."""
        return self._moved if run == self._moved_in else {}

    def _receive(self) -> list[tuple[int, Message]]:
        try:
            data = self._port.read(max(1, self._port.in_waiting))
        except OSError:
            raise LinkError("the connection was lost") from None
        messages = self._decoder.feed(data)
        for sequence, message in messages:
            self._heard_at = time.monotonic()
            if isinstance(message, State):
                self._state = message
            elif isinstance(message, CardMoved) and sequence == NOTICE and message.count <= MAX_CARDS:
                if message.run != self._moved_in:
                    self._moved_in, self._moved = message.run, {}
                self._moved[message.count] = message.delivery
        return messages


def _open(port: str, baud: int) -> serial.Serial:
    # pyserial's other URLs search for ports or write to files.
    if "://" in port and not port.startswith("socket://"):
        raise LinkError("a port is a device's name or socket://HOST:PORT")
    try:
        return serial.serial_for_url(port, baud, timeout=_TICK, write_timeout=2, exclusive=True)
    except (OSError, ValueError, OverflowError, _SetUpError) as error:
        raise LinkError(_why_not_open(error)) from None


def _why_not_open(error: Exception) -> str:
    number = getattr(error, "errno", None) or getattr(error.__context__, "errno", None)
    if number == errno.ENOENT or "FileNotFoundError" in str(error):
        return "there is no such port"
    # Windows calls a port that is in use forbidden.
    if number in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in str(error):
        return "another program is using the port"
    if isinstance(number, int) and number > 0:
        return os.strerror(number).lower()
    return "it cannot be opened; check the port's name and the baud rate"
