"""The driver against the simulator, over real ports. What counts is the cards in the simulator's trays."""

import random
import sys
import threading
from contextlib import ExitStack

import pytest

from benchmarks.dealer import BRISK, Tally, deal_boards, shuffled_board
from drivers.dealer import Dealer, Dealt, Failed, Need, Stopped, Unknown
from drivers.simulated.operator import SimulatedOperator
from firmware_bridge.simulator import FAULTY, Faults, Simulator
from tests.support.firmware_rig import HANDS, TABLE, as_sets

OTHER = shuffled_board(random.Random(1))
TERMINAL = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")


class CrashError(Exception):
    pass


def crash():
    raise CrashError


class Person(SimulatedOperator):
    """Does as asked, except that `instead` gives something else to do the first time that a need arises."""

    def __init__(self, machine):
        super().__init__(machine)
        self.instead, self.texts, self.showing = {}, [], None

    def ask(self, request):
        self.showing = request
        if request:
            self.texts.append(request.text)
        if request and request.need in self.instead:
            self.instead.pop(request.need)()
        else:
            super().ask(request)


class Club:
    def __init__(self, stack, **options):
        options = {"attended": False, "port": 0 if sys.platform == "win32" else "terminal", **options}
        self.machine = stack.enter_context(Simulator(TABLE.modules, **options))
        self.dealer = stack.enter_context(Dealer(self.machine.url, TABLE, timing=BRISK))
        self.person, self.stop = Person(self.machine), threading.Event()

    def deal(self, job="a", hands=HANDS, **options):
        self.stop.clear()
        return self.dealer.deal(job, hands, operator=self.person, stop=self.stop, **options)

    def read_back(self, job="r"):
        self.stop.clear()
        return self.dealer.read_back(job, operator=self.person, stop=self.stop)

    def crash_at(self, need):
        self.person.instead[need] = crash
        with pytest.raises(CrashError):
            self.deal()
        self.dealer.close()

    def load(self, change):
        with self.machine.bench() as bench:
            bench.load_pack()
            change(bench.mechanics.hopper)

    def trays_hold(self, *boards):
        return list(map(as_sets, self.machine.boards)) == list(map(as_sets, boards))


@pytest.fixture
def make_club():
    with ExitStack() as stack:
        yield lambda **options: Club(stack, **options)


@pytest.fixture
def club(make_club):
    return make_club()


@pytest.mark.parametrize("port", [0, pytest.param("terminal", marks=TERMINAL)])
@pytest.mark.parametrize("marks", ["modules", "names"])
def test_boards_are_dealt_and_read_back(make_club, port, marks):
    club, counts = make_club(port=port, marks=marks), []
    assert club.deal(on_card=counts.append) == club.deal("b", OTHER) == Dealt()
    assert club.trays_hold(HANDS, OTHER)
    assert counts == sorted(counts)
    assert counts[-1] == 52
    assert as_sets(club.read_back().hands) == as_sets(OTHER)
    assert club.person.showing is None


@pytest.mark.parametrize("port", [0, pytest.param("terminal", marks=TERMINAL)])
@pytest.mark.parametrize(
    ("fault", "need"),
    [
        ("jam", Need.CLEAR_TRACK),
        ("double_feed", Need.CLEAR_TRACK),
        ("unread", Need.CLEAR_TRACK),
        ("misread", Need.CLEAR_TRACK),
        ("hidden_double_feed", Need.GATHER),
        ("astray", Need.GATHER),
        ("reset", Need.GATHER),
        ("unplug", Need.RECONNECT),
    ],
)
def test_a_board_comes_out_right_after_each_fault(make_club, port, fault, need):
    club = make_club(port=port)
    club.machine.arrange(fault, after=30)
    assert club.deal() == Dealt()
    assert club.trays_hold(HANDS)
    assert club.person.asked[need] == 1
    assert not {word.strip(".,:") for text in club.person.texts for word in text.split()} & set(TABLE.modules)


