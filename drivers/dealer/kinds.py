"""The two kinds of job."""

import threading
from collections.abc import Mapping, Sequence

from drivers.dealer import operator as requests
from drivers.dealer.connection import Connection
from drivers.dealer.job import MachineTask
from drivers.dealer.operator import Messenger
from drivers.dealer.outcomes import Dealt, ReadBack
from firmware_bridge import codec
from firmware_bridge.codec import Delivery, Kind, State
from firmware_bridge.link import ProtocolError
from firmware_bridge.pico.hardware import POCKETS


class MachineDeal(MachineTask[Dealt]):
    kind = Kind.DEAL
    hand_over = requests.TAKE_BOARD

    def __init__(
        self,
        connection: Connection,
        token: str,
        person: Messenger,
        stop: threading.Event,
        hands: Mapping[str, Sequence[str]],
    ) -> None:
        super().__init__(connection, token, person, stop)
        self._hands = hands

    def _plan(self) -> dict[str, list[str]]:
        marks = self._connection.marks()
        return {pocket: [marks[card] for card in self._hands[pocket]] for pocket in POCKETS}

    def _start(self, state: State) -> None:
        if state.hopper_loaded:
            self._send(codec.deal(state.run + 1, self._token, self._plan()))
        else:
            self._wait_for(requests.LOAD_PACK, state)

    def _hopper_ran_out(self, state: State) -> None:
        # The missing card may have slipped into a pocket behind another, so topping up would not be safe.
        self._gave_up[state.run] = f"The pack ran out after {state.count} cards: count it."
        self._send(codec.abort(state.run))

    def _result(self, deliveries: Sequence[Delivery]) -> Dealt | None:
        planned = {Delivery(pocket, mark) for pocket, marks in self._plan().items() for mark in marks}
        return Dealt() if len(deliveries) == len(planned) and set(deliveries) == planned else None

    def _left_in_pockets(self, result: Dealt) -> Dealt:
        return Dealt(taken_out=False)


class MachineReadBack(MachineTask[ReadBack]):
    kind = Kind.READ
    hand_over = requests.RETURN_HANDS

    def _start(self, state: State) -> None:
        self._send(codec.read(state.run + 1, self._token))

    def _hopper_ran_out(self, state: State) -> None:
        if not state.hand:
            raise ProtocolError("it does not say which hand it wants")
        request = requests.load_hand(state.hand)
        if (state.hopper_loaded and not request.confirm) or self._wait_for(request, state):
            self._resume(state)

    def _result(self, deliveries: Sequence[Delivery]) -> ReadBack:
        cards = {mark: card for card, mark in self._connection.marks().items()}
        seen = {pocket: [cards.get(d.mark) for d in deliveries if d.pocket == pocket] for pocket in POCKETS}
        hands = {pocket: tuple(filter(None, hand)) for pocket, hand in seen.items()}
        return ReadBack(hands, {pocket: hand.count(None) for pocket, hand in seen.items()})
