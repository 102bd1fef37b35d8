"""Jobs on their own threads, with the simulated machine and a scanner on a pseudo-terminal."""

import os
import sys

import pytest

from drivers.errors import DeviceError
from firmware_bridge.simulator import Faults, Simulator
from station.bridge import Scan
from station.errors import ConflictError
from station.settings import save_settings
from station.workflows.boxes.checks import Occasion
from station.workflows.desk.deal.guided import GuidedDealing
from station.workflows.desk.deal.machine import MachineDealing
from station.workflows.desk.deal.runs import DealingOrder
from station.workflows.desk.desk import Desk
from station.workflows.desk.equipment import Means
from station.workflows.desk.scan.check_job import CheckJob
from station.workflows.desk.scan.record_job import RecordJob
from station.workflows.desk.scan.scans import TrayAddress
from tests.support.desk import TABLE, deal, held, make_set, pack, tell, words
from tests.support.polling import wait_until


@pytest.fixture
def desk(club):
    with Desk(club) as opened:
        yield opened


@pytest.fixture
def plug_in(request):
    def plug(**how):
        machine = Simulator(TABLE.modules, **how).__enter__()
        request.addfinalizer(machine.__exit__)
        save_settings({"dealer": {"port": machine.url}})
        return machine

    return plug


def started(desk, job):
    desk.start(job)
    return job


def confirm_until(job, condition):
    wait_until(lambda: job.choose("done") or condition())


def in_trays(machine):
    return [Scan.from_names(board).deal() for board in machine.boards]


def test_a_set_and_its_copy_are_dealt_through_jams_and_lost_power(club, plug_in, desk):
    machine = plug_in()
    machine.arrange("jam", 70)
    machine.arrange("reset", 300)
    job = started(desk, MachineDealing(club, DealingOrder(make_set(club), ["Red", "Blue"], [2, 3])))
    confirm_until(job, lambda: job.over)
    assert machine.struck == {"jam": 1, "reset": 1}
    assert in_trays(machine) == [deal(2), deal(3)] * 2
    assert held(club) == held(club, "Blue") == {2: deal(2), 3: deal(3)}


def test_a_stopped_board_is_unknown_until_the_run_is_resumed(club, plug_in, desk):
    machine = plug_in()
    machine.arrange("jam", 70)
    job = started(desk, MachineDealing(club, DealingOrder(make_set(club), ["Red"])))
    wait_until(lambda: "done" in words(job))
    assert (list(desk.in_use), desk.runs_to_resume()) == (["dealer"], [])
    with pytest.raises(ConflictError, match="dealer is in use: Dealing Friday into Red"):
        desk.start(RecordJob(club, Means.MACHINE, TrayAddress("Red", 1)))
    with pytest.raises(ConflictError, match="being dealt already"):
        desk.start(GuidedDealing(club, Means.KEYBOARD, job.run.id))
    desk.stop(job)
    assert (held(club), desk.in_use) == ({1: deal(1), 2: None, 3: None}, {})
    resumed = started(desk, MachineDealing(club, desk.runs_to_resume()[0].id))
    confirm_until(resumed, lambda: resumed.over)
    assert in_trays(machine) == list(held(club).values()) == [deal(1), deal(2), deal(3)]


def test_a_board_that_the_machine_keeps_spoiling_is_never_recorded(club, plug_in, desk):
    plug_in(faults=Faults(astray=0.5))
    job = started(desk, MachineDealing(club, DealingOrder(make_set(club, 1), ["Red"])))
    confirm_until(job, lambda: "skip" in words(job))
    assert "is not dealt" in job.view().news.message
    job.choose("skip")
    assert (job.over, held(club), len(desk.runs_to_resume())) == (True, {1: None}, 1)


def test_the_machine_reads_a_board_back_to_record_it_and_to_check_it(club, plug_in, desk):
    machine = plug_in()
    machine.load_board(deal(5).scan().names())
    recording = started(desk, RecordJob(club, Means.MACHINE, TrayAddress("Red", 5), growing=True))
    confirm_until(recording, lambda: recording.reports)
    desk.stop(recording)
    assert held(club) == {5: deal(5)}
    machine.load_board(deal(5).turned(2).scan().names())
    checking = started(desk, CheckJob(club, Means.MACHINE, TrayAddress("Red", 5), Occasion()))
    confirm_until(checking, lambda: checking.reports)
    assert checking.reports[TrayAddress("Red", 5)].status == "turned"


@pytest.mark.parametrize("means", [Means.MACHINE, Means.SCANNER, Means.CAMERA])
def test_an_absent_device_stores_nothing(club, desk, means, tmp_path):
    absent = str(tmp_path / "absent")
    save_settings({"camera": {"source": absent}, "scanner": {"port": absent}, "dealer": {"port": absent}})
    order = DealingOrder(make_set(club), ["Red"])
    with pytest.raises(DeviceError, match="absent"):
        desk.start(
            MachineDealing(club, order) if means is Means.MACHINE else GuidedDealing(club, means, order)
        )
    assert (club.boxes(), desk.jobs, desk.runs_to_resume()) == ([], [], [])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
def test_a_scanner_that_is_unplugged_and_put_back_loses_nothing(club, desk, tmp_path):
    port = tmp_path / "scanner"

    def plug():
        ends = os.openpty()
        port.symlink_to(os.ttyname(ends[1]))
        return ends

    def scan(cards):
        os.write(ends[0], "".join(f"\x02]C0{card}\x03" for card in cards).encode())

    ends = plug()
    save_settings({"scanner": {"port": str(port)}})
    job = started(desk, GuidedDealing(club, Means.SCANNER, DealingOrder(make_set(club, 1), ["Red"])))
    scan(pack()[:30])
    wait_until(lambda: len(job.cards_left) == 22)
    port.unlink()
    list(map(os.close, ends))
    wait_until(lambda: "unplugged" in job.view().trouble)
    tell(job, pack()[30])
    ends = plug()
    wait_until(lambda: not job.view().trouble)
    scan(pack()[31:])
    wait_until(lambda: job.finished)
    list(map(os.close, ends))
    assert held(club) == {1: deal(1)}
