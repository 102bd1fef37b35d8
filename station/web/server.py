"""Serving the console, on loopback or to the hall."""

import errno
import os
import socket
import sys
from types import FrameType

import uvicorn

from station.errors import InputError
from station.web.app import create_app
from station.web.console import Console

_OPEN_FILES = 10_000


class Server(uvicorn.Server):
    """Listens from the moment that it is made, and answers once `serve_forever` is called."""

    def __init__(self, console: Console, port: int, *, host: str | None = None) -> None:
        """Listen on a port, or with 0 on any that is free. Raises `InputError` if it cannot be had."""
        self._console = console
        _allow_many_connections()
        self._socket = _listen(host or ("0.0.0.0" if console.access.lan else "127.0.0.1"), port)
        self.port: int = self._socket.getsockname()[1]
        self.url = f"http://{host or '127.0.0.1'}:{self.port}"
        if console.access.lan:
            console.hall_address = f"http://{host or _own_address()}:{self.port}"
        # No access log: an address may hold a table's link.
        config = uvicorn.Config(
            create_app(console),
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            timeout_keep_alive=30,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)

    def serve_forever(self) -> None:
        with self._socket:
            self.run(sockets=[self._socket])

    def stop(self) -> None:
        """Ask `serve_forever` to return. Any thread may."""
        self._console.stopping = self.should_exit = True

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # uvicorn's own would raise the signal again afterwards, before the data and devices are closed.
        self.force_exit = self.should_exit
        self.stop()


def _allow_many_connections() -> None:
    """Raise the limit on open files, which starts as low as 256 on macOS, above that on event streams."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _listen(host: str, port: int) -> socket.socket:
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
        raise InputError(f"port {port} of {host} {cause}: choose another with --port") from None
    return listener


def _own_address() -> str:
    """Return this computer's address on the hall's network."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            # Connecting a datagram socket sends nothing. It only asks which interface would be used.
            probe.connect(("192.0.2.1", 9))
            return str(probe.getsockname()[0])
        except OSError:
            return f"{socket.gethostname().partition('.')[0]}.local"
