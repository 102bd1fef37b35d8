from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

from station.bridge import (
    DECK,
    Adjusted,
    Artificial,
    Assigned,
    Board,
    Contract,
    Deal,
    Doubling,
    Markings,
    NotPlayed,
    Pair,
    PassedOut,
    Played,
    Player,
    Scan,
    Seat,
    Side,
    Strain,
    Vulnerability,
)
from station.movement import MovementKind, Plan, build
from station.store import values

cards, seats, scores = st.sampled_from(DECK), st.sampled_from(Seat), st.integers(-7600, 7600)
deals = st.randoms(use_true_random=True).map(Deal.shuffled)
markings = st.builds(Markings, seats, st.sampled_from(Vulnerability))
contracts = st.builds(Contract, st.integers(1, 7), st.sampled_from(Strain), st.sampled_from(Doubling))
weighted = st.lists(st.tuples(st.integers(1, 9), scores), min_size=1, max_size=4).map(
    lambda parts: Assigned(tuple((Fraction(n, sum(n for n, _ in parts)), score) for n, score in parts))
)
awards = weighted | st.builds(Artificial, st.fractions(0, 100))
played = st.builds(
    Played,
    scores,
    st.none() | contracts,
    st.none() | seats,
    st.none() | st.integers(0, 13),
    st.none() | cards,
)

VALUES = {
    "StoredBoard": st.builds(Board, st.integers(1, 128), deals, markings),
    "StoredDeal": deals,
    "StoredFraction": st.fractions(),
    "StoredMarkings": markings,
    "StoredMovement": st.sampled_from(
        [
            Plan(MovementKind.RELAY, 6, 4, missing="12"),
            Plan(MovementKind.MITCHELL, 5, 2, ew_from_one=True),
            Plan(MovementKind.MITCHELL, 7, 2, one_winner=True),
            Plan(MovementKind.WEB, 10, 2, rounds=8),
            Plan(MovementKind.ROVER, 7, 3),
            Plan(MovementKind.HOWELL, 4, 3),
        ]
    ).map(build),
    "StoredOutcome": played
    | st.just(PassedOut())
    | st.just(NotPlayed())
    | st.builds(Adjusted, awards, awards),
    "StoredPair": st.builds(Pair, st.text(), st.none() | st.sampled_from(Side), st.text()),
    "StoredPlayer": st.builds(Player, st.text(), st.text()),
    "StoredScan": st.dictionaries(seats, st.lists(cards, max_size=15)).map(Scan.of),
}
ADAPTERS = {name: TypeAdapter(kind) for name, kind in vars(values).items() if name.startswith("Stored")}


@pytest.mark.parametrize("name", ADAPTERS)
@given(data=st.data())
def test_a_value_comes_back_as_it_went_in(name, data):
    value = data.draw(VALUES[name])
    back = ADAPTERS[name].validate_json(ADAPTERS[name].dump_json(value))
    assert (back, repr(back)) == (value, repr(value))


@pytest.mark.parametrize(
    "name", ["StoredBoard", "StoredDeal", "StoredFraction", "StoredMovement", "StoredOutcome"]
)
@pytest.mark.parametrize("body", ['"1/0"', "[]", '{"is": "played"}', '{"is": "lost"}', "null"])
def test_a_body_that_is_not_a_value_is_refused(name, body):
    with pytest.raises(ValidationError):
        ADAPTERS[name].validate_json(body)
