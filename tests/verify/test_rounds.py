from dataclasses import replace
from itertools import product

import pytest

from station.bridge import PassedOut, TravellerLine
from station.errors import InputError
from station.movement import MovementKind, Plan, build
from station.verify.rounds import derive_rounds
from tests.support.simulated_sessions import only, session, turned


def lines_and_rounds(movement):
    """The lines as a file without rounds would give them, each with its true round."""
    return {
        TravellerLine(board, seating.ns, seating.ew, PassedOut()): seating.round
        for seating in movement.seatings
        if seating.is_played
        for board in seating.boards
    }


@pytest.mark.parametrize(
    "plan",
    [
        Plan(MovementKind.MITCHELL, 5, 5),
        Plan(MovementKind.MITCHELL, 7, 3, ew_from_one=True),
        Plan(MovementKind.MITCHELL, 9, 3, one_winner=True),
        Plan(MovementKind.MITCHELL, 13, 2, rounds=10),
        Plan(MovementKind.MITCHELL, 7, 3, missing="7"),
        Plan(MovementKind.MITCHELL, 7, 3, missing="8"),
        Plan(MovementKind.MITCHELL, 7, 3, missing="1"),
        Plan(MovementKind.RELAY, 6, 4),
        Plan(MovementKind.SKIP, 8, 3),
        Plan(MovementKind.WEB, 14, 3, rounds=9),
    ],
    ids=str,
)
def test_the_rounds_of_a_mitchell_are_worked_out(plan):
    truth = lines_and_rounds(build(plan))
    assert derive_rounds(list(truth)) == truth


@pytest.mark.parametrize("kind", MovementKind)
def test_rounds_are_right_or_not_given(kind):
    for tables, one_winner, missing in product(range(3, 11), (False, True), (None, "1", "4")):
        try:
            truth = lines_and_rounds(build(Plan(kind, tables, 2, one_winner=one_winner, missing=missing)))
        except InputError:
            continue
        assert derive_rounds(list(truth)).items() <= truth.items(), (tables, one_winner, missing)


def test_a_mitchell_whose_boards_go_the_other_way_gets_no_rounds():
    lines = lines_and_rounds(build(Plan(MovementKind.MITCHELL, 7, 1)))
    assert derive_rounds([replace(line, board=(1 - line.board) % 7 + 1) for line in lines]) == {}


def test_one_misfiled_line_loses_no_rounds():
    truth = lines_and_rounds(build(Plan(MovementKind.MITCHELL, 7, 3)))
    first, *rest = truth
    derived = derive_rounds([replace(first, board=11), *rest])
    assert [derived[line] for line in rest] == [truth[line] for line in rest]


def test_a_foul_in_a_file_without_rounds_is_dated():
    results = turned(session(), 4, 1, range(5, 9))
    undated = replace(results, lines=tuple(replace(line, round=None, table=None) for line in results.lines))
    finding = only(undated)
    assert finding.from_round == 5
    assert {line.round for line in finding.remedy.lines} == {None}


@pytest.mark.parametrize(("error", "worked_out"), [(0, True), (1, False)])
def test_missing_rounds_are_worked_out_if_those_that_are_given_agree(error, worked_out):
    truth = lines_and_rounds(build(Plan(MovementKind.MITCHELL, 7, 3)))
    truth = {
        replace(line, round=round + error if round < 3 else None): round for line, round in truth.items()
    }
    assert derive_rounds(list(truth)) == (truth if worked_out else {})
