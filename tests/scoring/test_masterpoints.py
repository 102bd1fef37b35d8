"""Masterpoints, against published awards and the rules worked by hand."""

from fractions import Fraction
from xml.etree import ElementTree

import pytest

from station.bridge import Pair, Results, Side
from station.formats.results.usebio_writer import Submission, write
from station.formats.results_files import read_results
from station.masterpoint_scales import masterpoint_scale
from station.scoring import ScoringOptions, Standing, score
from station.scoring.masterpoints import award_masterpoints, read_scales
from tests.support.reference import shared, shared_files
from tests.support.small_events import line

CLUB = masterpoint_scale("ebu-club")
PUBLISHED = [
    *shared_files("competitions/files/*_local_points.xml"),
    *shared_files("events/files/brian-2025-club.xml"),
    *shared_files("events/files/ebuscore-2025.xml"),
]


def listed(places, boards=24, side=None, section=""):
    """A list of a ranking, from its places or its length."""
    places = range(1, places + 1) if isinstance(places, int) else places
    return [
        Standing(Pair(str(n), side, section), place, False, 0, None, boards, 0, place, False, side)
        for n, place in enumerate(places, 1)
    ]


def both_ways(ns, ew, **more):
    return listed(ns, side=Side.NS, **more) + listed(ew, side=Side.EW, **more)


def awarded(ranking, in_use=None, scale=CLUB):
    return award_masterpoints(ranking, {"": in_use or ranking[0].boards}, scale)


def awards_in(usebio):
    """Each pair's award, by its players' names."""
    return {
        tuple(name.text for name in pair.iter("PLAYER_NAME")): pair.findtext(".//MASTER_POINTS_AWARDED")
        for pair in ElementTree.fromstring(usebio).iter("PAIR")
    }


@pytest.mark.parametrize("path", PUBLISHED)
def test_the_command_reproduces_every_published_award(cli, path):
    run = cli("score", path, "--masterpoints", "ebu-club", "--json")
    theirs = {
        names: int(points) if points else None for names, points in awards_in(path.read_bytes()).items()
    }
    assert {tuple(each["names"]): each["masterpoints"] for each in run.json["ranking"]} == theirs
    assert "Local Points" not in run.err


def test_our_usebio_has_ebuscores_awards_and_elements_in_its_order():
    theirs = shared("competitions/files/ebuscore_two_winner_local_points.xml").read_bytes()
    results = read_results(theirs, "theirs")
    submission = Submission("10", "A Director", "00000 000000", "director@example.org")
    ours = write(results, score(results, masterpoints=CLUB), submission)
    assert awards_in(ours) == awards_in(theirs)

    def values(data, path):
        optional = ("COUNTRY", "LABELS", "LABEL", "TOTAL_SCORE", "PROGRAM_NAME", "PROGRAM_VERSION")
        children = ElementTree.fromstring(data).find(path)
        return [(each.tag, (each.text or "").strip()) for each in children if each.tag not in optional]

    for path in ("CLUB", "EVENT", "EVENT/CONTACT", ".//PAIR[MASTER_POINTS]", ".//MASTER_POINTS"):
        assert values(ours, path) == values(theirs, path)


@pytest.mark.parametrize(
    ("ranking", "points"),
    [
        (listed(17), [36, 30, 24, 18, 12, 6]),
        (listed(6), [12, 6]),
        (listed(7), [12, 6]),
        (listed([1, 2, 3, 3, *range(5, 18)]), [36, 30, 21, 21, 12, 6]),
        (listed([1, 2, 2, 2, 5, 6]), [12, 6, 6, 6]),
        (both_ways(9, 9), [30, 20, 10] * 2),
        (both_ways(10, 9), [30, 20, 10] * 2),
        (both_ways(5, 5), [20, 10] * 2),
        (listed(12, boards=18), [24, 18, 12, 6]),
        (listed(12, boards=35), [24, 18, 12, 6]),
    ],
)
def test_the_club_scale(ranking, points):
    result = awarded(ranking)
    assert (list(result.points.values()), result.notes) == (points, [])


