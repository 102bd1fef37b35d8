import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from station import solver
from station.bridge import Deal, Seat, Strain
from station.solver import Solver, SolverError
from tests.support.polling import wait_until

ROOT = Path(__file__).parents[2]
ALL = "AKQJT98765432"
A_SUIT_EACH = Deal.from_pbn(f"N:{ALL}... .{ALL}.. ..{ALL}. ...{ALL}")
needs_solver = pytest.mark.skipif(not solver.available(), reason="the solver is not installed")


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Put a package called endplay, which misbehaves as told, before the real child process."""

    def install(body):
        package = tmp_path / "endplay"
        package.mkdir()
        (package / "__init__.py").touch()
        (package / "_dds.py").write_text("SetMaxThreads = print")
        (package / "types.py").write_text("from unittest.mock import Mock\nDeal = Denom = Player = Mock()")
        (package / "dds.py").write_text(f"import collections, os, time\n{body}")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
        monkeypatch.syspath_prepend(tmp_path)

    return install


@pytest.fixture
def never_answers(stand_in, tmp_path):
    """Gives the file that appears once the child is at work on a deal."""
    busy = tmp_path / "busy"
    stand_in(f"def calc_dd_table(deal): open({str(busy)!r}, 'w').close(); time.sleep(100)")
    return busy


@pytest.fixture(scope="module")
def real():
    with Solver() as running:
        yield running


@needs_solver
def test_each_seat_and_strain_gets_its_own_tricks(real):
    makeable = real.solve(A_SUIT_EACH)
    trumps = {"NS": (Strain.SPADES, Strain.DIAMONDS), "EW": (Strain.HEARTS, Strain.CLUBS)}
    for seat in Seat:
        for strain in Strain:
            assert makeable.tricks(seat, strain) == (13 if strain in trumps[seat.side] else 0)


@needs_solver
def test_it_matters_which_partner_declares(real):
    # Against North's no trumps East cashes spades, but against South's West has only hearts to lead.
    deal = Deal.from_pbn(f"N:..{ALL}. {ALL}... .A..AKQJT9876543 .KQJT98765432..2")
    makeable = real.solve(deal)
    assert [makeable.tricks(seat, Strain.NO_TRUMPS) for seat in (Seat.NORTH, Seat.SOUTH)] == [0, 13]


@needs_solver
def test_threads_share_one_child_and_get_their_own_answers(real):
    deals = [A_SUIT_EACH.turned(turns) for turns in range(4)] * 3
    expected, pid = [real.solve(deal) for deal in deals], real.pid
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(real.solve, deals)) == expected
    assert real.pid == pid


@needs_solver
@pytest.mark.skipif(sys.platform == "win32", reason="priorities are POSIX's")
def test_the_child_gives_way_to_the_station(real):
    real.solve(A_SUIT_EACH)
    assert os.getpriority(os.PRIO_PROCESS, real.pid) >= min(19, os.getpriority(os.PRIO_PROCESS, 0) + 10)


@needs_solver
def test_a_killed_child_is_replaced(real):
    before, pid = real.solve(A_SUIT_EACH), real.pid
    os.kill(pid, signal.SIGTERM)
    assert real.solve(A_SUIT_EACH) == before
    assert real.pid != pid


def test_a_deal_that_always_crashes_is_given_up(stand_in):
    stand_in("def calc_dd_table(deal): os._exit(1)")
    with Solver() as crashing, pytest.raises(SolverError, match="stopped twice"):
        crashing.solve(A_SUIT_EACH)


def test_what_the_library_prints_is_not_taken_for_an_answer(stand_in):
    stand_in("def calc_dd_table(deal): os.write(1, b'hello\\n'); return collections.defaultdict(lambda: 7)")
    with Solver() as chatty:
        assert chatty.solve(A_SUIT_EACH).text() == "7" * 20


def test_a_broken_installation_is_reported(stand_in):
    stand_in("raise OSError('libdds:\\n wrong architecture')")
    with Solver() as broken, pytest.raises(SolverError, match=r"loaded \(OSError: libdds: wrong arch"):
        broken.solve(A_SUIT_EACH)


def test_an_absent_solver_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "endplay", None)
    assert not solver.available()
    with Solver() as absent, pytest.raises(SolverError, match="pip install endplay"):
        absent.solve(A_SUIT_EACH)


def test_a_child_that_overruns_is_ended(never_answers):
    with Solver(timeout=0.3) as slow:
        with pytest.raises(SolverError, match=r"more than 0\.3 seconds"):
            slow.solve(A_SUIT_EACH)
        assert slow.pid is None


def test_closing_interrupts_a_solve_in_another_thread(never_answers):
    with Solver() as slow, ThreadPoolExecutor(1) as thread:
        solving = thread.submit(slow.solve, A_SUIT_EACH)
        wait_until(never_answers.exists)
        slow.close()
        with pytest.raises(SolverError, match="closed"):
            solving.result(timeout=30)
        assert slow.pid is None


@pytest.mark.skipif(sys.platform == "win32", reason="named pipes are POSIX's")
def test_a_busy_child_ends_when_its_parent_is_killed(stand_in, tmp_path):
    lifeline = tmp_path / "lifeline"
    os.mkfifo(lifeline)
    stand_in(f"def calc_dd_table(deal): held = open({str(lifeline)!r}, 'w'); time.sleep(100)")
    program = "from station import bridge, solver; solver.Solver().solve(bridge.Deal.shuffled())"
    with subprocess.Popen([sys.executable, "-c", program], cwd=ROOT) as parent, lifeline.open() as held:
        parent.kill()
        until_the_child_ends = threading.Thread(target=held.read)
        until_the_child_ends.start()
        until_the_child_ends.join(30)
        assert not until_the_child_ends.is_alive()


def test_asking_whether_it_is_available_does_not_load_it():
    program = "import sys, station.solver as s; s.available(); print('endplay' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True) == "False\n"
