from hypothesis import given, settings
from hypothesis import strategies as st

from station.bridge import DECK, Seat
from station.workflows.desk.deal.guide import Guide
from tests.support.desk import A_CARD, deal

DEAL = deal(1)


def after(cards, guide=None):
    guide = guide or Guide(DEAL)
    for card in cards:
        guide, _ = guide.shown(card)
    return guide


@settings(max_examples=30)
@given(st.lists(st.sampled_from([*DECK, "undo", "unreadable", "end"]), max_size=80), st.permutations(DECK))
def test_whoever_obeys_the_guide_ends_with_the_deal(mishaps, rest):
    guide, piles = Guide(DEAL), {seat: [] for seat in Seat}
    for event in (*mishaps, *rest):
        if event == "undo" and guide.placed:
            guide, news = guide.undone()
            piles[next(seat for seat in Seat if seat.label in news.message)].pop()
        elif event in ("unreadable", "undo"):
            guide, news = guide.unreadable("It will not read.")
        elif event == "end":
            guide, news = guide.used_up()
        else:
            guide, news = guide.shown(event)
            if news.mood == "calm":
                piles[news.seat].append(event)
        assert not A_CARD.search(" ".join((news.message, *news.details, guide.prompt())))
    assert guide.done
    assert {seat: tuple(sorted(pile)) for seat, pile in piles.items()} == {s: DEAL.hand(s) for s in Seat}


def test_cards_running_to_one_seat_are_numbered():
    north, east = DEAL.hand(Seat.NORTH), DEAL.hand(Seat.EAST)
    cards = [north[0], north[1], north[2], east[0], north[3]]
    assert [after(cards[:n]).shown(card)[1].streak for n, card in enumerate(cards)] == [1, 2, 3, 1, 1]


def test_the_last_card_is_placed_unread_only_after_one_was_set_aside():
    assert after(DECK[1:]).last_seat is None
    set_aside, _ = Guide(DEAL).unreadable("It will not read.")
    assert after(DECK[2:], set_aside).last_seat is None
    assert after(DECK[1:], set_aside).last_seat is DEAL.holder_of(DECK[0])


def test_cards_left_for_different_seats_must_be_shown_or_typed():
    left = DEAL.hand(Seat.NORTH)[0], DEAL.hand(Seat.WEST)[0]
    guide, news = after(card for card in DECK if card not in left).used_up()
    assert (news.message, guide.last_seat) == ("2 cards have not been seen.", None)
    assert guide.prompt().startswith("North lacks 1, West lacks 1.")
    assert after(left[:1], guide).last_seat is Seat.WEST
