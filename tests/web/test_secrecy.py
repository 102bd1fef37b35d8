"""Twin sessions, alike but for their cards and results, must look the same to whoever may not know them.

Their results come in the same order on every board, so that even the rankings agree, and nothing that a
route says has to be overlooked.
"""

import re
from contextlib import contextmanager

import pytest
from fastapi import Response
from fastapi.sse import EventSourceResponse

from station.errors import ConflictError
from station.store.journal import By
from station.store.session_facts import Phase, Revealed
from station.store.table_facts import ResultSent
from station.web import server
from station.web.console import TheClub
from station.workflows.boxes import checks
from station.workflows.play import pairs, setup
from tests.support.lan_station import open_hall
from tests.support.routes import Call, calls, look
from tests.support.twins import ASKING, differing, plain, reading

# By round. Boards with a hand record get bare scores, so that both twins have the same findings.
CONTRACTS = (("3NTN= SA", "1NTE= H2", "2HS+1 C4"), ("6DS+1 HK", "2CXW= D9", "4SN= DQ"))
SCORES = (("120", "-110", "90"), ("170", "-140", "130"))
DEALT = (3, 4, 5, 6)
TURNED = 5


@contextmanager
def twin_halls(folder):
    with open_hall(folder / "one") as one, open_hall(folder / "two") as two:
        for which, hall in enumerate((one, two)):
            hall.start(deals=which, dealt=DEALT)
            for at in hall.session.movement("").seatings[:6]:
                for board in at.boards:
                    result = (SCORES if board in DEALT else CONTRACTS)[which][at.round - 1]
                    hall.send(at.table, at.round, board, result).raise_for_status()
            hall.send(1, 1, 2, CONTRACTS[which][2]).raise_for_status()
            checks.check_tray(hall.club, By(), 1, TURNED, hall.session.boards[TURNED].deal.turned(1).scan())
        yield one, two


@pytest.fixture
def twins(tmp_path):
    with twin_halls(tmp_path) as halls:
        yield halls


def test_no_route_tells_a_visitor_or_a_table_a_card_or_a_result(twins):
    for hall in twins:
        hall.send(1, 1, 1, CONTRACTS[0][0])
    # That was a right guess at one twin's result, and a wrong one at the other's.
    assert [hall.session.latest(ResultSent).agreed for hall in twins] == [True, False]
    assert differing(twins, "visitor", accepting=("*/*", "text/html")) == set()


def test_the_walk_finds_a_new_page_an_error_and_a_stream_that_leak(tmp_path, monkeypatch):
    def page(club: TheClub):
        return Response(club.session(1).boards[3].deal.pbn())

    def error(club: TheClub, token: str):
        raise ConflictError(f"The score is already {club.session(1).line(1).outcome.ns_score}.")

    def stream(club: TheClub):
        yield club.session(1).line(1).outcome.lead.name

    def leaky(console, create_app=server.create_app):
        app = create_app(console)
        app.get("/watch/hands")(page)
        app.post("/table/{token}/check")(error)
        app.get("/table/{token}/leads", response_class=EventSourceResponse)(stream)
        app.get("/watchful")(page)  # A new path is the director's, however like an open one it begins.
        return app

    monkeypatch.setattr(server, "create_app", leaky)
    with twin_halls(tmp_path) as twins:
        assert differing(twins, "visitor") == {"/watch/hands", "/table/{token}/check", "/table/{token}/leads"}


def test_a_guess_cannot_be_checked_by_using_its_key_again(twins):
    answers = [
        [(reply.status_code, reply.text) for reply in (hall.send(1, 1, b, "3NTN=", key="k") for b in (1, 99))]
        for hall in twins
    ]
    assert answers[0] == answers[1]


def test_a_visitor_sees_the_ranking_only_once_play_is_over(twins):
    hall = twins[0]
    assert "North-South" not in hall.visitor.get("/watch").text
    assert "North-South" in hall.director.get("/evenings/1/projector").text
    setup.set_phase(hall.club, By(), 1, Phase.PROVISIONAL)
    assert "North-South" in hall.visitor.get("/watch").text


def test_taking_a_backup_during_play_is_recorded_as_seeing_the_cards(twins):
    assert twins[0].director.get("/settings/backup").content.startswith(b"SQLite")
    assert twins[0].session.every(Revealed) == [Revealed(board=None, cards=True)]


def test_the_directors_own_pages_hide_cards_and_results_until_play_ends(twins):
    twins[1].console.access.code = twins[0].console.access.code
    assert differing(twins, "director", reading) == ASKING
    for hall in twins:
        setup.set_phase(hall.club, By(), 1, Phase.PROVISIONAL)
    released = {"/evenings/{evening_id}/history", "/api/v1/evenings/{evening_id}/boards"}
    assert differing(twins, "director", lambda call: call.route in released) == released


@pytest.mark.parametrize("cards", [False, True])
def test_asking_opens_one_board_and_is_recorded(twins, cards):
    asked = {"back": "/evenings/1/boards/2", "board": 2, "cards": cards}
    tickets = [hall.director.post("/evenings/1/reveal", data=asked).json()["go"] for hall in twins]
    query = {"show": tickets[0].rpartition("=")[2]}

    def pages(board):
        call = Call("GET", f"/evenings/1/boards/{board}", query=query)
        return [plain(hall, look(hall, hall.director, call)) for hall in twins]

    assert {board for board in range(1, 7) if len(set(pages(board))) == 2} == {2}
    assert twins[0].session.every(Revealed) == [Revealed(board=2, cards=cards)]
    assert ("♠A" in re.sub("<.*?>", "", pages(2)[0].text)) == cards


def test_a_finding_on_a_board_that_the_director_has_yet_to_play_only_names_a_checker(twins):
    hall = twins[0]
    findings = "/api/v1/evenings/1/findings"
    assert "turned" in [finding["kind"] for finding in hall.director.get(findings).json()]
    due = hall.session.movement("").of_board(TURNED)[-1].ns
    pairs.seat_director(hall.club, By(), 1, hall.session.pair_ids[due])
    (veiled,) = (finding for finding in hall.director.get(findings).json() if finding["boards"] == [TURNED])
    assert (veiled["kind"], veiled["evidence"], veiled["rulings"]) == ("needs_checking", None, [])
    assert veiled["checker"]["pair"] == hall.session.travellers[TURNED][0].ns.number
    for call in calls(hall):
        if reading(call) and re.search("{(evening|box)_id}", call.route):
            assert not re.search(r"\bturned\b", look(hall, hall.director, call).text, re.IGNORECASE), call
