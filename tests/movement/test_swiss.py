import random
from collections import Counter

import pytest

from station.bridge import Pair, Side
from station.movement.swiss import (
    SwissLayout,
    copies_needed,
    draws_in,
    first_draw,
    opening_movement,
    passing,
    with_directions,
    with_draw,
)
from station.movement.swiss_draw import Draw, draw_from_the_top
from station.registry.whereabouts import announcements, moves_after, place_of, who_deals


def pairs_layout(size, boards=4, copies=2, still=None):
    return SwissLayout({str(n): (Pair(str(n)),) for n in range(1, size + 1)}, boards, copies, still or {})


def teams_layout(size, boards=6, copies=2):
    teams = {str(n): tuple(Pair(str(n), side) for side in Side) for n in range(1, size + 1)}
    return SwissLayout(teams, boards, copies)


def played_out(layout, rounds, triangles=False):
    chance, field = random.Random(rounds), list(layout.entrants)
    movement = opening_movement(layout, rounds, first_draw(field, teams=layout.teams, triangle=triangles))
    for round in range(2, rounds + 1):
        earlier = draws_in(movement, layout)
        carried = () if earlier[-1].carried else earlier[-1].triangle
        order = [one for one in chance.sample(field, len(field)) if one not in carried]
        draw = draw_from_the_top(order, earlier, still=layout.still, triangle=triangles and round < rounds)
        if carried:
            draw = Draw(draw.matches, draw.sit_outs, carried, carried=True)
        draw = draw if layout.teams else with_directions(draw, layout, movement, round)
        movement = with_draw(movement, layout, round, draw, rounds)
        read_back = draws_in(movement, layout)[-1]
        assert set(map(frozenset, read_back.meetings)) == set(map(frozenset, draw.meetings))
        assert (read_back.sit_outs, read_back.carried) == (draw.sit_outs, draw.carried)
    return movement


def test_rounds_that_are_not_drawn_have_their_boards_and_nobody():
    layout = pairs_layout(12)
    movement = opening_movement(layout, 5, first_draw(list(layout.entrants), teams=False))
    assert (movement.drawn, movement.rounds, movement.copies) == (1, 5, 2)
    assert movement.boards == tuple(range(1, 21))
    assert [(at.ns.number, at.ew.number) for at in movement.in_round(1)][:2] == [("1", "7"), ("2", "8")]
    assert not any(at.pairs for at in movement.seatings if at.round > 1)
    assert not movement.directions_apart
    assert {move.sentences for move in moves_after(movement, 1)} == {("Wait for the draw of round 2.",)}
    assert place_of(movement, 5, 2).label == "the director's table"
    assert {duty.boards for duty in who_deals(movement)} == {(1, 2, 3, 4)}


def test_tables_that_share_start_on_different_boards_and_pass_them_down():
    movement = played_out(pairs_layout(14, boards=7), 2)
    assert [at.copy for at in movement.in_round(2)] == [1, 1, 1, 1, 2, 2, 2]
    assert [passing(movement, at) for at in movement.in_round(2)] == [
        *[(8, 4), (9, 1), (11, 2), (13, 3)],
        *[(8, 7), (10, 5), (12, 6)],
    ]


@pytest.mark.parametrize(
    ("size", "boards", "teams", "copies"),
    [
        (8, 4, False, 1),
        (9, 4, False, 1),
        (10, 4, False, 2),
        (6, 6, True, 1),
        (7, 6, True, 2),
        (4, 1, True, 2),
    ],
)
def test_there_is_a_board_for_every_table(size, boards, teams, copies):
    assert copies_needed(size, boards, teams=teams) == copies


@pytest.mark.parametrize("size", [10, 11, 16])
def test_stationary_pairs_stay_put_and_the_others_take_turns_north_south(size):
    still = {"3": (3, Side.NS), str(size // 2 + 5): (5, Side.EW)}
    movement = played_out(pairs_layout(size, still=still), 6)
    assert not movement.faults()
    for number, chair in still.items():
        assert {movement.seat(Pair(number), round) for round in range(1, 7)} == {chair}
    north_south = Counter(at.ns.number for at in movement.seatings if at.is_played)
    assert all(2 <= north_south[pair.number] <= 4 for pair in movement.pairs if pair.number not in still)
    assert not movement.arrow_switched
    assert [call for round in range(1, 7) for call in announcements(movement, round)] == [
        "Round 6 is the last."
    ]


@pytest.mark.parametrize("triangles", [False, True])
@pytest.mark.parametrize(("size", "rounds"), [(3, 2), (4, 3), (5, 4), (7, 5), (8, 4), (13, 6)])
def test_each_match_is_played_at_both_tables_and_no_team_meets_a_board_twice(size, rounds, triangles):
    movement = played_out(teams_layout(size), rounds, triangles)
    played = [at for at in movement.seatings if at.is_played]
    visits = Counter((at.ns.number, at.ew.number, at.boards) for at in played)
    assert not movement.faults()
    assert all(times == visits[guest, host, boards] == 1 for (host, guest, boards), times in visits.items())
    assert all(at.table == int(at.ns.number) for at in movement.seatings)
    for at in played:
        back = [
            o
            for o in movement.in_round(at.round)
            if (o.ns.number, o.ew.number) == (at.ew.number, at.ns.number)
        ]
        assert all(other.table in movement.sharing_with(at) for other in back)
    sit_outs = [at.round for at in movement.seatings if not at.is_played]
    odd_rounds = [rounds] * (rounds % 2) if triangles else list(range(1, rounds + 1))
    assert sit_outs == (odd_rounds if size % 2 else [])


def test_a_withdrawal_leaves_the_opponents_sitting_out_and_moves_nobody_else():
    layout = pairs_layout(5)
    movement = played_out(layout, 2)
    before = draws_in(movement, layout)[1]
    leaver, opponent = before.matches[0]
    after = draws_in(movement.vacated(Pair(leaver), 2), layout)[1]
    assert after == Draw(before.matches[1:], (opponent, *before.sit_outs))
