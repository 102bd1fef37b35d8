from concurrent.futures import Future

import pytest

from station.bridge import SEATS, Pair, PassedOut, Seat, TravellerLine
from station.errors import InputError, NotFoundError, TooManyTriesError
from station.limits import MAX_PICTURES_AT_ONCE, MAX_TABLE_PICTURES
from station.workflows.desk.scan.pictures import Photo, SeenCard
from station.workflows.pictures import scanner
from station.workflows.pictures.allowance import Allowance
from station.workflows.pictures.draft import PictureDraft
from station.workflows.pictures.tasks import PictureTask
from tests.support.hall import deals

DEAL = deals()[1].deal
LINE = TravellerLine(1, Pair("1"), Pair("2"), PassedOut(), table=1, round=1)
RECORD, CHECK = PictureTask(LINE, for_record=True), PictureTask(LINE, for_record=False, asked=1)
EAST = PictureTask(LINE, for_record=False, asked=1, seat=Seat.EAST)


def board(each):
    return Photo(cards=tuple(SeenCard(c, seat) for seat in SEATS for c in DEAL.hand(seat)[:each]), hands=4)


def hand(count):
    return Photo(cards=tuple(SeenCard(card, None) for card in DEAL.hand(Seat.WEST)[:count]), hands=1)


@pytest.mark.parametrize(
    ("task", "photo", "advice"),
    [
        (RECORD, Photo(), "No cards"),
        (RECORD, board(9), "Only 36 cards"),
        (CHECK, hand(13), "Four hands"),
        (EAST, hand(9), "Too few"),
    ],
)
def test_a_picture_that_shows_too_little_is_asked_for_again(task, photo, advice):
    with pytest.raises(InputError, match=advice):
        PictureDraft.of(task, photo)


def test_one_hand_takes_the_seat_that_was_asked_for():
    scan, _ = PictureDraft.of(EAST, hand(13)).to_send()
    assert [len(scan.hand(seat)) for seat in SEATS] == [0, 13, 0, 0]


def test_only_a_check_may_be_sent_with_cards_missing():
    assert [PictureDraft.of(task, board(12)).can_be_sent for task in (RECORD, CHECK)] == [False, True]


def test_a_draft_goes_when_it_is_replaced_or_left(club, tmp_path, monkeypatch):
    now = [0]
    monkeypatch.setattr(scanner, "read_photo", lambda *_: board(13))
    monkeypatch.setattr(scanner, "reader_for", lambda _: None)
    with scanner.PhoneScanner.open(club, tmp_path, lambda: now[0]) as phones:
        first, second = map(Future.result, [phones.read(1, RECORD, b"") for _ in range(2)])
        assert phones.draft(second).cards.complete
        with pytest.raises(NotFoundError):
            phones.draft(first)
        now[0] = scanner.DRAFT_SECONDS
        with pytest.raises(NotFoundError):
            phones.draft(second)


def test_a_table_may_send_again_after_five_minutes():
    now = [0]
    allowance = Allowance(lambda: now[0])

    def send():
        with allowance.turn(1):
            return True

    assert all(send() for _ in range(MAX_TABLE_PICTURES))
    with pytest.raises(TooManyTriesError):
        send()
    now[0] = 300
    assert send()


def test_only_so_many_pictures_are_held_at_once():
    allowance = Allowance()
    turns = [allowance.turn(table) for table in range(MAX_PICTURES_AT_ONCE)]
    for turn in turns:
        turn.__enter__()
    with pytest.raises(TooManyTriesError), allowance.turn("another"):
        pass
