"""The Data Connector's named pipe, which carries one line of JSON each way.

Other systems have no Control Software. There a pipe is a Unix socket, which only the stand-in offers.
"""

import asyncio
import getpass
import sys
from concurrent.futures import ThreadPoolExecutor

LONGEST_LINE = 2**25

LOCAL_PIPE = "pipe"
"""Stands for the pipe on which Control Software serves this Windows user."""


def pipe_path(address: str) -> str:
    if address != LOCAL_PIPE:
        return address
    return rf"\\.\pipe\BridgeSystems.Bridgemate.DataConnectorService.ScoringProgram.{getpass.getuser()}"


def pipe_loop() -> asyncio.AbstractEventLoop:
    """Return a new event loop that can use pipes, whichever kind the web server has chosen."""
    if sys.platform == "win32":
        return asyncio.ProactorEventLoop()
    return asyncio.new_event_loop()


class Pipe:
    """Holds the pipe open between requests, since it takes one client at a time.

    Only asyncio can time a Windows pipe out. Its loop has a thread of its own, as the caller's may have one.
    """

    def __init__(self, name: str) -> None:
        self._name = pipe_path(name)
        self._thread = ThreadPoolExecutor(1, "pipe")
        self._loop: asyncio.AbstractEventLoop | None = None
        self._ends: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    def exchange(self, line: str, seconds: float) -> str:
        """Send a line and return the answer. Raises `OSError`, `EOFError` or `ValueError`.

        A failure closes the pipe, so that a late answer is never taken for the next request's.
        """
        return self._thread.submit(self._exchange_within, line, seconds).result()

    def close(self) -> None:
        self._thread.submit(self._close).result()

    def _exchange_within(self, line: str, seconds: float) -> str:
        self._loop = self._loop or pipe_loop()
        try:
            return self._loop.run_until_complete(asyncio.wait_for(self._exchange(line), seconds))
        except (OSError, EOFError, ValueError):
            self._close()
            raise

    async def _exchange(self, line: str) -> str:
        reader, writer = self._ends = self._ends or await _open(self._name)
        writer.write(line.encode() + b"\r\n")
        answer = await reader.readline()
        if not answer.endswith(b"\n"):
            raise EOFError
        return answer.decode("utf-8-sig")

    def _close(self) -> None:
        if self._loop:
            if self._ends:
                self._ends[1].transport.abort()
            self._loop.run_until_complete(asyncio.sleep(0))
            self._loop.close()
        self._loop = self._ends = None


async def _open(name: str) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    if sys.platform == "win32":
        loop, reader = asyncio.get_running_loop(), asyncio.StreamReader(LONGEST_LINE)
        assert isinstance(loop, asyncio.ProactorEventLoop)
        protocol = asyncio.StreamReaderProtocol(reader)
        transport, _ = await loop.create_pipe_connection(lambda: protocol, name)
        return reader, asyncio.StreamWriter(transport, protocol, reader, loop)
    else:  # noqa: RET505 (mypy follows the platform only through an else)
        return await asyncio.open_unix_connection(name, limit=LONGEST_LINE)
