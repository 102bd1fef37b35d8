"""How a second click, or the installer, finds the station that is running on a data folder."""

import json
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from station.errors import ConflictError
from station.store.lock import in_use

_NAME = "running.json"
_SECONDS = 20


@dataclass(frozen=True)
class RunningStation:
    url: str
    code: str = field(repr=False)

    @property
    def entrance(self) -> str:
        """The address that opens the console, signed in."""
        return f"{self.url}/sign-in#{self.code}"

    def quit(self) -> None:
        """Ask it to stop, as Quit in the console does. Raises `ConflictError` if it does not agree."""
        try:
            token = self._post("/api/v1/sign-in", {"code": self.code})["token"]
            self._post("/quit", {}, Authorization=f"Bearer {token}")
        except OSError as error:
            raise ConflictError(f"The station at {self.url} would not stop ({error}).") from None

    def _post(self, path: str, body: dict[str, str], **headers: str) -> dict[str, str]:
        headers["Content-Type"] = "application/json"
        request = Request(self.url + path, json.dumps(body).encode(), headers)
        with build_opener(ProxyHandler({})).open(request, timeout=_SECONDS) as reply:
            return dict(json.load(reply))


@contextmanager
def announced(folder: Path, station: RunningStation) -> Iterator[None]:
    """Leave word of a station in its data folder while it serves. A full disk does not stop it serving."""
    path = folder / _NAME
    with suppress(OSError):
        path.touch(mode=0o600)
        path.write_text(json.dumps(asdict(station)), "utf-8")
    try:
        yield
    finally:
        with suppress(OSError):
            path.unlink()


def running_on(folder: Path) -> RunningStation | None:
    """Return the station that is serving a folder. Word that is left from before a crash does not count."""
    with suppress(OSError, ValueError, TypeError):
        station = RunningStation(**json.loads((folder / _NAME).read_bytes()))
        if in_use(folder):
            address = urlsplit(station.url)
            socket.create_connection((address.hostname, address.port or 80), _SECONDS).close()
            return station
    return None
