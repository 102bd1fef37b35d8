import pytest

LIBRARY = "Four pairs\n0,2,18,6,3,0\n4,1,1,4,2,2,4,3,3\n2,3,1,3,1,2,1,2,3\n\nBroken\n0,2,18,6,3,0\n"


def test_json_has_the_promised_keys(cli):
    printed = cli(
        *["movement", "relay", "--tables", 6, "--boards-per-round", 4, "--missing", 8, "--json"]
    ).json
    first, second = printed["seatings"][:2]
    assert first == {"round": 1, "table": 1, "ns": "1", "ew": "7", "boards": [1, 2, 3, 4], "copy": 1}
    assert (second["ns"], second["ew"]) == ("2", None)
    assert printed["relays"][0] == {"round": 1, "boards": [13, 14, 15, 16], "after_table": 3, "copy": 1}


def test_the_grid_shows_sharing_the_relay_and_the_switch(cli):
    out = cli("movement", "relay", "--tables", 6, "--boards-per-round", 4, "--one-winner", "--missing", 3).out
    for text in (
        "1 v 7  1-4*",
        "9 sits out",
        "boards 13-16 on the relay between tables 3 and 4",
        "arrow-switched",
    ):
        assert text in out


def test_a_suggestion_s_command_prints_that_movement(cli):
    for suggestion in cli("movement", "suggest", "--pairs", 29, "--one-winner", "--json").json["suggestions"]:
        seatings = cli(*suggestion["command"].split()[1:], "--json").json["seatings"]
        assert len({at[side] for at in seatings for side in ("ns", "ew")} - {None}) == 29
        assert max(at["boards"][-1] for at in seatings if at["boards"]) == suggestion["boards_in_play"]
    assert "the box lacks boards 25-27" in cli("movement", "suggest", "--pairs", 18, "--box", 24).out


def test_a_library_is_listed_and_used(cli, tmp_path):
    path = tmp_path / "PSMovements.txt"
    path.write_text(LIBRARY, encoding="utf-8")
    listed = cli("movement", "file", path)
    assert "Four pairs" in listed.out
    assert "movement 2, Broken, cannot be used: line 7" in listed.err
    assert cli("movement", "file", path, "--json").json["faulty"][0]["number"] == 2
    used = cli("movement", "file", path, "--number", 1, "--boards-per-round", 2, "--rounds", 2, "--json").json
    assert [at["boards"] for at in used["seatings"]] == [[1, 2], [1, 2], [3, 4], [3, 4]]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("mitchell --tables 6 --boards-per-round 4", "choose relay or skip"),
        ("mitchell --tables 0 --boards-per-round 4", "2 to 100 tables"),
        ("mitchell --tables 5", "--boards-per-round"),
        ("howell --tables 4 --boards-per-round 4 --two-winners", "only have one winner"),
        ("waltz --tables 5", "is not a movement"),
        ("suggest", "--pairs"),
        ("file", "PSMovements.txt"),
        ("file absent.txt", "no such file"),
    ],
)
def test_unusable_input_is_one_line_and_status_2(cli, arguments, cause):
    run = cli("movement", *arguments.split(), "--json")
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert cause in run.err
