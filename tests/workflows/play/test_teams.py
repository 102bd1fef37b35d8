from fractions import Fraction

import pytest

from station.errors import ConflictError, NotFoundError
from station.formats.results_files import read_results
from station.scoring import score
from station.workflows.bridgemates.rounds import rounds_of
from station.workflows.play import movements, pair_names, pairs, regulars, room_changes, setup, teams
from station.workflows.play.movements import MovementChoice
from station.workflows.play.table_view import table_view
from station.workflows.play.teams_movements import own_teams_movements, teams_movement
from station.workflows.review import history
from station.workflows.review.publications import PublicationOrder, cautions, document
from station.workflows.state.agreement import AgreementNeededError
from station.workflows.state.secrecy import Sight, as_compared
from tests.support.teams_hall import choice, pair_of, start_teams, totals


def test_a_head_to_head_is_won_by_imps(club):
    hall = start_teams(club, "head-to-head", 2, 1, 2)
    for board, here, there in ((1, "420", "170"), (2, "-100", "620")):
        hall.type(board, 1, 2, here)
        hall.type(board, 2, 1, there)
    assert totals(hall.now) == {"2": 12, "1": 6}
    assert hall.now.scores.matches.unit == "IMPs"


def test_the_scale_and_point_a_board_are_chosen_at_the_start_and_outlast_a_preset(club):
    hall = start_teams(club, scoring="wbf-discrete")
    hall.play()
    assert sum(totals(hall.now).values()) == 10 * 20
    hall.do(setup.use_preset, "ebu")
    assert hall.now.options.matches.vps == "wbf-discrete"
    by_boards = start_teams(club, scoring="point-a-board")
    by_boards.play()
    assert sum(totals(by_boards.now).values()) == 10 * 2 * 2


def test_a_running_total_waits_for_the_whole_match(club):
    hall = start_teams(club, "american-whist", 3, 2)
    hall.play(1)
    hall.type(3, 1, 2, "2000")
    assert any(totals(hall.now).values())
    assert not any(totals(as_compared(hall.now)).values())
    hall.type(4, 1, 2, "2000")
    assert [team for team, total in totals(as_compared(hall.now)).items() if total] == ["1"]
    hall.end()
    assert as_compared(hall.now).lines == hall.now.lines


def test_a_playing_director_waits_for_their_team_mates(club):
    hall = start_teams(club, "american-whist", 3, 2)
    hall.do(pairs.seat_director, hall.now.pair_ids[pair_of(1, "NS")])
    hall.play(1)
    assert Sight(hall.now).unplayed([1, 2]) == [1, 2]
    hall.play(2)
    assert Sight(hall.now).unplayed([1, 2]) == []


def test_a_match_is_awarded_and_the_award_undone(club):
    hall = start_teams(club, "round-robin", 4, 2)
    match = hall.now.fixtures.matches[0]
    made = hall.do(teams.award_match, 1, match.home.label, match.away.label, (Fraction(15), Fraction(0)))
    assert totals(hall.now)[match.home.label] == 15
    assert history.history(hall.now)[0].steps[0].text == "Round 1, 1 v 4: awarded 15 – 0 VPs"
    assert history.effect_of(hall.now, made[0].action)[0].pair == match.home
    hall.do(history.undo, made[0].action)
    assert not any(totals(hall.now).values())
    with pytest.raises(NotFoundError):
        hall.do(teams.award_match, 2, match.home.label, match.away.label, (Fraction(15), Fraction(0)))


def test_a_team_that_leaves_gives_a_bye_for_each_match_that_it_cannot_finish(club):
    hall = start_teams(club)
    hall.play(1, 2, 3)
    with pytest.raises(AgreementNeededError, match="goes to teams 2 and 3"):
        hall.do(teams.team_leaves, "5", 3, agreed="")
    left = hall.do(teams.team_leaves, "5", 3)
    hall.play()
    assert sorted(bye.contestant.label for bye in hall.now.fixtures.byes) == ["2", "3"]
    assert sum(totals(hall.now).values()) == 8 * 20 + 2 * 12
    hall.do(history.undo, left[0].action)
    assert (hall.now.fixtures.byes, hall.now.awaited) == ((), 4)


def test_a_whist_is_shortened_by_its_middle_rounds(club):
    hall = start_teams(club, "american-whist", 7, 2)
    hall.play(1, 2)
    hall.do(teams.drop_last_matches)
    assert hall.now.movement("").seatings == teams_movement(club, choice("american-whist", 7, 2, 4)).seatings
    hall.play()
    assert [each.complete for each in hall.now.scores.matches.matches] == [True] * 14
    assert not hall.open()
    with pytest.raises(ConflictError, match="matches that have results"):
        hall.do(teams.drop_last_matches)


def test_a_change_of_movement_keeps_names_and_never_breaks_a_match(club):
    hall = start_teams(club)
    hall.name_everybody()
    hall.do(teams.name_team, "3", "Aces")
    names = dict(hall.now.names)
    hall.do(teams.change_teams_movement, choice("thurner", 6, 2))
    assert hall.now.names == names
    assert [team.name for team in hall.now.fixtures.teams] == ["", "", "Aces", "", "", ""]
    hall.play(1)
    with pytest.raises(ConflictError, match="their other pairs never do"):
        hall.do(teams.change_teams_movement, choice("stagger", 6, 2), 2)


