"""Serving the console, on loopback or to the hall."""

import asyncio
import os
from types import FrameType

import uvicorn

from station.errors import ConflictError
from station.web.app import create_app
from station.web.console import Console
from station.web.sockets import (
    EVERY_ADDRESS,
    LOOPBACK,
    PortError,
    allow_many_connections,
    listen,
    new_event_loop,
    own_address,
)
from station.web.wakefulness import Wakefulness, restart_idle_timer

_ADDRESS_SECONDS = 3


class Server(uvicorn.Server):
    """Listens from the moment that it is made, and answers once `serve_forever` is called."""

    def __init__(self, console: Console, port: int, *, host: str | None = None, phones: bool = False) -> None:
        """Listen on a port, or with 0 on any that is free. Raises `PortError` if it cannot be had.

        A console that was opened for the hall serves it throughout, on `host` alone if that is given. Any
        other gets a switch for phones, which starts as `phones` says.
        """
        self._console = console
        self._hall = host or os.environ.get("STATION_HALL_ADDRESS") or EVERY_ADDRESS
        self._own = host or LOOPBACK
        self._switching = asyncio.Lock()
        allow_many_connections()
        first, *others = self._hosts(console.access.lan or phones)
        self._sockets = [listen(first, port)]
        self.port: int = self._sockets[0].getsockname()[1]
        self._sockets += [listen(other, self.port) for other in others]
        self.url = f"http://{self._own}:{self.port}"
        if not console.access.lan:
            console.phones.switch = self._switch_phones
            console.phones.switched(phones)
            console.access.lan = phones
        console.hall_address = self._hall_address() if console.access.lan else None
        self._wakefulness = Wakefulness(console.club.journal.head())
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
        with asyncio.Runner(loop_factory=new_event_loop) as runner:
            if self._hall == EVERY_ADDRESS:
                self._following = runner.get_loop().create_task(self._follow_address())
            runner.run(self.serve(self._sockets))

    def stop(self) -> None:
        """Ask `serve_forever` to return. Any thread may."""
        self._console.stopping = self.should_exit = True

    async def on_tick(self, counter: int) -> bool:
        """uvicorn calls this ten times a second."""
        if counter % 10 == 0 and self._wakefulness.is_needed(self._console.club.journal.head()):
            restart_idle_timer()
        return await super().on_tick(counter)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # uvicorn's own would raise the signal again afterwards, before the data and devices are closed.
        self.force_exit = self.should_exit
        self.stop()

    def _hosts(self, phones: bool) -> list[str]:
        if not phones or self._hall == self._own:
            return [self._own]
        return [EVERY_ADDRESS] if self._hall == EVERY_ADDRESS else [self._own, self._hall]

    def _hall_address(self) -> str:
        return f"http://{own_address() if self._hall == EVERY_ADDRESS else self._hall}:{self.port}"

    async def _follow_address(self) -> None:
        """Keep the hall's address true, since a laptop often joins the Wi-Fi after the station starts."""
        while True:
            await asyncio.sleep(_ADDRESS_SECONDS)
            if self._console.access.lan:
                address = await asyncio.to_thread(self._hall_address)
                self._console.hall_address = address if self._console.access.lan else None

    async def _switch_phones(self, on: bool) -> None:
        console = self._console
        async with self._switching:
            if on == console.access.lan:
                return
            address = await asyncio.to_thread(self._hall_address) if on else None
            try:
                await self._listen_on(self._hosts(on))
            except PortError:
                await self._listen_on(self._hosts(not on))
                raise ConflictError(
                    f"Phones cannot be switched {'on' if on else 'off'}: port {self.port} is not to be had. "
                    "Close any other station or scoring program, and try again."
                ) from None
            console.access.lan, console.hall_address = on, address
            console.phones.switched(on)
            if not on:
                self._hang_up_on_phones()

    def _hang_up_on_phones(self) -> None:
        for transport in [connection.transport for connection in self.server_state.connections]:
            if (peer := transport.get_extra_info("peername")) and peer[0] != self._own:
                transport.abort()

    async def _listen_on(self, hosts: list[str]) -> None:
        """Replace the listening sockets. Connections that are open stay so."""

        def connection() -> asyncio.Protocol:
            return self.config.http_protocol_class(  # type: ignore[call-arg]
                config=self.config, server_state=self.server_state, app_state=self.lifespan.state
            )

        while self.servers:
            self.servers.pop().close()
        for host in hosts:
            listener = listen(host, self.port)
            self.servers.append(
                await asyncio.get_running_loop().create_server(
                    connection, sock=listener, backlog=self.config.backlog
                )
            )
