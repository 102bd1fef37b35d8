import threading

from station.web import server
from station.web.wakefulness import Wakefulness, restart_idle_timer
from tests.support.hall import Hall
from tests.support.lan_station import open_hall


def test_the_laptop_is_kept_awake_for_an_hour_after_each_change():
    now = 5000
    wakefulness = Wakefulness(7, lambda: now)
    assert not wakefulness.is_needed(7)
    assert wakefulness.is_needed(8)
    now += 3599
    assert wakefulness.is_needed(8)
    now += 2
    assert not wakefulness.is_needed(8)


def test_a_running_station_puts_sleep_off_once_a_session_starts(tmp_path, monkeypatch):
    put_off = threading.Event()
    monkeypatch.setattr(server, "restart_idle_timer", lambda: (restart_idle_timer(), put_off.set()))
    with open_hall(tmp_path) as station:
        Hall(station.club)
        assert put_off.wait(60)
