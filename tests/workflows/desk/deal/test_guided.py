import pytest

from drivers.readers.reading import Spot
from station.bridge import Card
from station.errors import ConflictError, InputError
from station.registry.labels import tray_label
from station.store.journal import By
from station.workflows.boxes import trays
from station.workflows.boxes.boxes import describe_box
from station.workflows.boxes.stock import tray_states
from station.workflows.desk.deal import runs
from station.workflows.desk.deal.guided import GuidedDealing
from station.workflows.desk.deal.runs import DealingOrder, RunTray
from station.workflows.desk.equipment import Means
from station.workflows.desk.scan.pictures import Photo, Pin, SeenCard, Snapshot
from tests.support.desk import (
    A_CARD,
    begun,
    deal,
    held,
    make_set,
    on_screen,
    pack,
    photo_of,
    reveals,
    tell,
)
from tests.support.hall import Hall, deals, dealt_box


def guided(club, wanted):
    return begun(GuidedDealing(club, Means.KEYBOARD, wanted))


@pytest.fixture
def job(club):
    return guided(club, DealingOrder(make_set(club), ["Red"]))


def test_it_goes_from_board_to_board_and_names_no_card(club, job):
    views = []
    with job.listening(views.append):
        tell(job, *pack(), *pack(), *pack())
    shown = [(board, Card.parse(name)) for board in (1, 2, 3) for name in pack()]
    assert [view.news.seat for view in views[1:]] == [deal(board).holder_of(card) for board, card in shown]
    assert not any(A_CARD.search(on_screen(view)) for view in views)
    assert held(club) == {n: deal(n) for n in (1, 2, 3)}
    assert (job.finished, job.summary(), runs.unfinished_runs(club)) == (True, "All 3 boards are dealt.", [])


def test_a_tray_is_unknown_from_its_first_card_to_its_last(club):
    dealt_box(club, seed=2)
    job, old = guided(club, DealingOrder(make_set(club), ["Red"])), deals(2)[1].deal
    assert held(club)[1] == old
    tell(job, *pack()[:51])
    assert (held(club)[1], held(club)[2]) == (None, deals(2)[2].deal)


def test_the_last_card_shown_twice_does_not_begin_the_next_board(job):
    news = tell(job, *pack(), pack()[-1])
    assert (news.message, news.seat) == (
        "That was the last card of board 1.",
        deal(1).holder_of(Card.parse(pack()[-1])),
    )
    assert sum(job.view().scene.counts.values()) == 0
    tell(job, pack()[0], pack()[-1])
    assert sum(job.view().scene.counts.values()) == 2


def test_a_pack_that_begins_with_the_card_that_ended_the_last_is_still_dealt(club, job):
    tell(job, *pack(), *reversed(pack()), "placed")
    assert held(club)[2] == deal(2)


def test_undo_reopens_the_board_just_finished(club, job):
    assert "Back to board 1" in tell(job, *pack(), "undo").message
    assert held(club)[1] is None
    assert runs.unfinished_runs(club)[0].waiting[0] == RunTray(1, 1)
    tell(job, pack()[-1])
    assert (held(club)[1], job.view().scene.title) == (deal(1), "Board 2 of Red")


def test_a_missing_card_is_named_only_on_request_and_placed_only_on_a_persons_word(club, job):
    tell(job, *pack()[:51], "")
    assert held(club)[1] is None
    tell(job, "end")
    assert not A_CARD.search(on_screen(job.view()))
    assert Card.parse(pack()[51]).label in tell(job, "name").details[0]
    assert reveals(club, 1) == ["the missing cards"]
    tell(job, "")
    assert (held(club)[1], club.tray(1, 1).card_confirmed) == (deal(1), True)


def test_a_label_picks_the_board_but_never_in_the_middle_of_one(club, job):
    tell(job, tray_label("Red", 3), *pack()[:10])
    assert "another tray" in tell(job, tray_label("Red", 2)).message
    assert "not waiting" in tell(job, tray_label("Blue", 3)).message
    assert "not a card" in tell(job, "4006381333931").message
    tell(job, *pack()[10:])
    assert held(club) == {1: None, 2: None, 3: deal(3)}


def test_a_run_resumes_at_the_interrupted_board_and_comes_back_to_a_skipped_one(club, job):
    tell(job, "skip", *pack(), *pack(1)[:20])
    resumed = guided(club, runs.latest_unfinished(club, ["red"]).id)
    assert resumed.view().news.message.startswith("Board 3 of Red was interrupted")
    tell(resumed, *pack(1)[20:], *pack(2))
    assert held(club) == {n: deal(n) for n in (1, 2, 3)}
    with pytest.raises(ConflictError, match="Nothing is left"):
        guided(club, 1)


def test_an_interrupted_board_that_reads_back_right_is_not_dealt_again(club, job):
    tell(job, *pack()[:51])
    trays.record_tray(club, By(), 1, 1, deal(1).turned(1).scan())
    assert runs.load_run(club, 1).dealt == 0
    trays.record_tray(club, By(), 1, 1, deal(1).scan())
    assert runs.load_run(club, 1).waiting == (RunTray(1, 2), RunTray(1, 3))


