"""USEBIO of several sessions, and the handicaps, strata and ties that a file carries."""

import datetime
from dataclasses import replace
from fractions import Fraction

import pytest

from station.bridge import Fine, Pair, Side
from station.bridge.conditions import Conditions, StrataBasis
from station.errors import InputError
from station.formats.csv.grades import read_figures, read_grades
from station.formats.results.usebio_sessions import write_sessions
from station.formats.results_files import RESULT_FORMATS, read_results, write_results
from station.formats.session_files import FileSession, read_sessions, several_sessions
from station.scoring import ScoringOptions, score
from station.scoring.competition import Combine, CompetitionRules, rank_overall
from station.scoring.entrants import Attendance, match_entrants
from station.scoring.strata import strata_under
from station.workflows.competitions.from_files import AskedConditions, AskedRules, FileSeries, overall_of
from tests.support.hall import deals
from tests.support.reference import shared
from tests.support.small_events import line
from tests.support.small_sessions import FOUR_PAIRS, howell, players

ONE, TWO, THREE, FOUR = map(Pair, "1234")
CONDITIONS = Conditions(
    {ONE: Fraction("-1.65"), TWO: Fraction(0), THREE: Fraction(40), FOUR: Fraction("2.125")},
    strata_under([1500, 500]),
    StrataBasis.HIGHER,
    {ONE: 0, TWO: 1, THREE: 2, FOUR: 2},
    frozenset({TWO}),
    3,
    ((FOUR, THREE),),
)


def table(overall):
    return [
        (row.place_label, row.competitor.name, row.score, row.total, row.with_handicap, row.strata, row.field)
        for row in overall.ranking
    ]


def read_back(data):
    file = read_sessions(data, "cup.xml")
    scored = FileSeries(file.sessions, AskedConditions()).scored()
    return overall_of([file], [summary for _, _, summary in scored], AskedRules())


def written(sessions, rules, settled=None):
    files = [FileSession("", results, ScoringOptions()) for results in sessions]
    scored = FileSeries(files, AskedConditions()).scored()
    summaries = [summary for _, _, summary in scored]
    overall = rank_overall(summaries, match_entrants(summaries, settled), rules)
    return overall, write_sessions("The Cup", [each[:2] for each in scored], overall)


@pytest.mark.parametrize("format", RESULT_FORMATS)
def test_conditions_read_back(format):
    results = howell([4, 3, 2, 1], conditions=CONDITIONS)
    assert read_results(write_results(results, score(results), format), "x").conditions == CONDITIONS


def test_a_competition_reads_back_with_its_rules_its_substitutes_and_its_absentees():
    first = howell(
        [4, 3, 2, 1], boards_a_round=2, title="Heat", date=datetime.date(2024, 1, 2), conditions=CONDITIONS
    )
    names = ("Ed Elm & Sam Stand", "Ann Ash & Ivy Ink", FOUR_PAIRS[3], FOUR_PAIRS[1])
    second = howell([1, 4, 3, 2], names, title="Final", fines=(Fine(TWO, Fraction(25)),))
    rules = CompetitionRules(Combine.SESSIONS, {1: Fraction(50)}, {Attendance(1, 2): Fraction(3, 2)}, 2)
    overall, data = written(
        [first, second], rules, {Attendance(2, 1): Attendance(1, 3), Attendance(2, 2): None}
    )
    again = read_back(data)
    assert len(overall.ranking) == 5
    assert table(again) == table(overall)
    assert [(each.title, each.date) for each in again.sessions] == [("Heat", first.date), ("Final", None)]


@pytest.mark.parametrize("change_direction", [False, True])
def test_two_winner_sessions_read_back(change_direction):
    def mitchell(names, lead):
        pairs = [Pair(number, side) for side in Side for number in "12"]
        lines = [
            line(b, pairs[t], pairs[2 + (t + b) % 2], 100 + 10 * t * lead * b)
            for b in (1, 2, 3)
            for t in (0, 1)
        ]
        return replace(
            howell([0] * 4), lines=tuple(lines), players=dict(zip(pairs, map(players, names), strict=True))
        )

    sessions = mitchell(FOUR_PAIRS, 1), mitchell(FOUR_PAIRS[:: -1 if change_direction else 1], 1)
    overall, data = written(sessions, CompetitionRules())
    assert {row.field for row in overall.ranking} == ({None} if change_direction else set(Side))
    assert table(read_back(data)) == table(overall)


