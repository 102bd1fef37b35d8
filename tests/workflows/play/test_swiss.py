"""A Swiss in the console, from its start to its published result."""

import pytest

from station.bridge import Pair, Side
from station.errors import ConflictError, InputError
from station.formats.results_files import read_results
from station.movement.swiss_draw import Draw
from station.scoring import score
from station.store.session_facts import Phase
from station.workflows.play import entry, pair_names, pairs, room_changes, setup, timer
from station.workflows.play.swiss import draws, entries
from station.workflows.play.swiss.seats import on_show
from station.workflows.play.swiss.setup import change_rules, shortages
from station.workflows.play.table_view import table_view
from station.workflows.review import history, publications
from station.workflows.state.agreement import AgreementNeededError
from station.workflows.state.club import Club
from station.workflows.state.secrecy import Sight
from tests.support.hall import MITCHELL, dealt_box, turned
from tests.support.swiss_hall import SwissHall


@pytest.fixture
def club(tmp_path):
    with Club.open(tmp_path) as club:
        yield club


def asked(hall, workflow, *arguments, **more):
    """What the director is asked before a change. Nothing has been stored."""
    before = hall.now.seq
    with pytest.raises(AgreementNeededError) as question:
        hall.do(workflow, *arguments, agreed="", **more)
    assert hall.now.seq == before
    return str(question.value)


def told(hall):
    return [step.text for change in history.history(hall.now) for step in change.steps]


def ranking_of(scores):
    return [(row.contestant.number, row.place, row.total) for row in scores.matches.ranking]


@pytest.mark.parametrize(
    ("size", "options"),
    [
        (8, {}),
        (9, {"arrears": True}),
        (6, {"teams": True}),
        (5, {"teams": True}),
        (7, {"teams": True, "triangles": True}),
    ],
)
def test_a_swiss_runs_to_a_published_ranking_that_reads_back(club, size, options):
    hall = SwissHall(club, size, 4, 4, box=dealt_box(club), copies=1, **options)
    hall.name_everybody()
    for round in range(1, 5):
        if round > 1:
            hall.release(round)
        for at in hall.now.movement("").in_round(round):
            for board in at.boards if at.table % 2 else ():
                hall.send(round, at.table, board, hall.result(board, at.table))
        hall.play(round)  # The other tables are on paper.
    hall.end()
    assert hall.now.awaited == 0
    assert publications.cautions(club, hall.now) == []
    met = [frozenset(both) for round in range(1, 5) for both in hall.meetings(round)]
    assert len(met) == len(set(met)) == len(hall.now.scores.matches.matches)
    sit_outs = 0 if size % 2 == 0 or options.get("triangles") else 4
    assert sum(hall.totals().values()) == 20 * len(met) + 12 * sit_outs
    order = publications.PublicationOrder(hall.now)
    read = read_results(publications.DOCUMENTS["usebio"].make(order), "swiss.xml")
    assert ranking_of(score(read, hall.now.options)) == ranking_of(hall.now.scores)
    if size in (7, 9):  # Paper is slow to make, so only the odd fields of each kind have it.
        assert all(document.make(order) for document in publications.DOCUMENTS.values())


def test_winners_meet_winners_and_the_leaders_take_table_1(club):
    hall = SwissHall(club, 8)
    hall.play_by_strength(1, lambda number: [0, 1, 7, 3, 4, 0, 0, 5, 9][number])
    hall.release(2, agreed="")
    order = list(map(int, hall.swiss.totals(1)))
    assert [hall.totals()[one] for one in order] == sorted(hall.totals().values(), reverse=True)
    assert hall.meetings(2)[0] == set(order[:2])
    assert set(order[:2]) <= {1, 2, 7, 8}


