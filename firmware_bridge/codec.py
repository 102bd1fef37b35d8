"""The host's end of the protocol, without I/O: commands become bytes, and bytes become frozen messages."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from firmware_bridge.pico.framing import Deframer, frame
from firmware_bridge.pico.hardware import POCKETS


class Kind(StrEnum):
    NONE = "-"
    DEAL = "deal"
    READ = "read"


class MachinePhase(StrEnum):
    IDLE = "idle"
    RUNNING = "running"
    HALTED = "halted"
    DONE = "done"
    FAILED = "failed"
    ABORTED = "aborted"
    LOST = "lost"

    @property
    def active(self) -> bool:
        return self in (MachinePhase.RUNNING, MachinePhase.HALTED)


class Cause(StrEnum):
    """Why a run has halted or failed."""

    NONE = "-"
    JAM = "jam"
    DOUBLE = "double"
    UNREAD = "unread"
    EMPTY = "empty"
    DUPLICATE = "duplicate"
    ASTRAY = "astray"
    DISTURBED = "disturbed"
    OVERFLOW = "overflow"
    OTHER = "other"
    """Any cause that this version does not know."""


@dataclass(frozen=True)
class Identity:
    version: int
    marks: str = ""
    """``names`` or ``modules``."""
    model: str = ""
    serial: str = ""


@dataclass(frozen=True)
class State:
    """The machine's latest run, and its sensors."""

    run: int
    job: str
    kind: Kind
    phase: MachinePhase
    cause: Cause
    halts: int
    count: int
    hand: str
    """The hand that a read-back has reached, or empty."""
    hopper_loaded: bool
    occupied: str
    """The letters of the pockets that hold cards."""


@dataclass(frozen=True)
class Delivery:
    pocket: str
    mark: str = field(repr=False)


@dataclass(frozen=True)
class CardMoved:
    run: int
    count: int
    delivery: Delivery


@dataclass(frozen=True)
class Log:
    run: int
    kind: Kind
    phase: MachinePhase
    deliveries: tuple[Delivery, ...]


@dataclass(frozen=True)
class Refusal:
    reason: str


Message = Identity | State | CardMoved | Log | Refusal


@dataclass(frozen=True)
class Command:
    verb: str
    arguments: tuple[str, ...] = field(default=(), repr=False)

    def encode(self, sequence: int) -> bytes:
        """Frame the message. Raises `ValueError` for an argument that a frame cannot carry."""
        return frame(sequence, [self.verb, *self.arguments])


HELLO = Command("HELLO")
STATUS = Command("STATUS")


def deal(run: int, job: str, marks: Mapping[str, Sequence[str]]) -> Command:
    return Command("DEAL", (str(run), job, *(",".join(marks[pocket]) for pocket in POCKETS)))


def read(run: int, job: str) -> Command:
    return Command("READ", (str(run), job))


def resume(run: int, halt: int) -> Command:
    return Command("RESUME", (str(run), str(halt)))


def abort(run: int) -> Command:
    return Command("ABORT", (str(run),))


def report(job: str) -> Command:
    return Command("REPORT", (job,))


def modules_mark(modules: str) -> str:
    """Write 13 modules, such as ``1010101001001``, as they go on the wire: ``1549``."""
    return f"{int(modules, 2):04X}"


class Decoder:
    """Turns the machine's bytes into messages. It never raises, and holds at most one frame."""

    def __init__(self) -> None:
        self._deframer = Deframer()

    def feed(self, data: bytes) -> list[tuple[int, Message]]:
        """Return each message that these bytes complete, with its sequence number."""
        messages = []
        for sequence, (verb, *words) in self._deframer.feed(data):
            try:
                messages.append((sequence, _READERS[verb](words)))
            except (KeyError, IndexError, ValueError):
                continue  # What cannot be understood is as good as lost, and is mended in the same way.
        return messages


def _number(word: str) -> int:
    if not word.isdigit():
        raise ValueError("not a number")
    return int(word)


def _pockets(word: str) -> str:
    if word != "-" and not set(word) <= set(POCKETS):
        raise ValueError("not pockets")
    return word.strip("-")


def _delivery(word: str) -> Delivery:
    if word[0] not in POCKETS or len(word) < 2:
        raise ValueError("not a pocket and a mark")
    return Delivery(word[0], word[1:])


def _state(words: list[str]) -> State:
    run, job, kind, phase, cause, halts, count, hand, hopper, occupied = words[:10]
    return State(
        _number(run),
        job,
        Kind(kind),
        MachinePhase(phase),
        Cause(cause) if cause in tuple(Cause) else Cause.OTHER,
        _number(halts),
        _number(count),
        _pockets(hand)[:1],
        {"loaded": True, "empty": False}[hopper],
        _pockets(occupied),
    )


_READERS: Mapping[str, Callable[[list[str]], Message]] = {
    "DEALER": lambda words: Identity(_number(words[0]), *words[1:4]),
    "STATE": _state,
    "CARD": lambda words: CardMoved(_number(words[0]), _number(words[1]), _delivery(words[2])),
    "LOG": lambda words: Log(
        _number(words[0]), Kind(words[1]), MachinePhase(words[2]), tuple(map(_delivery, words[3:]))
    ),
    "NO": lambda words: Refusal(words[0]),
}
