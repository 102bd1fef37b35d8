import random
from itertools import combinations

import pytest

from station.movement.swiss_draw import Draw, EarlierRounds, draw_from_the_top


def every_pairing(field):
    """Yield each way to pair a field, in the order that drawing from the top tries them."""
    if not field:
        yield ()
    for other in field[1:]:
        rest = [one for one in field[1:] if one != other]
        yield from (((field[0], other), *more) for more in every_pairing(rest))


def by_brute_force(order, earlier, still=(), triangle=False):
    """Try every draw. The fewest rematches come first, then a fair odd one out, then the leaders' claims."""
    met = [set(meeting) for draw in earlier for meeting in draw.meetings]
    had = [one for draw in earlier for one in (draw.triangle if triangle else draw.sit_outs)]

    def merit(draw):
        apart = (*draw.triangle, *draw.sit_outs)
        return (
            sum(met.count(set(meeting)) for meeting in draw.meetings),
            sum(map(had.count, apart)),
            (-order.index(apart[0]), *(-order.index(one) for one in apart[:0:-1])) if apart else (),
            [(met.count({one, other}), order.index(other)) for one, other in draw.matches],
        )

    draws = (
        Draw(matches, triangle=apart) if len(apart) == 3 else Draw(matches, sit_outs=apart)
        for apart in combinations(order, len(order) % 2 * (3 if triangle else 1))
        for matches in every_pairing([one for one in order if one not in apart])
        if not any(one in still and other in still for one, other in matches)
    )
    return min(draws, key=merit)


def field(size):
    return [str(number) for number in range(1, size + 1)]


@pytest.mark.parametrize(("size", "triangle"), [(n, False) for n in range(2, 11)] + [(5, True), (7, True)])
def test_the_draw_is_the_one_that_brute_force_finds(size, triangle):
    chance = random.Random(size)
    for trial in range(3):
        still, earlier = chance.sample(field(size), min(2 * trial, size // 2 - triangle)), []
        for _ in range(min(size + 1, 9)):
            order = chance.sample(field(size), size)
            draw = draw_from_the_top(order, earlier, still=still, triangle=triangle)
            assert draw == by_brute_force(order, earlier, still, triangle)
            earlier.append(draw)


def test_the_leader_gives_up_its_nearest_rival_rather_than_strand_the_tail():
    earlier = [Draw((("1", "5"), ("2", "6"), ("3", "4"))), Draw((("5", "6"), ("1", "3"), ("2", "4")))]
    # Once 4 has met 5 and 6 as well, only the leader is left for it.
    assert draw_from_the_top(field(6), earlier).matches == (("1", "2"), ("3", "5"), ("4", "6"))
    earlier.append(Draw((("4", "6"), ("4", "5"))))
    assert draw_from_the_top(field(6), earlier).matches == (("1", "4"), ("2", "5"), ("3", "6"))


@pytest.mark.parametrize("stationary", [0, 9, 30])
def test_a_large_field_has_no_rematch_and_no_two_stationary_pairs_meet(stationary):
    chance, earlier = random.Random(stationary), []
    still, order = set(chance.sample(field(61), stationary)), field(61)
    for _ in range(6):
        order = sorted(order, key=lambda one: order.index(one) + chance.gauss(0, 2))
        draw = draw_from_the_top(order, earlier, still=still)
        assert sorted(draw.contestants) == sorted(order)
        assert EarlierRounds(earlier).rematches(draw.meetings) == 0
        assert not any({*match} <= still for match in draw.matches)
        earlier.append(draw)
    assert len({draw.sit_outs for draw in earlier}) == 6


def test_in_an_odd_field_that_plays_all_each_sits_out_once():
    earlier = []
    for _ in range(5):
        earlier.append(draw_from_the_top(field(5), earlier))
    assert sorted(one for draw in earlier for one in draw.sit_outs) == field(5)
    assert len({frozenset(match) for draw in earlier for match in draw.matches}) == 10


def test_when_most_cannot_move_the_lowest_of_them_have_to():
    draw = draw_from_the_top(field(4), [], still=field(4))
    assert draw.matches == (("1", "3"), ("2", "4"))
