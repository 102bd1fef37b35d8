from dataclasses import replace

import pytest
from bridgemate_dataconnector.dto import ResultDTO

from drivers.bridgemate.simulator import TableBoard
from station.bridge import Vulnerability, describe, parse_outcome
from station.movement import Plan, build
from station.workflows.play import entry
from station.workflows.review import history
from tests.support.bridgemates import Bridgemates
from tests.support.hall import Hall, text_of

FIRST = TableBoard("A", 1, 1, 1)
# The maker's numbers, written out from its guide: level, denomination, stake, declarer, tricks, suit, rank.
NAMES = "level denomination stake declarer_direction total_tricks lead_card_suit lead_card_rank".split()  # noqa: SIM905
SPELLINGS = [
    ("4SN+1 DK", (4, 4, 0, 1, 11, 2, 13)),
    ("3NTXW-2 C2", (3, 5, 1, 4, 7, 1, 2)),
    ("1CXXS= ST", (1, 1, 2, 3, 7, 4, 10)),
    ("7HE-13 HA", (7, 3, 0, 2, 0, 3, 14)),
    ("2DN=", (2, 2, 0, 1, 8, 0, 0)),
    ("p", (0,)),
    ("np", (-10,)),
    ("40/40", (-1,)),
    ("40/60", (-3,)),
    ("50/40", (-4,)),
    ("60/50", (-8,)),
]


def outcome(hall, text):
    return parse_outcome(text, hall.now.markings_of(1).vulnerability)


def told(text):
    return describe(parse_outcome(text, Vulnerability("None")))


def test_every_kind_of_result_is_read_and_sent_in_the_makers_numbers(hall, mates):
    for text, numbers in SPELLINGS:
        mates.software.enter(FIRST, **dict(zip(NAMES, numbers, strict=False)))
        mates.look()
        assert [line.outcome for line in hall.now.lines.values()] == [outcome(hall, text)]
    for text, numbers in SPELLINGS:
        hall.do(entry.cancel_line, max(hall.now.lines))
        hall.type(1, 1, 6, text)
        mates.look()
        assert tuple(getattr(mates.held(1, 1, 1), name) for name in NAMES)[: len(numbers)] == numbers


def test_an_award_that_is_scored_for_east_west_is_turned_round(hall, mates):
    mates.software.enter(FIRST, level=-3, scoring_direction=2)
    mates.look()
    assert hall.now.lines[1].outcome == outcome(hall, "60/40")


def test_pairs_who_sat_the_other_way_are_scored_so_and_sent_so(hall, mates):
    mates.key(1, 1, 1, "4SN=", switched=True)
    hall.type(2, "6EW", "1NS", "3NTE=")
    hall.type(3, "7EW", "2NS", "60/40")
    mates.look()
    assert (1, "6", "1", told("4SN=")) in mates.lines
    sent = mates.held(1, 1, 2)
    assert (sent.pair_north_south, sent.declarer_direction, sent.declaring_pair) == (1, 2, 1)
    assert mates.held(2, 1, 3).level == ResultDTO.AvgMinPlus


def test_two_pairs_of_one_number_keep_the_seats_that_the_director_gave(club, stand_in):
    hall = Hall(club, build(Plan("mitchell", 5, 2, ew_from_one=True)))
    mates = Bridgemates(hall, stand_in).start()
    mates.key(1, 1, 1, "4SE=")
    mates.look()
    assert hall.now.lines[1].ns.side == "NS"
    hall.do(entry.swap_pairs, 1)
    mates.key(1, 1, 1, "4SE+1")
    mates.look()
    assert (hall.now.lines[1].ns.side, hall.now.lines[1].outcome.tricks) == ("EW", 11)


def test_a_table_replaces_and_erases_its_own_result_and_each_can_be_undone(hall, mates):
    mates.key(1, 1, 1, "4SN=")
    mates.key(1, 1, 1, "4SN+1")
    mates.look()
    assert mates.lines == [(1, "1", "6", told("4SN+1"))]
    mates.erase(1, 1, 1)
    mates.look()
    assert (mates.lines, hall.open("disputed")) == ([], [])
    erasure = history.history(hall.now)[0]
    assert erasure.who == "Bridgemate 1"
    hall.do(history.undo, erasure.action)
    mates.look()
    assert mates.held(1, 1, 1).total_tricks == 11