@pytest.mark.parametrize("burst", [*range(7), 30, 57, 58, 59, 60])
def test_any_frame_may_be_lost_without_troubling_anybody(make_club, burst):
    club = make_club()
    club.machine.arrange("lose_burst", after=burst)
    assert club.deal() == club.deal("b", OTHER) == Dealt()
    assert club.trays_hold(HANDS, OTHER)
    assert club.machine.struck["lose_burst"] == 1
    assert set(club.person.asked) == {Need.LOAD_PACK, Need.TAKE_BOARD}


@pytest.mark.parametrize("need", [Need.LOAD_PACK, Need.CLEAR_TRACK, Need.TAKE_BOARD])
def test_a_job_is_carried_on_after_the_host_has_crashed(club, need):
    club.machine.arrange("jam", after=30)
    club.crash_at(need)
    assert club.deal() == Dealt()
    assert club.trays_hold(HANDS)
    assert not club.person.asked[Need.GATHER]


def test_a_job_is_collected_and_not_dealt_again_after_other_jobs_and_a_restart(club):
    club.crash_at(Need.TAKE_BOARD)
    assert club.deal("b", OTHER) == Dealt()
    club.machine.reset()
    assert club.deal() == Dealt()
    assert club.trays_hold(HANDS, OTHER)
    assert club.person.asked[Need.TAKE_EARLIER_BOARD] == 1


def test_another_jobs_half_dealt_board_is_cleared_away(club):
    club.machine.arrange("jam", after=30)
    club.crash_at(Need.CLEAR_TRACK)
    assert club.deal("b", OTHER) == Dealt()
    assert club.trays_hold(OTHER)


def test_a_finished_run_that_is_not_the_plan_does_not_count(club):
    club.crash_at(Need.TAKE_BOARD)
    assert club.deal("a", OTHER) == Dealt()
    assert club.trays_hold(OTHER)


def test_power_lost_after_the_last_card_leaves_the_board_unknown_until_it_is_redealt(club):
    club.machine.arrange("reset", after=2 + 2 * 52 - 1)
    club.person.instead[Need.GATHER] = club.stop.set
    assert isinstance(club.deal(), Unknown)
    with club.machine.bench() as bench:
        assert as_sets(bench.mechanics.empty_pockets()) == as_sets(HANDS)
    assert club.deal() == Dealt()
    assert "any cards taken out" in club.person.texts[-3]
    assert club.trays_hold(HANDS)


def test_a_stopped_board_is_begun_again(club):
    club.machine.arrange("jam", after=30)
    club.person.instead[Need.CLEAR_TRACK] = club.stop.set
    assert club.deal() == Stopped()
    assert club.deal() == Dealt()
    assert club.trays_hold(HANDS)


def test_stopping_halts_a_running_machine(make_club):
    club = make_club(card_seconds=0.2)
    assert club.deal(on_card=lambda count: club.stop.set()) == Stopped()
    with club.machine.bench() as bench:
        assert 0 < bench.mechanics.fed < 52


@pytest.mark.parametrize(
    ("need", "outcome"), [(Need.LOAD_PACK, Stopped()), (Need.TAKE_BOARD, Dealt(taken_out=False))]
)
def test_a_wait_for_the_person_can_be_stopped(club, need, outcome):
    club.person.instead[need] = club.stop.set
    assert club.deal() == outcome


def test_stopping_while_the_cable_is_out_leaves_the_board_unknown(club):
    club.machine.arrange("unplug", after=30)
    club.person.instead[Need.RECONNECT] = club.stop.set
    assert isinstance(club.deal(), Unknown)


def test_the_person_is_reminded_of_a_cable_that_stays_out(club):
    club.machine.arrange("unplug", after=30)
    club.person.instead[Need.RECONNECT] = lambda: None
    assert club.deal() == Dealt()
    assert club.trays_hold(HANDS)


