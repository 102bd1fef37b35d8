"""The tables' phones as scanners, over HTTP and in Chromium, on renderings of an ordinary pack."""

import random
import re
import threading
from functools import cache

import pytest
from playwright.sync_api import expect

from drivers.simulated.tables import table_picture
from station.bridge import Board, Card, Seat
from station.demo.play import play
from station.limits import MAX_TABLE_PICTURE_BYTES, MAX_TABLE_PICTURES
from station.store.journal import By
from station.store.picture_facts import PictureTaken
from station.store.session_facts import BoardInspected, Phase
from station.workflows.pictures import scanner, tasks
from station.workflows.play import setup
from station.workflows.review.rulings import open_findings
from station.workflows.state import secrecy
from tests.support.director import Director
from tests.support.hall import deals, text_of
from tests.support.lan_station import open_hall
from tests.support.server import PHONE, visiting

DEAL = deals()[1].deal
HANDS = DEAL.scan().names()
HIDDEN = (HANDS["E"][4], HANDS["W"][6])


@cache
def picture(seats="NESW", hidden=()):
    """Taken from North's chair, so that South's hand is at the top."""
    return table_picture({seat: HANDS[seat] for seat in seats}, 1, top="S", hidden=hidden).jpeg()


@pytest.fixture
def hall(tmp_path):
    with open_hall(tmp_path) as hall:
        hall.start()
        hall.send(1, 1, 1, text_of(play(deals()[1], random.Random(1)))).raise_for_status()
        yield hall


def upload(hall, data, table=1, board=1):
    return hall.visitor.post(f"{hall.link(table)}/pictures/{board}", content=data)


def draft_of(reply):
    return re.search(r'"(/table/[^"]*/drafts/[\w-]+)"', reply.raise_for_status().json()["step"])[1]


def send_whole(hall):
    draft = draft_of(upload(hall, picture()))
    hall.visitor.post(draft, data={"fix": "north S"}).raise_for_status()
    hall.visitor.post(draft).raise_for_status()
    return draft


def ask(hall, record, seat):
    setup.load_hand_records(hall.club, By(), 1, [Board.standard(1, record)])
    hall.director.post("/evenings/1/pictures/requests", data={"line": 1, "seat": seat}).raise_for_status()


def stored_pictures(hall):
    return list(hall.club.journal.folder.glob("pictures/*/*"))


def test_north_records_a_board_and_places_its_hidden_cards(browser, hall):
    with visiting(browser, hall.url, PHONE, expected=(422,)) as page:
        north = Director(page)
        page.goto(hall.link(1))
        north.follow(north.link("Photograph board 1 for the hand record"))
        north.upload("Take the picture", "note.txt", b"not a picture")
        expect(page.get_by_role("alert")).to_contain_text("not a picture")
        north.upload("Take it again", "board.jpg", picture(hidden=HIDDEN))
        expect(page.get_by_role("heading", name="Tap North's cards")).to_be_visible(timeout=60_000)
        nearest = max(page.locator("[data-north]").all(), key=lambda hand: hand.bounding_box()["y"])
        nearest.click()
        for seat, card in zip((Seat.EAST, Seat.WEST), HIDDEN, strict=True):
            offered = page.get_by_role("region", name=seat.label).locator(".offered")
            north.button(Card.parse(card).label, offered).click()
        assert 1 not in hall.session.boards
        north.button("Yes: send it").click()
        north.sees("The picture was read")
        assert not re.search("[♠♥♦♣]", page.content())
        north.follow(north.link("Back to the table"))
        north.does_not_see("Photograph")
    assert hall.session.boards[1].deal == DEAL
    assert set(hall.session.latest(PictureTaken).read.missing) == set(map(Card.parse, HIDDEN))


def test_the_director_asks_for_one_hand_and_it_shows_the_turn(browser, hall):
    setup.load_hand_records(hall.club, By(), 1, [Board.standard(1, DEAL.turned(-1))])
    with visiting(browser, hall.url) as laptop, visiting(browser, hall.url, PHONE) as phone:
        phone.goto(hall.link(1))
        laptop.goto(f"/sign-in#{hall.console.access.code}")
        laptop.wait_for_url(f"{hall.url}/")
        laptop.goto("/evenings/1/findings")
        Director(laptop).button("Ask table 1 for a picture").click()
        north = Director(phone)
        north.follow(north.link("The director asks for a picture of North's hand of board 1"))
        north.upload("Take the picture", "hand.jpg", picture("N"))
        expect(phone.get_by_text("The picture was read")).to_be_visible(timeout=60_000)
    seen = hall.session.latest(BoardInspected)
    assert (set(seen.scan.hand(Seat.NORTH)), seen.after_round) == (set(DEAL.hand(Seat.NORTH)), 1)
    assert [f.kind for f in open_findings(hall.club, hall.session) if f.sure] == ["turned"]


