from collections import Counter
from fractions import Fraction

import pytest
from defusedxml import ElementTree

from station.bridge import Fine, NotPlayed, Pair, Results
from station.formats.results_files import RESULT_FORMATS, write_results
from station.scoring import PRESETS, score
from tests.support import small_events
from tests.support.cases import case
from tests.support.published_events import load
from tests.support.reference import shared, shared_files

TRAVELLERS = {
    1: [("1", "4", "620"), ("2", "5", "170"), ("3", "6", "-100")],
    2: [("1", "5", "90"), ("2", "6", "120"), ("3", "4", "A6040")],
}


@pytest.fixture
def session(tmp_path):
    pairs = "".join(
        f"<PAIR><PAIR_NUMBER>{number}</PAIR_NUMBER><DIRECTION>{'NS' if number < 4 else 'EW'}</DIRECTION>"
        f"<PLAYER><PLAYER_NAME>[b]Player {number}</PLAYER_NAME></PLAYER></PAIR>"
        for number in range(1, 7)
    )
    boards = "".join(
        f"<BOARD><BOARD_NUMBER>{board}</BOARD_NUMBER>"
        + "".join(
            f"<TRAVELLER_LINE><NS_PAIR_NUMBER>{ns}</NS_PAIR_NUMBER><EW_PAIR_NUMBER>{ew}</EW_PAIR_NUMBER>"
            f"<SCORE>{written}</SCORE><NS_MATCH_POINTS>1</NS_MATCH_POINTS></TRAVELLER_LINE>"
            for ns, ew, written in lines
        )
        + "</BOARD>"
        for board, lines in TRAVELLERS.items()
    )
    path = tmp_path / "session.xml"
    path.write_text(
        '<USEBIO Version="1.2"><EVENT EVENT_TYPE="MP_PAIRS"><WINNER_TYPE>2</WINNER_TYPE>'
        f"<PARTICIPANTS>{pairs}</PARTICIPANTS>{boards}</EVENT></USEBIO>",
        encoding="utf-8",
    )
    return path


def test_the_json_has_recomputed_points_and_a_ranking_for_each_field(cli, session):
    run = cli("score", session, "--json")
    assert (run.status, run.err) == (0, "")
    keys = ("board", "section", "ns", "ew", "score_ns", "points_ns", "points_ew")
    assert [tuple(line[key] for key in keys) for line in run.json["lines"]] == [
        (1, "", "1", "4", 620, 4, 0),
        (1, "", "2", "5", 170, 2, 2),
        (1, "", "3", "6", -100, 0, 4),
        (2, "", "1", "5", 90, 0.5, 3.5),
        (2, "", "2", "6", 120, 3.5, 0.5),
        (2, "", "3", "4", None, 2.4, 0),
    ]
    keys = ("pair", "section", "direction", "place", "total", "percentage")
    assert [tuple(pair[key] for key in keys) for pair in run.json["ranking"]] == [
        ("2", "", "NS", 1, 5.5, 68.75),
        ("1", "", "NS", 2, 4.5, 56.25),
        ("3", "", "NS", 3, 2.4, 30),
        ("5", "", "EW", 1, 5.5, 68.75),
        ("6", "", "EW", 2, 4.5, 56.25),
        ("4", "", "EW", 3, 0, 0),
    ]


@pytest.mark.parametrize(
    ("flags", "points"),
    [
        (["--method", "butler"], 10),
        (["--method", "butler", "--butler-drop", "0"], 9),
        (["--method", "cross-imps"], 11),
        (["--method", "cross-imps", "--preset", "ebu"], 22 / 3),
        (["--method", "cross-imps", "--preset", "ebu", "--cross-imps", "total"], 22),
        (["--preset", "acbl"], 2),
        (["--preset", "acbl", "--scale", "two"], 4),
    ],
)
def test_flags_override_the_preset_and_the_file(cli, session, flags, points):
    report = cli("score", session, "--json", *flags).json
    assert report["lines"][0]["points_ns"] == points
    assert (report["ranking"][0]["percentage"] is None) == ("--method" in flags)


def test_a_rule_can_be_turned_off(cli, session):
    assert cli("score", session, "--json", "--no-session-average").json["lines"][-1]["points_ew"] == 1.6


