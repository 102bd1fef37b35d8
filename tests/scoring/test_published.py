"""Real events reproduce to the last published digit, or a test here names the publisher's quirk."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

from station.bridge import (
    AVERAGE,
    AVERAGE_MINUS,
    AVERAGE_PLUS,
    Adjusted,
    Artificial,
    NotPlayed,
    Pair,
    TravellerLine,
)
from station.scoring import CrossImps, ShortBoards, rounded
from tests.support.published_events import load
from tests.support.reference import shared, shared_files

TENTH, HUNDREDTH = "0.05", "0.005"
"""Half a unit of the last digit printed."""

QUIRKY = {
    "compscore_mp_pairs_howell",
    "compscore_mp_pairs_mitchell",
    "compscore_mp_pairs_mitchell_adjusted_02",
    "iasi_2014-07-28",
    "magic_france_dn1_2022",
    "nzscorer_handicap_pairs",
    "nzscorer_multi-section-multi-movement-pairs",
    "nzscorer_pairs",
    "nzscorer_pairs-with-np-passed",
    "nzscorer_three_quarter_howell_with_phantom",
    "salliere_imp",
}


def event(name):
    assert name in QUIRKY
    return load(shared(f"events/published/{name}.json"))


def boards(misses):
    return {board for board, _ in misses}


def half_a_digit(figures):
    """Of the last decimal place that any of the figures uses. Whole numbers are held to a tenth."""
    return TENTH if all((figure * 10).denominator == 1 for figure in figures) else HUNDREDTH


@pytest.mark.parametrize(
    "path", [each for each in shared_files("events/published/*.json") if (each.id or "")[:-5] not in QUIRKY]
)
def test_an_event_reproduces_to_its_last_digit(path):
    real = load(path)
    assert not real.line_misses(half_a_digit(line["points_ns"] for line in real.lines))
    for ours, printed in zip(real.score().lines, real.lines, strict=True):
        if printed["datum"] is not None and isinstance(printed["score_ns"], int):
            assert ours.datum == printed["datum"]
    for column in ("total", "percent"):
        if figures := [row[column] for row in real.totals.values() if row[column] is not None]:
            # ACBLscore rounds along the way.
            tolerance = "0.01" if real.name.startswith("acbl") else half_a_digit(figures)
            assert not real.total_misses(column, tolerance)


@pytest.mark.parametrize(
    ("name", "short"), [("compscore_mp_pairs_howell", 12), ("compscore_mp_pairs_mitchell", 15)]
)
def test_compscore_prints_a_board_with_a_missing_line_unscaled_but_scales_it_in_the_totals(name, short):
    real = event(name)
    assert boards(real.line_misses(TENTH)) == {short}
    assert not real.total_misses("total", "0.01")
    assert not real.total_misses("percent", HUNDREDTH)

    kept = [place for place, line in enumerate(real.lines) if line["board"] == short]
    alone = replace(
        real,
        lines=[real.lines[place] for place in kept],
        results=replace(real.results, lines=tuple(real.results.lines[place] for place in kept)),
    )
    assert not alone.line_misses(0)


def test_compscore_has_two_lines_whose_points_do_not_follow_from_their_scores():
    # An average on board 3 is printed as 23 and 11 of 40, and a line on board 4 has its two sides exchanged.
    real = event("compscore_mp_pairs_mitchell_adjusted_02")
    assert real.line_misses(TENTH) == {(3, "1NS"), (4, "1NS")}
    assert real.total_misses("total", HUNDREDTH) == {"1NS": -3 - 2, "1EW": 9, "21EW": 2}

    special = Adjusted(Artificial(Fraction(2300, 40)), Artificial(Fraction(1100, 40)))
    mended = real.with_outcomes(lambda line: (line["board"], line["ns"]) == (3, "1NS") and special)
    assert mended.total_misses("total", HUNDREDTH) == {"1NS": -2, "21EW": 2}
    assert set(mended.total_misses("percent", HUNDREDTH)) == {"1NS", "21EW"}


def test_magic_contest_counts_the_sit_out_as_a_comparison_in_a_cross_imp_award():
    real = event("iasi_2014-07-28")
    assert real.line_misses(TENTH) == {(8, "5")}
    assert set(real.total_misses("total", TENTH)) == {"5", "3"}

    with_the_bye = real.with_lines([TravellerLine(1, Pair("bye"), Pair("2"), NotPlayed())])
    assert not with_the_bye.line_misses(TENTH)
    assert not with_the_bye.total_misses("total", TENTH)


def test_magic_contest_france_adds_up_its_rounded_lines():
    real = event("magic_france_dn1_2022")
    assert not real.line_misses(TENTH)
    assert not real.total_misses("percent", "0.0125")

    sums = Counter()
    for ours in real.score().lines:
        sums[ours.line.ns.number] += Fraction(rounded(ours.points_ns, 1))
        sums[ours.line.ew.number] += Fraction(rounded(ours.points_ew, 1))
    assert sums == {pair: row["total"] for pair, row in real.totals.items()}


@pytest.mark.parametrize("name", ["nzscorer_pairs", "nzscorer_pairs-with-np-passed"])
def test_nz_scorer_repeats_the_percentage_as_the_total(name):
    # The second event also scores a board that was not played as if it had been passed out.
    real = event(name)
    assert not real.line_misses(0)
    assert not real.total_misses("percent", HUNDREDTH)
    assert not real.total_misses("total", HUNDREDTH, ours="percentage")


def test_nz_scorer_adds_handicaps_to_its_percentages():
    real = event("nzscorer_handicap_pairs")
    assert not real.line_misses(0)
    sums = Counter()
    for line in real.lines:
        sums[line["ns"]] += line["points_ns"]
        sums[line["ew"]] += line["points_ew"]
    assert {each.pair.number: each.total for each in real.score().ranking} == sums
    assert len(real.total_misses("percent", HUNDREDTH)) == 16  # Two of the 18 pairs play off scratch.


def test_nz_scorer_cuts_off_neuberg_in_its_lines_and_uses_the_hand_method_in_its_totals():
    real = event("nzscorer_multi-section-multi-movement-pairs")
    assert boards(real.line_misses(TENTH)) == {17}
    assert not real.line_misses("0.1")
    assert not real.total_misses("percent", HUNDREDTH, short_boards=ShortBoards.HAND)


def test_nz_scorer_counts_the_phantom_and_compares_one_table_twice():
    real = event("nzscorer_three_quarter_howell_with_phantom")
    # Its totals ignore the phantom, but move two matchpoints of 192 from pair 8 to pair 4.
    assert real.total_misses("percent", HUNDREDTH) == {"4": -1.04, "8": 1.04}

    # Its lines have a top for six tables. On boards 1 to 3 the sixth is 8 against 4 over again.
    again = [line for line in real.results.lines if line.board <= 3 and line.ns == Pair("8")]
    assert not real.with_lines(again).line_misses("0.1")


def test_salliere_writes_awards_as_a_score_of_0_and_imps_as_percentages():
    real = event("salliere_imp")
    assert boards(real.line_misses(HUNDREDTH)) == {3, 6, 9, 15, 27}

    awards = {3: AVERAGE_PLUS, 0: AVERAGE, -3: AVERAGE_MINUS}
    mended = real.with_outcomes(
        lambda line: (
            line["score_ns"] == 0
            and line["board"] in (3, 6, 9, 15, 27)
            and Adjusted(awards[line["points_ns"]], awards[line["points_ew"]])
        )
    )
    # It then scales three of those boards for the missing result, and leaves two unscaled.
    assert boards(mended.line_misses(HUNDREDTH)) == {3, 15}
    assert not boards(mended.line_misses(HUNDREDTH, cross_imps=CrossImps.PER_RESULT)) & {3, 15}
    sums = Counter()
    for scaled, unscaled in zip(
        mended.score().lines, mended.score(cross_imps=CrossImps.PER_RESULT).lines, strict=True
    ):
        ours = unscaled if scaled.line.board in (3, 15) else scaled
        sums.update({ours.line.ns: ours.points_ns, ours.line.ew: ours.points_ew})
    for each in mended.score().ranking:
        assert abs(sums[each.pair] * 27 / each.boards - real.totals[each.pair.number]["percent"]) <= Fraction(
            TENTH
        )
