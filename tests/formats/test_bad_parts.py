"""One bad part is left out with a warning, and what would change the meaning of the rest is refused."""

import re

import pytest

from station.bridge import Pair, Side, table_score
from station.errors import InputError
from station.formats.deal_files import read_deals, write_deals
from station.formats.results_files import read_results
from station.movement.plan import Plan, build
from station.scoring import score
from tests.support.cases import case
from tests.support.sample_files import boards

HEADINGS = "Board,NS,EW,Contract,By,Tricks,Score,Round\n"
GOOD = "1,1,4,4S,N,10,420\n"


def lines(results):
    return [(ln.board, ln.ns.number, ln.ew.number, table_score(ln.outcome)) for ln in results.lines]


def read(text):
    return read_results(text.encode(), "night")


def test_a_bad_contract_leaves_its_score():
    results = read_results(*case("one-bad-contract.xml"))
    assert lines(results) == [(1, "1", "3", 420), (1, "2", "4", 450)]
    (said,) = results.warnings
    assert said.startswith("board 1, traveller line 2: '4Z' is not a contract")


@pytest.mark.parametrize(
    "row", ["4Z,N,11,450", "4S,Q,11,450", "4S,N,14,450", "4S+1,N,10,450", "4SN,E,11,450", "4S,N,11,450,late"]
)
def test_a_score_counts_whatever_else_is_wrong_with_its_row(row):
    results = read(f"{HEADINGS}1,2,5,{row}\n{GOOD}")
    assert lines(results) == [(1, "2", "5", 450), (1, "1", "4", 420)]
    assert [said[:7] for said in results.warnings] == ["line 2:"]


@pytest.mark.parametrize(
    "row",
    [
        "1,2,5,4Z,N,11",
        "1,2,5,4S",
        "x1,2,5,,,,450",
        "1,2,,,,,450",
        "1,2,5,,,,lots",
        "1,2,5,,,,A+",
        "1,2,5,,,,1,,430",
    ],
)
def test_a_row_that_cannot_be_scored_is_left_out(row):
    results = read(f"{HEADINGS}{row}\n{GOOD}")
    assert (lines(results), results.lines[0].id) == ([(1, "1", "4", 420)], 1)
    (said,) = results.warnings
    assert re.fullmatch("line 2: .* left out", said)


def test_an_unsigned_score_without_its_contract_is_left_out():
    results = read("Board,NS,EW,Contract,Score\n1,1,5,4SE=,420\n1,2,6,4SE=,420\n1,3,7,4SE=,420\n1,4,8,,50")
    assert [ns_score for *_, ns_score in lines(results)] == [-420] * 3
    assert re.match("line 5: .* does not show which side scored", results.warnings[0])


def test_a_short_row_of_a_score_table_is_left_out():
    results = read('[Board "1"]\n[ScoreTable "PairId_NS;PairId_EW;Score_NS"]\n1 4 420\n2 5\n3 6 450')
    assert lines(results) == [(1, "1", "4", 420), (1, "3", "6", 450)]
    assert results.warnings[0].startswith("line 4: the row has 2 cells, but its table has 3 columns")


def test_a_bad_deal_leaves_its_traveller():
    results = read_results(*case("bad-deal-good-travellers.pbn"))
    assert (len(results.lines), results.boards) == (2, {})
    assert re.fullmatch("line 2, board 1: .* The deal is left out", results.warnings[0])


