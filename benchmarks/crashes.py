"""Killing a real ``station serve`` while results, scans and machine-dealt boards are all coming in.

Each kill falls a random time after a random number of results. A copy of what it left is then opened, which
checks the whole database, and is held against what the callers were told. The next station starts on the
original. Phones send again whatever went unanswered, and the dealing run is resumed on a simulated machine
that has carried on meanwhile.

This shows that a crash loses nothing. It does not cut the power, so it shows nothing about that.
"""

import random
import shutil
import tempfile
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from http.client import HTTPException
from pathlib import Path

from benchmarks import hall
from benchmarks.report import Figure
from benchmarks.station_process import Caller, Served, served
from firmware_bridge.simulator import Simulator
from station.bridge import Deal, Scan
from station.decks import load_deck
from station.errors import StorageError
from station.movement import MovementKind, Plan, build
from station.settings import save_settings
from station.store.club_facts import RunPlanned, TrayChecked, TrayFilled, tray_stream
from station.store.journal import By
from station.store.session_facts import BoardInspected
from station.workflows.boxes import deal_sets
from station.workflows.boxes.boxes import add_box
from station.workflows.desk.deal.runs import load_run
from station.workflows.state.club import Club

_KILLS, _KILLS_AN_SESSION = 200, 10
_PHONES, _SCANNERS = 4, 2
_BOARDS = range(1, 25)
_CHECKED_BOX, _RECORDED_BOX, _DEALT_BOX = 1, 2, 3
_CARD_SECONDS = 0.003
_PATIENCE_SECONDS = 120


@dataclass
class Tally:
    kills: int = 0
    kills_while_dealing: int = 0
    results: int = 0
    scans: int = 0
    boards: int = 0
    unanswered: int = 0
    stored_unanswered: int = 0
    """Results that were committed, where the kill came before the answer."""
    faults: Counter[str] = field(default_factory=Counter)
    """How many checks found each kind of fault."""


FAULTS = (
    "results lost",
    "results doubled",
    "scans lost",
    "scans doubled",
    "databases damaged",
    "deals out of step",
    "errors logged",
)


def run(kills: int = _KILLS) -> Iterator[Figure]:
    tally = Tally()
    for seed, done in enumerate(range(0, kills, _KILLS_AN_SESSION)):
        with tempfile.TemporaryDirectory() as scratch:
            crash_a_session(Path(scratch), min(_KILLS_AN_SESSION, kills - done), seed, tally)
    yield Figure("kills", f"{tally.kills}, of which {tally.kills_while_dealing} during a dealing run")
    yield Figure(
        "acknowledged", f"{tally.results} results and {tally.scans} scans; {tally.boards} boards dealt"
    )
    yield Figure(
        "results cut off and sent again", f"{tally.unanswered}, {tally.stored_unanswered} stored already"
    )
    for fault in FAULTS:
        yield Figure(fault, str(tally.faults[fault]), "0", not tally.faults[fault])


def crash_a_session(folder: Path, kills: int, seed: int, tally: Tally) -> None:
    """Add to the tally. The last station is left to finish its dealing, and is stopped in good order."""
    luck = random.Random(seed)
    with Simulator(load_deck().modules, seed=seed, card_seconds=_CARD_SECONDS) as machine:
        save_settings({"dealer": {"port": machine.url}}, folder / "config")
        with Club.open(folder / "data") as club:
            phones = _Phones(hall.start_session(club, build(Plan(MovementKind.MITCHELL, 15, 2)), sections=4))
            scanner, dealing = _Scanner(club, seed), _Dealing(club, machine, runs=kills)
        for life in range(kills + 1):
            with served(folder) as station:
                if life < kills:
                    dealing.carry_on(station, afresh=True)
                    _kill_during_entry(station, phones, scanner, luck)
                else:
                    dealing.finish(station)
                    phones.send_again(station)
                tally.faults["errors logged"] += bool(station.complaints())
            _check(folder, (phones.check, scanner.check, partial(dealing.check, ended=life == kills)), tally)
            tally.kills += life < kills
            tally.kills_while_dealing += dealing.unfinished is not None
        tally.results += len(phones.acknowledged)
        tally.scans += len(scanner.acknowledged)
        tally.boards += len(machine.boards)


def _kill_during_entry(station: Served, phones: "_Phones", scanner: "_Scanner", luck: random.Random) -> None:
    killed = threading.Event()

    def enough() -> bool:
        return len(phones.acknowledged) >= results and len(scanner.acknowledged) >= scans

    def keep_at(send: Callable[[Caller], None]) -> None:
        with Caller(station.url) as caller:
            try:
                while True:
                    send(caller)
                    time.sleep(random.uniform(0, 0.02))  # Or the phones would crowd out the rest.
            except (OSError, HTTPException):
                if not killed.is_set():
                    raise

    results, scans = len(phones.acknowledged) + luck.randint(1, 30), len(scanner.acknowledged) + 1
    with ThreadPoolExecutor(_PHONES + _SCANNERS) as threads:
        callers = [
            threads.submit(keep_at, send) for send in [scanner.send] * _SCANNERS + [phones.send] * _PHONES
        ]
        try:
            _until(lambda: enough() or any(caller.done() for caller in callers))
            time.sleep(luck.uniform(0, 0.1))
        finally:
            killed.set()
            station.process.kill()
            station.process.wait()
        for caller in callers:
            caller.result()


