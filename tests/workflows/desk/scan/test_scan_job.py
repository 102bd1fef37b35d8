"""Recording and checking, from typing, single cards and what a camera has gathered."""

from drivers.source import HandsSeen
from station.bridge import SEATS, Scan, Seat
from station.registry.labels import tray_label
from station.store.journal import By
from station.store.session_facts import BoardInspected, Revealed, TraySighted
from station.workflows.boxes.boxes import add_box
from station.workflows.boxes.checks import Occasion
from station.workflows.boxes.stock import tray_states
from station.workflows.desk import job as jobs
from station.workflows.desk.equipment import Means
from station.workflows.desk.scan.check_job import CheckJob
from station.workflows.desk.scan.record_job import RecordJob
from station.workflows.desk.scan.scans import TrayAddress
from station.workflows.play import pairs
from tests.support.desk import (
    A_CARD,
    begun,
    cards_of,
    deal,
    hands_of,
    held,
    on_screen,
    reveals,
    tell,
    words,
)
from tests.support.hall import Hall, deals, dealt_box
from tests.support.polling import wait_until


def recording(club, means=Means.KEYBOARD, **how):
    if not club.boxes():
        add_box(club, By(), "Red", range(1, 4))
    return begun(RecordJob(club, means, TrayAddress("Red", 1), **how))


def checking(club, means=Means.KEYBOARD, board=1, **when):
    if not club.boxes():
        dealt_box(club)
    return begun(CheckJob(club, means, TrayAddress("Red", board), Occasion(**when)))


def lay_out(job, layout, dealt, *, unread=0, settled=True):
    *others, west = (tuple(cards) for cards in dealt.scan().names().values())
    job.see(HandsSeen(layout, (*others, west[unread:]), settled))
    return job.view()


def statuses(job):
    return {place.board: report.status for place, report in job.reports.items()}


def test_cards_hands_and_whole_deals_are_recorded_in_turn(club):
    job = recording(club)
    twice = [card for card in cards_of(deal(1)) for _ in range(2)]
    tell(job, *twice, hands_of(deal(9))[0], "undo", *hands_of(deal(2)), deal(3).pbn())
    assert held(club) == {n: deal(n) for n in (1, 2, 3)}
    assert "last board is done" in tell(job, "SA").message
    assert "no board 4" in tell(job, "4").message


def test_what_is_not_a_deal_is_not_recorded(club):
    north, east, south, _ = hands_of(deal(1))
    job = recording(club)
    assert (
        tell(job, north, east, south, north).message == "This is not a deal: a card is there more than once."
    )
    assert held(club)[1] is None


def test_one_unread_card_is_named_on_request_and_recorded_as_confirmed(club):
    job = recording(club, Means.CAMERA)
    view = lay_out(job, 1, deal(1), unread=1)
    assert (view.scene.counts[Seat.WEST], view.news.message) == (12, "1 card is still unread.")
    assert not A_CARD.search(on_screen(view))
    tell(job, "yes")
    assert held(club)[1] is None
    assert deal(1).hand(Seat.WEST)[0].label in tell(job, "name").message
    tell(job, "yes")
    assert (held(club)[1], club.tray(1, 1).card_confirmed, len(reveals(club, 1))) == (deal(1), True, 1)


def test_a_known_deal_is_recorded_over_only_on_purpose(club):
    dealt_box(club, seed=2)
    job = recording(club)
    tell(job, deals(2)[1].deal.pbn(), deal(2).pbn(), "")
    assert (statuses(job), held(club)[2]) == ({1: "unchanged"}, deals(2)[2].deal)
    tell(job, "replace", deal(3).pbn(), "all", deal(4).pbn())
    assert [held(club)[n] for n in (2, 3, 4)] == [deal(2), deal(3), deal(4)]
    assert "not recorded yet" in tell(job, tray_label("Red", 4), deal(5).pbn()).message
    assert "cards of board 2" in tell(job, "6", deal(2).turned(1).pbn()).message


def test_the_camera_goes_on_past_a_board_that_it_could_not_finish(club):
    job = recording(club, Means.CAMERA)
    assert lay_out(job, 1, deal(1), unread=5, settled=False).scene.counts[Seat.WEST] == 8
    lay_out(job, 1, deal(1))
    assert "board 1 again" in lay_out(job, 2, deal(1)).news.message
    lay_out(job, 3, deal(2), unread=3)
    lay_out(job, 4, deal(3))
    assert statuses(job) == {1: "recorded", 2: "not_recorded", 3: "recorded"}
    assert held(club) == {1: deal(1), 2: None, 3: deal(3)}


