import re
from dataclasses import replace

import pytest

from benchmarks import verification_faults as faults
from station.bridge import SEATS, Markings, Vulnerability
from station.formats.deal_files import write_deals
from station.formats.results import pbn_writer, usebio_writer
from station.scoring import score
from tests.support.reference import shared_files
from tests.support.simulated_sessions import lines_of, played_with, scores_only, session, turned

N, E, S, W = SEATS
CLEAN = session()
TURNED = turned(CLEAN, 4, 1, range(5, 9))
SUIT_SIGN = re.compile(r"[♠♥♦♣]|\\u266")


@pytest.fixture
def saved(tmp_path):
    def save(results, name="night.pbn"):
        writer = usebio_writer if name.endswith(".xml") else pbn_writer
        (tmp_path / name).write_bytes(writer.write(results, score(results)))
        return tmp_path / name

    return save


@pytest.mark.parametrize("name", ["night.pbn", "night.xml"])
def test_a_turned_board(cli, saved, name):
    (finding,) = cli("verify", saved(TURNED, name), "--json").json["findings"]
    wanted = {"kind": "turned", "board": 4, "from_round": 5, "round_range": [5, 5], "to_round": None}
    assert finding.items() >= (wanted | {"quarter_turns": 1}).items()


def test_rounds_are_null_where_they_cannot_be_worked_out(cli, saved):
    (finding,) = cli("verify", saved(faults.without_order(TURNED), "night.xml"), "--json").json["findings"]
    assert (finding["from_round"], finding["round_range"], len(finding["lines"])) == (None, None, 4)


def test_a_swap_names_the_seats(cli, saved):
    results = played_with(CLEAN, 2, CLEAN.boards[2].deal.swapped(N, E), range(3, 9))
    assert cli("verify", saved(results), "--json").json["findings"][0]["seats"] == ["N", "E"]


def test_findings_on_one_line_name_its_pairs(cli, saved):
    one, other = lines_of(CLEAN, 2)[0], lines_of(CLEAN, 3)[1]
    wrong_score = replace(other, outcome=replace(other.outcome, ns_score=-other.outcome.ns_score))
    results = faults.with_lines(CLEAN, [faults.turned(one, 1), wrong_score])
    declarer, written = cli("verify", saved(results), "--json").json["findings"]
    assert (declarer["kind"], declarer["ns"], declarer["ew"]) == (
        "wrong_declarer",
        one.ns.number,
        one.ew.number,
    )
    assert declarer["suggested_declarer"] == one.outcome.declarer
    assert (written["kind"], written["expected_score_ns"]) == ("wrong_score", other.outcome.ns_score)


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_cards_are_shown_only_on_request(cli, saved, flags):
    plain = cli("verify", saved(TURNED), *flags)
    assert (plain.status, "from round 5" in plain.out) == (0, True)
    assert not SUIT_SIGN.search(plain.out)
    assert SUIT_SIGN.search(cli("verify", saved(TURNED), "--evidence", *flags).out)


def test_the_deals_may_come_from_another_file(cli, saved):
    bare = saved(replace(TURNED, boards={}), "night.xml")
    without = cli("verify", bare, "--json").json
    queried = [(each["kind"], each["board"], each["sure"]) for each in without["findings"]]
    assert (queried, len(without["not_checked"])) == ([("both_sides_make", 4, False)], 9)
    assert "--deals" in cli("verify", bare).out
    assert cli("verify", bare, "--deals", saved(CLEAN), "--json").json["findings"][0]["kind"] == "turned"


def test_the_wrong_deal_file(cli, saved):
    run = cli("verify", saved(CLEAN), "--deals", saved(session(seed=2), "other.pbn"), "--json")
    assert [(each["kind"], each["board"]) for each in run.json["findings"]] == [("wrong_deal_file", None)]


def sheet(path, lines):
    """A CSV without scores, which are then worked out."""
    rows = ["Board,NS,EW,Contract,By,Tricks,Lead"]
    for line in lines:
        result = line.outcome
        cells = (line.ns.number, line.ew.number, result.contract, result.declarer, result.tricks, result.lead)
        rows.append(",".join(map(str, (line.board, *cells))))
    path.write_text("\n".join(rows), encoding="utf-8")
    return path


