"""A table's routes."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from station.bridge import describe
from station.movement import MovementKind, Plan, build
from station.store.journal import By
from station.store.table_facts import ResultSent
from station.web.access import TableLink
from station.workflows.play import entry, setup
from station.workflows.play.table_view import table_view
from station.workflows.review import history
from tests.support.lan_station import MITCHELL, listening, open_hall


@pytest.fixture
def hall(tmp_path):
    with open_hall(tmp_path) as hall:
        hall.start()
        yield hall


def test_a_new_a_repeated_and_a_different_result_are_answered_alike(hall):
    replies = [hall.send(1, 1, 1, result) for result in ("4SN+1 DK", "4SN+1", "4SN=")]
    assert {(reply.status_code, reply.text) for reply in replies} == {(200, '{"received":true}')}
    assert [describe(line.outcome) for line in hall.session.lines.values()] == ["4♠ N +1"]
    assert [(r.who, describe(r.fact.outcome)) for r in hall.session.standing(ResultSent)] == [
        ("table 1", "4♠ N +1"),
        ("table 1", "4♠ N ="),
    ]


def test_retries_count_once_even_after_the_director_has_cancelled_the_line(hall):
    with ThreadPoolExecutor(6) as phones:
        replies = list(phones.map(lambda _: hall.send(1, 1, 1, "p", key="one"), range(6)))
    assert {reply.status_code for reply in replies} == {200}
    assert len(hall.session.lines) == 1
    entry.cancel_line(hall.club, By(), 1, 1)
    hall.send(1, 1, 1, "p", key="one").raise_for_status()
    assert not hall.session.lines


def test_one_tables_key_does_not_use_up_anothers(hall):
    hall.send(1, 1, 1, "p", key="same")
    hall.send(2, 1, 3, "p", key="same")
    assert [line.table for line in hall.session.lines.values()] == [1, 2]


def test_a_link_touches_only_its_own_tables_results(hall):
    setup.choose_movement(hall.club, By(), 1, "B", build(MITCHELL))
    hall.start()
    for round in range(5):
        for board in range(8):
            hall.send(2, round, board, "p", table_number=1, section="B", session=2)
    own = [(at.round, board) for at in hall.session.movement("A").at_table(2) for board in at.boards]
    lines = hall.session.lines.values()
    assert [(line.round, line.board) for line in lines] == own
    assert {(line.section, line.table) for line in lines} == {("A", 2)}
    assert not hall.club.session(2).lines


@pytest.mark.parametrize("result", ["60/40", "np", "8SN=", "", "\ud800"], ids=ascii)
def test_a_table_cannot_give_an_award_or_send_nonsense(hall, result):
    body = json.dumps({"round": 1, "board": 1, "result": result})
    reply = hall.visitor.post(
        f"{hall.link(1)}/results", content=body, headers={"Content-Type": "application/json"}
    )
    assert (reply.status_code, list(reply.json())) == (422, ["error"])
    assert not hall.session.lines


def test_a_phone_hears_of_its_own_table_and_not_of_the_others(hall):
    def done(message):
        rounds = json.loads(message["data"])["rounds"]
        return [board["number"] for round in rounds for board in round["boards"] if board["done"]]

    with listening(hall.visitor, f"{hall.link(1)}/events") as messages:
        assert done(next(messages)) == []
        hall.send(2, 1, 3, "p")
        hall.send(2, 1, 3, "1NTN=")
        entry.enter_line(hall.club, By(), 1, entry.Typed(5, "3", "6", "p"))
        (typed,) = entry.enter_line(hall.club, By(), 1, entry.Typed(2, "1", "4", "p"))
        assert done(next(messages)) == [2]
        hall.send(1, 1, 2, "1NTN=")
        hall.send(1, 1, 1, "p")
        assert done(next(messages)) == [1, 2]
        history.undo(hall.club, By(), 1, typed.action)
        assert done(next(messages)) == [1]


def test_the_view_tells_of_a_sit_out_and_an_arrow_switch(hall):
    session = hall.club.session(hall.start(Plan(MovementKind.MITCHELL, 5, 2, one_winner=True, missing="6")))
    first, *_, last = table_view(session, "A", 1).rounds
    assert (first.notes, first.boards, first.ew) == (("Pair 1 sits out this round.",), (), None)
    assert last.notes[0].startswith("Arrow switch")
    assert (last.ew.number, last.move) == ("1", ())


def test_a_table_that_has_left_the_movement_has_no_rounds(hall):
    for link in (TableLink(1, "A", 4), TableLink(1, "B", 1)):
        assert table_view(hall.session, link.section, link.table).rounds == ()
        assert hall.visitor.get(hall.link(link.table, section=link.section)).status_code == 200
    assert hall.visitor.get(f"{hall.link(1, session=9)}/events").status_code == 404