@pytest.mark.parametrize(
    ("format", "old", "new", "cause"),
    [
        ("pbn", rb'(?s)(Board "2".*?Deal "[^A]*)A', rb"\1K", "a card is there more than once"),
        ("pbn", rb'(?s)(Board "2".*?Deal "[^A]*)A', rb"\1", "has 12 cards"),
        ("pbn", rb'(?s)(Board "2".*?Deal "[^A]*)A', rb"\1Z", "not a rank"),
        ("lin", rb"(o2\|md\|.S).", rb"\1Z", "not a rank"),
        ("dlm", rb"(Board 02=)(.)", rb"\1q", "a deal is 26 letters"),
        ("dlm", rb"(Board 02=.{26})...", rb"\g<1>999", "its checksum is wrong"),
    ],
)
def test_a_bad_deal_leaves_the_others_unless_they_would_be_renumbered(format, old, new, cause):
    data = re.sub(old, new, write_deals(boards(1, 2, 3), format), count=1)
    found = read_deals(data, "set")
    assert found.boards == boards(1, 3)
    (said,) = found.warnings
    assert re.search(f"board 2: .*{cause}", said)
    assert not re.search(r"\b[SHDC][AKQJT2-9]\b", said)
    with pytest.raises(InputError, match="renumbering would move the later deals"):
        read_deals(data, "set", 11)


def test_a_second_table_is_skipped():
    results = read_results(*case("second-table-below.csv"))
    assert (lines(results), results.title) == ([(1, "1", "3", 420), (1, "2", "4", 450)], "Monday online")
    assert results.warnings == ("lines 6 to 7 are another table, and are left out",)


def test_an_online_game_has_a_ranking_above_its_travellers_and_the_play_beside_them():
    ranking = "".join(f"{n},{n},50,Name {n},Partner {n}\n" for n in range(1, 61))
    results = read(
        f"#Title,Monday\n#Date,2026-03-02\n#ScoringType,CROSS_IMPS\n#Rank,Pair,Score,Name1,Name2\n{ranking}"
        "#TravellerLines\n#Board,North,Result,Contract,Declarer,Tricks,Lead,Score,nsPair,ewPair,playdata\n"
        '1,ann,4SN=,4S,N,10,QD,420,1,3,"pn|a,b,c,d|st||md|3S2|"\n1,bo,3NE-1,3N,E,8,2C,50,2,4,\n'
        "#Substitutions\n#Pair,Name1,Name2,Played\n3,cy,di,12"
    )
    assert lines(results) == [(1, "1", "3", 420), (1, "2", "4", 50)]
    assert (results.title, str(results.date), results.method) == ("Monday", "2026-03-02", "cross-imps")


@pytest.mark.parametrize("again", ["Board,NS,EW,Score\n2,1,3,110", "Board 2\n,1,3,110"])
def test_a_ranking_among_the_travellers_is_not_scored(again):
    results = read(f"Board,NS,EW,Score\n1,1,3,420\nRank,Pair,Boards,Total\n1,3,24,120\n2,4,24,90\n{again}")
    assert lines(results) == [(1, "1", "3", 420), (2, "1", "3", 110)]


def test_a_remark_in_two_cells_hides_no_result():
    assert len(read("Board,NS,EW,Score\n1,1,3,420\nTea,after round four\n1,2,4,450").lines) == 2


def test_board_numbers_that_start_again_are_refused():
    with pytest.raises(InputError, match=r"the board numbers start again: .* board 1,"):
        read_results(*case("board-numbers-restart.csv"))


@pytest.mark.parametrize("plan", [Plan("mitchell", 7, 2), Plan("howell", 4, 2)])
def test_a_second_half_that_reuses_the_numbers_is_refused(plan):
    rows = [
        f"{board},{at.ns.number},{at.ew.number},-50,{at.round + 7 * half}"
        for half in (0, 1)
        for at in build(plan).seatings
        for board in ((board + 2 * half - 1) % 14 + 1 for board in at.boards)
    ]
    with pytest.raises(InputError, match="the board numbers start again"):
        read("\n".join(["Board,NS,EW,Score,Round", *rows]))


def test_one_table_that_plays_a_board_again_is_only_reported():
    results = read("Board,NS,EW,Score\n1,1,4,420\n1,2,5,450\n1,3,6,-50\n1,1,5,170")
    assert results.warnings == ("pair 1 N-S has 2 results on board 1", "pair 5 E-W has 2 results on board 1")


