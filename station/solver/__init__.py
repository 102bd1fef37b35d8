"""Makeable contracts, from endplay's double-dummy solver in a child process.

The solver is native code that is slow to load, cannot be interrupted, and crashes if two threads enter
it. So it lives in one child, which reads a deal and writes its table, a line each. The child starts
with the first deal, and is replaced if it dies or overruns. It ends when its input closes, which the
operating system sees to however the parent ends.
"""

from __future__ import annotations

import importlib.util
import os
import queue
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Self

from station.bridge import Deal
from station.bridge.analysis import Makeable
from station.errors import StationError

_PROGRAM = (sys.executable, "-P", str(Path(__file__).with_name("child.py")))
_NOT_INSTALLED = (
    "Makeable contracts need the solver, which is not installed. "
    "Start the station with scripts/run.py while online, or on Python 3.11 to 3.13: pip install endplay"
)


class SolverError(StationError):
    """A deal was not solved: the solver is absent or closed, or it crashed or took too long."""


def available() -> bool:
    """Say whether the solver is installed, without loading it."""
    return importlib.util.find_spec("endplay") is not None


class Solver:
    """Solves one deal at a time, at low priority. Any thread may call any method."""

    def __init__(self, timeout: float = 180) -> None:
        """Set the timeout, in seconds a deal. The default allows for a freak deal on a busy Raspberry Pi."""
        self._timeout = timeout
        self._child: _Child | None = None
        self._closed = False
        self._turn = threading.Lock()
        self._lifecycle = threading.Lock()  # Never held while waiting for an answer, so `close` is prompt.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def pid(self) -> int | None:
        """The child's process id, or None while there is no child."""
        child = self._child
        return child.pid if child else None

    def solve(self, deal: Deal) -> Makeable:
        """Find a deal's makeable contracts.

        Raises `SolverError`, after which other deals may still be solved unless the solver was closed.
        """
        with self._turn:
            answer = self._ask(deal) or self._ask(deal)  # A child that died gets one successor.
        if not answer:
            raise SolverError("The solver stopped twice on the same deal.")
        return Makeable.from_text(answer)

    def close(self) -> None:
        """End the child for good. A `solve` that is under way raises `SolverError`."""
        self._closed = True
        self._end_child()

    def _ask(self, deal: Deal) -> str:
        """Send the child a deal and return its answer, which is empty if it died."""
        try:
            answer = self._running_child().ask(deal.pbn(), self._timeout)
        except BaseException:
            self._end_child()  # Or its late answer would be taken for the next deal's.
            raise
        if not answer or answer.startswith("!"):
            self._end_child()
        if answer.startswith("!"):
            raise SolverError(f"The solver cannot be loaded ({answer[1:]}). Try installing endplay again.")
        return answer

    def _running_child(self) -> _Child:
        with self._lifecycle:
            if self._closed:
                raise SolverError("The solver has been closed.")
            if self._child is None:
                if not available():
                    raise SolverError(_NOT_INSTALLED)
                self._child = _Child()
            return self._child

    def _end_child(self) -> None:
        with self._lifecycle:
            if self._child:
                self._child.end()
            self._child = None


class _Child:
    """One process. A thread reads its answers, since Windows cannot wait on a pipe with a timeout."""

    def __init__(self) -> None:
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW
        try:
            self._process = subprocess.Popen(
                _PROGRAM,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # The solver's complaints name cards.
                env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
                creationflags=flags,
                start_new_session=True,  # Ctrl-C is for the parent to act on.
            )
        except OSError as error:
            raise SolverError(f"The solver cannot be started: {error.strerror}.") from error
        self.pid = self._process.pid
        self._answers: queue.SimpleQueue[str] = queue.SimpleQueue()
        threading.Thread(target=self._listen, name="solver", daemon=True).start()

    def ask(self, question: str, timeout: float) -> str:
        assert self._process.stdin
        with suppress(OSError, ValueError):  # If the child has ended, the listener says so.
            self._process.stdin.write(f"{question}\n".encode("ascii"))
        try:
            return self._answers.get(timeout=timeout)
        except queue.Empty:
            raise SolverError(f"The solver took more than {timeout:g} seconds over one deal.") from None

    def end(self) -> None:
        assert self._process.stdin
        self._process.kill()
        self._process.wait()
        self._process.stdin.close()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                self._answers.put(line.decode("ascii", "replace").strip())
        self._answers.put("")
