"""A real ``station serve`` in a process of its own, on loopback."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

STATION = (sys.executable, "-c", "from station.cli.app import main; main()")


@dataclass(frozen=True)
class Served:
    process: subprocess.Popen[str]
    url: str
    _errors: IO[str]

    def complaints(self) -> str:
        """All that it has written on standard error."""
        self._errors.seek(0)
        return self._errors.read()


def environment(folder: Path) -> dict[str, str]:
    """Keeps a station to `folder`'s ``data`` and ``config``."""
    return os.environ | {"STATION_DATA": str(folder / "data"), "STATION_CONFIG": str(folder / "config")}


@contextmanager
def served(folder: Path) -> Iterator[Served]:
    """Start a station, wait until it listens, and afterwards stop it unless it has been killed."""
    command = [*STATION, "serve", "--port", "0", "--no-browser"]
    with (
        tempfile.TemporaryFile("a+", encoding="utf-8", errors="replace") as errors,
        subprocess.Popen(
            command, env=environment(folder), stdout=subprocess.PIPE, stderr=errors, text=True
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
