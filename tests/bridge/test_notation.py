from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from station.bridge import (
    AVERAGE,
    AVERAGE_MINUS,
    AVERAGE_PLUS,
    CONTRACTS,
    SEATS,
    Adjusted,
    Artificial,
    Assigned,
    Card,
    Contract,
    NotPlayed,
    PassedOut,
    Played,
    Seat,
    Vulnerability,
    describe,
    parse_outcome,
    possible_ns_scores,
)
from station.errors import InputError

NS = Vulnerability.NS
WEIGHTED = Assigned(((Fraction(7, 10), 620), (Fraction(3, 10), -100)))


def played(contract, declarer, tricks, lead=None):
    return Played.scored(Contract.parse(contract), Seat(declarer), tricks, NS, lead and Card.parse(lead))


@pytest.mark.parametrize(
    ("texts", "meant"),
    [
        (["4SN+1", "4s n 11", "4♠ by North +1", "4S N + 1", "4SN11", "4S N +1 650"], played("4S", "N", 11)),
        (
            ["3nt w 9", "3NW=", "3 NT W =", "3NT W = 400", "3NT W = ew400", "3NT W = -400"],
            played("3NT", "W", 9),
        ),
        (["3NN=", "3NTN9"], played("3NT", "N", 9)),
        (
            ["4HX by S -2 DK", "4h* s −2 k♦", "4HSX 8 lead DK", "4HX S DK -2", "4H× S -2 DK"],
            played("4HX", "S", 8, "DK"),
        ),
        (["4SS= H10", "4S S 10 HT", "4S S 10H ="], played("4S", "S", 10, "HT")),
        (["620", "+620", "ns 620", "N-S620", " 620\n"], Played(620)),
        (["-420", "ew420", "E-W +420", "–420"], Played(-420)),
        (["p", "Pass", "all pass", "passed out", "0", "+0"], PassedOut()),
        (["np", "N/P", "Not played"], NotPlayed()),
        (["60/40", "A+/A-", "ave+ / ave-", "60% / 40%", "Av+/40"], Adjusted(AVERAGE_PLUS, AVERAGE_MINUS)),
        (["A", "ave", "50/50", "50%", "A=/A="], Adjusted(AVERAGE, AVERAGE)),
        (
            ["70% 620, 30% -100", "70% of 4SN=, 30% of 4SN-1", "ruled 70% 620, 30% -100"],
            Adjusted(WEIGHTED, WEIGHTED),
        ),
        (["ruled 620", "Ruled 4SN="], Adjusted(Assigned.single(620), Assigned.single(620))),
        (["ruled 0", "ruled pass"], Adjusted(Assigned.single(0), Assigned.single(0))),
        (["-100 / 620", "4SN-1 / 4SN="], Adjusted(Assigned.single(-100), Assigned.single(620))),
        (["A+ / 620", "60% / +620"], Adjusted(AVERAGE_PLUS, Assigned.single(620))),
        (["-100 / 100", "-100 / +100"], Adjusted(Assigned.single(-100), Assigned.single(100))),
    ],
)
def test_entries_as_people_write_them(texts, meant):
    assert {text: parse_outcome(text, NS) for text in texts} == dict.fromkeys(texts, meant)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Cannot read"),
        ("four spades", "Cannot read 'four spades'"),
        ("4S+1", "Who was declarer"),
        ("3N=", "Who was declarer"),
        ("6SN+2", "14 tricks"),
        ("1CN-8", "-1 tricks"),
        ("425", r"N-S cannot score 425 on this board \(vulnerable: N-S\).$"),
        ("420", "wrong column.* type -420"),
        ("4SN= 420", "scores [+]620 for N-S, not 420"),
        ("4SN= -620", "scores [+]620 for N-S, not -620"),
        ("A+", "Give each side its award"),
        ("60/40/50", "one part for N-S and one for E-W"),
        ("120%/40%", "0 to 100 per cent"),
        ("70% 620, 40% -100", "add up to 100%"),
        ("70% 620, 30% np", "Cannot read the award"),
        ("ruled 425", "cannot score 425"),
        ("4" * 201, "at most 200"),
    ],
)
def test_a_wrong_entry_is_told_why(text, message):
    with pytest.raises(InputError, match=message):
        parse_outcome(text, NS)


scores = st.sampled_from(sorted(possible_ns_scores(NS)))
shares = st.integers(1, 999).map(lambda count: Fraction(count, 1000)) | st.sampled_from(
    [Fraction(1, 3), Fraction(1, 6)]
)
awards = (
    st.integers(0, 200).map(lambda halves: Artificial(Fraction(halves, 2)))
    | scores.map(Assigned.single)
    | st.builds(
        lambda share, one, other: Assigned(((share, one), (1 - share, other))), shares, scores, scores
    )
)
outcomes = (
    st.builds(
        Played.scored, st.sampled_from(CONTRACTS), st.sampled_from(SEATS), st.integers(0, 13), st.just(NS)
    )
    | scores.filter(bool).map(Played)
    | st.sampled_from([PassedOut(), NotPlayed()])
    | st.builds(Adjusted, awards, awards)
    | awards.map(lambda award: Adjusted(award, award))
)


@given(outcomes)
def test_what_is_described_reads_back(outcome):
    assert parse_outcome(describe(outcome), NS) == outcome


def test_thirds_can_be_typed():
    thirds = Assigned(tuple((Fraction(1, 3), score) for score in (620, 170, -100)))
    assert parse_outcome("33.3% 620, 33.3% 170, 33.3% -100", NS) == Adjusted(thirds, thirds)
    assert parse_outcome(describe(Adjusted(thirds, thirds)), NS) == Adjusted(thirds, thirds)


def test_a_description_leaves_out_the_lead():
    assert describe(played("4HX", "S", 8, "DK")) == "4♥x S -2"


@given(st.text("0123456789٣²SHNTXAE+-=/%,. ", max_size=14) | st.text(max_size=10))
def test_any_text_is_read_or_refused_clearly(text):
    with suppress(InputError):
        assert describe(parse_outcome(text, NS))
