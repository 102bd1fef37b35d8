from dataclasses import replace

from station.bridge import Pair, Side
from station.formats.results.field import Entrant, Field, Meeting


def mitchell(section="", first=1, ew_from=6, first_board=1):
    return [
        Meeting(
            section, first_board + (table + r) % 5, str(first + table), str(ew_from + (table - r) % 5), r + 1
        )
        for r in range(5)
        for table in range(5)
    ]


def turned(meetings, which):
    return [replace(m, ns=m.ew, ew=m.ns) if which(m) else m for m in meetings]


def test_a_mitchell_has_two_winners_unless_the_file_says_one():
    assert Field(mitchell(), (), None).pair("", "7", Side.EW) == Pair("7", Side.EW)
    assert Field(mitchell(), (), 1).pair("", "7", Side.EW) == Pair("7")


def test_an_arrow_switch_makes_one_winner():
    assert Field(turned(mitchell(), lambda m: m.round == 5), (), None).pair("", "7", Side.EW) == Pair("7")


def test_a_pair_that_sat_the_wrong_way_stays_in_its_field():
    field = Field(turned(mitchell(), lambda m: (m.round, m.ew) == (1, "7")), (), None)
    assert field.pair("", "7", Side.NS) == Pair("7", Side.EW)


def test_numbers_that_repeat_across_directions_show_in_the_first_round():
    moved_before_play = [replace(m, round=1) for m in mitchell(ew_from=1) if m.round == 2]
    field = Field(moved_before_play, (), None)
    assert [field.pair("", "2", side) for side in Side] == [Pair("2", side) for side in Side]


def test_sections_that_each_count_from_one_have_their_own_pairs():
    for first_board in (1, 6):
        field = Field(mitchell("A") + mitchell("B", first_board=first_board), (), 1)
        assert field.pair("B", "1", Side.NS) == Pair("1", None, "B")


def test_a_pair_that_visits_another_section_is_still_one_pair():
    meetings = [*mitchell("A"), *mitchell("B", 11, 16), Meeting("B", 9, "11", "6")]
    assert Field(meetings, (), 1).pair("B", "6", Side.EW) == Pair("6", None, "A")
    assert Field(meetings, [Entrant("6", "C")], 1).pair("B", "6", Side.EW) == Pair("6", None, "C")
