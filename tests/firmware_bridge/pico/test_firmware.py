import pytest

from firmware_bridge import codec
from firmware_bridge.codec import MachinePhase, Refusal
from firmware_bridge.pico.runs import REMEMBERED
from firmware_bridge.simulator.mechanics import PowerCut
from tests.support.firmware_rig import HANDS, Rig, as_sets

DEAL = codec.deal(1, "a", HANDS)


@pytest.fixture
def rig():
    rig = Rig()
    rig.bench.load_pack()
    return rig


def test_a_deal_repeated_at_every_moment_feeds_one_pack(rig):
    for _ in range(60):
        rig.send(DEAL)
        rig.firmware.step()
    rig.bench.take_board()
    rig.bench.load_pack()
    rig.restart()
    assert rig.send(DEAL).phase is MachinePhase.DONE
    rig.settle()
    assert rig.mechanics.fed == 52
    assert list(map(as_sets, rig.bench.boards)) == [as_sets(HANDS)]


def test_late_commands_do_nothing_to_a_later_run(rig):
    rig.send(DEAL)
    rig.send(codec.abort(1))
    rig.send(codec.read(2, "b"))
    assert rig.send(DEAL) == Refusal("stale")
    assert rig.send(codec.abort(1)).phase is MachinePhase.HALTED
    assert rig.send(codec.resume(1, 1)).phase is MachinePhase.HALTED
    assert rig.send(codec.deal(3, "c", HANDS)) == Refusal("busy")


@pytest.mark.parametrize("north", [HANDS["E"], HANDS["N"][:12], ["1549", *HANDS["N"][1:]]])
def test_a_plan_must_be_a_whole_pack(rig, north):
    assert rig.send(codec.deal(1, "a", {**HANDS, "N": north})) == Refusal("plan")


@pytest.mark.parametrize(
    ("fault", "end"),
    [
        ("jam", ("halted", "jam")),
        ("double_feed", ("halted", "double")),
        ("unread", ("halted", "unread")),
        ("misread", ("halted", "unread")),
        ("hidden_double_feed", ("halted", "empty")),
        ("astray", ("failed", "astray")),
    ],
)
def test_each_fault_stops_the_run(rig, fault, end):
    rig.luck.arrange(fault, after=9)
    rig.send(DEAL)
    assert rig.settle() == end


def test_a_card_that_comes_twice_fails_the_run(rig):
    rig.mechanics.hopper[0] = rig.mechanics.hopper[1]
    rig.send(DEAL)
    assert rig.settle() == ("failed", "duplicate")


def test_cards_taken_out_during_a_halt_fail_the_run(rig):
    rig.luck.arrange("jam", after=20)
    rig.send(DEAL)
    rig.settle()
    rig.bench.gather()
    rig.send(codec.resume(1, 1))
    assert rig.settle() == ("failed", "disturbed")


def test_nothing_is_fed_into_a_track_that_was_not_cleared(rig):
    rig.luck.arrange("jam")
    rig.send(DEAL)
    rig.settle()
    rig.send(codec.resume(1, 1))
    assert (rig.settle(), rig.mechanics.fed) == (("halted", "jam"), 1)


def test_wherever_the_power_goes_the_machine_claims_no_more_than_it_knows():
    phases = []
    for moment in range(2 + 2 * 52 + 2):
        rig = Rig()
        rig.bench.load_pack()
        rig.luck.arrange("reset", after=moment)
        with pytest.raises(PowerCut):
            (rig.send(DEAL), rig.settle())
        rig.restart()
        phases.append(rig.send(codec.STATUS).phase)
        assert phases[-1] is not MachinePhase.IDLE or rig.mechanics.fed == 0
    assert phases == [MachinePhase.IDLE, *[MachinePhase.LOST] * 106, MachinePhase.DONE]
    assert len(rig.send(codec.report("a")).deliveries) == 52


def test_the_last_runs_outlast_the_power(rig):
    for run in range(1, 41):
        rig.send(codec.read(run, f"job{run}"))
        rig.send(codec.abort(run))
    rig.restart()
    assert rig.send(codec.STATUS).run == 40
    assert rig.send(codec.report(f"job{41 - REMEMBERED}")).phase is MachinePhase.ABORTED
    assert rig.send(codec.report(f"job{40 - REMEMBERED}")) == Refusal("unknown")


def test_too_many_cards_end_a_read_back_and_their_log_still_fits_a_frame(rig):
    rig.mechanics.marks = "modules"
    rig.mechanics.hopper *= 2
    rig.send(codec.read(1, "a"))
    rig.send(codec.resume(1, 1))
    assert rig.settle() == ("failed", "overflow")
    assert len(rig.send(codec.report("a")).deliveries) == 64
