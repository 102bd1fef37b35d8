"""The thread that stands in for the Pico: it powers the firmware, and joins it to a cable."""

import select
import socket
import threading
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Literal, Self

from firmware_bridge.pico.firmware import Firmware
from firmware_bridge.simulator.bench import Bench
from firmware_bridge.simulator.cables import Cable, SocketCable, TerminalCable
from firmware_bridge.simulator.faults import Faults, Luck
from firmware_bridge.simulator.mechanics import Board, Mechanics, PowerCut

_IDLE = 0.25
_ATTENDANT_CARDS = 10  # The attendant takes as long over a task as the machine does over this many cards.


class Simulator:
    """A dealing machine at `url`, for as long as the ``with`` block lasts. Any thread may call its methods.

    `codes` gives each card's 13 modules. If the machine is `attended`, packs are loaded, jams cleared, boards
    taken and the cable put back unasked, and the host's own user has only to confirm. Otherwise nothing
    moves unless somebody moves it, through `bench`. It listens on `port` of loopback (0 is any), or on a
    pseudo-terminal. Entering it raises `OSError` if that cannot be had.
    """

    url: str
    _cable: Cable

    def __init__(
        self,
        codes: Mapping[str, str],
        *,
        seed: int = 0,
        faults: Faults | None = None,
        attended: bool = True,
        card_seconds: float = 0,
        marks: Literal["modules", "names"] = "modules",
        port: int | Literal["terminal"] = 0,
    ) -> None:
        self.traffic: Counter[str] = Counter()
        """How many ``bytes`` the two ends have sent, and how many ``commands`` the host has."""
        self._luck = Luck(seed)
        self._luck.faults = faults or Faults()
        self._mechanics = Mechanics(codes, self._luck, marks, f"sim-{seed}")
        self._bench = Bench(self._mechanics, codes, self._luck.stream("shuffle"))
        self._firmware = Firmware(self._mechanics)
        self._attended, self._card_seconds, self._port = attended, card_seconds, port
        self._plugged = self._wanted_plugged = True
        self._closing = False
        self._card_due = 0.0
        self._attended_to: object = None
        self._attendant_due: float | None = None
        self._lock = threading.RLock()
        self._thread = threading.Thread(target=self._serve, name="simulated dealer", daemon=True)

    def __enter__(self) -> Self:
        self._cable = TerminalCable() if self._port == "terminal" else SocketCable(self._port)
        self.url = self._cable.url
        self._bell, self._bell_push = socket.socketpair()
        self._bell_push.setblocking(False)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing = True
        self._wake()
        self._thread.join()
        for end in (self._cable, self._bell, self._bell_push):
            end.close()

    @contextmanager
    def bench(self) -> Iterator[Bench]:
        """Hold the machine still between two cards, to look at them or move them."""
        with self._lock:
            yield self._bench
        self._wake()

    @property
    def boards(self) -> list[Board]:
        """The boards taken out so far, as they really lay in the pockets."""
        with self._lock:
            return list(self._bench.boards)

    @property
    def struck(self) -> Counter[str]:
        """How often each fault has struck."""
        with self._lock:
            return self._luck.struck.copy()

    def load_board(self, hands: Mapping[str, Sequence[str]]) -> None:
        """Choose the board that is fed in at each read-back."""
        with self._lock:
            self._bench.set_out(hands)

    def arrange(self, fault: str, after: int = 0) -> None:
        """Make one of `Faults` strike once, when it has let that many chances pass."""
        with self._lock:
            self._luck.arrange(fault, after)

    def plug(self, plugged: bool = True) -> None:
        """Put the cable in, or pull it out."""
        with self._lock:
            self._wanted_plugged = plugged
        self._wake()

    def reset(self) -> None:
        """Switch the machine off and on. Only its flash and the cards stay as they were."""
        with self._lock:
            self._firmware = Firmware(self._mechanics)

    def _wake(self) -> None:
        with suppress(OSError):
            self._bell_push.send(b".")

    def _serve(self) -> None:
        while not self._closing:
            with self._lock:
                try:
                    self._turn()
                except PowerCut:
                    self.reset()
                self._follow_plug()
                wait = self._attend() if self._attended else _IDLE
                if self._firmware.run.phase == "running":
                    wait = self._card_due - time.monotonic()
            ready, _, _ = select.select(
                [self._bell.fileno(), *self._cable.descriptors()], [], [], max(0, wait)
            )
            if self._bell.fileno() in ready:
                self._bell.recv(4096)

    def _turn(self) -> None:
        self._follow_plug()
        heard = self._cable.read()
        self.traffic.update(bytes=len(heard), commands=heard.count(b"\n"))
        self._send(self._firmware.receive(self._luck.garble(heard)))
        if self._firmware.run.phase == "running":
            if time.monotonic() < self._card_due:
                return
            self._card_due = time.monotonic() + self._card_seconds
            if self._luck.strikes("unplug"):
                self._wanted_plugged = False
                self._follow_plug()
                if self._luck.stream("powered by the cable").random() < 0.5:
                    raise PowerCut
        self._send(self._firmware.step())

    def _send(self, data: bytes) -> None:
        if data and self._plugged:
            self.traffic["bytes"] += len(data)
            self._cable.write(self._luck.garble(data))

    def _follow_plug(self) -> None:
        # Only this thread touches the cable, since it waits on its descriptors without the lock.
        if self._plugged != self._wanted_plugged:
            self._plugged = self._wanted_plugged
            self._cable.connect(self._plugged)

    def _attend(self) -> float:
        """Let the attendant see to each stop once. Return how long the machine may then be left alone."""
        run = self._firmware.run
        occasion = (run.number, run.phase, run.halts)
        if run.phase == "running" or (occasion == self._attended_to and self._plugged):
            self._attendant_due = None
            return _IDLE
        if self._attendant_due is None:
            # The host's user may confirm at once, so only what the machine sees for itself can take time.
            slow = run.phase == "done" or not self._plugged
            self._attendant_due = time.monotonic() + slow * _ATTENDANT_CARDS * self._card_seconds
        if (wait := self._attendant_due - time.monotonic()) > 0:
            return wait
        if occasion != self._attended_to:
            self._bench.attend(run)
        self._attended_to, self._attendant_due, self._wanted_plugged = occasion, None, True
        return 0
