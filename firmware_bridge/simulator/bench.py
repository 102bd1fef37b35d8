"""What a person can do with the cards at the simulated machine."""

import random
from collections.abc import Iterable, Mapping, Sequence

from firmware_bridge.pico.hardware import POCKETS
from firmware_bridge.pico.runs import Run
from firmware_bridge.simulator.mechanics import Board, Mechanics


class Bench:
    def __init__(self, mechanics: Mechanics, pack: Iterable[str], shuffler: random.Random) -> None:
        self.mechanics = mechanics
        self.boards: list[Board] = []
        """The boards put into trays, in order, as they really lay in the pockets."""
        self._pack, self._shuffler = list(pack), shuffler
        self._to_read: Board | None = None

    def load_pack(self) -> None:
        if not self.mechanics.hopper:
            self.mechanics.hopper = self._shuffled()

    def take_board(self) -> None:
        if self.mechanics.occupied_pockets():
            self.boards.append(self.mechanics.empty_pockets())

    def clear_track(self) -> None:
        """Put the track's cards on top of the hopper, leaving out any joker."""
        self.mechanics.hopper[:0] = [card for card in self.mechanics.track if card in self._pack]
        self.mechanics.track = []

    def gather(self) -> None:
        self.clear_track()
        for hand in self.mechanics.empty_pockets().values():
            self.mechanics.hopper[:0] = hand

    def set_out(self, hands: Mapping[str, Sequence[str]]) -> None:
        """Choose the board to be read back. Until then it is the last one dealt, or else a shuffled one."""
        self._to_read = {pocket: list(hands[pocket]) for pocket in POCKETS}

    def load_hand(self, hand: str) -> None:
        """Put one hand of that board in the hopper, in place of whatever is there."""
        if not (self._to_read or self.boards):
            pack = self._shuffled()
            self.set_out({pocket: pack[seat::4] for seat, pocket in enumerate(POCKETS)})
        self.mechanics.hopper = list((self._to_read or self.boards[-1])[hand])

    def return_hands(self) -> None:
        self.mechanics.empty_pockets()
        self.mechanics.hopper, self.mechanics.track = [], []

    def attend(self, run: Run) -> None:
        """Do, unasked, what somebody who can see the machine would do once it has stopped."""
        if run.phase == "halted" and run.cause != "empty":
            self.clear_track()
        elif run.phase == "halted" and run.kind == "read":
            self.load_hand(run.hand)
        elif not run.active:
            if run.kind == "read":
                self.return_hands()
            elif run.phase == "done":
                self.take_board()
            else:
                self.gather()
            self.load_pack()

    def _shuffled(self) -> list[str]:
        return self._shuffler.sample(self._pack, len(self._pack))
