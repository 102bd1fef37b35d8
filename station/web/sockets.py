"""Listening sockets, the event loop that waits on them, and this computer's address in the hall."""

import asyncio
import errno
import os
import selectors
import socket
import sys
import time
from contextlib import suppress

from station.errors import InputError

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = "0.0.0.0"

_OPEN_FILES = 10_000
_BATCH = 500
_PAUSE_SECONDS = 0.005


class PortError(InputError):
    """A port cannot be listened on."""


def listen(host: str, port: int) -> socket.socket:
    """Listen on a port, or with 0 on any that is free. Raises `PortError`."""
    # Naming the protocol is what makes asyncio send small replies at once, and not 40 ms later.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        if os.name == "posix":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
        listener.listen(512)
    except OSError as error:
        listener.close()
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
        raise PortError(f"port {port} of {host} {cause}: choose another with --port") from None
    return listener


def own_address() -> str:
    """Return this computer's address on the hall's network."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe, suppress(OSError):
        # Connecting a datagram socket sends nothing. It only asks which interface would be used.
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    if sys.platform == "win32":  # A hotspot has no way out, and Windows lists its adapters under its name.
        with suppress(OSError):
            if (address := socket.gethostbyname(socket.gethostname())) != LOOPBACK:
                return address
    return f"{socket.gethostname().partition('.')[0]}.local"


def allow_many_connections() -> None:
    """Raise the limit on open files, which starts as low as 256 on macOS, above that on event streams."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def new_event_loop() -> asyncio.AbstractEventLoop:
    """Return a loop that goes on listening after a phone has connected and reset.

    Windows' usual loop closes the listening socket for good after any error in accepting (CPython 93821).
    """
    return asyncio.SelectorEventLoop(BatchSelector() if sys.platform == "win32" else None)


class BatchSelector(selectors.SelectSelector):
    """Waits on any number of sockets, though Windows' ``select`` raises an error at more than 512."""

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if len(self.get_map()) <= _BATCH:
            return super().select(timeout)
        keys, ready = list(self.get_map().values()), []
        for start in range(0, len(keys), _BATCH):
            with selectors.SelectSelector() as batch:
                for key in keys[start : start + _BATCH]:
                    batch.register(key.fileobj, key.events, key.data)
                ready += batch.select(0)
        if not ready and timeout != 0:
            time.sleep(_PAUSE_SECONDS)
        return ready