@pytest.mark.parametrize(
    ("ranking", "scale", "points"),
    [
        (listed(12, boards=12), "ebu-club", [18, 12, 6]),
        (listed(12, boards=17), "ebu-club", [18, 12, 6]),
        (listed(12, boards=36), "ebu-club", [36, 30, 24, 18, 12, 6]),
        (listed(54), "ebu-club", [100, 100, *range(96, 0, -6)]),
        (listed([1, 1, 1, 1, 5, 6, 7, 8]), "ebu-county", [18] * 4),
        (both_ways([1, 1, 1, 1, 5], 5), "ebu-club", [8] * 4 + [20, 10]),
        (listed([1, 2, 2, 4, 5, 6]), "ebu-district", [18, 9, 9]),
        (listed(6), "ebu-national", [48, 24]),
    ],
)
def test_an_award_by_an_unconfirmed_rule_says_so(ranking, scale, points):
    result = awarded(ranking, scale=masterpoint_scale(scale))
    assert list(result.points.values()) == points
    assert result.unconfirmed


@pytest.mark.parametrize(
    ("ranking", "in_use", "reason"),
    [
        (listed(5), 24, "2 full tables"),
        (both_ways(5, 4), 24, "4 full tables"),
        (listed(12, boards=11), 11, "11 boards"),
        (listed(12, boards=21), 31, "21 of the 31"),
    ],
)
def test_an_event_that_earns_nothing_says_why(ranking, in_use, reason):
    result = awarded(ranking, in_use)
    assert not result.points
    assert reason in result.withheld[0]


def test_exactly_seventy_per_cent_of_the_boards_is_enough():
    assert awarded(listed(12, boards=21), 30).points


def sections(separate):
    """Two sections of three tables, in which a higher number always does better."""
    lines = [
        line(board, Pair(str(ns), None, name), Pair(str(ew), None, name), ns_score, section=name)
        for name, bonus in (("A", 0), ("B", 5))
        for board in range(1, 19)
        for ns, ew, ns_score in ((6, 1, 400 + 10 * bonus), (5, 2, 200 + 10 * bonus), (4, 3, 50 + bonus))
    ]
    return score(Results(tuple(lines)), ScoringOptions(separate_sections=separate), CLUB).masterpoints


def test_sections_are_one_field_unless_they_are_scored_apart():
    assert sorted(sections(separate=False).points.values()) == [9, 9, 21, 21]
    assert sorted(sections(separate=True).points.values()) == [9, 9, 9, 9]


def test_another_federations_scale_needs_only_data():
    rule = {"step": 2, "least_tables": 2}
    scheme = {
        "unit": "Pips",
        "colour": "RED",
        "least_award": 1,
        "least_share_of_boards": "0",
        "one_winner": rule,
        "two_winners": rule,
        "bands": [{"from_boards": 1, "paid": "1/2", "cap": 5, "confirmed": True}],
        "scales": {"other": {"label": "Other", "level": "Club", "factor": "1", "confirmed": True}},
    }
    scale = read_scales({"other": scheme})["other"]
    assert scale.bands[0].paid == Fraction(1, 2)
    assert list(awarded(listed(6), scale=scale).points.values()) == [5, 4, 2]


def test_the_command_gives_null_and_the_reason_and_refuses_an_unknown_scale(cli, tmp_path):
    path = tmp_path / "short.csv"
    path.write_text("Board,NS,EW,Score\n1,1,2,420\n1,3,4,450\n")
    run = cli("score", path, "--masterpoints", "ebu-club", "--json")
    assert [each["masterpoints"] for each in run.json["ranking"]] == [None] * 4
    assert "2 full tables" in run.err
    assert "masterpoints" not in cli("score", path, "--json").json["ranking"][0]
    refused = cli("score", path, "--masterpoints", "acbl")
    assert (refused.status, "ebu-club" in refused.err) == (2, True)