def test_two_results_on_a_board_between_the_same_pairs_are_a_finding(cli, saved, tmp_path):
    results = session(size=3)
    slip = lines_of(results, 4)[2]
    night = sheet(tmp_path / "night.csv", faults.with_lines(results, [replace(slip, board=5)]).lines)
    (finding,) = cli("verify", night, "--deals", saved(results), "--json").json["findings"]
    wanted = {"kind": "wrong_board", "board": 5, "suggested_board": 4, "ns": slip.ns.number}
    assert finding.items() >= wanted.items()


def test_a_deal_files_vulnerability_does_not_make_the_scores_wrong(cli, tmp_path):
    odd = replace(CLEAN.boards[1], markings=Markings(N, Vulnerability.ALL))
    (tmp_path / "set.pbn").write_bytes(write_deals({**CLEAN.boards, 1: odd}.values(), "pbn"))
    run = cli("verify", sheet(tmp_path / "night.csv", CLEAN.lines), "--deals", tmp_path / "set.pbn", "--json")
    assert run.json["findings"] == []
    assert "set.pbn: the dealer or vulnerability of board 1" in run.err


def test_a_number_with_two_deals_is_not_checked(cli, saved, tmp_path):
    boards = [*CLEAN.boards.values(), session(seed=2).boards[3]]
    (tmp_path / "set.pbn").write_bytes(write_deals(boards, "pbn"))
    report = cli("verify", saved(CLEAN), "--deals", tmp_path / "set.pbn", "--json").json
    assert (report["findings"], [each["board"] for each in report["not_checked"]]) == ([], [3])


def test_a_deal_file_without_numbers_can_be_given_its_first(cli, saved, tmp_path):
    (tmp_path / "set.bri").write_bytes(write_deals(list(CLEAN.boards.values())[2:], "bri"))
    report = cli("verify", saved(CLEAN), "--deals", tmp_path / "set.bri", "--first-board", 3, "--json").json
    assert (report["findings"], [each["board"] for each in report["not_checked"]]) == ([], [1, 2])


def test_lines_with_only_a_score_are_listed(cli, saved):
    not_checked = cli("verify", saved(scores_only(CLEAN)), "--json").json["not_checked"]
    assert [(each["board"], len(each["lines"])) for each in not_checked] == [(n, 8) for n in range(1, 10)]


def test_unusable_files_get_one_line(cli, saved, tmp_path):
    cut = saved(CLEAN, "cut.xml")
    cut.write_bytes(cut.read_bytes()[:2000])
    for arguments in ([cut], [tmp_path / "absent.xml"], [saved(CLEAN), "--deals", cut]):
        run = cli("verify", *arguments, "--json")
        assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
        assert arguments[-1].name in run.err


@pytest.mark.parametrize("path", shared_files("events/files/*"))
def test_a_published_event_raises_little(cli, path):
    findings = cli("verify", path, "--json").json["findings"]
    assert sum(each["sure"] for each in findings if each["kind"] != "wrong_score") <= 1
    assert not any(each["sure"] for each in findings if "from_round" in each or each["board"] is None)


def test_a_sheet_is_verified_once_its_columns_and_alphabet_are_named(cli, tmp_path):
    sheet = tmp_path / "night.csv"
    sheet.write_bytes("4S,N,10,420,1,Żak,Łoś\n4S,N,10,450,1,Kos,Lis\n".encode("cp1250"))
    assert cli("verify", sheet).status == 2
    roles = "contract,declarer,tricks,score,board,ns,ew"
    findings = cli("verify", sheet, "--columns", roles, "--alphabet", "cp1250", "--json").json
    assert [(one["kind"], one["ns"]) for one in findings["findings"]] == [("wrong_score", "Kos")]
    assert {"ns": "Żak", "ew": "Łoś"} in findings["not_checked"][0]["lines"]
