import datetime

import pytest

from station.bridge import EventKind, Method
from station.movement import MovementKind, Plan
from station.store.journal import By
from station.store.session_facts import Described
from station.workflows.play import regulars, room_changes, setup
from station.workflows.play.movements import MovementChoice, recipe_of
from station.workflows.play.swiss import draws
from station.workflows.play.swiss.setup import SwissChoice
from station.workflows.review import history
from tests.support.bridgemates import Bridgemates
from tests.support.hall import MITCHELL, Hall
from tests.support.teams_hall import start_teams, totals


def pairs_shown(software, round):
    return sorted(
        {(r.table_number, r.pair_ns, r.pair_ew) for at, r in software.boards().items() if at.round == round}
    )


def pairs_seated(session, round):
    played = (at for at in session.movement("").in_round(round) if at.is_played)
    return [(at.table, int(at.ns.number), int(at.ew.number)) for at in played]


def test_a_departure_and_its_undoing_are_sent(hall, mates):
    mates.play(until_round=2)
    left = hall.do(room_changes.leave, hall.pair_id("6EW"), 2)
    mates.look()
    assert pairs_shown(mates.software, 3) == pairs_seated(hall.now, 3)
    assert (len(pairs_shown(mates.software, 3)), len(mates.software.results)) == (4, 20)
    hall.do(history.undo, left[0].action)
    mates.look()
    assert len(pairs_shown(mates.software, 3)) == 5


@pytest.mark.parametrize("echoes", [False, True])
def test_results_that_a_change_deletes_are_sent_again_under_the_new_numbers(hall, mates, echoes):
    mates.software.echoes = echoes
    mates.key(1, 1, 1, "4SE=")
    mates.look()
    hall.do(room_changes.change_movement, "", MovementChoice(recipe_of(Plan(MovementKind.MITCHELL, 7, 2))), 1)
    mates.key(2, 1, 3, "3NTE=")  # The Bridgemate still shows the old numbers.
    for _ in range(3):
        assert len(mates.look().set_aside) == 2 * echoes
    assert [line[:3] for line in mates.lines] == [(1, "1", "8"), (3, "2", "9")]
    assert [(r.pair_east_west, r.declaring_pair) for r in mates.software.results.values()] == [(8, 8), (9, 9)]
    mates.key(1, 1, 1, "4SE+1")
    mates.look()
    assert (hall.now.lines[1].outcome.tricks, hall.open("disputed")) == (11, [])


def test_a_result_for_a_round_that_was_dropped_waits_for_the_director(hall, mates):
    mates.key(1, 5, mates.hall.now.movement("").seating(5, 1).boards[0], "p")
    hall.do(room_changes.drop_rounds, "", 4)
    mates.look()
    assert (mates.lines, len(hall.open("not_counted")), pairs_shown(mates.software, 5)) == ([], 1, [])


def test_a_section_that_is_added_gets_its_movement_and_settings(hall, mates):
    mates.play(until_round=1)
    hall.do(setup.choose_movement, "B", MITCHELL)
    mates.look()
    assert (sorted(mates.software.settings_3), len(mates.software.results)) == (["A", "B"], 10)
    mates.play()
    assert (len(mates.lines), hall.now.awaited) == (100, 0)


@pytest.mark.parametrize("plan", [("american-whist", 5, 2), ("head-to-head", 2, 4), ("round-robin", 5, 2)])
def test_teams_are_played_and_no_table_is_shown_anothers_result(club, stand_in, plan):
    hall = start_teams(club, *plan)
    mates, software = Bridgemates(hall, stand_in).start(show_results=True), stand_in.software
    assert (software.sections["A"].game_type, software.methods, software.settings_2["A"].show_results) == (
        30,
        {1: 40},
        False,
    )
    assert all(at.team_ns == at.pair_ns != at.team_ew for at in software.boards().values())
    mates.play()
    assert (hall.now.awaited, len(totals(hall.now)), len(mates.lines)) == (0, plan[1], len(software.results))


@pytest.mark.parametrize(
    ("kind", "choice"),
    [
        (EventKind.SWISS_PAIRS, SwissChoice(teams=False, contestants=9, rounds=4, boards_per_match=3)),
        (
            EventKind.SWISS_TEAMS,
            SwissChoice(teams=True, contestants=7, rounds=4, boards_per_match=4, triangles=True),
        ),
    ],
)
def test_a_swiss_round_is_sent_when_its_draw_is_released(club, stand_in, kind, choice):
    described = Described(title="Swiss", date=datetime.date(2026, 3, 2))
    chosen = regulars.StartChoices(described, "ebu", Method.MATCHPOINTS, None, 24, kind=kind, swiss=choice)
    hall = Hall(club, session=regulars.start(club, By(), chosen)[0].subject)
    mates, software = Bridgemates(hall, stand_in).start(), stand_in.software
    for round in (2, 3, 4):
        mates.play()
        assert (pairs_shown(software, round), software.sections["A"].keep_bridgemates_alive) == ([], True)
        hall.do(draws.release, round)
        mates.look()
        assert pairs_shown(software, round) == pairs_seated(hall.now, round)
        assert len(software.results) == len(mates.lines)
    mates.play()
    assert (hall.now.awaited, software.sections["A"].keep_bridgemates_alive, software.resets) == (0, False, 1)
