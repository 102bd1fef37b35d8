"""The dealing machine as the station uses it."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Self

from drivers.dealer.connection import Connection
from drivers.dealer.kinds import MachineDeal, MachineReadBack
from drivers.dealer.operator import Messenger, Operator
from drivers.dealer.outcomes import Dealt, Failed, ReadBack, Stopped, Unknown
from drivers.errors import DeviceError
from drivers.readers.barcode.table import CodeTable
from firmware_bridge.codec import Identity
from firmware_bridge.link import LinkError, ProtocolError, Timing
from firmware_bridge.pico.firmware import is_job
from firmware_bridge.pico.hardware import POCKETS


class Dealer:
    """A dealing machine on a port, for one thread to use. Entering it opens the port and greets the machine.

    Each board is a job, named by a token of up to 32 letters, digits, ``-``, ``_`` and ``.`` that is never
    used for another (``uuid4().hex`` will do). Store the token before the call and the outcome after it.
    Whatever happens in between, and after any outcome, calling again with that token carries the job on or
    collects it, and does not deal a second board. The machine remembers its last 32 passes of the cards.

    Jams, lost bytes, a pulled cable and lost power are all dealt with inside the call, with the `Operator`'s
    help, for as long as that takes; setting `stop` ends it. `DeviceError` means that the port could not be
    opened to begin with, or that the device breaks the protocol.
    """

    def __init__(self, port: str, table: CodeTable, baud: int = 115200, timing: Timing | None = None) -> None:
        self._port, self._cards = port, sorted(table.modules)
        self._connection = Connection(port, baud, timing or Timing(), table)

    def __enter__(self) -> Self:
        with self._device_errors():
            self._connection.link()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Release the port. A board under way is finished by the machine, and can be collected later."""
        self._connection.drop()

    def identify(self) -> Identity:
        """Ask the machine what it is. This moves nothing."""
        with self._device_errors():
            return self._connection.link().identify()

    def deal(
        self,
        job: str,
        hands: Mapping[str, Sequence[str]],
        *,
        operator: Operator,
        on_card: Callable[[int], None] = lambda count: None,
        stop: threading.Event | None = None,
    ) -> Dealt | Stopped | Unknown | Failed:
        """Deal 13 named cards each to N, E, S and W, and wait until the board has been taken out.

        `on_card` is given the number of cards dealt so far, which falls back when a board is begun again.
        """
        _check_token(job)
        if {pocket: len(hand) for pocket, hand in hands.items()} != dict.fromkeys(POCKETS, 13):
            raise ValueError("a deal is 13 cards each for N, E, S and W")
        if sorted(card for hand in hands.values() for card in hand) != self._cards:
            raise ValueError("a deal holds each of the 52 cards once")
        dealing = MachineDeal(
            self._connection, job, Messenger(operator, on_card), stop or threading.Event(), hands
        )
        with self._device_errors():
            return dealing.finish()

    def read_back(
        self,
        job: str,
        *,
        operator: Operator,
        on_card: Callable[[int], None] = lambda count: None,
        stop: threading.Event | None = None,
    ) -> ReadBack | Stopped | Unknown | Failed:
        """Read a board hand by hand, each into its own pocket, and wait until it has been taken out."""
        _check_token(job)
        reading = MachineReadBack(
            self._connection, job, Messenger(operator, on_card), stop or threading.Event()
        )
        with self._device_errors():
            return reading.finish()

    @contextmanager
    def _device_errors(self) -> Iterator[None]:
        try:
            yield
        except (LinkError, ProtocolError) as error:
            self._connection.drop()
            raise DeviceError(f"the dealer on {self._port}: {error}") from None


def _check_token(job: str) -> None:
    if not is_job(job):
        raise ValueError(f"{job!r} cannot name a job: use up to 32 letters, digits, '-', '_' and '.'")