def test_a_jam_is_not_resumed_until_the_person_says_so(club):
    club.machine.arrange("jam")
    looks = []

    def never():
        looks.append(1)
        if len(looks) == 10:
            club.stop.set()
        return False

    club.person.confirmed = never
    assert club.deal() == Stopped()
    with club.machine.bench() as bench:
        assert bench.mechanics.fed == 1


def test_a_joker_is_taken_out(club):
    club.load(lambda pack: pack.insert(20, "joker"))
    assert club.deal() == Dealt()
    assert club.trays_hold(HANDS)


@pytest.mark.parametrize(
    ("change", "cause"),
    [(list.pop, "ran out after 51 cards"), (lambda pack: pack.append(pack[9]), "came twice")],
)
def test_a_bad_pack_fails_in_the_end_and_says_why(club, change, cause):
    club.load(change)
    outcome = club.deal()
    assert isinstance(outcome, Failed)
    assert cause in outcome.reason
    assert club.trays_hold()


def test_a_read_back_reports_what_is_there(club):
    north = [*HANDS["N"], HANDS["W"][0]]
    club.machine.load_board({**HANDS, "N": north, "E": [*HANDS["E"][1:], "SA"], "W": HANDS["W"][1:]})
    club.load(lambda pack: None)
    hands = club.read_back().hands
    assert [len(hands[pocket]) for pocket in "NESW"] == [14, 13, 13, 12]
    assert "SA" in set(hands["N"]) & set(hands["E"])


def test_a_card_that_will_not_read_is_counted_and_not_guessed(club):
    club.machine.load_board(HANDS)
    for chance in (13, 14, 15):
        club.machine.arrange("unread", after=chance)
    seen = club.read_back()
    assert (len(seen.hands["E"]), seen.unread) == (12, {"N": 0, "E": 1, "S": 0, "W": 0})


@pytest.mark.parametrize("fault", ["jam", "double_feed", "misread", "reset", "unplug"])
def test_a_read_back_outlasts_a_fault_and_keeps_the_hands_apart(club, fault):
    club.machine.load_board(HANDS)
    club.machine.arrange(fault, after=30)
    assert as_sets(club.read_back().hands) == as_sets(HANDS)
    assert club.machine.struck[fault] == 1
    assert not club.person.asked[Need.GATHER]


def test_a_read_back_that_mixes_the_hands_says_so(club):
    club.machine.arrange("astray", after=30)
    assert "wrong pocket" in club.read_back().reason


@pytest.mark.parametrize("fault", ["jam", "astray", "reset", "unplug"])
def test_an_attended_machine_needs_only_confirmations(make_club, fault):
    club = make_club(attended=True, card_seconds=0.001)
    club.person.ask = lambda request: None
    club.machine.arrange(fault, after=30)
    assert club.deal() == club.deal("b", OTHER) == Dealt()
    assert club.trays_hold(HANDS, OTHER)
    assert as_sets(club.read_back().hands) == as_sets(OTHER)


@pytest.mark.parametrize(
    ("job", "hands"), [("two words", HANDS), ("a", {**HANDS, "N": HANDS["E"]}), ("a", {"N": HANDS["N"]})]
)
def test_a_callers_mistake_reaches_no_machine(club, job, hands):
    with pytest.raises(ValueError, match=r"job|deal"):
        club.deal(job, hands)
    assert not club.person.texts


def test_a_short_form_of_the_benchmark():
    often = Faults(**{fault: 3 * chance for fault, chance in vars(FAULTY).items()})
    tally = deal_boards(30, seed=4, faults=often, crash=3e-3)
    assert (tally.finished, tally.wrong, tally.twice, tally.skipped) == (30, 0, 0, 0)
    assert {"corrupt_byte", "lose_byte", "repeat_byte", "jam", "double_feed", "reset", "unplug"} <= set(
        tally.struck
    )


def test_the_benchmark_would_notice_a_board_dealt_twice_and_the_next_shifted():
    tally = Tally()
    tally.judge(recorded=[HANDS, OTHER], trays=[HANDS, HANDS])
    assert (tally.wrong, tally.twice, tally.skipped) == (1, 1, 1)
