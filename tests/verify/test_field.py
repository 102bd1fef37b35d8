"""What a traveller shows by itself."""

from dataclasses import replace

import pytest

from station.bridge import Board, Deal, Markings, Pair, Results, Seat, TravellerLine, parse_outcome
from station.formats.results_files import read_results
from station.verify.findings import FindingKind
from tests.support.simulated_sessions import accept, findings, only

DEAL = Deal.from_pbn("N:AKQ32.A54.K32.32 J4.KQJ2.QT98.J54 T987.876.A4.AK76 65.T93.J765.QT98")


def traveller(*results, board=1, deal=None):
    vulnerability = Markings.for_board(board).vulnerability
    lines = tuple(
        TravellerLine(
            board, Pair(str(n)), Pair(str(n + 6)), parse_outcome(text, vulnerability), round=n, id=n
        )
        for n, text in enumerate(results, 1)
    )
    return Results(lines, boards={board: Board.standard(board, deal)} if deal else {})


@pytest.mark.parametrize("deal", [None, DEAL])
def test_a_lone_score_in_the_wrong_column(deal):
    results = traveller("420", "420", "450", "420", "420", "-420", deal=deal)
    finding = only(results)
    assert (finding.kind, finding.line_ids, finding.sure) == (FindingKind.WRONG_COLUMN, (6,), False)
    assert finding.remedy.lines[0].outcome.ns_score == 420
    assert findings(accept(results, finding)) == ()


def test_the_other_side_s_vulnerability_is_allowed_for():
    assert only(traveller("620", "650", "-420", "620", board=2)).remedy.lines[0].outcome.ns_score == 620


def test_a_part_score_is_queried_only_against_many_or_against_the_cards():
    assert only(traveller("140", "140", "170", "-140", "140")).line_ids == (4,)
    assert findings(traveller("140", "140", "-140")) == ()
    assert only(traveller("140", "140", "-140", deal=DEAL)).line_ids == (3,)


@pytest.mark.parametrize(
    "odd", ["-50", "-100", "-300", "-500", "4S N -1", "5HX E -2", "6SX N -3", "passed out"]
)
def test_a_sacrifice_or_a_lone_failure_is_not_queried(odd):
    assert findings(traveller("4S N =", "4S N =", "4S N +1", "4S N =", "4S N =", odd)) == ()


def test_the_stronger_side_may_make_its_game_alone():
    assert findings(traveller("-420", "-420", "-450", "420", deal=DEAL)) == ()


def test_both_sides_cannot_make_a_slam_in_hearts():
    finding = only(traveller("6H N =", "6H W =", "4H S +2"))
    mended = finding.remedy.lines[0].outcome
    assert (finding.kind, finding.line_ids) == (FindingKind.BOTH_SIDES_MAKE, (2,))
    assert (mended.declarer, mended.ns_score) == (Seat.NORTH, 980)


@pytest.mark.parametrize("results", [("1NT N =", "1NT E ="), ("4S N =", "4H E ="), ("4H N =", "4H E -3")])
def test_low_contracts_other_strains_and_failures_are_ordinary(results):
    assert findings(traveller(*results)) == ()


def test_scoring_groups_are_not_compared():
    results = traveller("6H N =", "6H N =", "6H W =")
    assert findings(replace(results, lines=(*results.lines[:2], replace(results.lines[2], group=1)))) == ()


def test_a_second_line_on_the_other_side_takes_the_first_ruling_back():
    whole = traveller("4S N =", "4S N =", "4S S +1", "4S E =", "4S E +1")
    first = only(replace(whole, lines=whole.lines[:4]), still_due=[(1, "", 1)])
    assert first.needs_restoring
    second = only(accept(whole, first), sent={4: whole.lines[3].outcome}, still_due=[(1, "", 1)])
    assert second.key != first.key
    assert [(line.outcome.ns_score, line.group) for line in second.remedy.lines] == [(-420, 1), (-450, 1)]


def test_a_board_not_played_is_listed_with_its_awards():
    finding = only(traveller("4S N =", "4S N +1", "np"))
    assert (finding.kind, finding.line_ids, finding.sure) == (FindingKind.NOT_PLAYED, (3,), True)
    assert [remedy.lines[0].outcome.ns.percent for remedy in finding.remedies] == [50, 60, 60, 40]


def test_a_round_that_many_tables_cut_short_is_one_finding():
    lines = (replace(line, board=line.id, round=7) for line in traveller("np", "np", "np").lines)
    assert only(Results(tuple(lines))).boards == (1, 2, 3)


def test_a_score_that_contradicts_a_side_given_without_a_seat():
    sheet = b"Board,NS,EW,Contract,Declarer,Result,Score\n1,1,4,4S,NS,=,-420\n"
    finding = only(read_results(sheet, "night.csv"))
    assert (finding.kind, finding.expected_ns_score) == (FindingKind.WRONG_SCORE, 420)
