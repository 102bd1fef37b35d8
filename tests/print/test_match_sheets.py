import re
from dataclasses import replace

import pypdfium2
import pytest

from station.bridge import (
    EventKind,
    Markings,
    Match,
    Method,
    Pair,
    Player,
    Results,
    Side,
    Team,
    TravellerLine,
    parse_outcome,
)
from station.movement.teams import TeamsPlan, build_teams
from station.print.ranking import ranking
from station.print.results_page import results_page
from station.print.scorecards import scorecards
from station.print.travellers import result_slips
from station.scoring import score
from tests.support.print_samples import assert_well_set, pages

TEAMS = tuple(Team(n, (Pair(n, Side.NS), Pair(n, Side.EW)), name) for n, name in (("1", "<Aces>"), ("2", "")))


def line(board, ns, ew, result):
    return TravellerLine(
        board, ns, ew, parse_outcome(result, Markings.for_board(board).vulnerability), round=1
    )


@pytest.fixture
def match():
    (one_ns, one_ew), (two_ns, two_ew) = (team.pairs for team in TEAMS)
    lines = (
        *(line(1, one_ns, two_ew, "4SN="), line(1, two_ns, one_ew, "3SN+1")),
        *(line(2, one_ns, two_ew, "3NTE="), line(2, two_ns, one_ew, "3NTE-1")),
    )
    players = {two_ns: (Player("Player 5"), Player("Player 6"))}
    return Results(lines, players, method=Method.CROSS_IMPS, kind=EventKind.TEAMS, teams=TEAMS)


def words(pdf):
    return " ".join("".join(p.get_textpage().get_text_range() for p in pypdfium2.PdfDocument(pdf)).split())


def test_the_ranking_lists_teams_and_then_matches(match):
    printed = words(ranking(match, score(match)))
    assert re.search(r"1 2 Player 5, Player 6 1 1 \+4 .* 2 1 <Aces> 1 0 -4 .* Round 1 .* 6 – 10", printed)
    assert "across the field" not in printed


def test_a_scorecard_sets_the_two_tables_side_by_side(match):
    printed = words(scorecards(match, score(match)))
    assert "1 4♠ N = +420 3♠ N +1 -170 6" in printed
    assert "1 3♠ N +1 +170 4♠ N = -420 6" in printed


def test_the_page_escapes_names_and_has_no_dead_link(match):
    page = results_page(match, score(match), {})
    assert "<Aces>" not in page
    assert set(re.findall(r'href="#([^"]+)', page)) <= set(re.findall(r'id="([^"]+)', page))


def test_an_event_of_totals_alone_is_printed_and_says_so(match):
    totals = replace(match, lines=(), matches=(Match(1, *TEAMS, length=8, points=(30, 10)),))
    assert "ranked from their totals" in words(ranking(totals, score(totals)))
    assert "30 – 10 IMPs" in words(scorecards(totals, score(totals)))
    assert "16.46 – 3.54" in results_page(totals, score(totals), {})


def test_swiss_pairs_are_printed_by_match():
    pairs = [Pair(str(number)) for number in range(1, 5)]
    swiss = Results((line(1, *pairs[:2], "420"), line(1, *pairs[2:], "170")), kind=EventKind.SWISS_PAIRS)
    assert "2 – 0 points · 20 – 0 VPs" in words(scorecards(swiss, score(swiss)))
    assert "Swiss pairs: matchpoints to VPs on the EBU scale" in words(ranking(swiss, score(swiss)))
    assert "Against pair 2" in results_page(swiss, score(swiss), {})


def test_result_slips_go_by_table_and_name_no_other_table():
    movement = build_teams(TeamsPlan("american-whist", 3, 2))
    slips = result_slips(movement, title="Monday teams")
    assert_well_set(slips, "A4")
    text = " ".join(pages(slips))
    assert re.findall(r"Round (\d), table (\d)", text) == [(r, t) for r in "12" for t in "123"]
    assert re.search(r"Round 1, table 2 .*? 3 2 1 4 2 1 Round 1, table 3", text)


def test_a_long_segment_goes_on_to_a_second_slip():
    text = " ".join(pages(result_slips(build_teams(TeamsPlan("head-to-head", 2, 40, 1)))))
    assert text.count("Round 1, table 1") == 2
    assert "40 1 2" in text
