import pytest

from station import solver
from station.bridge import Board, Deal
from station.workflows.services.analysis import Analyst
from station.workflows.state.club import Club
from tests.support.polling import wait_until

A_SUIT_EACH = Deal.from_pbn("N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432")
BOARDS = [Board.standard(1, A_SUIT_EACH), Board.standard(2, A_SUIT_EACH.turned(1))]

needs_solver = pytest.mark.skipif(not solver.available(), reason="the solver is not installed")


@pytest.fixture
def club(tmp_path):
    with Club.open(tmp_path) as club:
        yield club


def settled(analyst):
    analyst.makeable(BOARDS)
    wait_until(lambda: not analyst.busy)
    return analyst.makeable(BOARDS)


@needs_solver
def test_tables_are_solved_behind_the_scenes_and_kept_by_deal(club, monkeypatch):
    with Analyst(club) as analyst:
        assert analyst.makeable(BOARDS) == {}
        tables = settled(analyst)
    assert [table.text()[:5] for table in tables.values()] == ["0d0d0", "d0d00"]
    monkeypatch.setattr(solver, "available", lambda: False)
    with Analyst(club) as analyst:
        renumbered = [Board.standard(9, A_SUIT_EACH), Board.standard(10, Deal.shuffled())]
        assert analyst.makeable(renumbered) == {9: tables[1]}
        assert not analyst.busy


@needs_solver
def test_tables_that_cannot_be_stored_are_still_shown(club):
    club.journal._connection.execute("PRAGMA query_only = ON")
    with Analyst(club) as analyst:
        assert (list(settled(analyst)), analyst.problem) == ([1, 2], "")


@needs_solver
def test_a_deal_that_fails_is_reported_and_not_tried_for_ever(club, monkeypatch):
    impatient = solver.Solver(timeout=0.001)
    monkeypatch.setattr(solver, "Solver", lambda: impatient)
    with Analyst(club) as analyst:
        assert settled(analyst) == {}
        assert not analyst.busy
        assert "took more than" in analyst.problem


@needs_solver
def test_stopping_does_not_wait_for_the_queue(club):
    boards = [Board.standard(number, Deal.shuffled()) for number in range(1, 100)]
    with Analyst(club) as analyst:
        analyst.makeable(boards)
    assert len(analyst.makeable(boards)) < 10