def _check(folder: Path, checks: tuple[Callable[[Club, Tally], None], ...], tally: Tally) -> None:
    copy = shutil.copytree(folder / "data", folder / "copy", ignore=shutil.ignore_patterns("backups"))
    try:
        with Club.open(copy) as club:
            for check in checks:
                check(club, tally)
    except StorageError:
        tally.faults["databases damaged"] += 1
    shutil.rmtree(copy)


def _until(condition: Callable[[], bool], pause: float = 0.002) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("The station has stopped making progress.")
        time.sleep(pause)


class _Phones:
    def __init__(self, tables: list[list[hall.Result]]) -> None:
        self._waiting = deque(result for at_once in zip(*tables, strict=True) for result in at_once)
        self._unanswered: set[hall.Result] = set()
        self.acknowledged: list[hall.Result] = []

    def send(self, phone: Caller) -> None:
        result = self._waiting.popleft()
        try:
            result.send(phone)
        except (OSError, HTTPException):
            self._unanswered.add(result)
            self._waiting.appendleft(result)
            raise
        self._unanswered.discard(result)
        self.acknowledged.append(result)

    def send_again(self, station: Served) -> None:
        with Caller(station.url) as phone:
            while self._unanswered:
                self.send(phone)

    def check(self, club: Club, tally: Tally) -> None:
        audit = hall.audit(club.session(1), self.acknowledged, self._unanswered)
        tally.faults.update({"results lost": audit.lost, "results doubled": audit.extra})
        tally.unanswered += len(self._unanswered)
        tally.stored_unanswered += len(club.session(1).lines) - len(self.acknowledged)


class _Scanner:
    """Checks tonight's trays and records another box's. No two of its scans are alike."""

    def __init__(self, club: Club, seed: int) -> None:
        add_box(club, By(), "Green", _BOARDS)
        self._luck = random.Random(f"scans {seed}")
        self._sent: list[Scan] = []
        self.acknowledged: list[Scan] = []

    def send(self, desk: Caller) -> None:
        page = self._luck.choice([f"/boxes/{_CHECKED_BOX}/check", f"/boxes/{_RECORDED_BOX}/record"])
        form = {"means": "keyboard", "board": self._luck.choice(_BOARDS), "replacing": "true"}
        job, deal = desk.submit(page, form)["go"], Deal.shuffled(self._luck)
        self._sent.append(deal.scan())
        desk.submit(f"{job}/typed", {"text": deal.pbn()})
        self.acknowledged.append(deal.scan())

    def check(self, club: Club, tally: Tally) -> None:
        def facts_of(box: int) -> list[object]:
            return [record.fact for board in _BOARDS for record in club.journal.read(tray_stream(box, board))]

        checks = Counter(fact.scan for fact in facts_of(_CHECKED_BOX) if isinstance(fact, TrayChecked))
        filled = (fact.deal for fact in facts_of(_RECORDED_BOX) if isinstance(fact, TrayFilled))
        stored = checks + Counter(deal.scan() for deal in filled if deal)
        # A check is two facts, one of the tray and one of the session, and neither may be there alone.
        halves = checks != Counter(fact.scan for fact in club.session(1).every(BoardInspected))
        tally.faults["scans lost"] += (Counter(self.acknowledged) - stored).total() + halves
        tally.faults["scans doubled"] += (stored - Counter(self._sent)).total()


class _Dealing:
    """One set after another into the same box. The machine says which boards really came out of it."""

    def __init__(self, club: Club, machine: Simulator, runs: int) -> None:
        add_box(club, By(), "Blue", _BOARDS)
        made = (
            deal_sets.make_set(club, By(), f"Week {n}", deal_sets.random_boards(_BOARDS)) for n in range(runs)
        )
        self._sets = deque(records[0].subject for records in made)
        self._machine = machine
        self.unfinished: int | None = None

    def carry_on(self, station: Served, *, afresh: bool) -> None:
        with Caller(station.url) as desk:
            if self.unfinished:
                desk.submit(f"/desk/runs/{self.unfinished}/resume", {"means": "machine"})
            elif afresh:
                desk.submit(
                    f"/boxes/{_DEALT_BOX}/deal", {"means": "machine", "deal_set": self._sets.popleft()}
                )

    def finish(self, station: Served) -> None:
        self.carry_on(station, afresh=False)
        with Caller(station.url) as desk:
            _until(
                lambda: (
                    len(self._machine.boards) % len(_BOARDS) == 0
                    and b'"recorded":false' not in desk.get(f"/api/v1/boxes/{_DEALT_BOX}")
                ),
                pause=0.1,
            )

    def check(self, club: Club, tally: Tally, *, ended: bool) -> None:
        runs = [load_run(club, run_id) for run_id in range(1, club.next_id(RunPlanned))]
        last = runs[-1]
        self.unfinished = last.id if last.waiting else None
        planned = [run.deals[board].scan() for run in runs for board in _BOARDS]
        came_out = [Scan.from_names(hands) for hands in self._machine.boards]
        trays = club.box(_DEALT_BOX).trays
        # The machine may have finished the board in hand since the station died.
        unrecorded = len(came_out) - sum(run.dealt for run in runs)
        in_step = (
            came_out == planned[: len(came_out)]
            and unrecorded in (0, 1)
            and [slot.board for slot in last.waiting] == list(_BOARDS[last.dealt :])
            and all(trays[board].deal == last.deals[board] for board in _BOARDS[: last.dealt])
            and all(trays[slot.board].deal is None for slot in last.begun)
            and not (ended and last.waiting)
        )
        tally.faults["deals out of step"] += not in_step
