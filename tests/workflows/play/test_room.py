"""The room and the round timer."""

import pytest

from station.errors import ConflictError, InputError
from station.movement import Plan, build
from station.workflows.play import timer
from station.workflows.play.room import room
from tests.support.hall import Hall, dealt_box


def test_the_room_shows_sharing_the_relay_and_who_is_late(club):
    hall = Hall(club, boxes=[dealt_box(club)])
    hall.play(1, but=[2])
    shown = room(hall.now, "")
    assert (shown.round, shown.dealing) == (1, [])
    assert [table.late for table in shown.tables] == [(), (3, 4), (), (), (), ()]
    assert (shown.tables[0].sharing_with, shown.tables[2].relay_after.boards) == ((6,), (7, 8))


def test_with_paper_travellers_nobody_is_late_and_the_timer_gives_the_round(club):
    hall = Hall(club)
    hall.do(timer.start_round, 3)
    shown = room(hall.now, "")
    assert (shown.round, any(table.late for table in shown.tables)) == (3, False)


def test_a_night_without_predealt_boards_has_no_records_and_says_who_deals_the_relay_s_set(club):
    hall = Hall(club, boxes=[dealt_box(club)], predealt=False)
    assert not hall.now.boards
    assert any("Table 3 deals boards 7-8 in round 2" in sentence for sentence in room(hall.now, "").dealing)


def test_the_timer_runs_pauses_breaks_and_announces_the_skip(club, monkeypatch):
    hall, now = Hall(club, build(Plan("skip", 6, 2))), [1000.0]
    monkeypatch.setattr(timer.time, "time", lambda: now[0])
    monkeypatch.setattr(timer, "_steady", lambda: now[0])
    timer._steady_at.cache_clear()

    def after(seconds):
        now[0] += seconds
        return timer.clock(hall.now)

    assert after(0) is None
    with pytest.raises(ConflictError, match="Start a round"):
        hall.do(timer.start_break, 5)
    hall.do(timer.start_round, 3)
    assert after(100).seconds == 800
    assert after(0).calls[0].startswith("Skip")
    hall.do(timer.adjust, running=False)
    assert (after(500).seconds, after(0).running) == (800, False)
    hall.do(timer.adjust, running=True, extra_seconds=60)
    assert after(900).seconds == -40
    hall.do(timer.start_break, 10)
    assert (after(60).seconds, after(0).on_break, after(0).round) == (540, True, 3)
    hall.do(timer.start_round, 4, 12)
    hall.do(timer.start_round, 5)
    assert (after(0).seconds, after(0).on_break) == (720, False)
    with pytest.raises(InputError, match="1 to 5"):
        hall.do(timer.start_round, 6)
    hall.end()
    assert after(0) is None
