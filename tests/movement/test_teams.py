from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from station.errors import InputError
from station.formats.ebuscore_movements import load_movements, read_movements
from station.movement.matches import by_pair, byes_of, matches_of, segments_of, teams_of
from station.movement.teams import TeamsKind, TeamsPlan, build_teams, suits
from station.movement.teams_suggest import suggest_teams
from tests.support.reference import shared

EVERY = [(kind, teams) for kind in TeamsKind for teams in range(2, 21) if suits(kind, teams)]
THREE = "Triangle\n5,3,12,4,2\n1,3,1,1,2,2\n2,1,2,2,3,3\n3,2,3,3,1,1\n"


def plays(movement):
    return [(at.ns.number, at.ew.number, b) for at in movement.seatings if at.is_played for b in at.boards]


def assert_sound(movement):
    played = plays(movement)
    assert sorted(played) == sorted((away, home, board) for home, away, board in played)
    assert all(home != away for home, away, _ in played)
    assert set(Counter((home, board) for home, _, board in played).values()) == {1}
    assert not movement.faults()


def matches(movement):
    return matches_of(segments_of(movement, by_pair(teams_of(movement.pairs))))


@pytest.mark.parametrize(("kind", "teams"), EVERY)
def test_each_match_is_played_at_both_tables_and_no_team_meets_a_board_twice(kind, teams):
    movement = build_teams(TeamsPlan(kind, teams, 2))
    assert_sound(movement)
    opponents = {TeamsKind.HEAD_TO_HEAD: 1, TeamsKind.EVEN_WHIST: teams - 2}.get(kind, teams - 1)
    met = {frozenset(match.contestants) for match in matches(movement)}
    assert len(met) == len(matches(movement)) == teams * opponents // 2


@settings(max_examples=150, deadline=None)
@given(st.sampled_from(EVERY), st.integers(1, 4), st.integers(1, 19))
def test_a_shortened_movement_keeps_whole_matches_or_is_refused(size, per_round, rounds):
    try:
        movement = build_teams(TeamsPlan(*size, per_round, rounds))
    except InputError as error:
        assert f"rounds, not {rounds}" in str(error)  # noqa: PT017
        return
    assert_sound(movement)
    assert movement.rounds == rounds
    assert len(set(Counter(home for home, _, _ in plays(movement)).values())) == 1


def test_an_american_whist_drops_its_middle_rounds():
    movement = build_teams(TeamsPlan("american-whist", 9, 3, 4))
    assert [(at.ew.number, at.boards[0]) for at in movement.at_table(1)] == [
        ("3", 1),
        ("5", 4),
        ("6", 19),
        ("8", 22),
    ]
    assert {match.rounds for match in matches(movement)} == {(1, 4), (2, 3)}
    with pytest.raises(InputError, match="2, 4, 6 or 8 rounds, not 7"):
        build_teams(TeamsPlan("american-whist", 9, 3, 7))


def test_the_segments_of_a_head_to_head_are_one_match():
    [match] = matches(build_teams(TeamsPlan("head-to-head", 2, 8, 3)))
    assert (match.rounds, match.boards) == ((1, 2, 3), tuple(range(1, 25)))


def test_an_odd_round_robin_gives_each_team_one_bye():
    movement = build_teams(TeamsPlan("round-robin", 5, 6))
    byes = byes_of(movement, by_pair(teams_of(movement.pairs)))
    assert [(bye.round, bye.contestant.number) for bye in byes] == [(n, str(n)) for n in range(1, 6)]


def test_a_wrong_kind_names_the_right_ones():
    with pytest.raises(InputError, match="no Thurner for 7 teams: choose round-robin or american-whist"):
        build_teams(TeamsPlan("thurner", 7, 4))


@pytest.mark.parametrize("teams", range(2, 19))
def test_the_first_suggestion_fits_the_evening_and_the_box(teams):
    best = suggest_teams(teams, 24, available_boards=range(1, 37), copies=1)[0]
    assert_sound(best.movement)
    assert (best.lacking, best.movement.copies) == ((), 1)
    assert 20 <= sum(home == "1" for home, _, _ in plays(best.movement)) <= 28


def test_a_library_movement_is_the_one_that_we_build():
    [entry] = read_movements(THREE.encode(), "teams.txt").movements
    assert entry.for_teams
    assert entry.movement().seatings == build_teams(TeamsPlan("american-whist", 3, 4)).seatings


def test_a_library_match_that_lacks_its_other_table_is_named():
    with pytest.raises(InputError, match="team 1 plays team 3 on boards 1-4 in round 1, and their other"):
        read_movements(THREE.replace("3,1,1\n", "3,1,4\n").encode(), "teams.txt")


def test_the_published_library():
    library = load_movements(shared("movements/TSMovements.txt"))
    # Each of these is one of the two sections of a movement, and holds one table of each match.
    assert {"Pivot" in fault.name for fault in library.faulty} == {True}
    assert (len(library.movements), len(library.faulty)) == (179, 32)
    for entry in library.movements:
        assert_sound(entry.movement(1))
    assert library.numbered(18).movement().seatings == build_teams(TeamsPlan("thurner", 8, 4)).seatings


def test_a_suggested_command_prints_its_movement(cli):
    best = cli("movement", "suggest", "--teams", 7, "--json").json["suggestions"][0]
    printed = cli(*best["command"].split()[1:], "--json").json
    assert printed["name"] == "7-team American Whist"
    first = printed["seatings"][0]
    assert (first["table"], first["ns"], first["ew"], first["boards"]) == (1, "1", "3", [1, 2, 3, 4])
