import random
import re
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from station.bridge import DECK, SEATS, Card, Deal, Scan, Seat
from station.verify.layouts import LAYOUTS
from station.verify.scans import VerdictKind, compare
from tests.support.simulated_sessions import moved

N, E, S, W = SEATS
DEAL = Deal.shuffled(random.Random(7))
NORTHS, EASTS = DEAL.hand(N)[0], DEAL.hand(E)[0]


def test_the_same_cards_are_the_same():
    verdict = compare(DEAL.scan(), DEAL)
    assert (verdict.kind, verdict.moves, verdict.faulty) == (VerdictKind.SAME, (), False)


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_turn_is_named(turns):
    verdict = compare(DEAL.turned(turns).scan(), DEAL)
    assert (verdict.kind, verdict.quarter_turns, verdict.seats) == (VerdictKind.TURNED, turns, None)
    assert f"North's cards in {N.turned(turns).label}'s pocket" in verdict.message


@pytest.mark.parametrize("seats", list(combinations(SEATS, 2)))
def test_a_swap_is_named(seats):
    verdict = compare(DEAL.swapped(*seats).scan(), DEAL)
    assert (verdict.kind, verdict.seats, verdict.quarter_turns) == (VerdictKind.SWAPPED, seats, None)


def test_three_hands_in_the_wrong_pockets_are_rearranged():
    verdict = compare(DEAL.swapped(N, E).swapped(E, S).scan(), DEAL)
    assert verdict.kind is VerdictKind.REARRANGED
    assert verdict.moves == (
        "Take the hands out, and move South's to North, North's to East, East's to South.",
    )


def test_exchanged_cards_are_named_only_in_the_moves():
    verdict = compare(moved(DEAL.scan(), (NORTHS, E), (EASTS, N)), DEAL)
    assert (verdict.kind, verdict.miscounted) == (VerdictKind.CARDS_MOVED, False)
    assert verdict.message == "2 cards are in the wrong hands."
    assert set(verdict.moves) == {
        f"Move {NORTHS.label} from East to North.",
        f"Move {EASTS.label} from North to East.",
    }
    assert NORTHS.name not in repr(verdict)


def test_fourteen_and_twelve():
    verdict = compare(moved(DEAL.scan(), (NORTHS, E)), DEAL)
    assert verdict.miscounted
    assert "North has 12 cards and East has 14 cards" in verdict.message


def test_a_card_from_another_pack():
    scan = moved(DEAL.scan(), (NORTHS, N), (NORTHS, W))
    verdict = compare(scan, DEAL)
    assert verdict.miscounted
    assert verdict.moves == (f"Take the extra {NORTHS.label} out of West's hand.",)


def test_a_card_twice_in_its_own_hand_is_not_the_same():
    assert compare(moved(DEAL.scan(), (NORTHS, N), (NORTHS, N)), DEAL).kind is VerdictKind.CARDS_MOVED


def test_other_deals_are_other_deals():
    rng = random.Random(0)
    assert {compare(Deal.shuffled(rng).scan(), DEAL).kind for _ in range(300)} == {VerdictKind.OTHER_DEAL}


@pytest.mark.parametrize("seen", [0, 1, 26, 51])
def test_part_of_a_board_is_never_the_same(seen):
    scan = Scan.of({seat: [card for card in DEAL.hand(seat) if card.index < seen] for seat in SEATS})
    assert compare(scan, DEAL).kind is VerdictKind.INCOMPLETE


def test_part_of_a_board_can_prove_a_fault():
    turned = DEAL.turned(1)
    assert compare(Scan.of({seat: turned.hand(seat)[:4] for seat in SEATS}), DEAL).quarter_turns == 1
    assert compare(Scan.of({E: [NORTHS]}), DEAL).kind is VerdictKind.CARDS_MOVED


def test_one_pocket_cannot_tell_a_turn_from_a_swap():
    verdict = compare(Scan.of({E: DEAL.hand(N)}), DEAL)
    assert (verdict.kind, verdict.quarter_turns, verdict.seats) == (VerdictKind.REARRANGED, None, None)


@given(
    st.sampled_from(LAYOUTS),
    st.dictionaries(st.sampled_from(DECK), st.sampled_from(SEATS), max_size=6),
)
def test_following_the_moves_restores_the_board(layout, strays):
    scan = moved(layout.applied_to(DEAL).scan(), *strays.items())
    verdict = compare(scan, DEAL)
    assert not re.search("[♠♥♦♣]", verdict.message)
    for step in verdict.moves:
        scan = follow(step, scan)
    assert scan == DEAL.scan()


def follow(step, scan):
    if card := re.fullmatch(r"Move (\S+) from (\w+) to (\w+)\.", step):
        assert Card.parse(card[1]) in scan.hand(Seat.parse(card[2]))
        return moved(scan, (Card.parse(card[1]), Seat.parse(card[3])))
    pairs = re.findall(r"(\w+)'s to (\w+)", step)
    if swap := re.search(r"in (\w+)'s and (\w+)'s", step):
        pairs = [(swap[1], swap[2]), (swap[2], swap[1])]
    hands = {Seat.parse(to): scan.hand(Seat.parse(source)) for source, to in pairs}
    return Scan.of({seat: scan.hand(seat) for seat in SEATS} | hands)
