from itertools import product

import pytest

from station.bridge import CONTRACTS, Contract, Seat, Vulnerability, possible_ns_scores
from station.errors import InputError


def test_all_2940_outcomes_agree_with_endplay():
    types = pytest.importorskip("endplay.types")
    outcomes = list(product(CONTRACTS, range(14), (False, True)))
    assert len(outcomes) == 2940
    for contract, tricks, vulnerable in outcomes:
        theirs = types.Contract(
            level=contract.level,
            denom=types.Denom.find(contract.strain.value),
            declarer=types.Player.north,
            penalty=(types.Penalty.passed, types.Penalty.doubled, types.Penalty.redoubled)[contract.doubling],
            result=tricks - contract.level - 6,
        )
        expected = theirs.score(types.Vul.both if vulnerable else types.Vul.none)
        assert contract.score(tricks, vulnerable=vulnerable) == expected, (contract, tricks, vulnerable)


@pytest.mark.parametrize(
    ("contract", "tricks", "vulnerable", "score"),
    [
        ("3NT", 10, False, 430),
        ("4S", 10, True, 620),
        ("2HX", 8, False, 470),
        ("1NTXX", 8, True, 1160),
        ("6C", 12, True, 1370),
        ("7NTXX", 13, True, 2980),
        ("4SX", 6, False, -800),
        ("7NTXX", 0, True, -7600),
    ],
)
def test_law_77(contract, tricks, vulnerable, score):
    assert Contract.parse(contract).score(tricks, vulnerable=vulnerable) == score


def test_only_the_declaring_sides_vulnerability_counts():
    scores = [Contract.parse("4S").ns_score(seat, 10, Vulnerability.NS) for seat in Seat]
    assert scores == [620, -420, 620, -420]


def test_every_contract_reads_back_in_both_spellings():
    assert all(Contract.parse(str(each)) == Contract.parse(each.label) == each for each in CONTRACTS)


@pytest.mark.parametrize(
    ("text", "meant"), [("3n", "3NT"), (" 3 nt x", "3NTX"), ("4♥**", "4HXX"), ("5♦\ufe0f×", "5DX")]
)
def test_contracts_as_people_write_them(text, meant):
    assert str(Contract.parse(text)) == meant


@pytest.mark.parametrize("text", ["", "8S", "0H", "4", "4SXXX", "NT3"])
def test_what_is_not_a_contract(text):
    with pytest.raises(InputError, match="not a contract"):
        Contract.parse(text)


@pytest.mark.parametrize("tricks", [-1, 14])
def test_there_are_13_tricks(tricks):
    with pytest.raises(InputError, match="0 to 13"):
        CONTRACTS[0].score(tricks, vulnerable=False)


def test_the_scores_that_a_board_can_yield():
    possible = possible_ns_scores(Vulnerability.NS)
    assert {0, 620, -420, 50, -100} <= possible
    assert not {420, -620, -50, 10, 425} & possible
