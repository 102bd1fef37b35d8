"""A simulated person at a simulated dealer."""

from collections import Counter

from drivers.dealer import Need, Request
from firmware_bridge.simulator import Simulator


class SimulatedOperator:
    """Does at once just what the driver asks, without looking at the cards, and confirms it.

    Give it a `Simulator` that is not attended.
    """

    def __init__(self, machine: Simulator) -> None:
        self.asked: Counter[Need] = Counter()
        self._machine = machine

    def ask(self, request: Request | None) -> None:
        if request is None:
            return
        self.asked[request.need] += 1
        with self._machine.bench() as bench:
            {
                Need.LOAD_PACK: bench.load_pack,
                Need.TAKE_BOARD: bench.take_board,
                Need.TAKE_EARLIER_BOARD: bench.take_board,
                Need.CLEAR_TRACK: bench.clear_track,
                Need.GATHER: bench.gather,
                Need.LOAD_HAND: lambda: bench.load_hand(request.hand),
                Need.RETURN_HANDS: bench.return_hands,
                Need.RECONNECT: self._machine.plug,
            }[request.need]()

    def confirmed(self) -> bool:
        return True
