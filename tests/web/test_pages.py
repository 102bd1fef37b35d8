"""What the director's pages say, read without a browser."""

import re

import pytest

from station.movement import MovementKind, Plan
from station.workflows.play.movements import recipe_of
from tests.support.lan_station import open_hall
from tests.support.uploads import accept, choose_file

AS_A_PAGE = {"Accept": "text/html"}


@pytest.fixture
def hall(tmp_path):
    with open_hall(tmp_path) as hall:
        yield hall


def post(hall, path, **fields):
    return hall.director.post(path, data=fields).raise_for_status().json()


def words(html):
    return " ".join(re.sub("<[^>]*>", " ", html).split())


def test_a_web_is_suggested_once_the_box_has_a_copy_and_starts_with_both(hall):
    def offers():
        html = hall.director.get("/movements", params={"pairs": 32, "box": 2}).text
        return [words(offer) for offer in html.split("</label>")[:-1]]

    for name in ("Red", "Blue"):
        post(hall, "/boxes", name=name, numbers="1-32")
    assert "copies" not in offers()[0]
    assert "Needs more copies of the box" in offers()[-1]

    post(hall, "/boxes/2", name="Blue", numbers="1-32", copy_of=1)
    assert "2 copies of the boards" in offers()[0]
    web = Plan(MovementKind.WEB, 16, 2, rounds=12)
    post(hall, "/start", title="Web", date="2025-03-04", box=2, recipe=recipe_of(web))
    assert [(use.copy, use.box) for use in hall.session.boxes] == [(1, 2), (2, 1)]
    assert "Blue at table 1 Record Red at table 15" in words(hall.director.get("/evenings/1/boards").text)


def test_a_line_that_a_table_has_sent_is_flagged_as_it_is_typed_without_giving_it_away(hall):
    hall.start()
    typed = {"board": 1, "ns": 1, "ew": 4, "result": "420"}
    assert "problem" not in hall.director.get("/evenings/1/enter/preview", params=typed).json()
    hall.send(1, 1, 1, "4SN+1")
    reply = hall.director.get("/evenings/1/enter/preview", params=typed)
    assert "already has a line" in reply.json()["problem"]
    assert "450" not in reply.text


def test_history_names_the_scoring_options_that_changed(hall):
    hall.start()
    post(hall, "/evenings/1/scoring", scale="one", one_ranking="yes")
    told = words(hall.director.get("/evenings/1/history").text)
    assert "director Matchpoint scale: 1, ½, 0; Rank N-S and E-W together: yes" in told
    assert "Scoring method: Matchpoints" in told


def test_an_undo_that_reaches_beyond_the_board_on_the_page_asks_first(hall):
    hall.start()
    csv = b"Board,NS,EW,Contract,By,Tricks\n1,1,4,4S,N,10\n2,1,4,4S,N,9\n"
    accept(hall.director, choose_file(hall.director, "/evenings/1/results-file", csv)).raise_for_status()
    assert "takes back all 2 changes" in hall.director.get("/evenings/1/boards/1").text
    assert "takes back all" not in hall.director.get("/evenings/1/history").text


def test_a_mistyped_address_is_no_such_page(hall):
    reply = hall.director.get("/evenings/first", headers=AS_A_PAGE)
    assert reply.status_code == 404
    assert "There is no such page." in reply.text


def test_a_session_started_by_mistake_can_be_discarded_until_it_has_a_result(hall):
    for title in ("Kept", "Mistake"):
        post(hall, "/start", title=title, date="2025-03-04", recipe="later")
    post(hall, "/evenings/1/lines", board=1, ns=1, ew=1, result="420")
    assert hall.director.post("/evenings/1/discard").status_code == 409
    assert "Discard this session" in hall.director.get("/evenings/2/setup").text
    post(hall, "/evenings/2/discard")
    assert [heading.title for heading in hall.club.sessions(1)] == ["Kept"]
    assert [session.title for session in hall.club.sessions_in_play()] == ["Kept"]