def test_a_correction_is_sent_and_a_table_cannot_overrule_it(hall, mates):
    mates.key(1, 1, 1, "4SN=")
    mates.look()
    hall.do(entry.correct_line, 1, entry.Correction(result="4SN-1"))
    mates.look()
    assert mates.held(1, 1, 1).total_tricks == 9
    mates.erase(1, 1, 1)
    ((at, why),) = mates.look().set_aside
    assert (at, "not the table's own" in why, mates.held(1, 1, 1).total_tricks) == (FIRST, True, 9)
    mates.key(1, 1, 1, "4SN+2")
    assert not mates.look().set_aside
    assert mates.lines == [(1, "1", "6", told("4SN-1"))]
    hall.accept(*hall.open("disputed"))
    mates.look()
    assert (mates.lines, mates.held(1, 1, 1).total_tricks) == ([(1, "1", "6", told("4SN+2"))], 12)


def test_a_removed_line_is_erased_and_the_same_result_may_be_keyed_again(hall, mates):
    mates.key(1, 1, 1, "4SN=")
    mates.look()
    hall.do(entry.cancel_line, 1)
    mates.look()
    assert mates.held(1, 1, 1) is None
    mates.key(1, 1, 1, "4SN=")
    mates.key(2, 1, 3, "p")
    mates.look()
    assert [line[0] for line in mates.lines] == [1, 3]


def test_a_phone_and_a_bridgemate_on_one_board_make_one_line(hall, mates):
    hall.send(1, 1, 1, "4SN=")
    mates.key(1, 1, 1, "4SN=")
    hall.send(1, 1, 2, "4SN=")
    mates.key(1, 1, 2, "4SN+1")
    mates.look()
    assert [line[3] for line in mates.lines] == [told("4SN=")] * 2
    assert [finding.boards for finding in hall.open("disputed")] == [(2,)]


def test_a_line_that_a_bridgemate_cannot_hold_keeps_no_table_waiting(hall, mates):
    mates.key(1, 1, 1, "4SN=")
    mates.look()
    hall.do(entry.correct_line, 1, entry.Correction(result="70% 140, 30% -110"))
    hall.type(2, 1, 6, "110")
    hall.type(3, 2, 7, "55/45")
    mates.look()
    assert [mates.held(*at).level for at in ((1, 1, 1), (1, 1, 2), (2, 1, 3))] == [4, -10, -7]
    assert text_of(hall.now.lines[3].outcome) == told("55/45")


@pytest.mark.parametrize(
    "damage",
    [
        {"level": 8},
        {"total_tricks": 14},
        {"denomination": 0},
        {"board_number": 9},
        {"pair_east_west": 7},
        {"table_number": 40},
        {"section_letters": "Q"},
        {"declarer_direction": 0},
        {"level": -11},
    ],
)
def test_an_item_that_makes_no_sense_is_kept_and_shown_and_holds_up_no_other(mates, damage):
    sound = ResultDTO(mates.software.guid, *FIRST, 3, False, 1, 6, 1, 1, 4, 4, 0, 10)
    mates.software.queue(replace(sound, **damage))
    mates.key(2, 1, 3, "p")
    state = mates.look()
    assert (len(state.set_aside), state.down, mates.software.unacknowledged) == (1, "", 0)
    assert [line[0] for line in mates.lines] == [3]


def test_after_play_a_late_result_counts_and_a_change_waits_for_the_director(hall, mates):
    mates.key(1, 1, 1, "4SN=")
    mates.look()
    hall.end()
    mates.look()
    mates.key(1, 1, 1, "4SN+1")
    mates.key(1, 1, 2, "p")
    mates.look()
    assert [line[3] for line in mates.lines] == [told("4SN="), told("p")]
    assert len(hall.open("disputed")) == 1
