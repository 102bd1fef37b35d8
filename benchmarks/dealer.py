"""A thousand boards through the driver and a misbehaving simulator, judged by the cards in the pockets."""

import random
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from benchmarks.report import Figure, proportion
from drivers.dealer import Dealer, Dealt, Need, Timing
from drivers.readers.barcode.table import CARD_NAMES, CodeTable
from drivers.simulated.operator import SimulatedOperator
from firmware_bridge.simulator import FAULTY, Faults, Simulator
from station.decks import load_deck

BOARDS = 1000
HOST_CRASH = 5e-4
"""The chance that the host dies at each step of its progress bar."""
BRISK = Timing(reply=0.1, tries=10, quiet=0.1)
"""The simulated mechanics take no time, so the waits for lost frames are cut to match."""

_CALLS = 10  # For one board, before it counts as unfinished.
_MISHAPS = (Need.CLEAR_TRACK, Need.GATHER, Need.RECONNECT)

Hands = Mapping[str, Sequence[str]]


class _CrashError(Exception):
    pass


@dataclass
class Tally:
    finished: int = 0
    wrong: int = 0
    """Recorded as dealt, while the tray in that place of the stack holds something else or is missing."""
    twice: int = 0
    skipped: int = 0
    helped: int = 0
    """Boards for which a person had to do more than load the pack and take the board."""
    crashes: int = 0
    asked: Counter[Need] = field(default_factory=Counter)
    struck: Counter[str] = field(default_factory=Counter)
    traffic: Counter[str] = field(default_factory=Counter)

    @property
    def line_seconds(self) -> float:
        """The protocol's share of a board: ten bits a byte at 115200 baud, and 16 ms a round trip."""
        return (self.traffic["bytes"] * 10 / 115200 + self.traffic["commands"] * 0.016) / max(
            1, self.finished
        )

    def judge(self, recorded: Sequence[Hands], trays: Sequence[Hands]) -> None:
        planned, actual = [_sorted(board) for board in recorded], [_sorted(board) for board in trays]
        self.finished = len(planned)
        self.wrong = sum(actual[place : place + 1] != [board] for place, board in enumerate(planned))
        self.twice = len(actual) - len(set(actual))
        self.skipped = len(set(planned) - set(actual))


def _sorted(board: Hands) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(sorted(board[pocket])) for pocket in "NESW")


def shuffled_board(chance: random.Random) -> dict[str, list[str]]:
    pack = chance.sample(CARD_NAMES, 52)
    return {pocket: pack[seat::4] for seat, pocket in enumerate("NESW")}


class _Host:
    """The station's part: it keeps each board's token, and after a crash starts again with nothing else."""

    def __init__(self, machine: Simulator, table: CodeTable, timing: Timing, crash: float, seed: int) -> None:
        self.operator, self.crashes = SimulatedOperator(machine), 0
        self._machine, self._table, self._timing = machine, table, timing
        self._crash, self._chance = crash, random.Random(seed)
        self._dealer: Dealer | None = None

    def deal(self, token: str, hands: Hands) -> bool:
        for _ in range(_CALLS):
            with suppress(_CrashError):
                self._dealer = self._dealer or Dealer(self._machine.url, self._table, timing=self._timing)
                outcome = self._dealer.deal(token, hands, operator=self.operator, on_card=self._risk_crash)
                self._risk_crash(52)  # Between the board's end and the storing of it.
                if outcome == Dealt():
                    return True
            self.close()
        return False

    def close(self) -> None:
        if self._dealer:
            self._dealer.close()
        self._dealer = None

    def _risk_crash(self, count: int) -> None:
        if self._chance.random() < self._crash * (20 if count == 52 else 1):
            self.crashes += 1
            raise _CrashError


def deal_boards(count: int, seed: int, faults: Faults, crash: float = 0, timing: Timing = BRISK) -> Tally:
    table, chance, tally = load_deck(), random.Random(seed), Tally()
    recorded = []
    with Simulator(
        table.modules,
        seed=seed,
        faults=faults,
        attended=False,
        port=0 if sys.platform == "win32" else "terminal",
    ) as machine:
        host = _Host(machine, table, timing, crash, seed)
        for _ in range(count):
            hands, before = shuffled_board(chance), host.operator.asked.copy()
            if host.deal(f"{chance.getrandbits(128):032x}", hands):
                recorded.append(hands)
            tally.helped += any(host.operator.asked[need] > before[need] for need in _MISHAPS)
        host.close()
        tally.judge(recorded, machine.boards)
        tally.crashes, tally.asked = host.crashes, host.operator.asked
        tally.struck, tally.traffic = machine.struck, machine.traffic
    return tally


def run() -> Iterator[Figure]:
    tally = deal_boards(BOARDS, seed=1, faults=FAULTY, crash=HOST_CRASH)
    struck = ", ".join(f"{fault.replace('_', ' ')} {count}" for fault, count in sorted(tally.struck.items()))
    yield Figure("Faults that struck", f"{struck}, host crash {tally.crashes}")
    yield Figure("Boards finished", str(tally.finished), str(BOARDS), tally.finished == BOARDS)
    for name, count in (
        ("recorded wrongly", tally.wrong),
        ("dealt twice", tally.twice),
        ("skipped", tally.skipped),
    ):
        yield Figure(f"Boards {name}", str(count), "0", count == 0)
    yield Figure("Boards where a person stepped in", proportion(tally.helped, BOARDS))
    yield Figure("Times a person stepped in", ", ".join(f"{need} {tally.asked[need]}" for need in _MISHAPS))
    clean = deal_boards(50, seed=2, faults=Faults(), timing=Timing())
    for name, measured in (("without faults", clean), ("with faults and redeals", tally)):
        size, trips = (measured.traffic[what] / max(1, measured.finished) for what in ("bytes", "commands"))
        share = f"{measured.line_seconds:.2f} s ({size:.0f} bytes, {trips:.1f} round trips)"
        yield Figure(
            f"Protocol's share of a board, {name}", share, "under 0.5 s", measured.line_seconds < 0.5
        )
