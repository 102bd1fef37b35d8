"""The event streams of the director's pages and of the visitors'."""

import json

import pytest

from station.store.journal import By
from station.web import stream
from station.workflows.boxes.boxes import add_box
from tests.support.lan_station import listening, open_hall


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
    monkeypatch.setattr(stream, "_POLLS_BETWEEN_HEARTBEATS", 1)
    hall.send(1, 1, 1, "p")
    with hall.visitor.stream("GET", "/watch/events") as reply:
        lines = (line for line in reply.iter_lines() if line.startswith(("data", ":")))
        assert next(lines) == "data: []"
        hall.send(1, 1, 1, "4SN=")
        assert [next(lines) for _ in range(3)] == [": nothing new"] * 3
        hall.send(1, 1, 2, "4SN=")
        assert "data: []" in lines


def test_an_open_stream_ends_when_the_station_stops(hall):
    with listening(hall.visitor, f"{hall.link(1)}/events") as messages:
        next(messages)
        hall.console.stopping = True
        assert list(messages) == []