def test_copies_are_made_and_declared(club):
    job = guided(club, DealingOrder(make_set(club), ["Red", "Blue", " red"], [2]))
    tell(job, *pack(), *pack(1))
    assert (held(club), held(club, "Blue"), club.box(2).copy_of) == ({2: deal(2)}, {2: deal(2)}, 1)
    assert tray_states(club, 2)[0].cautions == ()


def test_a_new_run_into_the_same_trays_takes_the_place_of_the_old(club, job):
    guided(club, DealingOrder(1, ["Blue"]))
    guided(club, DealingOrder(1, ["Red"], [2]))
    assert [run.id for run in runs.unfinished_runs(club)] == [3, 2]


@pytest.mark.parametrize(
    ("boxes", "numbers", "cause"), [(["New"], [3, 4], "no board 4"), (["New", " "], [], "name is missing")]
)
def test_a_bad_order_stores_nothing(club, boxes, numbers, cause):
    deal_set = make_set(club)
    head = club.journal.head()
    with pytest.raises(InputError, match=cause):
        guided(club, DealingOrder(deal_set, boxes, numbers))
    assert club.journal.head() == head


def test_boards_in_play_are_not_dealt_by_accident(club):
    box, deal_set = dealt_box(club, seed=2), make_set(club)
    guided(club, DealingOrder(deal_set, ["Red"]))
    hall = Hall(club, boxes=[box])
    hall.type(1, 1, 7, "p")
    for wanted in (1, DealingOrder(deal_set, ["Red"])):
        with pytest.raises(ConflictError, match="still playing board 1"):
            guided(club, wanted)
    tell(guided(club, DealingOrder(deal_set, ["Red"], even_in_play=True)), *pack())
    assert (held(club)[1], hall.now.boards[1].deal) == (deal(1), deals(2)[1].deal)


def test_a_stale_run_deals_again_the_trays_that_were_given_other_deals(club, job):
    tell(job, *pack(), *pack(1))
    trays.record_tray(club, By(), 1, 1, deal(9).scan())
    resumed = guided(club, 1)
    assert (resumed.run.overwritten, resumed.run.dealt) == ((RunTray(1, 1),), 1)
    tell(resumed, *pack(), *pack(1))
    assert held(club) == {n: deal(n) for n in (1, 2, 3)}


def test_a_run_does_not_claim_trays_that_changed_while_it_was_dealing(club, job):
    tell(job, *pack(), *pack(1))
    trays.record_tray(club, By(), 1, 1, deal(9).scan())
    tell(job, *pack(2))
    assert "other deals have since been recorded in board 1 of Red" in job.summary()


def test_a_run_says_that_its_box_also_holds_another_set(club):
    dealt_box(club, seed=2)
    job = guided(club, DealingOrder(make_set(club, 1), ["Red"]))
    tell(job, *pack())
    assert "board 1 from Friday; boards 2-24 from Set 2" in job.summary()


def test_a_run_outlives_the_shrinking_of_its_box(club, job):
    tell(job, *pack())
    describe_box(club, By(), 1, "Red", [1, 3])
    resumed = guided(club, 1)
    tell(resumed, *pack(1))
    assert (held(club), resumed.summary()) == ({1: deal(1), 3: deal(3)}, "All 2 boards are dealt.")


def test_an_interrupted_board_may_be_started_again_and_is_if_its_tray_has_changed(club, job):
    def cards_in_piles():
        return sum(guided(club, 1).view().scene.counts.values())

    tell(job, *pack()[:20], "undo")
    assert cards_in_piles() == 19
    tell(job, "again")
    assert cards_in_piles() == 0
    tell(job, *pack()[:5])
    trays.record_tray(club, By(), 1, 1, deal(9).scan())
    assert cards_in_piles() == 0


def test_the_last_card_of_a_run_can_be_undone(club):
    job = guided(club, DealingOrder(make_set(club, 1), ["Red"]))
    assert "Back to board 1" in tell(job, *pack(), "undo").message
    assert (held(club), job.finished, len(job.cards_left)) == ({1: None}, False, 1)
    tell(job, pack()[-1], "SA", "")
    assert (held(club), job.over) == ({1: deal(1)}, True)


def test_a_card_read_twice_in_one_picture_is_given_no_seat(club, job):
    cards = [Card.parse(name) for name in pack()]
    picture = Snapshot(b"", 100, 100)
    seen = [
        SeenCard(card, None, (Pin(picture, Spot(n, n, 5), 0),))
        for n, card in enumerate([*cards[:51], cards[0]])
    ]
    job.show(Photo(cards=tuple(seen)))
    tags = {tag.seen.card: tag.seen.seat for tag in job.view().scene.dealing.tags}
    assert tags == {card: deal(1).holder_of(card) for card in cards[1:51]}
    tell(job, "dealt")
    for card in (cards[0], cards[51]):
        assert held(club)[1] is None
        job.show(photo_of([[card]]))
    assert (held(club)[1], len(reveals(club, 1))) == (deal(1), 1)