@pytest.mark.parametrize("form", RESULT_FORMATS)
def test_our_own_export_brings_its_options_and_fines(cli, tmp_path, form):
    results = Results(tuple(small_events.board([620, 170, -100])), fines=(Fine(Pair("1"), Fraction(25)),))
    path = tmp_path / "export"
    path.write_bytes(write_results(results, score(results, PRESETS["acbl"]), form))

    def winner(*flags):
        run = cli("score", path, "--json", *flags)
        return next(
            (pair["total"], pair["fines"], run.err) for pair in run.json["ranking"] if pair["pair"] == "1"
        )

    assert winner() == (1.5, 0.5, "")
    assert winner("--preset", "default") == winner("--scale", "two") == (3, 1, "")
    total, fines, warning = winner("--method", "cross-imps")
    assert (total, fines) == (11, 0)
    assert "its fines are left out" in warning


def test_a_files_warnings_go_to_standard_error(cli, session):
    text = session.read_text(encoding="utf-8")
    session.write_text(text.replace("<EW_PAIR_NUMBER>6", "<EW_PAIR_NUMBER>5", 1), encoding="utf-8")
    run = cli("score", session, "--json")
    assert (run.status, len(run.json["lines"])) == (0, 6)
    assert "has 2 results on board 1" in run.err


