import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from station.bridge import SEATS, Markings, Seat, Side, Strain, Vulnerability
from station.bridge.analysis import Makeable, par
from station.errors import InputError

tables = st.tuples(*[st.integers(0, 13)] * 20).map(Makeable)
markings = st.builds(Markings, st.sampled_from(Seat), st.sampled_from(Vulnerability))


def table(ns, ew):
    """Tricks from clubs up to no trumps, the same for both partners."""
    return Makeable.from_text((ns + ew) * 2)


def plausible_table(source):
    strength = source.randint(3, 10)
    ns = {strain: strength + source.randint(-3, 3) for strain in Strain}
    ew = {strain: 13 - ns[strain] - source.choice([0, 0, 0, 1, 1, 2]) for strain in Strain}
    tricks = {Side.NS: ns, Side.EW: ew}
    return Makeable.of(lambda seat, strain: max(0, tricks[seat.side][strain] - (source.random() < 0.15)))


@given(tables)
def test_a_table_survives_being_stored(makeable):
    assert len(makeable.text()) == 20
    assert Makeable.from_text(makeable.text()) == makeable


def test_the_stored_text_runs_from_norths_clubs_to_wests_no_trumps():
    makeable = Makeable.from_text("d0001" "00700" "00000" "0000a")  # fmt: skip
    assert makeable.tricks(Seat.NORTH, Strain.CLUBS) == 13
    assert makeable.level(Seat.NORTH, Strain.NO_TRUMPS) is None
    assert makeable.level(Seat.EAST, Strain.HEARTS) == 1
    assert makeable.level(Seat.WEST, Strain.NO_TRUMPS) == 4


@pytest.mark.parametrize("text", ["", "7" * 19, "7" * 21, "e" * 20, "7" * 19 + "\n"])
def test_other_text_is_refused(text):
    with pytest.raises(InputError, match="not a table of makeable contracts"):
        Makeable.from_text(text)


@pytest.mark.parametrize(
    ("board", "makeable", "label"),
    [
        (1, table("66a56", "66366"), "N-S 420: 4♥ NS ="),
        (1, table("66a56", "66386"), "N-S 300: 4♠x EW -2"),
        (3, table("66a56", "66386"), "N-S 420: 4♥ NS ="),  # Vulnerable, the sacrifice costs 500.
        (1, table("66496", "66545"), "N-S 140: 1♠ NS +2"),
        (1, table("66496", "66546"), "N-S 140: 2♠ NS +1"),  # 1NTx would cost only 100.
        (1, table("66496", "66846"), "N-S 140: 3♠ NS ="),  # 3♥x would cost only 100.
        (1, table("66aa6", "66336"), "N-S 420: 4♥ NS =, 4♠ NS ="),
        (1, table("66667", "66667"), "N-S 90: 1NT NS ="),  # Whoever bids it first.
        (2, table("66667", "66667"), "E-W 90: 1NT EW ="),
        (4, table("00000", "ddddd"), "E-W 2220: 7NT EW ="),
        (1, Makeable.from_text("66668" "66664" "66669" "66664"), "N-S 400: 3NT S ="),
        (1, table("66666", "66666"), "Passed out"),
    ],
)  # fmt: skip
def test_par(board, makeable, label):
    assert par(makeable, Markings.for_board(board)).label == label


@given(tables, markings)
def test_every_par_contract_scores_par(makeable, markings):
    result = par(makeable, markings)
    scores = {
        each.contract.ns_score(seat, makeable.tricks(seat, each.contract.strain), markings.vulnerability)
        for each in result.contracts
        for seat in each.declarers
    }
    assert scores == ({result.ns_score} if result.ns_score else set())


def test_par_agrees_with_endplay_on_scores_and_contracts():
    endplay = pytest.importorskip("endplay", reason="the solver is not installed")
    strains = [Strain(name) for name in ("S", "H", "D", "C", "NT")]
    source = random.Random(7)
    for number in range(1, 2001):
        makeable, markings = plausible_table(source), Markings.for_board(number)
        theirs = endplay._dds.ddTableResults()
        for row, strain in enumerate(strains):
            theirs.resTable[row][:] = [makeable.tricks(seat, strain) for seat in SEATS]
        dealer = endplay.Player(SEATS.index(markings.dealer))
        expected = endplay.par(endplay.dds.ddtable.DDTable(theirs), number, dealer)

        ours = par(makeable, markings)
        assert ours.ns_score == expected.score, makeable.text()
        assert {
            (each.contract.level, each.contract.strain, seat, each.tricks)
            for each in ours.contracts
            for seat in each.declarers
        } == {
            (each.level, strains[each.denom], SEATS[each.declarer], each.level + 6 + each.result)
            for each in expected
            if each.level
        }, makeable.text()
