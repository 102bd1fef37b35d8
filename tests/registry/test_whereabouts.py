from station.movement import Plan, build
from station.registry.whereabouts import Place, announcements, moves_after, place_of, places_in, who_deals

RELAY = build(Plan("relay", 6, 4))


def test_a_board_is_at_a_table_shared_on_the_relay_or_out_of_play():
    assert [place_of(RELAY, board, 1).label for board in (5, 1, 14, 25)] == [
        "table 2",
        "tables 1 and 6",
        "the relay between tables 3 and 4",
        "the director's table",
    ]
    assert len(places_in(RELAY, 3)) == 6


def test_each_copy_of_a_web_has_its_own_place():
    web = build(Plan("web", 10, 3))
    assert [place_of(web, 1, 1, copy) for copy in (1, 2, 3)] == [Place((1,)), Place((9,)), Place()]
    assert [place_of(web, 16, 1, copy).relay for copy in (1, 2)] == [(5, 6), (10, 1)]


def test_boards_go_down_through_the_relay():
    _, _, three, four, _, six = moves_after(RELAY, 1)
    assert four.sentences == (
        "N-S (pair 4) stay.",
        "E-W (pair 10) go to table 5, E-W.",
        "Pass boards 17-20 to the relay between tables 3 and 4.",
        "Next: boards 21-24, from table 5.",
    )
    assert three.next_round == ("Next: boards 13-16, from the relay between tables 3 and 4.",)
    assert six.next_round == ("Next: boards 5-8, from table 2, shared with table 1.",)
    assert moves_after(RELAY, 6) == []


def test_the_skip_and_the_arrow_switch_are_called():
    movement = build(Plan("skip", 8, 3, one_winner=True))
    assert announcements(movement, 3) == []
    assert announcements(movement, 4)[0].startswith("Skip:")
    assert moves_after(movement, 4)[6].ew == "E-W (pair 12) skip a table and go to table 1, E-W."
    assert announcements(movement, 6) == ["Round 7 is arrow-switched at every table.", "Round 7 is the last."]
    move = moves_after(movement, 6)[0]
    assert move.ns == "N-S (pair 1) stay at this table, turning to E-W."
    assert move.next_round[-1] == "Arrow switch: pair 10 plays N-S and pair 1 plays E-W."


def test_a_sit_out_is_announced_to_the_pair_and_the_table():
    movement = build(Plan("mitchell", 5, 5, missing="5"))
    *_, four, five = moves_after(movement, 1)
    assert four.ew == "E-W (pair 9) go to table 5, E-W, and sit out."
    assert (five.ns, five.next_round[-1]) == ("", "There is no play at this table in the next round.")
    assert place_of(movement, 21, 1) == Place((5,), idle=True)


def test_a_rover_displaces_a_pair_for_one_round():
    moves = moves_after(build(Plan("rover", 7, 3)), 1)
    assert moves[1].ns == "N-S (pair 2) sit out the next round."
    assert moves[7].sentences == ("N-S (pair 8) go to table 2, N-S.",)


def test_who_deals_each_set_when_none_is_dealt_beforehand():
    sentences = [dealing.sentence for dealing in who_deals(build(Plan("relay", 6, 4, missing="2")))]
    assert sentences[:4] == [
        "Tables 1 and 6 deal boards 1-4 between them.",
        "The pair sitting out at table 2 deals boards 5-8.",
        "Table 3 deals boards 9-12.",
        "Table 3 deals boards 13-16 in round 2, on taking them from the relay between tables 3 and 4.",
    ]


def test_a_second_copy_is_never_shuffled():
    second = who_deals(build(Plan("web", 10, 3)))[1]
    assert (second.copy, second.tables) == (2, ())
    assert "must be made up to match copy 1" in second.sentence
