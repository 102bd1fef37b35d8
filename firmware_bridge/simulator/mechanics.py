"""Where every card really is. The firmware learns of it only through its sensors."""

from collections.abc import Mapping

from firmware_bridge.codec import modules_mark
from firmware_bridge.pico.hardware import POCKETS, Hardware
from firmware_bridge.simulator.faults import Luck

Board = dict[str, list[str]]
"""The names of the cards in each pocket."""


class PowerCut(BaseException):
    """Ends the firmware wherever it has got to."""


class Mechanics(Hardware):
    """A card that is not in the code table, such as ``joker``, cannot be read."""

    model = "simulator"

    def __init__(self, codes: Mapping[str, str], luck: Luck, marks: str, serial: str) -> None:
        self.marks, self.serial = marks, serial
        self.hopper: list[str] = []
        """The bottom card is the last."""
        self.track: list[str] = []
        self.pockets: Board = {pocket: [] for pocket in POCKETS}
        self.fed = 0
        """How often the feeder has turned."""
        self._luck = luck
        self._codes = codes
        self._names = {modules: card for card, modules in codes.items()}
        self._flash: dict[int, str] = {}

    def empty_pockets(self) -> Board:
        board, self.pockets = self.pockets, {pocket: [] for pocket in POCKETS}
        return board

    def hopper_loaded(self) -> bool:
        return bool(self.hopper)

    def track_clear(self) -> bool:
        return not self.track

    def occupied_pockets(self) -> str:
        return "".join(pocket for pocket in POCKETS if self.pockets[pocket])

    def feed(self) -> int:
        self.fed += 1
        self.track.append(self.hopper.pop())
        self._risk_power()
        if self.hopper and self._luck.strikes("double_feed"):
            self.track.append(self.hopper.pop())
            return 2
        if self.hopper and self._luck.strikes("hidden_double_feed"):
            self.track.append(self.hopper.pop())
        return 1

    def read_codes(self) -> tuple[str | None, str | None]:
        code = self._codes.get(self.track[0])
        if code is None or self._luck.strikes("unread"):
            return None, None
        ends = [code, code]
        if self._luck.strikes("misread"):
            choose = self._luck.stream("module").randrange
            at = choose(2, 11)
            ends[choose(2)] = code[:at] + "10"[int(code[at])] + code[at + 1 :]
        near, far = (self._names.get(end) if self.marks == "names" else modules_mark(end) for end in ends)
        return near, far

    def deliver(self, pocket: str) -> str | None:
        if self._luck.strikes("jam"):
            return None
        if self._luck.strikes("astray"):
            pocket = self._luck.stream("gate").choice(POCKETS.replace(pocket, ""))
        self.pockets[pocket] += self.track
        self.track = []
        self._risk_power()
        return pocket

    def load(self, slot: int) -> str | None:
        return self._flash.get(slot)

    def save(self, slot: int, text: str) -> None:
        self._risk_power()
        self._flash[slot] = text
        self._risk_power()

    def _risk_power(self) -> None:
        if self._luck.strikes("reset"):
            raise PowerCut
