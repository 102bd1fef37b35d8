"""Pictures, labels and slips that could put cards under the wrong tray."""

import pytest

from drivers.source import HandsSeen
from station.bridge import SEATS, Seat
from station.registry.labels import tray_label
from station.store.journal import By
from station.store.session_facts import BoardInspected
from station.workflows.boxes.boxes import add_box, describe_box
from station.workflows.boxes.checks import Occasion
from station.workflows.boxes.stock import tray_states
from station.workflows.desk import job as jobs
from station.workflows.desk.equipment import Means
from station.workflows.desk.scan.check_job import CheckJob
from station.workflows.desk.scan.pictures import Photo
from station.workflows.desk.scan.record_job import RecordJob
from station.workflows.desk.scan.scans import TrayAddress
from tests.support.desk import A_CARD, begun, cards_of, deal, held, on_screen, photo_of, reveals, tell, words
from tests.support.hall import Hall, deals, dealt_box
from tests.support.polling import wait_until

BLURRED = Photo("blurred.jpg")


def recording(club, means=Means.PICTURE, **how):
    if not club.box_named("Red"):
        add_box(club, By(), "Red", range(1, 6))
    return begun(RecordJob(club, means, TrayAddress("Red", 1), **how))


def checking(club):
    if not club.boxes():
        dealt_box(club)
    return begun(CheckJob(club, Means.PICTURE, TrayAddress("Red", 1), Occasion()))


def show(job, *photos):
    for photo in photos:
        job.show(photo_of(deal(photo)) if isinstance(photo, int) else photo)
    return job.view()


def known(club, box="Red"):
    return {number: dealt for number, dealt in held(club, box).items() if dealt}


def statuses(job):
    return {place.board: report.status for place, report in job.reports.items()}


def fourteen_twelve(dealt):
    north, east, south, west = dealt.scan().pockets
    return photo_of([(*north, east[0]), east[1:], south, west])


@pytest.mark.parametrize("third", [photo_of(deal(3), deal(3).hand(Seat.EAST)[:2]), fourteen_twelve(deal(3))])
def test_a_faulty_third_picture_moves_no_later_board_and_is_in_the_summary(club, third):
    job = recording(club)
    summary = show(job, 1, 2, third, 4, 5).scene.summary
    assert known(club) == {n: deal(n) for n in (1, 2, 4, 5)}
    assert summary[0] == ("Recorded: boards 1-2, 4-5 of Red.", True)
    assert [(line[:28], well) for line, well in summary[1:]] == [("Board 3 of Red: Not recorded", False)]


@pytest.mark.parametrize(("answer", "later"), [("3", (3, 4)), ("4", (4, 5))])
def test_after_an_unreadable_picture_the_person_is_asked_and_later_pictures_wait(club, answer, later):
    job = recording(club)
    show(job, 1, 2, BLURRED, *later)
    assert (words(job), list(known(club))) == (["3", "4", "neither"], [1, 2])
    tell(job, answer)
    assert known(club) == {n: deal(n) for n in (1, 2, *later)}


def test_after_an_unreadable_hand_the_person_says_whose_the_next_is(club):
    north, east, south, west = (photo_of([hand]) for hand in deal(1).scan().pockets)
    job = recording(club)
    show(job, north, BLURRED, south)
    tell(job, "s")
    show(job, west, east)
    assert known(club) == {1: deal(1)}


def test_the_right_tray_fetched_after_a_warning_is_not_taken_for_the_next(club):
    job = recording(club)
    show(job, 1, 2, 1, 3)
    assert (words(job), list(known(club))) == (["3", "4", "neither"], [1, 2])


def test_a_retake_after_another_deal_is_of_the_same_board(club):
    job = checking(club)
    show(job, photo_of(deals(2)[1].deal), 1, 2)
    assert statuses(job) == {1: "same", 2: "same"}
    show(job, photo_of(deals(2)[3].deal), 4)
    assert statuses(job) == {1: "same", 2: "same", 3: "other_deal", 4: "same"}
    show(job, photo_of(deals(2)[5].deal), photo_of(deals(2)[6].deal))
    assert (words(job), 6 in statuses(job)) == (["5", "6", "neither"], False)


def test_renaming_a_box_while_it_is_recorded_makes_no_second_box(club):
    job = recording(club)
    show(job, 1)
    describe_box(club, By(), 1, "Crimson", range(1, 6))
    show(job, 2, photo_of(deal(4), label=tray_label("Red", 4)))
    assert club.box_names() == {1: "Crimson"}
    add_box(club, By(), "Red", range(1, 6))
    show(job, 5)
    assert (known(club, "Crimson"), known(club)) == ({n: deal(n) for n in (1, 2, 4, 5)}, {})


