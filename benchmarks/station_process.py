"""A real ``station serve`` in a process of its own, on loopback, and the devices that call it."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from typing import IO, Any, Self
from urllib.parse import urlencode, urlsplit

STATION = (sys.executable, "-c", "from station.cli.app import main; main()")


@dataclass(frozen=True)
class Served:
    process: subprocess.Popen[str]
    url: str
    _errors: IO[str]

    def complaints(self) -> str:
        """Return all that it has written on standard error."""
        self._errors.seek(0)
        return self._errors.read()


def environment(folder: Path) -> dict[str, str]:
    """Return an environment that keeps a station to `folder`'s ``data`` and ``config``."""
    return os.environ | {"STATION_DATA": str(folder / "data"), "STATION_CONFIG": str(folder / "config")}


@contextmanager
def served(folder: Path, checkout: Path | None = None) -> Iterator[Served]:
    """Start a station, wait until it listens, and afterwards stop it unless it has been killed.

    `checkout` is the source of another version to run.
    """
    command = [*STATION, "serve", "--port", "0", "--no-browser"]
    with (
        tempfile.TemporaryFile("a+", encoding="utf-8", errors="replace") as errors,
        subprocess.Popen(
            command, cwd=checkout, env=environment(folder), stdout=subprocess.PIPE, stderr=errors, text=True
        ) as process,
    ):
        try:
            assert process.stdout
            addresses = (line.split()[-1] for line in process.stdout if line.startswith("The console is at"))
            station = Served(process, next(addresses, ""), errors)
            if not station.url:
                raise RuntimeError(f"The station did not start: {station.complaints()}")
            yield station
        finally:
            process.terminate()
            try:
                process.wait(30)
            finally:
                process.kill()


class RefusedError(Exception):
    """The station answered, but not with success."""


class Caller:
    """One device's connection. It is on the standard library, which takes least from what is being timed."""

    def __init__(self, url: str) -> None:
        self._connection = HTTPConnection(urlsplit(url).netloc, timeout=120)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def get(self, path: str) -> bytes:
        return self._ask("GET", path, None, {}).read()

    def post(self, path: str, body: object, key: str = "") -> Any:
        headers = {"Content-Type": "application/json", "Idempotency-Key": key}
        return json.load(self._ask("POST", path, json.dumps(body).encode(), headers))

    def submit(self, path: str, form: Mapping[str, object]) -> Any:
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        return json.load(self._ask("POST", path, urlencode(form).encode(), headers))

    def events(self, path: str) -> Iterator[bytes]:
        """Yield the data of each server-sent event, until the station ends the stream."""
        return (line[5:] for line in self._ask("GET", path, None, {}) if line.startswith(b"data:"))

    def _ask(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> HTTPResponse:
        self._connection.request(method, path, body, headers)
        reply = self._connection.getresponse()
        if reply.status >= 300:
            raise RefusedError(f"{method} {path}: {reply.status} {reply.read()[:300]!r}")
        return reply