def rows(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_the_ranking_is_a_table_in_which_names_stay_text(cli, session):
    printed = rows(cli("score", session).out)
    assert (
        printed.index("N-S ranking")
        < printed.index("1 2 N-S [b]Player 2 2 5.50 68.75")
        < printed.index("E-W ranking")
    )
    assert "Board 1" not in printed
    assert {"Board 1", "Board 2", "N-S ranking"} <= set(rows(cli("score", session, "--travellers").out))


def test_one_board_can_be_explained(cli, session):
    printed = rows(cli("score", session, "--board", 2, "--explain").out)
    assert "3 N-S 4 E-W 60% / 40% 2.4 0" in printed
    assert "Pair 3 N-S: Average plus is 60% of the top (2.4 out of 4)." in printed
    assert not {"Board 1", "N-S ranking"} & set(printed)
    first = cli("score", session, "--explain", "--json").json["lines"][0]
    assert (first["rule_ns"], first["why_ns"]) == ("matchpoints", "+620 beats 2 results: 4 out of 4.")


@pytest.mark.parametrize("fault", ["missing", "truncated", "empty", "no such board", "too many dropped"])
def test_unusable_input_is_one_line_and_status_2(cli, session, fault):
    flags = {"no such board": ["--board", 9], "too many dropped": ["--butler-drop", 100]}.get(fault, [])
    if fault == "missing":
        session.unlink()
    elif not flags:
        session.write_bytes(session.read_bytes()[: 500 if fault == "truncated" else 0])
    run = cli("score", session, "--json", *flags)
    assert (run.status, run.out, len(run.err.splitlines())) == (2, "", 1)
    assert ("butler_drop" if fault == "too many dropped" else session.name) in run.err


MAGIC_CONTEST = ["--award-imps", "1.5", "--cross-imps", "total", "--sit-outs", "all-boards"]
FLAGS = {"ruter": MAGIC_CONTEST, "salliere": ["--cross-imps", "factored-average"]}


@pytest.mark.parametrize(
    "path", [each for each in shared_files("events/files/*") if "2025" not in (each.id or "")]
)
def test_a_real_file_scores_as_its_published_event_does(cli, path):
    """tests/scoring/test_published.py holds these to the published figures, and names the quirks."""
    real = load(shared(f"events/published/{path.stem}.json"))
    # NZ Scorer counts a board that was not played as a score of 0, and we do not.
    expected = real.with_outcomes(lambda line: line["contract"] == "NP" and NotPlayed()).score()
    report = cli("score", path, "--json", *FLAGS.get(path.stem.split("_")[0], [])).json
    assert {
        (line["board"], line["ns"], line["ew"]): (line["points_ns"], line["points_ew"])
        for line in report["lines"]
    } == {
        (each.line.board, each.line.ns.number, each.line.ew.number): (
            number(each.points_ns),
            number(each.points_ew),
        )
        for each in expected.lines
    }
    assert {pair["pair"]: (pair["total"], pair["percentage"]) for pair in report["ranking"]} == {
        each.pair.number: (float(each.total), number(each.percentage)) for each in expected.ranking
    }


def number(points):
    return None if points is None else float(points)


def misses(report, path, tolerance):
    """The boards whose points, and the pairs whose percentage or place, differ from a USEBIO file's."""
    root = ElementTree.parse(path).getroot()
    ours = {(line["board"], line["ns"]): line for line in report["lines"]}
    boards = {
        board
        for element in root.iter("BOARD")
        for board in [int(element.findtext("BOARD_NUMBER"))]
        for line in element.iter("TRAVELLER_LINE")
        for side in ("NS", "EW")
        if abs(
            ours[board, line.findtext("NS_PAIR_NUMBER")][f"points_{side.lower()}"]
            - float(line.findtext(f"{side}_MATCH_POINTS"))
        )
        > tolerance
    }
    printed = {pair.findtext("PAIR_NUMBER"): pair for pair in root.iter("PAIR")}
    pairs = {
        pair["pair"]
        for pair in report["ranking"]
        if abs(pair["percentage"] - float(printed[pair["pair"]].findtext("PERCENTAGE"))) > tolerance
        or pair["place"] != int(printed[pair["pair"]].findtext("PLACE").rstrip("="))
    }
    assert len(printed) == len(report["ranking"])
    return boards, pairs


@pytest.mark.parametrize(("name", "tolerance"), [("realbridge-2025", 0.005), ("ebuscore-2025", 0.01)])
def test_a_real_file_reproduces_its_own_figures(cli, name, tolerance):
    # EBUScore rounds along the way.
    path = shared(f"events/files/{name}.xml")
    assert misses(cli("score", path, "--json").json, path, tolerance + 1e-9) == (set(), set())


def test_brian_leaves_its_short_board_unscaled(cli):
    path = shared("events/files/brian-2025-club.xml")
    report = cli("score", path, "--json").json
    boards, pairs = misses(report, path, 0.000005)
    assert (boards, len(pairs)) == ({21}, 12)

    # Undo Neuberg on that board, which has five results of six, and every percentage agrees.
    won, tops = Counter(), Counter()
    for line in report["lines"]:
        for side in ("ns", "ew"):
            points, short = line[f"points_{side}"], line["board"] == 21
            won[line[side]] += (points + 1) * 5 / 6 - 1 if short else points
            tops[line[side]] += 8 if short else 10
    for pair in ElementTree.parse(path).getroot().iter("PAIR"):
        name = pair.findtext("PAIR_NUMBER")
        assert 100 * won[name] / tops[name] == pytest.approx(float(pair.findtext("PERCENTAGE")), abs=1e-5)


def test_the_same_session_as_pbn_without_scores_gives_the_same_ranking(cli):
    usebio, pbn = (
        [
            (pair["pair"], pair["total"])
            for pair in cli("score", shared(f"events/files/{name}"), "--json").json["ranking"]
        ]
        for name in ("brian-2025-club.xml", "bridgewebs-2025-club.pbn")
    )
    assert pbn == usebio
    assert len(pbn) == 13


def test_the_columns_of_a_sheet_without_headings_may_be_named(cli, tmp_path):
    (path := tmp_path / "night.csv").write_bytes(case("travellers-no-headings.csv")[0])
    named = cli("score", path, "--columns", "board,ns,ew,contract,declarer,,ns_score,ew_score", "--json")
    assert [line["score_ns"] for line in named.json["lines"]] == [420, 450, -50]
    assert [cli("score", path, *more).status for more in ((), ("--columns", "board,pair"))] == [2, 2]


def test_letters_that_may_be_garbled_are_shown_with_the_remedy(cli, tmp_path):
    text = "Board,NS,EW,NS names,Score\n1,1,3,Łukasz & Bo,420\n1,2,4,,-50\n"
    (file := tmp_path / "night.csv").write_bytes(text.encode("cp1250"))
    assert "(£ukasz). If those letters are wrong, give --alphabet" in cli("score", file).err
    run = cli("score", file, "--alphabet", "cp1250", "--json")
    assert (run.err, run.json["ranking"][0]["names"]) == ("", ["Łukasz", "Bo"])
