"""Serves the stand-in on loopback or on a pipe, over a link that can be slow, drop, repeat and restart."""

import asyncio
import random
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self

from bridgemate_dataconnector import DataConnectorClient

from drivers.bridgemate.pipe import LONGEST_LINE, pipe_loop, pipe_path
from drivers.bridgemate.simulator.control_software import ControlSoftware


@dataclass(frozen=True)
class LinkFaults:
    """The chance of each fault, for each request."""

    slow: float = 0
    lose_request: float = 0
    lose_reply: float = 0
    """The request is obeyed, and the station never learns of it."""
    repeat: float = 0
    """What was last acknowledged is offered again."""
    restart: float = 0
    slow_seconds: float = 1


UNRELIABLE = LinkFaults(slow=0.01, lose_request=0.03, lose_reply=0.03, repeat=0.03, restart=0.01)


class ConnectorStandIn(ExitStack):
    """Use it in a ``with``. It listens on a port of loopback, or with `pipe` on the pipe of that name."""

    def __init__(
        self, *, faults: LinkFaults | None = None, seed: int = 0, port: int = 0, pipe: str = ""
    ) -> None:
        super().__init__()
        self.software = ControlSoftware()
        self.faults = faults or LinkFaults()
        self.unplugged = False
        self.suffered: Counter[str] = Counter()
        """How often each fault has struck."""
        self.address = pipe_path(pipe)
        self._port, self._luck, self._closed = port, random.Random(seed), threading.Event()

    def __enter__(self) -> Self:
        self.enter_context(self._on_a_pipe() if self.address else self._on_loopback())
        self.callback(self._closed.set)
        return self

    def _reply(self, request: str) -> str | None:
        """Return the answer to a request, or None if the connection is to break instead."""
        if self._strikes("restart"):
            self.software.restart()
            return None
        if self.unplugged or self._strikes("lose_request"):
            return None
        if self._strikes("repeat"):
            self.software.forget_acknowledgement()
        answer = self.software.answer(request)
        if self._strikes("slow"):
            self._closed.wait(self.faults.slow_seconds)
        return None if self._strikes("lose_reply") else answer

    def _strikes(self, fault: str) -> bool:
        struck: bool = self._luck.random() < getattr(self.faults, fault)
        self.suffered[fault] += struck
        return struck

    @contextmanager
    def _on_loopback(self) -> Iterator[None]:
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                self.send(f"{DataConnectorClient.API_PING_RESPONSE} 0 (a stand-in)")

            def do_POST(self) -> None:
                request = self.rfile.read(min(int(self.headers["Content-Length"] or 0), LONGEST_LINE))
                if self.path != f"/{DataConnectorClient.SCORING_PROGRAM_ENDPOINT}":
                    self.send_error(404)
                elif answer := stand_in._reply(request.decode(errors="replace")):
                    self.send(answer)

            def send(self, text: str) -> None:
                with suppress(ConnectionError):  # The station gave up waiting.
                    self.send_response(200)
                    self.send_header("Content-Length", str(len(text)))
                    self.end_headers()
                    self.wfile.write(text.encode("ascii"))

            def log_message(self, *_: object) -> None:
                pass

        with ThreadingHTTPServer(("127.0.0.1", self._port), Handler) as server:
            self.address = f"http://127.0.0.1:{server.server_port}"
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            try:
                yield
            finally:
                server.shutdown()

    @contextmanager
    def _on_a_pipe(self) -> Iterator[None]:
        listening: Future[None] = Future()

        def run() -> None:
            with asyncio.Runner(loop_factory=pipe_loop) as runner:
                try:
                    runner.run(self._serve_pipe(listening))
                except OSError as error:
                    listening.set_exception(error)

        (thread := threading.Thread(target=run, daemon=True)).start()
        listening.result()
        try:
            yield
        finally:
            thread.join()

    async def _serve_pipe(self, listening: Future[None]) -> None:
        if sys.platform == "win32":
            loop = asyncio.get_running_loop()
            assert isinstance(loop, asyncio.ProactorEventLoop)
            (server,) = await loop.start_serving_pipe(
                lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader(LONGEST_LINE), self._converse),
                self.address,
            )
        else:
            server = await asyncio.start_unix_server(self._converse, self.address, limit=LONGEST_LINE)
        with closing(server):
            listening.set_result(None)
            while not self._closed.is_set():
                await asyncio.sleep(0.02)

    async def _converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(ConnectionError, asyncio.CancelledError):
            while (line := await reader.readline()) and (
                answer := self._reply(line.decode(errors="replace"))
            ):
                writer.write(answer.encode() + b"\r\n")
