import pytest

from station.bridge import Scan, Seat
from station.errors import ConflictError
from station.store.journal import By
from station.store.session_facts import Phase, PhaseSet
from station.workflows.boxes.boxes import add_box
from station.workflows.pictures import tasks
from station.workflows.pictures.album import Album
from station.workflows.pictures.delivery import deliver
from station.workflows.play import timer
from station.workflows.review import history
from tests.support.hall import MITCHELL, Hall, deals


@pytest.fixture
def hall(club):
    """Five tables, which shuffle and deal two boards each."""
    box = add_box(club, By(), "Red", range(1, 11))[0].subject
    return Hall(club, MITCHELL, [box], predealt=False)


def wanted(hall, table):
    return [(task.board, task.seat, bool(task.asked)) for task in tasks.tasks_to_show(hall.now, "", table)]


def send(hall, table, board, deal):
    task = tasks.task_for(hall.now, "", table, board)
    return hall.do(deliver, task, deal.scan(), deal.scan(), "a.jpg")


def next_table(board):
    return MITCHELL.of_board(board)[1].table


def test_a_board_is_asked_for_once_it_is_played_and_until_it_is_recorded(hall):
    assert wanted(hall, 1) == []
    hall.play(1)
    assert wanted(hall, 1) == [(1, None, False), (2, None, False)]
    send(hall, 1, 1, deals()[1].deal)
    assert wanted(hall, 1) == [(2, None, False)]
    assert hall.now.boards[1].deal == hall.club.tray(1, 1).deal == deals()[1].deal


def test_the_next_table_is_asked_for_a_board_that_was_missed(hall):
    hall.play(1)
    hall.do(timer.start_round, 2)
    assert wanted(hall, 1) == []
    hall.play(2, only=[2])
    assert wanted(hall, next_table(2)) == [(2, None, False)]
    with pytest.raises(ConflictError):
        send(hall, 1, 2, deals()[2].deal)


def test_a_result_in_the_wrong_round_asks_for_no_picture(hall):
    hall.play(2, only=[3])
    assert wanted(hall, next_table(3)) == []


def test_the_board_before_photographed_again_is_not_recorded(hall):
    hall.play(1)
    send(hall, 1, 1, deals()[1].deal)
    send(hall, 1, 2, deals()[1].deal.turned(2))
    assert (list(hall.now.boards), wanted(hall, 1)) == ([1], [])


def test_undoing_a_picture_asks_for_it_again(hall):
    hall.play(1, only=[1])
    hall.do(history.undo, send(hall, 1, 1, deals()[1].deal)[0].action)
    assert (hall.now.boards, wanted(hall, 1)) == ({}, [(1, None, False)])


def test_a_club_can_do_without(hall):
    hall.play(1)
    hall.do(tasks.offer_pictures, False)
    assert wanted(hall, 1) == []


def test_a_request_lasts_until_it_is_answered_withdrawn_or_overtaken(hall):
    hall.play(1, only=[1])
    line = hall.now.travellers[1][0].id
    with pytest.raises(ConflictError, match="no hand record"):
        hall.do(tasks.ask_for_picture, line, Seat.EAST)
    send(hall, 1, 1, deals()[1].deal)

    hall.do(history.undo, hall.do(tasks.ask_for_picture, line, None)[0].action)
    assert wanted(hall, 1) == []
    hall.do(tasks.ask_for_picture, line, Seat.EAST)
    assert wanted(hall, 1) == [(1, Seat.EAST, True)]
    hand = Scan.of({Seat.EAST: deals()[1].deal.hand(Seat.EAST)})
    hall.do(deliver, tasks.task_for(hall.now, "", 1, 1), hand, hand, "b.jpg")
    assert wanted(hall, 1) == []

    hall.do(tasks.ask_for_picture, line, None)
    hall.play(2, only=[1])
    assert wanted(hall, 1) == []
    with pytest.raises(ConflictError, match="Another table"):
        hall.do(tasks.ask_for_picture, line, None)


def test_pictures_that_a_crash_left_are_deleted_at_the_next_start(hall):
    later, album = Hall(hall.club, MITCHELL), Album(hall.club)
    for session in (hall.id, later.id):
        with album.adding(session, b"picture"):
            pass
    hall.club.journal.append(By(), lambda: [(hall.now.stream, PhaseSet(phase=Phase.FINAL))])
    with album.tended():
        assert [path.parent.name for path in hall.club.journal.folder.glob("pictures/*/*")] == [str(later.id)]