def test_a_head_to_head_gets_a_further_segment(club):
    hall = start_teams(club, "head-to-head", 2, 4, 2)
    hall.play()
    hall.do(teams.change_teams_movement, choice("head-to-head", 2, 4, 3), 3)
    assert [len(match.boards) for match in hall.now.fixtures.matches] == [12]


@pytest.mark.parametrize(
    ("change", "arguments"),
    [
        (room_changes.leave, (1, 2)),
        (room_changes.arrive, ("", 2)),
        (room_changes.drop_rounds, ("", 3)),
        (room_changes.rank_directions_apart, ("",)),
        (room_changes.change_movement, ("B", MovementChoice(movements.CONTINUE))),
    ],
)
def test_the_changes_for_pairs_are_refused_by_name(club, change, arguments):
    with pytest.raises(ConflictError, match=r"at teams\. Use the changes for teams"):
        start_teams(club).do(change, *arguments)


def test_a_regular_teams_night_starts_as_last_time(club):
    first = start_teams(club, "stagger", 6, 2, scoring="acbl-20", remember=True)
    [usual] = regulars.regulars(club)
    [offer] = regulars.usual_teams_first(club, usual, [], 6, 24, [])
    assert (offer.name, offer.usual) == ("6-team stagger", True)
    assert start_teams(club, regular=usual.id).now.options == first.now.options


def test_the_clubs_own_teams_movements_are_kept_beside_those_for_pairs(club):
    movements.keep_library(
        club, b"Four pairs\n0,2,18,6,3,0\n4,1,1,4,2,2,4,3,3\n2,3,1,3,1,2,1,2,3\n", "PS.txt"
    )
    movements.keep_library(club, b"Triangle\n5,3,12,4,2\n1,3,1,1,2,2\n2,1,2,2,3,3\n3,2,3,3,1,1\n", "TS.txt")
    assert [offer.name for offer in movements.own_movements(club, 4, 18, None)] == ["Four pairs"]
    [offer] = own_teams_movements(club, 3, 24, [])
    assert teams_movement(club, MovementChoice(offer.recipe)).boards_per_round == 12


def test_a_new_partnership_plays_the_later_segments_for_the_same_team(club):
    hall = start_teams(club, "head-to-head", 2, 2, 3)
    first, later = pair_of(1, "EW"), pair_of("1B", "EW")
    hall.do(pair_names.name_pairs, {hall.now.pair_ids[first]: ["Player 1", "Player 2"]})
    hall.play(1)
    hall.do(teams.change_line_up, hall.now.pair_ids[first], 2, new=True)
    hall.do(pair_names.name_pairs, {hall.now.pair_ids[later]: ["Player 1", "Player 3"]}, None, "")
    back = hall.do(teams.change_line_up, hall.now.pair_ids[first], 3, new=False)
    rounds = table_view(hall.now, "", 2).rounds
    assert [(each.ew.number, each.ew.names[-1]) for each in rounds] == [("1", "2"), ("1", "3"), ("1", "2")]
    assert "E-W (team 1) make way for pair 1B, who play at table 2." in rounds[0].move
    assert {row.ew for row in rounds_of(hall.now)[0].rounds} == {1, 2}
    hall.do(history.undo, back[0].action)

    hall.play()
    hall.end()
    [match] = hall.now.scores.matches.matches
    assert (match.complete, len(match.boards), cautions(club, hall.now)[0].text) == (
        True,
        6,
        "3 pairs have no names.",
    )
    assert len(cautions(club, hall.now)) == 1
    assert {each.pair: each.boards for each in hall.now.scores.ranking}.items() >= {(first, 2), (later, 4)}
    written = read_results(document("usebio").make(PublicationOrder(hall.now)), "night.xml")
    assert [len(team.pairs) for team in written.teams] == [3, 2]
    assert [each.total for each in score(written, hall.now.options).matches.ranking] == [
        *totals(hall.now).values()
    ]


def test_a_line_up_does_not_change_under_a_result_and_nobody_plays_at_two_tables(club):
    hall = start_teams(club, "head-to-head", 2, 2, 3)
    ids = hall.now.pair_ids
    hall.play(1, 2)
    with pytest.raises(ConflictError, match="a result in round 2 already"):
        hall.do(teams.change_line_up, ids[pair_of(1, "EW")], 2, new=True)
    hall.do(teams.change_line_up, ids[pair_of(1, "EW")], 3, new=True)
    hall.do(pair_names.name_pairs, {ids[pair_of(1, "NS")]: ["Player 1"]})
    with pytest.raises(AgreementNeededError, match="already in pair 1 N-S"):
        hall.do(pair_names.name_pairs, {hall.now.pair_ids[pair_of("1B", "EW")]: ["Player 1"]}, None, "")
