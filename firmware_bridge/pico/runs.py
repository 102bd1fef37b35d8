"""A run is one pass of cards through the machine. The last few are kept in flash."""

import json

from .hardware import POCKETS, Hardware

REMEMBERED = 32

_STEPS = {
    "running": ("halted", "done", "failed", "aborted", "lost"),
    "halted": ("running", "aborted", "lost"),
}


class Run:
    def __init__(self, number: int, job: str, kind: str, phase: str = "running") -> None:
        self.number = number
        self.job = job
        self.kind = kind
        self.phase = phase
        self.cause = "-"
        self.halts = 0
        self.log: list[str] = []
        """Each card delivered, as its pocket's letter and its mark."""
        self.plan: dict[str, str] = {}
        """When dealing, the pocket of each mark."""
        self.hand = "-"
        """When reading back, the hand that is in the hopper or is wanted there."""
        self.unread = 0
        """When reading back, how often a card of that hand could not be read."""

    @property
    def active(self) -> bool:
        return self.phase in _STEPS

    def become(self, phase: str, cause: str = "-") -> None:
        if phase not in _STEPS.get(self.phase, ()):
            raise ValueError(f"a run that is {self.phase} cannot become {phase}")
        self.phase, self.cause = phase, cause
        if phase == "halted":
            self.halts += 1

    def filled_pockets(self) -> str:
        filled = {entry[0] for entry in self.log}
        return "".join(pocket for pocket in POCKETS if pocket in filled)


class History:
    """The last `REMEMBERED` runs. One that was under way when the power went comes back as lost."""

    def __init__(self, hardware: Hardware) -> None:
        self._hardware = hardware
        texts = [hardware.load(slot) for slot in range(REMEMBERED)]
        self._runs = sorted([_restored(text) for text in texts if text], key=lambda run: run.number)
        if not self._runs:
            self._runs.append(Run(0, "-", "-", "idle"))

    @property
    def latest(self) -> Run:
        return self._runs[-1]

    def find(self, job: str) -> Run | None:
        """Find the newest run of a job."""
        runs = [run for run in self._runs if run.job == job]
        return runs[-1] if runs else None

    def begin(self, run: Run) -> None:
        self.latest.plan = {}
        self._runs = self._runs[1 - REMEMBERED :] + [run]
        self.save()

    def save(self) -> None:
        run = self.latest
        fields = [run.number, run.job, run.kind, run.phase, run.cause, run.log]
        self._hardware.save(run.number % REMEMBERED, json.dumps(fields))


def _restored(text: str) -> Run:
    number, job, kind, phase, cause, log = json.loads(text)
    run = Run(number, job, kind, phase)
    run.cause, run.log = cause, log
    if run.active:
        run.become("lost")
    return run
