"""The machine's end of the protocol.

`Firmware.receive` answers commands and moves nothing. `Firmware.step` moves at most one card. The main loop
calls them in turn, so a command is heard between any two cards.

No command needs remembering in order to be safe to repeat, because each one that acts names the moment that
it is meant for: ``DEAL`` and ``READ`` give the number that the new run must have, and ``RESUME`` the halt
that it ends. A run is saved before its first card moves and again before its end is told, so that after a
loss of power the machine can say "done", with every card, or else "lost", but never "not begun".
"""

from .framing import NOTICE, Deframer, frame
from .hardware import POCKETS, Hardware
from .runs import History, Run

VERSION = 1
MAX_CARDS = 64
"""The most cards that a read-back takes."""
UNREAD = "?"

_REFEEDS = 2  # Halts for unread cards in one hand of a read-back, before such a card is let through.
_JOB_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_."


class _RefusedError(Exception):
    """Its argument is the reason that ``NO`` gives."""


class Firmware:
    def __init__(self, hardware: Hardware) -> None:
        self._hardware = hardware
        self._history = History(hardware)
        self._deframer = Deframer()
        self._told: list[str] = []
        self._commands = {
            "HELLO": (0, self._hello),
            "STATUS": (0, self._status),
            "DEAL": (6, self._deal),
            "READ": (2, self._read),
            "RESUME": (2, self._resume),
            "ABORT": (1, self._abort),
            "REPORT": (1, self._report),
        }

    @property
    def run(self) -> Run:
        """The run under way, or else the last."""
        return self._history.latest

    def receive(self, data: bytes) -> bytes:
        """Take bytes from the host, and return the replies."""
        commands = self._deframer.feed(data)
        return b"".join(
            [frame(number, self._answer(words)) for number, words in commands if number != NOTICE]
        )

    def step(self) -> bytes:
        """Move one card if one is due, and return the notices of whatever has changed."""
        run, notices = self.run, b""
        if run.phase == "running":
            before = len(run.log)
            self._advance(run)
            if not run.active:
                self._history.save()
            if len(run.log) > before:
                notices = frame(NOTICE, ["CARD", str(run.number), str(len(run.log)), run.log[-1]])
        if run.phase != "running" and self._state() != self._told:
            notices += frame(NOTICE, self._status([]))
        return notices

    # Commands

    def _answer(self, words: list[str]) -> list[str]:
        if words[0] not in self._commands:
            return ["NO", "verb"]
        count, command = self._commands[words[0]]
        if len(words) != 1 + count:
            return ["NO", "syntax"]
        try:
            return command(words[1:])
        except _RefusedError as refusal:
            return ["NO", refusal.args[0]]

    def _hello(self, _: list[str]) -> list[str]:
        return ["DEALER", str(VERSION), self._hardware.marks, self._hardware.model, self._hardware.serial]

    def _status(self, _: list[str]) -> list[str]:
        self._told = self._state()
        return self._told

    def _state(self) -> list[str]:
        run = self.run
        hopper = "loaded" if self._hardware.hopper_loaded() else "empty"
        progress = [run.phase, run.cause, str(run.halts), str(len(run.log)), run.hand]
        sensors = [hopper, self._hardware.occupied_pockets() or "-"]
        return ["STATE", str(run.number), run.job, run.kind] + progress + sensors

    def _deal(self, words: list[str]) -> list[str]:
        run = Run(_number(words[0]), _job(words[1]), "deal")
        run.plan = _plan(words[2:], 2 if self._hardware.marks == "names" else 4)
        return self._begin(run)

    def _read(self, words: list[str]) -> list[str]:
        run = Run(_number(words[0]), _job(words[1]), "read")
        run.hand = POCKETS[0]
        run.become("halted", "empty")
        return self._begin(run)

    def _begin(self, run: Run) -> list[str]:
        last = self.run
        if (run.number, run.job, run.kind) != (last.number, last.job, last.kind):
            if run.number != last.number + 1:
                raise _RefusedError("stale")
            if last.active:
                raise _RefusedError("busy")
            if self._hardware.occupied_pockets():
                raise _RefusedError("pockets")
            self._history.begin(run)
        return self._status([])

    def _resume(self, words: list[str]) -> list[str]:
        run = self.run
        if (_number(words[0]), _number(words[1])) == (run.number, run.halts) and run.phase == "halted":
            run.become("running")
        return self._status([])

    def _abort(self, words: list[str]) -> list[str]:
        if _number(words[0]) == self.run.number and self.run.active:
            self.run.become("aborted")
            self._history.save()
        return self._status([])

    def _report(self, words: list[str]) -> list[str]:
        run = self._history.find(_job(words[0]))
        if run is None:
            raise _RefusedError("unknown")
        return ["LOG", str(run.number), run.kind, run.phase] + run.log

    # Cards

    def _advance(self, run: Run) -> None:
        hardware = self._hardware
        if hardware.occupied_pockets() != run.filled_pockets():
            run.become("failed", "disturbed")
        elif not hardware.track_clear():
            run.become("halted", "jam")
        elif not hardware.hopper_loaded():
            _run_out(run)
        elif len(run.log) == MAX_CARDS:
            run.become("failed", "overflow")
        else:
            fed = hardware.feed()
            if fed == 1:
                self._sort(run)
            else:
                run.become("halted", "double" if fed else "jam")

    def _sort(self, run: Run) -> None:
        # The code has no checksum and most cards are one module from another, so both ends must agree.
        near, far = self._hardware.read_codes()
        mark = near if near and near == far else UNREAD
        if run.kind == "read":
            if mark == UNREAD and run.unread < _REFEEDS:
                run.unread += 1
                run.become("halted", "unread")
            else:
                self._deliver(run, mark, run.hand)
        elif mark not in run.plan:
            run.become("halted", "unread")
        elif run.plan[mark] + mark in run.log:
            run.become("failed", "duplicate")
        else:
            self._deliver(run, mark, run.plan[mark])

    def _deliver(self, run: Run, mark: str, pocket: str) -> None:
        entered = self._hardware.deliver(pocket)
        if entered is None:
            run.become("halted", "jam")
            return
        run.log.append(entered + mark)
        if entered != pocket:
            run.become("failed", "astray")
        elif len(run.log) == len(run.plan):
            run.become("done")


def _run_out(run: Run) -> None:
    """Handle an empty hopper, which halts a deal and ends a hand that is being read back."""
    if run.kind == "read" and run.hand in run.filled_pockets():
        if run.hand == POCKETS[-1]:
            run.hand = "-"
            run.become("done")
            return
        run.hand, run.unread = POCKETS[POCKETS.index(run.hand) + 1], 0
    run.become("halted", "empty")


def _number(word: str) -> int:
    if not word.isdigit() or len(word) > 9:
        raise _RefusedError("syntax")
    return int(word)


def is_job(word: str) -> bool:
    """Whether a word can name a job."""
    return 0 < len(word) <= 32 and word != "-" and all(letter in _JOB_LETTERS for letter in word)


def _job(word: str) -> str:
    if not is_job(word):
        raise _RefusedError("syntax")
    return word


def _plan(hands: list[str], width: int) -> dict[str, str]:
    plan = {}
    for pocket, hand in zip(POCKETS, hands):
        marks = hand.split(",")
        if len(marks) != 13 or any(len(mark) != width for mark in marks):
            raise _RefusedError("plan")
        for mark in marks:
            plan[mark] = pocket
    if len(plan) != 52:
        raise _RefusedError("plan")
    return plan
