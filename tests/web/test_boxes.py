"""The pages for boxes and sets, read without a browser."""

import pytest

from station.bridge import SEATS, Markings, Seat, Suit
from station.formats.deal_files import read_deals, write_deals
from station.store.journal import By
from station.workflows.boxes import deal_sets
from station.workflows.boxes.boxes import add_box
from tests.support.desk import deal, held, make_set
from tests.support.hall import deals, dealt_box
from tests.support.lan_station import open_hall


@pytest.fixture
def hall(tmp_path):
    with open_hall(tmp_path) as hall:
        yield hall


def post(hall, path, **fields):
    return hall.director.post(path, data=fields).json()


def get(hall, path):
    return hall.director.get(path).raise_for_status().text


def typed(dealt, seats=SEATS):
    return {f"cards-{seat}{suit}": dealt.holding(seat, suit).lower() for seat in seats for suit in Suit}


def test_replacing_a_boxs_records_is_shown_asked_and_undone(hall):
    box, deal_set = dealt_box(hall.club, seed=2), make_set(hall.club)
    before = held(hall.club)
    question = get(hall, post(hall, f"/boxes/{box}/holds", deal_set=deal_set)["go"])
    assert "the present records of boards 1-3" in question
    assert held(hall.club) == before
    post(hall, f"/boxes/{box}/holds", deal_set=deal_set, seen=hall.club.journal.head())
    assert held(hall.club)[1] == deal(1)
    action = hall.club.journal.read(f"tray/{box}/1")[-1].action
    assert f'name="recording" value="{action}"' in get(hall, f"/boxes/{box}")
    post(hall, f"/boxes/{box}/undo", recording=action)
    assert held(hall.club) == before


def test_a_box_that_is_being_dealt_keeps_its_trays_and_records(hall):
    box, deal_set = add_box(hall.club, By(), "Red", [1, 2, 3])[0].subject, make_set(hall.club)
    post(hall, f"/boxes/{box}/deal", deal_set=deal_set, means="keyboard")
    assert "being dealt" in post(hall, f"/boxes/{box}/holds", deal_set=deal_set, seen=10**6)["error"]
    assert "being dealt" in post(hall, f"/boxes/{box}", name="Red", numbers="1-2")["error"]
    assert held(hall.club) == dict.fromkeys([1, 2, 3])


def test_changing_a_trays_dealer_leaves_its_vulnerability(hall):
    box = dealt_box(hall.club)
    post(hall, f"/boxes/{box}/markings", board=4, dealer="N", vulnerability="")
    assert hall.club.tray(box, 4).markings == Markings(Seat.NORTH, Markings.for_board(4).vulnerability)
    assert "error" in post(hall, f"/boxes/{box}/markings", board=0, dealer="N")


def test_every_set_can_be_reached_and_put_away(hall):
    oldest, *_, newest = (make_set(hall.club, 1, f"Week {week}.") for week in range(14))
    assert ("Week 0." in get(hall, "/boxes"), f'href="/sets/{oldest}"' in get(hall, "/sets")) == (False, True)
    post(hall, f"/sets/{newest}/put-away")
    assert [name in get(hall, "/boxes") for name in ("Week 13.", "Week 1.")] == [False, True]
    assert "Week 13." in get(hall, "/sets")
    post(hall, f"/sets/{newest}/put-away", away=False)
    assert "Week 13." in get(hall, "/boxes")


def test_a_sets_page_keeps_every_warning_and_a_set_with_gaps_is_exported_in_stretches(hall):
    empty = b"".join(b'\n[Board "%d"]\n[Deal ""]\n' % number for number in range(3, 8))
    data = write_deals([deals()[number] for number in (1, 2, 8)], "pbn") + empty
    read = read_deals(data, "gaps.pbn")
    made = deal_sets.make_set(hall.club, By(), "Gaps", read.boards, "gaps.pbn", read.warnings)[0].subject
    assert all(f"board {number} has no deal" in get(hall, f"/sets/{made}") for number in range(3, 8))
    refusal = hall.director.get(f"/sets/{made}/deals", params={"format": "dup"})
    assert (refusal.status_code, "--first-board" in refusal.text) == (422, False)
    assert "cannot skip boards 3-7" in refusal.text
    assert "Save the file" in refusal.text
    file = hall.director.get(f"/sets/{made}/deals", params={"format": "dup", "numbers": "1-2"}).content
    assert read_deals(file, "").boards == read.boards[:2]


def test_a_lesson_is_typed_copied_edited_and_put_in_two_boxes(hall):
    here = post(hall, "/sets/typed", name="Lesson", numbers="1-2", **typed(deal(5), SEATS[:3]))["go"]
    lesson = int(here.rpartition("/")[2])
    assert [board.deal for board in hall.club.deal_set(lesson).boards] == [deal(5)] * 2
    assert "other cards for board 1" in post(hall, f"{here}/typed", numbers="1", **typed(deal(6)))["error"]
    twice = typed(deal(6)) | {"cards-WS": "AKQJ1098765432"}
    assert "more than once" in post(hall, f"{here}/typed", numbers="3", **twice)["error"]
    post(hall, f"{here}/typed", numbers="2", editing=2, dealer="S", **typed(deal(6)))
    edited = hall.club.deal_set(lesson).boards[1]
    assert (edited.deal, edited.markings) == (
        deal(6),
        Markings(Seat.SOUTH, deals()[2].markings.vulnerability),
    )
    post(hall, f"{here}/undo", edit=hall.club.journal.head())
    red, blue = (add_box(hall.club, By(), name, [1, 2])[0].subject for name in ("Red", "Blue"))
    post(hall, f"/boxes/{red}/holds", deal_set=lesson, copies=[blue])
    assert held(hall.club) == held(hall.club, "Blue") == {1: deal(5), 2: deal(5)}
    assert "The same cards" not in get(hall, f"/boxes/{red}")


def test_the_hands_of_a_set_that_was_not_typed_are_shown_only_on_request(hall):
    made = make_set(hall.club)
    spades = f'name="cards-NS" value="{deal(2).holding(Seat.NORTH, Suit.SPADES).replace("T", "10")}"'
    assert spades not in get(hall, f"/sets/{made}/typed?board=2&show=1")
    assert spades in get(hall, post(hall, f"/sets/{made}/reveal", board=2)["go"])
    assert "took the hands of board 2" in get(hall, f"/sets/{made}")