def foreign(listed, *sessions, about=""):
    def pairs(names):
        return "".join(
            f"<PAIR><PAIR_NUMBER>{number}</PAIR_NUMBER>{extra}"
            + "".join(f"<PLAYER><PLAYER_NAME>{one.name}</PLAYER_NAME></PLAYER>" for one in players(each))
            + "</PAIR>"
            for number, (each, extra) in enumerate((name.partition("|")[::2] for name in names), 1)
        )

    def boards(results):
        return "".join(
            f"<BOARD><BOARD_NUMBER>{x.board}</BOARD_NUMBER><TRAVELLER_LINE><NS_PAIR_NUMBER>{x.ns.number}"
            f"</NS_PAIR_NUMBER><EW_PAIR_NUMBER>{x.ew.number}</EW_PAIR_NUMBER>"
            f"<SCORE>{x.outcome.ns_score}</SCORE></TRAVELLER_LINE></BOARD>"
            for x in results.lines
        )

    body = "".join(
        f"<SESSION><PARTICIPANTS>{pairs(names)}</PARTICIPANTS>{boards(howell(strengths))}</SESSION>"
        for names, strengths in sessions
    )
    head = f"{about}<WINNER_TYPE>1</WINNER_TYPE><PARTICIPANTS>{pairs(listed)}</PARTICIPANTS>"
    return f'<USEBIO><EVENT EVENT_TYPE="PAIRS">{head}{body}</EVENT></USEBIO>'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_another_programs_sessions_may_list_the_pairs_once_or_renumber_them(encoding):
    once = foreign(FOUR_PAIRS, ((), [4, 3, 2, 1]), ((), [4, 3, 2, 1]))
    renumbered = foreign((), (FOUR_PAIRS, [4, 3, 2, 1]), (FOUR_PAIRS[::-1], [1, 2, 3, 4]))
    for text in (once, renumbered):
        ranking = read_back(text.encode(encoding)).ranking
        assert [(row.competitor.name, row.boards) for row in ranking] == [(name, 6) for name in FOUR_PAIRS]


def as_pbn(strengths, names=FOUR_PAIRS, seed=None, day=2, title="The Cup"):
    boards = {number: deals(seed)[number] for number in (1, 2, 3)} if seed else {}
    results = howell(strengths, names, title=title, date=datetime.date(2024, 1, day), boards=boards)
    return write_results(results, score(results), "pbn")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("later", [{"day": 9}, {"day": 9, "seed": 2}, {"title": "The Final", "seed": 2}])
def test_pbn_files_that_are_joined_are_sessions(later, encoding):
    first = as_pbn([4, 3, 2, 1], seed=later.get("seed") and 1)
    data = (first + as_pbn([1, 2, 3, 4], FOUR_PAIRS[::-1], **later)).decode().encode(encoding)
    ranking = read_back(data).ranking
    assert [(row.competitor.name, row.boards) for row in ranking] == [(name, 6) for name in FOUR_PAIRS]
    assert [each.results.warnings for each in read_sessions(data, "x").sessions] == [(), ()]


@pytest.mark.parametrize("seed", [None, 1])
def test_pbn_of_two_rooms_that_played_the_same_deals_is_not_cut(seed):
    data = as_pbn([4, 3, 2, 1], seed=seed) + as_pbn([1, 2, 3, 4], seed=seed, title="Upstairs")
    assert several_sessions(data, "x") is None


def test_real_pbn_files_that_are_joined_read_as_they_do_apart():
    files = [shared(f"events/files/{name}.pbn").read_bytes() for name in ("ruter_ruter71", "ruter_sm1")]
    joined = read_sessions(both := b"\n".join(files), "x").sessions
    assert [each.results.lines for each in joined] == [read_results(data, "x").lines for data in files]
    assert any("another session seems" in each for each in read_results(both, "x").warnings)


def test_another_programs_strata_and_handicaps():
    extras = [
        f"<STRAT_NUMBER>{n}</STRAT_NUMBER><HANDICAP>{h}</HANDICAP>"
        for n, h in zip("1122", ("-1,5", "", "+.5", "x"), strict=True)
    ]
    about = "<STRATIFICATION><STRATIFICATION_TYPE>HIGHEST</STRATIFICATION_TYPE></STRATIFICATION>"
    listed = [f"{name}|{extra}" for name, extra in zip(FOUR_PAIRS, extras, strict=True)]
    results = read_results(foreign(listed, ((), [4, 3, 2, 1]), about=about).encode(), "x")
    assert results.conditions.handicaps == {ONE: -1.5, THREE: 0.5}
    assert results.conditions.lowest_stratum == {ONE: 0, TWO: 0, THREE: 1, FOUR: 1}
    assert results.conditions.basis is StrataBasis.HIGHER
    assert "pair 4: HANDICAP is 'x'" in results.warnings[0]


def test_a_bad_figure_in_a_list_of_players_names_its_line():
    with pytest.raises(InputError, match=r"list\.csv: line 3: the handicap is 'plus'"):
        read_grades(b"Name,Handicap\nAnn Ash,2\nBob Birch,plus\n", "list.csv")


@pytest.mark.parametrize(
    ("typed", "figures"),
    [
        ("10, 8,6.5", (10, 8, 6.5)),
        ("1,500; 500", (1500, 500)),
        ("1500,500", (1500, 500)),
        ("500/200", (500, 200)),
        (" ", ()),
    ],
)
def test_a_typed_list_of_figures(typed, figures):
    assert read_figures(typed, "the limits") == figures


def test_a_list_of_players_as_a_spreadsheet_saves_it():
    data = b"Name;Hcap;MPs\nAnn Ash;-2,5E+00;1.520,25\nBob Birch;n/a;12 000\nTotal;-2,5;13520,25\n"
    assert [(x.handicap, x.holding) for x in read_grades(data, "x")] == [(-2.5, 1520.25), (None, 12000)]


def test_a_slip_in_the_session_column_makes_no_further_session():
    sheet = "Session,Board,NS,EW,Score\n2,1,1,2,-50\n2,1,3,4,90\n1.0,1,1,2,-100\n{},1,3,4,90\n"
    read = read_sessions(sheet.format("01").encode(), "x")
    assert [each.results.lines[0].outcome.ns_score for each in read.sessions] == [-100, -50]
    with pytest.raises(InputError, match="x: line 5: the session is 'l'"):
        read_sessions(sheet.format("l").encode(), "x")
