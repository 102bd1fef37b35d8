"""The machine's end of a port. A cable can be pulled out, and comes back under the same name."""

import os
import socket
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Protocol


class Cable(Protocol):
    url: str

    def descriptors(self) -> list[int]:
        """Return the file descriptors to wait on for the host's bytes."""

    def read(self) -> bytes:
        """Return whatever has arrived, without waiting."""

    def write(self, data: bytes) -> None:
        """Send without waiting. As on a real line, what the host does not take is lost."""

    def connect(self, plugged: bool) -> None: ...

    def close(self) -> None: ...


class SocketCable:
    """A port on loopback. A new host takes the place of the last."""

    def __init__(self, port: int = 0) -> None:
        self._listener = socket.create_server(("127.0.0.1", port))
        self._listener.setblocking(False)
        self._host: socket.socket | None = None
        self._plugged = True
        self.url = f"socket://127.0.0.1:{self._listener.getsockname()[1]}"

    def descriptors(self) -> list[int]:
        return [end.fileno() for end in (self._listener, self._host) if end]

    def read(self) -> bytes:
        with suppress(OSError):
            host, _ = self._listener.accept()
            self._hang_up()
            self._host = host
            host.setblocking(False)
            host.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        try:
            data = self._host.recv(4096) if self._host and self._plugged else b""
        except BlockingIOError:
            return b""
        except OSError:
            data = b""
        if not data:
            self._hang_up()
        return data

    def write(self, data: bytes) -> None:
        if self._host:
            with suppress(OSError):
                self._host.send(data)

    def connect(self, plugged: bool) -> None:
        self._plugged = plugged
        self._hang_up()

    def close(self) -> None:
        self._hang_up()
        self._listener.close()

    def _hang_up(self) -> None:
        if self._host:
            self._host.close()
            self._host = None


class TerminalCable:
    """A pseudo-terminal behind a link that comes and goes, as those in /dev/serial/by-id do."""

    url: str
    _folder: tempfile.TemporaryDirectory[str]
    _link: Path

    def __init__(self) -> None:
        if sys.platform == "win32":
            raise OSError("Windows has no pseudo-terminals")
        self._folder = tempfile.TemporaryDirectory(prefix="dealer-")
        self._link = Path(self._folder.name) / "port"
        self._ends: list[int] = []
        self.url = str(self._link)
        self.connect(True)

    def descriptors(self) -> list[int]:
        return self._ends[:1]

    def read(self) -> bytes:
        with suppress(OSError):
            return os.read(self._ends[0], 4096) if self._ends else b""
        return b""

    def write(self, data: bytes) -> None:
        if self._ends:
            with suppress(OSError):
                os.write(self._ends[0], data)

    def connect(self, plugged: bool) -> None:
        self._link.unlink(missing_ok=True)
        while self._ends:
            os.close(self._ends.pop())
        if plugged and sys.platform != "win32":
            import tty

            # The host's end stays open here too, or ours would fail whenever no host is there.
            self._ends = list(os.openpty())
            tty.setraw(self._ends[1])
            os.set_blocking(self._ends[0], False)
            self._link.symlink_to(os.ttyname(self._ends[1]))

    def close(self) -> None:
        self.connect(False)
        self._folder.cleanup()