@pytest.mark.parametrize("seat", ["N", ""])
def test_a_table_cannot_tell_whether_its_picture_matched(tmp_path, seat):
    told = []
    for record in (DEAL, deals()[2].deal):
        with open_hall(tmp_path / str(len(told))) as hall:
            hall.start()
            hall.send(1, 1, 1, "p").raise_for_status()
            ask(hall, record, seat)
            replies = [upload(hall, picture(seat or "NESW"))]
            if not seat:
                replies += [hall.visitor.post(draft_of(replies[0]), data={"fix": f}) for f in ("north S", "")]
            replies += [hall.visitor.get(f"{hall.link(1)}{part}") for part in ("", "/pictures/1")]
            assert len(hall.session.every(BoardInspected)) == 1
            told.append([(r.status_code, re.sub(r"/table/[\w/-]+", "", r.text)) for r in replies])
    assert told[0] == told[1]


def test_a_picture_is_secret_like_cards_and_goes_when_the_session_is_final(hall):
    draft = send_whole(hall)
    assert hall.visitor.get(f"{draft}/any").status_code == 404
    address = f"/evenings/1/pictures/{hall.session.standing(PictureTaken)[0].seq}"
    tickets = [
        secrecy.reveal(hall.club, By(), 1, b, cards=c)[0].seq for b, c in ((1, False), (2, True), (1, True))
    ]
    assert [hall.director.get(address, params={"show": t}).status_code for t in tickets] == [404, 404, 200]
    assert hall.visitor.get(address, params={"show": tickets[-1]}).status_code == 401
    assert address in hall.director.get(f"/evenings/1/boards/1?show={tickets[-1]}").text

    setup.set_phase(hall.club, By(), 1, Phase.PROVISIONAL)
    assert len(stored_pictures(hall)) == 1
    setup.set_phase(hall.club, By(), 1, Phase.FINAL)
    assert (stored_pictures(hall), hall.director.get(address).status_code) == ([], 404)
    assert hall.session.boards[1].deal == DEAL


def test_a_record_is_not_taken_before_north_is_known_nor_once_the_board_has_moved_on(hall):
    draft = draft_of(upload(hall, picture()))
    assert hall.visitor.post(draft).status_code == 422
    hall.visitor.post(draft, data={"fix": "north S"}).raise_for_status()
    at = hall.session.movement("").of_board(1)[1]
    hall.send(at.table, at.round, 1, "p").raise_for_status()
    assert hall.visitor.post(draft).status_code == 409
    assert (hall.session.boards, stored_pictures(hall)) == ({}, [])


def test_only_the_table_that_is_asked_may_send_and_only_so_much(hall):
    assert [upload(hall, b"x", *place).status_code for place in ((2, 1), (1, 2))] == [409, 409]
    assert upload(hall, bytes(MAX_TABLE_PICTURE_BYTES + 1)).status_code == 413
    statuses = [upload(hall, b"x").status_code for _ in range(MAX_TABLE_PICTURES + 1)]
    assert statuses == [422] * MAX_TABLE_PICTURES + [429]
    hall.send(2, 1, 3, "p").raise_for_status()
    assert upload(hall, b"x", 2, 3).status_code == 422


def test_results_are_taken_while_a_picture_is_being_read(hall, monkeypatch):
    reading, entered, read_photo = threading.Event(), threading.Event(), scanner.read_photo

    def held(*arguments):
        reading.set()
        assert entered.wait(30)
        return read_photo(*arguments)

    monkeypatch.setattr(scanner, "read_photo", held)
    sending = threading.Thread(target=upload, args=(hall, b"x"))
    sending.start()
    assert reading.wait(30)
    hall.send(2, 1, 3, "p").raise_for_status()
    entered.set()
    sending.join()
    assert [task.board for task in tasks.tasks_at(hall.session, "", 2)] == [3]