def test_two_deals_under_one_number_are_two_travellers():
    table = '[ScoreTable "PairId_NS;PairId_EW;Score_NS"]'
    one, other = (f'[Board "1"]\n[Deal "{board.deal.pbn()}"]\n{table}\n' for board in boards(1, 2))
    results = read(f"{one}1 5 420\n2 6 450\n\n{other}3 7 -110\n4 8 -140")
    assert [line.group for line in results.lines] == [0, 0, 1, 1]


def test_one_deal_under_two_numbers_is_reported():
    assert read_deals(*case("same-deal-twice.pbn")).warnings == ("boards 1 and 2 hold one and the same deal",)


@pytest.mark.parametrize("reader", [read_results, read_deals])
def test_an_acblscore_game_file_is_called_by_its_name(reader):
    with pytest.raises(InputError, match=r"an ACBLscore game file.*\.bws"):
        reader(*case("acblscore-game.ACA"))


def test_an_erasure_may_be_a_later_row():
    erased, again = (
        read_results(*case(f"erased-{how}.csv")) for how in ("by-later-row", "then-entered-again")
    )
    assert (lines(erased), erased.warnings) == ([(1, "1", "4", 420), (1, "2", "6", 450)], ())
    assert (lines(again), again.warnings) == ([*lines(erased), (1, "3", "5", -50)], ())


@pytest.mark.parametrize(
    ("erasure", "left"),
    [("W,3 NT,-1,,,1", 2), (",,,,,WAHR", 2), (",,,,Result erased,0", 2), ("N,7 NT,=,,,1", 3)],
)
def test_an_erased_row_cancels_the_entry_that_it_repeats(erasure, left):
    text = case("erased-by-later-row.csv")[0].decode().replace("W,3 NT,-1,,Result erased,1", erasure)
    assert len(read(text).lines) == left


def test_pairs_of_a_game_for_each_table_may_be_known_by_their_names():
    results = read_results(*case("game-per-table-names-only.pbn"))
    top = next(one.pair for one in score(results).ranking if one.place == 1 and one.pair.side is Side.NS)
    assert (len(results.lines), results.names(top)) == (3, "Player 5 & Player 6")


def test_two_tables_at_imps_are_a_teams_match():
    games = case("game-per-table-names-only.pbn")[0].decode().replace('"MP"', '"IMP"').split("\n\n")
    results = read("\n\n".join(games[:2]))
    assert (results.kind, len(results.teams), len(results.matches)) == ("teams", 2, 1)


def test_partners_who_change_seats_are_still_one_pair():
    first = case("game-per-table-names-only.pbn")[0].decode()
    second = first.replace('Board "1"', 'Board "2"').replace("[North", "[X").replace("[South", "[North")
    assert len(read(first + second.replace("[X", "[South")).pairs()) == 6


def test_partners_in_one_cell():
    results = read_results(*case("partners-comma.csv"))
    assert [[one.name for one in results.players[Pair(n, Side.NS)]] for n in "12"] == [
        ["Player One-Two", "Player Three"],
        ["Player 7", "Player 8"],
    ]


def test_a_number_with_and_without_its_zero_is_one_pair():
    results = read("Board,NS,EW,Score\n1,01,03,420\n1,2,04,450\n2,1,04,-50\n2,2,3,110")
    assert ([pair.number for pair in results.pairs()], results.warnings) == (["1", "2", "3", "04"], ())


@pytest.mark.parametrize("numbers", [(1, 2, 3), (5, 6, 7)])
def test_games_that_run_together_keep_their_numbers_though_the_first_has_none(numbers):
    games = [f'[Board "{board.number}"]\n[Deal "{board.deal.pbn()}"]\n' for board in boards(*numbers)]
    assert read_deals("".join(games).partition("\n")[2].encode(), "set").boards == boards(*numbers)