def test_nothing_of_a_draw_reaches_the_room_before_its_release(club):
    hall = SwissHall(club, 6)
    hall.play_by_strength(1)
    draws.proposed(hall.swiss, 2)
    waiting = table_view(hall.now, "", 1).rounds
    assert waiting[0].move == ("Wait for the draw of round 2.",)
    assert (waiting[1].ns, waiting[1].boards) == (None, ())
    assert on_show(hall.now) is None
    with pytest.raises(ConflictError, match="Round 2 has not been drawn"):
        hall.do(timer.start_round, 2)
    assert hall.now.awaited == 3 * 3 * 2

    hall.release(2)
    seated = table_view(hall.now, "", 1).rounds[1]
    assert {int(seated.ns.number), int(seated.ew.number)} == hall.meetings(2)[0]
    assert [board.number for board in seated.boards] == [3, 4]
    assert (on_show(hall.now).round, len(on_show(hall.now).rows)) == (2, 6)
    hall.do(timer.start_round, 2)
    assert "The draw for round 2 was released" in told(hall)


def test_the_director_is_told_of_missing_results_and_an_unscored_match_counts_as_drawn(club):
    hall = SwissHall(club, 8)
    hall.play_by_strength(1, lambda number: number**2 // 16, but=[2])
    assert asked(hall, draws.release, 2) == "Round 1 lacks boards 1-2 from table 2."
    assert (hall.swiss.totals(1)["2"], hall.swiss.totals(1)["6"]) == (10, 10)


def test_in_arrears_round_2_needs_no_scores_and_round_3_only_those_of_round_1(club):
    hall = SwissHall(club, 8, arrears=True)
    hall.release(2, agreed="")
    assert hall.meetings(2) == [{1, 8}, {2, 5}, {3, 6}, {4, 7}]
    assert on_show(hall.now).round == 1
    assert "Round 1 lacks boards 1-2 from tables 1-4." in asked(hall, draws.release, 3)
    hall.play_by_strength(1, lambda number: number**2 // 16)
    early = draws.proposed(hall.swiss, 3)
    assert draws.draw_cautions(hall.swiss, 3, early) == []
    hall.play_by_strength(2)
    assert draws.proposed(hall.swiss, 3) == early


def test_a_draw_by_hand_is_warned_of_its_rematches_and_released_as_it_was_seen(club):
    hall = SwissHall(club, 6)
    hall.play_by_strength(1)
    own = Draw((("4", "1"), ("2", "3"), ("5", "6")))
    assert "A rematch: pairs 4 and 1 met in round 1." in asked(hall, draws.release, 2, own)
    hall.release(2, own)
    assert hall.swiss.draws[1] == own
    assert "The draw for round 2 was released, as the director made it" in told(hall)


@pytest.mark.parametrize(
    ("round", "draw", "message"),
    [
        (2, Draw((("1", "3"), ("1", "4")), ("2", "5")), "Round 2: team 1 is in two places."),
        (2, Draw((("1", "3"),), ("2",)), "Round 2: teams 4 and 5 are left out."),
        (2, Draw((("1", "9"),)), "There is no team '9'."),
        (2, Draw((("1", "3"),), triangle=("2", "4", "5")), "a triangle takes two rounds"),
        (2, Draw((), ("1", "2", "3", "4", "5")), "nobody would play"),
        (3, None, "The rounds are 1 to 2."),
    ],
)
def test_a_draw_that_cannot_be_played_is_refused_by_name(club, round, draw, message):
    hall = SwissHall(club, 5, 2, teams=True)
    with pytest.raises((InputError, ConflictError), match=message):
        hall.release(round, draw)
    assert hall.now.movement("").drawn == 1


def test_a_late_correction_leaves_a_released_draw_alone_and_says_so(club):
    hall = SwissHall(club, 8, boards=1)
    hall.play_by_strength(1, lambda number: [0, 9, 5, 3, 1, 2, 2, 2, 2][number])
    hall.release(2)
    released = hall.now.movement("")
    assert not draws.is_overtaken(hall.swiss, 2)
    hall.do(entry.correct_line, 3, entry.Correction(result="7NTN="))
    assert hall.now.movement("") == released
    assert draws.is_overtaken(hall.swiss, 2)
    assert "Round 2 has been released already. This changes it for pairs" in asked(hall, draws.release, 2)
    again = hall.release(2)[0].action
    assert hall.now.movement("") != released
    assert not draws.is_overtaken(hall.swiss, 2)
    hall.do(history.undo, again)
    hall.send(2, 1, 2, "3NTN=")
    assert not draws.is_overtaken(hall.swiss, 2)  # It is too late to draw it again.


def test_changing_a_released_round_moves_only_those_concerned_and_never_a_match_with_results(club):
    hall = SwissHall(club, 8)
    hall.send(1, 1, 1, "3NTN=")
    first = hall.swiss.draws[0]
    with pytest.raises(ConflictError, match="Table 1 has results in round 1"):
        hall.release(1, first.exchanged("1", "2"))
    assert asked(hall, draws.release, 1, first.exchanged("3", "8")).endswith("for pairs 3, 4, 7 and 8.")
    hall.release(1, first.exchanged("3", "8"))
    assert hall.swiss.draws[0].matches == (("1", "5"), ("2", "6"), ("8", "7"), ("4", "3"))
    assert not hall.release(1, hall.swiss.draws[0])


def test_a_release_is_undone_newest_first_and_not_once_it_has_results(club):
    hall = SwissHall(club, 6)
    second, third = (hall.release(round)[0].action for round in (2, 3))
    with pytest.raises(ConflictError, match="A later change"):
        hall.do(history.undo, second)
    shown = tuple(hall.now.pair_ids[pair] for pair in hall.now.movement("").seating(3, 1).pairs)
    hall.do(history.undo, third)
    assert hall.now.movement("").drawn == 2
    assert "Undone: The draw for round 3 was released" in told(hall)
    hall.send(3, 1, 5, "3NTN=", pairs=shown)  # From a phone that had lost the network.
    assert not hall.now.lines
    assert [finding.boards for finding in hall.open()] == [(5,)]
    hall.send(2, 2, 3, "3NTN=")
    with pytest.raises(ConflictError, match="Table 2 has results in round 2"):
        hall.do(history.undo, second)


@pytest.mark.parametrize("teams", [False, True])
def test_one_who_withdraws_keeps_its_score_and_is_not_drawn_again(club, teams):
    hall = SwissHall(club, 6, teams=teams)
    hall.play_by_strength(1, lambda number: number**2 // 6 + number)
    hall.release(2)
    earned, (opponent,) = hall.totals()[2], next(both for both in hall.meetings(2) if 2 in both) - {2}
    with pytest.raises(ConflictError, match="have results in round 1"):
        hall.do(entries.withdraw, "2", 0)
    assert f" {opponent} sit out unless you change it" in asked(hall, entries.withdraw, "2", 1)
    before = hall.totals()[opponent]
    left = hall.do(room_changes.leave, hall.pair_id(2), 1)[0].action
    assert hall.totals()[opponent] == before  # The round may never be played.
    hall.play_by_strength(2)
    assert (hall.totals()[2], hall.totals()[opponent]) == (earned, before + 12)
    assert "2" not in draws.proposed(hall.swiss, 3).contestants
    assert draws.proposed(hall.swiss, 3).sit_outs != (str(opponent),)
    hall.do(history.undo, left)
    assert {2, opponent} in hall.meetings(2)


@pytest.mark.parametrize("teams", [False, True])
def test_a_late_entry_plays_the_sit_out_or_waits_for_the_next_draw(club, teams):
    hall = SwissHall(club, 5, teams=teams)
    hall.send(1, 1, 1, "3NTN=")
    playing = [at for at in hall.now.movement("").in_round(1) if at.is_played]
    assert "In round 1 they meet" in asked(hall, entries.join, 1)
    hall.do(room_changes.arrive, "", 1)
    assert hall.meetings(1)[-1] == {5, 6}
    assert [(at.table, at.pairs) for at in playing] == [
        (at.table, at.pairs) for at in hall.now.movement("").in_round(1)[: len(playing)]
    ]

    joined = hall.do(entries.join, 3)[0].action
    hall.do(pair_names.name_pairs, {hall.pair_id(7): ["Ann Late", "Bob Late"]})
    assert "7" not in draws.proposed(hall.swiss, 2).contestants
    hall.release(2)
    third = hall.release(3)[0].action
    assert "7" in hall.swiss.draws[2].contestants
    assert "Ann Late" in hall.swiss.names("7")
    with pytest.raises(ConflictError, match="A later change"):
        hall.do(history.undo, joined)
    for action in (third, joined):
        hall.do(history.undo, action)
    assert list(hall.swiss.layout.entrants) == ["1", "2", "3", "4", "5", "6"]
    assert entries.who_joined(hall.do(entries.join, 3)) == "8"


def test_two_whose_opponents_never_came_are_paired_and_one_of_those_can_come_after_all(club):
    hall = SwissHall(club, 8)
    for absent in ("1", "7"):
        hall.do(entries.withdraw, absent, 0)
    hall.release(1, draws.as_released(hall.swiss, 1))
    assert [(at.table, at.ns.number, at.ew.number) for at in hall.now.movement("").in_round(1)] == [
        (1, "5", "3"),
        (2, "2", "6"),
        (4, "4", "8"),
    ]
    hall.do(entries.join, 2, returning="7")
    assert sorted(draws.proposed(hall.swiss, 2).contestants) == ["2", "3", "4", "5", "6", "7", "8"]


def test_a_stationary_pair_keeps_its_seat_through_every_draw(club):
    hall = SwissHall(club, 9)
    for number in ("4", "6"):
        hall.do(entries.keep_still, number, True)
    with pytest.raises(ConflictError, match="Pair 4 already stay at table 4"):
        hall.do(entries.keep_still, "8", True)
    for round in (2, 3, 4):
        hall.play_by_strength(round - 1, lambda number: number**2 // 12 + number)
        hall.release(round, agreed="")
        assert [hall.now.movement("").seat(Pair(n), round) for n in "46"] == [(4, Side.NS), (2, Side.EW)]
    together = Draw((("4", "6"), ("1", "2"), ("3", "5"), ("7", "8")), ("9",))
    assert "Stationary pair 6 would have to move." in draws.draw_cautions(hall.swiss, 4, together)


def test_a_triangle_is_carried_into_its_second_round_even_if_one_team_leaves(club):
    hall = SwissHall(club, 7, teams=True, triangles=True)
    hall.play_by_strength(1)
    assert [hall.swiss.totals(1)[team] for team in "567"] == [10, 10, 10]
    assert not [problem for problem in hall.now.scores.matches.problems if "at once" in str(problem)]
    with pytest.raises(InputError, match="teams 5, 6 and 7 have their triangle to finish"):
        hall.release(2, draws.proposed(hall.swiss, 2).exchanged("1", "5"))
    with pytest.raises(ConflictError, match="The triangle needs round 2"):
        hall.do(change_rules, 1)
    assert "triangle cannot be finished" in asked(hall, entries.withdraw, "7", 1)
    hall.do(entries.withdraw, "7", 1)
    hall.release(2)
    hall.play_by_strength(2)
    match = next(
        each
        for each in hall.now.scores.matches.matches
        if {5, 6} == {int(c.number) for c in each.match.contestants}
    )
    assert match.complete
    assert [hall.totals()[team] for team in (5, 6, 7)] == [match.vps_home + 12, match.vps_away + 12, 0]
    assert [hall.swiss.totals(2)[team] for team in "56"] == [hall.totals()[5], hall.totals()[6]]
    assert not [problem for problem in hall.now.scores.matches.problems if "at once" in problem]
    assert sorted(draws.proposed(hall.swiss, 3).contestants) == list("123456")


def test_two_who_are_left_of_a_triangle_that_never_began_can_play_an_ordinary_match(club):
    hall = SwissHall(club, 5, teams=True, triangles=True)
    hall.do(entries.withdraw, "3", 0)
    assert draws.without_opponents(hall.swiss, 1) == ("4", "5")
    hall.release(1, draws.as_released(hall.swiss, 1))
    assert hall.swiss.draws[0] == Draw((("1", "2"), ("4", "5")))
    assert hall.now.fixtures.byes == ()


def test_pairs_who_went_to_the_wrong_tables_are_drawn_on_the_match_that_they_played(club):
    hall = SwissHall(club, 4, boards=1)
    hall.type(1, 1, 4, "3NTN=")
    hall.type(1, 2, 3, "3NTN-1")
    assert hall.swiss.totals(1) == {"1": 20, "3": 20, "2": 0, "4": 0}
    assert "In round 1, pairs 1 and 4 met though not drawn to." in asked(hall, draws.release, 2)
    hall.release(1, hall.swiss.draws[0].exchanged("3", "4"))
    hall.release(2, agreed="")
    assert hall.meetings(2) == [{1, 3}, {2, 4}]


def test_the_director_is_told_what_the_boxes_lack(club):
    hall = SwissHall(club, 7, 4, 6, teams=True, triangles=True, box=dealt_box(club))
    assert [said.split(".")[0] for said in shortages(club, hall.swiss, hall.swiss.movement)] == [
        "Red has no boards 25-30, which the draw needs",
        "The draw needs 2 copies of the boards, and the session has 1",
    ]
    hall.do(change_rules, 3, copies=1)
    assert shortages(club, hall.swiss, hall.swiss.movement) == []


def test_rounds_can_be_added_and_dropped_and_ending_early_says_what_was_never_drawn(club):
    hall = SwissHall(club, 4, 2)
    hall.play_by_strength(1, lambda number: number**2)
    longer = hall.do(change_rules, 3)[0].action
    assert hall.now.board_numbers == [1, 2, 3, 4, 5, 6]
    hall.do(history.undo, longer)
    assert hall.now.movement("").rounds == 2
    with pytest.raises(ConflictError, match="A Swiss is seated by its draws"):
        hall.do(setup.choose_movement, "B", MITCHELL)
    hall.name_everybody()
    hall.end()
    assert hall.now.awaited == 0
    assert [caution.text for caution in publications.cautions(club, hall.now)] == [
        "No draw was released for round 2."
    ]
    with pytest.raises(ConflictError, match="Play has ended"):
        hall.release(2)
    hall.do(setup.set_phase, Phase.IN_PLAY)
    hall.do(room_changes.drop_rounds, "", 1)
    assert (hall.now.movement("").rounds, hall.now.awaited) == (1, 0)


def test_a_playing_director_has_yet_to_play_the_boards_of_rounds_not_drawn(club):
    hall = SwissHall(club, 6, 3)
    hall.do(pairs.seat_director, hall.pair_id(1))
    hall.play_by_strength(1)
    assert Sight(hall.now).unplayed() == [3, 4, 5, 6]


def test_a_board_turned_in_one_copy_is_found_in_that_copy(club):
    red = dealt_box(club)
    dealt_box(club, "Blue", copy_of=red)
    hall = SwissHall(club, 24, 2, 6, box=red)
    assert [use.copy for use in hall.now.boxes] == [1, 2]
    hall.play(1, held=lambda board, at: turned(board) if board == 2 and at.table > 8 else None)
    hall.end()
    assert [(finding.kind, finding.board, finding.copy) for finding in hall.open()] == [("turned", 2, 2)]
    assert sorted(hall.open()[0].line_ids) == [line.id for line in hall.now.travellers[2] if line.table > 8]


def test_slips_on_the_start_page_can_be_mended_until_there_is_a_result(club):
    hall = SwissHall(club, 7, 2, 2, teams=True, triangles=True)
    hall.do(change_rules, 4, boards_per_match=6, copies=1)
    movement = hall.now.movement("")
    assert (movement.rounds, movement.copies, movement.boards) == (4, 1, tuple(range(1, 31)))
    hall.send(1, 1, 6, "3NTN=")
    with pytest.raises(ConflictError, match="length of a match cannot change"):
        hall.do(change_rules, 4, boards_per_match=5)
    with pytest.raises(ConflictError, match="would need boards 25-30, which a triangle has played"):
        hall.do(change_rules, 5)


@pytest.mark.parametrize(
    ("size", "message"),
    [
        ((2, 4, 4), "for 3 to 200 pairs"),
        ((8, 0, 4), "one round"),
        ((8, 4, 0), "one board"),
        ((8, 20, 7), "140 boards"),
    ],
)
def test_a_swiss_of_no_possible_size_is_refused(club, size, message):
    with pytest.raises(InputError, match=message):
        SwissHall(club, *size)
    assert not club.sessions()
