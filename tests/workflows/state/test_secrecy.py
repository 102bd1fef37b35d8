import datetime
from types import SimpleNamespace

import pytest

from station.store.journal import By
from station.workflows.play import entry, pairs, table_entry, timer
from station.workflows.review.history import visible_history
from station.workflows.state import secrecy
from station.workflows.state.secrecy import Sight
from tests.support.lan_station import LanStation


@pytest.fixture
def hall(club):
    """Three tables play two boards a round. The director stays at table 1, and plays the boards in order."""
    hall = LanStation(SimpleNamespace(club=club), "", None, None)
    hall.start()
    pairs.seat_director(club, By(), 1, hall.session.pair_ids[hall.session.movement("").seating(1, 1).ns])
    return hall


def send(hall, table, round, board, result="3NTN="):
    table_entry.enter_at_table(hall.club, By(), 1, table_entry.TableResult("", table, round, board, result))


def play_round(hall, round):
    for at in hall.session.movement("").in_round(round):
        for board in at.boards:
            send(hall, at.table, round, board)


def type_line(hall, table, round, board, result):
    at = hall.session.movement("").seating(round, table)
    entry.enter_line(hall.club, By(), 1, entry.Typed(board, at.ns.number, at.ew.number, result))


def unplayed(hall):
    return Sight(hall.session).unplayed()


def ticket(hall, boards, cards=False):
    return secrecy.reveal(hall.club, By(), 1, boards, cards=cards)[0].seq


def test_a_board_counts_as_played_once_its_result_comes_in_turn(hall):
    send(hall, 1, 1, 1)
    assert unplayed(hall) == [2, 3, 4, 5, 6]
    play_round(hall, 1)
    send(hall, 1, 2, 3)
    assert unplayed(hall) == [4, 5, 6]


@pytest.mark.parametrize("result", ["60/40", "np", "ruled 620", "4SN="])
def test_a_line_given_in_advance_is_not_play(hall, result):
    type_line(hall, 1, 3, 5, result)
    assert 5 in unplayed(hall)


def test_an_award_in_the_present_round_is_not_play(hall):
    type_line(hall, 1, 1, 1, "60/40")
    assert 1 in unplayed(hall)


def test_a_board_stays_played_when_an_award_replaces_its_result(hall):
    send(hall, 1, 1, 1)
    line = hall.session.line(1)
    entry.correct_line(hall.club, By(), 1, 1, entry.Correction(1, line.ns.number, line.ew.number, "60/60"))
    assert 1 not in unplayed(hall)


def test_a_line_in_the_wrong_round_is_not_play_even_when_that_round_begins(hall):
    send(hall, 1, 2, 3)
    play_round(hall, 1)
    timer.start_round(hall.club, By(), 1, 2)
    assert 3 in unplayed(hall)
    send(hall, 1, 2, 3, "2HW+1")
    assert 3 not in unplayed(hall)


def test_a_line_under_the_wrong_board_is_not_play(hall):
    type_line(hall, 1, 1, 5, "4SN=")
    assert 5 in unplayed(hall)


def test_a_late_board_does_not_hold_back_a_round_that_the_timer_has_begun(hall):
    send(hall, 1, 1, 1)
    timer.start_round(hall.club, By(), 1, 2)
    send(hall, 1, 2, 3)
    assert unplayed(hall) == [2, 4, 5, 6]


def test_a_checker_has_really_played_every_board_in_question(hall):
    type_line(hall, 2, 2, 5, "60/40")
    send(hall, 3, 1, 5)
    assert secrecy.suggest_checker(hall.session, (5, 6)) is None
    assert secrecy.suggest_checker(hall.session, 5) == hall.session.movement("").seating(1, 3).ns


def test_a_ticket_opens_its_own_boards_at_its_own_level(hall):
    ticket(hall, None, cards=True)
    number = ticket(hall, (5, 6))
    sight = Sight.by_ticket(hall.session, number)
    assert [board for board in range(1, 7) if sight.results(board)] == [5, 6]
    assert [board for board in range(1, 7) if sight.remarks(board)] == [5, 6]
    assert (sight.results((5, 6)), sight.results((4, 5)), sight.results(None)) == (True, False, False)
    assert not sight.cards(5)


def test_hiding_closes_every_ticket_for_good(hall):
    closed = [ticket(hall, 1), ticket(hall, None, cards=True)]
    secrecy.hide(hall.club, By(), 1)
    fresh = ticket(hall, 1)
    opened = [Sight.by_ticket(hall.session, number).results(1) for number in (*closed, fresh)]
    assert opened == [False, False, True]


def test_a_ticket_runs_out(hall, monkeypatch):
    number = ticket(hall, 1)
    monkeypatch.setattr(secrecy, "TICKET_LIFE", datetime.timedelta(0))
    assert not Sight.by_ticket(hall.session, number).results(1)


def test_only_cards_and_unplayed_boards_need_a_warning(hall):
    send(hall, 1, 1, 1)
    sight = Sight(hall.session)
    assert sight.warning(1, cards=False) == ""
    assert "cards" in sight.warning(1, cards=True)
    assert "yet to play board 5" in sight.warning((1, 5), cards=False)
    assert "yet to play boards 2-6" in sight.warning(None, cards=False)


def test_the_history_of_an_unplayed_board_says_only_that_it_was_changed(hall):
    send(hall, 3, 1, 5)
    line = hall.session.line(1)
    typed = entry.Typed(5, line.ns.number, line.ew.number, "4HE-1")
    entry.correct_line(hall.club, By(reason="East was declarer"), 1, 1, typed, group=1)

    def newest_correction(sight):
        change = next(change for change in visible_history(sight) if change.undoable)
        return " ".join([*(step.told(sight) for step in change.steps_about(5)), change.reason])

    secrets = ("result changed", "scoring group", "East was declarer")
    assert not any(words in newest_correction(Sight(hall.session)) for words in secrets)
    number = ticket(hall, 5)
    assert all(words in newest_correction(Sight.by_ticket(hall.session, number)) for words in secrets)
