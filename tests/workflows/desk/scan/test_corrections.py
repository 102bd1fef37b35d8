import pytest
from hypothesis import given
from hypothesis import strategies as st

from station.bridge import SEATS, Scan, Seat
from station.errors import InputError
from station.workflows.desk.scan.corrections import corrected
from station.workflows.desk.scan.partial_scan import PartialScan
from tests.support.desk import deal, photo_of

NORTH, EAST, SOUTH, WEST = deal(1).scan().pockets


def read(*hands):
    return PartialScan().with_photo(photo_of(hands))


@pytest.mark.parametrize(
    ("north", "east", "correction", "by_eye"),
    [
        (NORTH[2:], EAST, f"place {NORTH[0]},{NORTH[1]} N", NORTH[:2]),
        (NORTH[1:], (*EAST, NORTH[0]), f"move {NORTH[0]} E N", NORTH[:1]),
        (NORTH[1:], (*EAST, NORTH[0]), f"place {NORTH[0]} north", NORTH[:1]),
        ((EAST[0], *NORTH[1:]), EAST, f"correct {EAST[0]} N {NORTH[0]}", NORTH[:1]),
        ((EAST[0], *NORTH), EAST, f"remove {EAST[0]} N", ()),
        ((EAST[0], *NORTH), EAST, f"place {EAST[0]} E", ()),
    ],
)
def test_a_correction_completes_the_deal_and_is_kept_apart_from_what_was_read(
    north, east, correction, by_eye
):
    cards = read(north, east, SOUTH, WEST)
    after = corrected(cards, correction)
    assert (after.scan, after.corrected, after.before) == (deal(1).scan(), True, cards)
    assert after.read_scan == Scan((NORTH[len(by_eye) :], EAST, SOUTH, WEST))


@pytest.mark.parametrize("turns", range(4))
def test_any_hand_may_be_said_to_be_north(turns):
    cards = PartialScan().with_photo(photo_of(deal(1).turned(turns)))
    assert corrected(cards, f"north {Seat.NORTH.turned(turns)}").read_scan == deal(1).scan()


@given(
    st.lists(
        st.sampled_from(["place", "move", "correct", "remove", "north", "SA", "HQ,x", "-", "", *SEATS]),
        max_size=5,
    )
)
def test_any_words_give_a_scan_or_a_clear_refusal(words):
    try:
        assert corrected(read(NORTH, EAST, SOUTH, WEST), " ".join(words)).corrected
    except InputError as error:
        assert "\n" not in str(error)  # noqa: PT017
