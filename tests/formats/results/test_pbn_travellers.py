import pytest

from station.bridge import AVERAGE_MINUS, AVERAGE_PLUS, Adjusted, Method, Pair, PassedOut, Player, Side
from station.errors import InputError
from station.formats.results_files import read_results
from tests.support.sample_files import played, summary

HEADING = '[ScoreTable "Table\\1R;Round;PairId_NS;PairId_EW;Contract;Declarer;Result;Score_NS;Score_EW"]\n'
ROWS = (
    '1 2 1 5 3N S 8 - "100"\n'
    '2 3 2 6 Pass - - "0" -\n'
    '3 1 3 7 - - - "A+" "A-"\n'
    '4 4 - 8 - - - "Bye" "Bye"\n'
    "5 5 9 4 4H N 10 - -\n"
)
HANDS = ["." * n + "AKQJT98765432" + "." * (3 - n) for n in range(4)]
GAME = f'[Board "1"]\n[Vulnerable "All"]\n[Scoring "IMP;Cross"]\n{HEADING}'


def read(text):
    return read_results(text.encode(), "night.pbn")


@pytest.mark.parametrize(
    "rows", [ROWS, ROWS.replace("\n", " ").replace(" 3 ", "\n3 "), ROWS.replace("\n", "\n\n")]
)
def test_a_traveller_is_read_however_its_lines_are_broken(rows):
    results = read(GAME + rows + "\n\nPrinted on Monday\n")
    assert summary(results) == [
        (1, "1 N-S", "5 E-W", played("3NT", "S", 8, -100)),
        (1, "2 N-S", "6 E-W", PassedOut()),
        (1, "3 N-S", "7 E-W", Adjusted(AVERAGE_PLUS, AVERAGE_MINUS)),
        (1, "9 N-S", "4 E-W", played("4H", "N", 10, 620)),
    ]
    assert [(line.id, line.table, line.round) for line in results.lines[:2]] == [(1, 1, 2), (2, 2, 3)]
    assert results.method is Method.CROSS_IMPS


@pytest.mark.parametrize(("ranks", "side"), [((1, 2, 2, 4), None), ((1, 2, 1, 2), Side.NS)])
def test_the_ranking_says_how_many_winners_there_are(ranks, side):
    rows = "".join(
        f'{rank} {pair} "A{pair} - B" "01"\n' for rank, pair in zip(ranks, (1, 2, 5, 6), strict=True)
    )
    results = read(f'{GAME}{ROWS}[TotalScoreTable "Rank;PairId;Names;MemberID1"]\n{rows}')
    assert results.players[Pair("1", side)] == (Player("A1", "01"), Player("B"))


def test_a_word_that_holds_imp_does_not_make_an_imp_event():
    assert read(f'[Scoring "Simple matchpoints"]\n{GAME}{ROWS}').method is Method.MATCHPOINTS


def test_unquoted_names_do_not_shift_the_columns():
    results = read(
        '[Board "1"]\n[ScoreTable "PairId_NS;PairId_EW;Score_NS;Names_NS;Names_EW"]\n'
        "1 3 90 A-B C-D\n2 4 50 E-de F G-H"
    )
    assert [line.outcome.ns_score for line in results.lines] == [90, 50]
    assert results.names(Pair("3", Side.EW)) == "C & D"


@pytest.mark.parametrize("result", ["8", "EW 8", "NS 5", "NS 5 EW 8"])
def test_a_game_for_each_table(result):
    game = f'[Board "1"][PairNS "1"][PairEW "2"][Contract "2S"][Declarer "W"][Result "{result}"][Score "110"]'
    assert read(game).lines[0].outcome == played("2S", "W", 8, -110)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GAME + ROWS[:14], "line 5: the row has 7 cells, but its table has 9 columns"),
        (GAME + '1 1 1 2 3N S 9 "600" "600"', "line 5, board 1: the scores .* contradict"),
        ('[Board "1"]\n[Competition "Teams"]', "no travellers"),
        ('[Board "1"]\n[ScoreTable "PlayerId_North"]\n1', "an individual event"),
        ('[Board "1"]\n[ScoreTable "Score_NS;Multiplicity"]\n420 3', "without saying which pairs"),
        ('[Board "1"]', "no travellers"),
        ('[Board "1"][PairNS "1"][PairEW "?"][Contract "2S"]', "a pair's number is missing"),
    ],
)
def test_what_cannot_be_used_is_refused_by_name(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_pair_known_by_its_names_is_one_whatever_its_seats_and_capitals():
    tables = [(1, "Ann", "Bob", "Cy"), (1, "Ed", "Flo", "Gus"), (2, "BOB", "ann", "Gus")]
    games = (
        f'[Board "{board}"][North "{north}"][South "{south}"][East "{east}"][Contract "Pass"]\n\n'
        for board, north, south, east in tables
    )
    assert [line.ns.number for line in read("".join(games)).lines] == ["Ann & Bob", "Ed & Flo", "Ann & Bob"]


def test_games_at_tables_that_give_one_number_two_deals_are_compared_apart():
    first, second = (f'[Deal "{seat}:{" ".join(HANDS)}"]' for seat in "NE")
    games = (
        f'[Board "1"]\n{deal}\n[PairNS "{n}"]\n[PairEW "{n + 10}"]\n[Score "NS 420"]\n\n'
        for n, deal in enumerate((first, first, second, second), 1)
    )
    assert [line.group for line in read("".join(games)).lines] == [0, 0, 1, 1]