def test_another_boxs_label_is_asked_about_and_replaces_nothing_unasked(club):
    dealt_box(club, "Blue", seed=2)
    before, job = held(club, "Blue"), recording(club, replacing=True)
    show(job, photo_of(deal(7), label=tray_label("Blue", 7)))
    assert (words(job), known(club)) == (["switch", "1", "neither"], {})
    tell(job, "switch")
    assert ("replace" in words(job), held(club, "Blue")) == (True, before)


def test_cards_laid_beside_another_boxs_label_wait_for_the_answer(club):
    dealt_box(club, "Blue", seed=2)
    job = recording(club, Means.CAMERA)
    tell(job, tray_label("Blue", 7))
    job.see(HandsSeen(1, tuple(map(tuple, deal(1).scan().names().values())), settled=True))
    assert known(club) == {}
    tell(job, "1")
    assert known(club) == {1: deal(1)}


@pytest.mark.parametrize("slip", ["4", "board 4", tray_label("Red", 4)])
def test_a_stray_number_or_label_among_typed_cards_loses_none(club, slip):
    job, cards = recording(club, Means.KEYBOARD), cards_of(deal(1))
    assert "keeps its cards" in tell(job, *cards[:20], slip).message
    tell(job, "again", "undo", *cards[20:])
    assert known(club) == {1: deal(1)}


def test_a_recording_is_undone_and_turned_without_showing_a_card(club):
    dealt_box(club, seed=2)
    job = recording(club, replacing=True)
    show(job, photo_of(deal(1).turned(1)))
    tell(job, "undo")
    assert (held(club)[1], statuses(job)) == (deals(2)[1].deal, {})
    tell(job, "right", "record")
    assert (held(club)[1], club.tray(1, 1).cards_placed, reveals(club, 1)) == (deal(1), 0, [])


def test_a_check_from_the_wrong_side_is_taken_back_from_the_evidence(club):
    hall = Hall(club, boxes=[dealt_box(club)])
    job = checking(club)
    assert "turned" in show(job, photo_of(deal(1).turned(2))).news.message
    tell(job, "undo")
    assert (hall.now.every(BoardInspected), tray_states(club, 1)[0].check) == ([], "")
    tell(job, "bottom", "check")
    assert [check.scan for check in hall.now.every(BoardInspected)] == [deal(1).scan()]


def test_a_card_read_twice_by_its_face_fails_no_check(club):
    north, east, south, west = deal(1).scan().pockets
    job = checking(club)
    show(job, photo_of([(east[0], *north[1:]), east, south, west]))
    assert statuses(job) == {}
    tell(job, f"correct {east[0]} N {north[0]}", "check")
    assert statuses(job) == {1: "same"}


def test_whoever_has_not_asked_is_told_only_which_hands_to_spread(club, monkeypatch):
    hidden = [deal(1).hand(seat)[0] for seat in SEATS[1::2]]
    job = recording(club)
    view = show(job, photo_of(deal(1), hidden))
    assert view.scene.prompt.startswith("Spread East's and West's hands")
    assert (A_CARD.search(on_screen(view)), view.scene.worksheet) == (None, None)
    views = []
    monkeypatch.setattr(jobs, "_SECRET_SECONDS", 0.05)
    with job.listening(views.append):
        tell(job, "name")
    assert (views[1].scene.worksheet.missing, len(reveals(club, 1))) == (tuple(sorted(hidden)), 1)
    wait_until(lambda: job.view().scene.worksheet is None)
    assert not A_CARD.search(on_screen(job.view()))


def test_placed_cards_are_recorded_only_on_a_persons_word_and_as_placed(club):
    east, west = (deal(1).hand(seat)[0] for seat in SEATS[1::2])
    job = recording(club)
    show(job, photo_of(deal(1), [east, west]))
    job.correct(f"place {east} E")
    job.correct(f"place {west} W")
    assert known(club) == {}
    tell(job, "record")
    assert (known(club), club.tray(1, 1).cards_placed) == ({1: deal(1)}, 2)
    job.correct(f"place {west} W")
    assert "No card of this board" in job.view().news.message


def test_a_board_that_is_taken_away_from_the_camera_too_soon_keeps_its_number(club):
    job = recording(club, Means.CAMERA)
    first, second = (list(map(tuple, deal(n).scan().names().values())) for n in (1, 2))
    job.see(HandsSeen(1, (first[0][1:], *first[1:]), settled=False))
    job.see(HandsSeen(2, tuple(second), settled=True))
    assert (known(club), statuses(job)) == ({2: deal(2)}, {1: "not_recorded", 2: "recorded"})
