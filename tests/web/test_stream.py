"""The event streams of the director's pages and of the visitors'."""

import json
from contextlib import ExitStack

import pytest

from station.store.journal import By
from station.web import stream
from station.workflows.boxes.boxes import add_box
from tests.support.lan_station import listening, open_hall
from tests.support.polling import wait_until


@pytest.fixture
def hall(tmp_path):
    with open_hall(tmp_path) as hall:
        hall.start()
        yield hall


def test_the_director_hears_what_changed_and_after_a_break_what_was_missed(hall):
    with listening(hall.director, "/events", params={"after": hall.club.journal.head()}) as messages:
        hall.send(1, 1, 1, "p")
        heard = next(messages)
    assert json.loads(heard["data"]) == ["evening/1"]
    add_box(hall.club, By(), "Red", [1])
    with listening(hall.director, "/events", headers={"Last-Event-ID": heard["id"]}) as messages:
        assert json.loads(next(messages)["data"]) == ["box/1"]


def test_a_visitor_hears_of_a_result_but_not_of_a_wrong_guess_at_one(hall, monkeypatch):
    monkeypatch.setattr(stream, "BEAT_SECONDS", stream.POLL_SECONDS)
    hall.send(1, 1, 1, "p")
    with hall.visitor.stream("GET", "/watch/events") as reply:
        lines = (line for line in reply.iter_lines() if line.startswith("data"))
        assert next(lines) == "data: []"
        hall.send(1, 1, 1, "4SN=")
        assert [next(lines) for _ in range(3)] == ["data: {}"] * 3
        hall.send(1, 1, 2, "4SN=")
        assert "data: []" in lines


def test_an_open_stream_ends_when_the_station_stops(hall):
    with listening(hall.visitor, f"{hall.link(1)}/events") as messages:
        next(messages)
        hall.console.stopping = True
        assert list(messages) == []


@pytest.mark.parametrize("crowded", ["visitors", "table 1"])
def test_too_many_streams_are_refused_and_crowd_out_nobody_else(hall, monkeypatch, crowded):
    monkeypatch.setattr(stream, "MAX_PAGE_STREAMS", 3)
    monkeypatch.setattr("station.web.pages.table.MAX_TABLE_STREAMS", 3)
    path = "/watch/events" if crowded == "visitors" else f"{hall.link(1)}/events"
    with ExitStack() as crowd:
        for _ in range(3):
            crowd.enter_context(listening(hall.visitor, path))
        refused = hall.visitor.get(path)
        assert (refused.status_code, refused.headers["connection"]) == (503, "close")
        assert hall.send(1, 1, 1, "p").json() == {"received": True}
        for client, other in ((hall.director, "/events"), (hall.visitor, f"{hall.link(2)}/events")):
            with listening(client, other) as messages:
                assert next(messages)
    wait_until(lambda: hall.console.open_streams.total() == 0)