def test_a_board_recorded_after_play_becomes_the_sessions_hand_record(club):
    hall = Hall(club, boxes=[add_box(club, By(), "Red", range(1, 13))[0].subject], predealt=False)
    hall.play(1)
    hall.end()
    tell(recording(club, session_id=hall.id), deal(1).pbn())
    assert hall.now.boards[1].deal == deal(1)


def test_each_verdict_is_given_without_a_card(club):
    north, east, south, west = deal(4).scan().pockets
    exchanged = Scan(((*north[1:], east[0]), (*east[1:], north[0]), south, west)).deal()
    job = checking(club)
    for lying in (deal(1), deal(2).turned(1), deal(3).swapped(*SEATS[:2]), exchanged, deal(9)):
        tell(job, *hands_of(lying))
        assert not A_CARD.search(on_screen(job.view()))
    assert list(statuses(job).values()) == ["same", "turned", "swapped", "cards_moved", "other_deal"]
    assert [state.check for state in tray_states(club, 1)[:6]] == ["passed", *["failed"] * 4, ""]


def test_the_moves_are_shown_on_request_recorded_and_then_hidden(club, monkeypatch):
    monkeypatch.setattr(jobs, "_SECRET_SECONDS", 0.3)
    cards, job = cards_of(deal(1)), checking(club)
    tell(job, *cards[:13], "n", *cards[13:26], "s", *cards[26:])
    assert "North has 14 cards and East has 12" in job.view().news.message
    assert reveals(club, 1) == []
    assert tell(job, "moves").details == (f"Move {deal(1).hand(Seat.EAST)[0].label} from North to East.",)
    assert reveals(club, 1) == ["the moves that restore the board"]
    wait_until(lambda: not A_CARD.search(on_screen(job.view())))


def test_a_mended_board_is_checked_again_and_not_taken_for_the_next(club):
    job = checking(club, Means.CAMERA)
    for layout, lying in enumerate((deal(1).turned(1), deal(1), deal(2), deal(2)), 1):
        lay_out(job, layout, lying)
    assert statuses(job) == {1: "same", 2: "same"}
    assert (
        tell(job, "really").message == "Board 3 of Red: This is another deal: the one recorded for board 2."
    )


def test_part_of_a_board_never_passes(club):
    job = checking(club, Means.CAMERA)
    lay_out(job, 1, deal(1), unread=2)
    assert statuses(job) == {}
    job.stop()
    assert (statuses(job), tray_states(club, 1)[0].check) == ({1: "incomplete"}, "incomplete")


def test_part_of_a_board_left_on_a_forgotten_page_is_no_evidence(club, monkeypatch):
    monkeypatch.setattr("station.workflows.desk.scan.check_job._FRESH_SECONDS", -1)
    job = checking(club, Means.CAMERA)
    lay_out(job, 1, deal(1), unread=2)
    job.stop()
    assert (statuses(job), tray_states(club, 1)[0].check) == ({1: "not_checked"}, "")


def test_a_check_says_when_and_where_it_was_made(club):
    hall = Hall(club, boxes=[dealt_box(club)])
    assert "no round 9" in tell(checking(club, after_round=9), deal(1).pbn()).message
    tell(checking(club, after_round=2, table=5), deal(1).pbn())
    ((inspected,), (sighted,)) = hall.now.every(BoardInspected), hall.now.every(TraySighted)
    assert (inspected.after_round, sighted.round, sighted.table) == (2, 3, 5)


def test_a_playing_director_is_not_told_what_is_wrong(club):
    hall = Hall(club, boxes=[dealt_box(club)])
    hall.do(pairs.seat_director, hall.pair_id(1))
    hall.play(1)
    job = checking(club, board=5)
    assert "It needs checking" in tell(job, deal(5).turned(1).pbn()).message
    assert "moves" not in words(job)
    job.choose("moves")
    assert "turned" not in on_screen(job.view())
    assert "turned" in tell(job, "checker").message
    assert tell(job, "moves").details
    assert (len(reveals(club, 5)), len(list(hall.now.every(Revealed)))) == (2, 1)
    assert "turned" not in tell(job, "hide").message
    assert "checker" in words(job)
