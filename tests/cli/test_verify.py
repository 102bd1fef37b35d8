import re
from dataclasses import replace

import pytest

from benchmarks import verification_faults as faults
from station.bridge import SEATS
from station.formats import pbn_writer, usebio_writer
from station.scoring import score
from tests.support import shared_files
from tests.verify.evenings import evening, lines_of, played_with, scores_only, turned

N, E, S, W = SEATS
CLEAN = evening()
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
    assert (without["findings"], len(without["not_checked"])) == ([], 9)
    assert "--deals" in cli("verify", bare).out
    assert cli("verify", bare, "--deals", saved(CLEAN), "--json").json["findings"][0]["kind"] == "turned"


def test_the_wrong_deal_file(cli, saved):
    run = cli("verify", saved(CLEAN), "--deals", saved(evening(seed=2), "other.pbn"), "--json")
    assert [(each["kind"], each["board"]) for each in run.json["findings"]] == [("wrong_deal_file", None)]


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
