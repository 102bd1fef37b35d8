"""The round timer."""

import time

import pytest

from station.workflows.play import timer
from tests.support.hall import MITCHELL, Hall


@pytest.mark.parametrize("jump", [3600, -3600])
def test_setting_the_time_of_day_does_not_move_the_timer(club, monkeypatch, jump):
    hall, real = Hall(club, MITCHELL), time.time
    hall.do(timer.start_round, 1, 15)
    monkeypatch.setattr(time, "time", lambda: real() + jump)
    assert timer.clock(hall.now).seconds == pytest.approx(900, abs=60)
    hall.do(timer.adjust, extra_seconds=300)
    assert timer.clock(hall.now).seconds == pytest.approx(1200, abs=60)


@pytest.mark.parametrize(("away", "left"), [(300, 600), (-3600, 900)])
def test_after_a_restart_it_goes_by_the_time_of_day_but_never_gains(club, monkeypatch, away, left):
    hall, real = Hall(club, MITCHELL), time.time
    hall.do(timer.start_round, 1, 15)
    timer._steady_at.cache_clear()
    monkeypatch.setattr(time, "time", lambda: real() + away)
    assert timer.clock(hall.now).seconds == pytest.approx(left, abs=60)
