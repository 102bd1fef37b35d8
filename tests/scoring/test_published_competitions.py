"""Real events over two sessions, in strata and with handicaps, recomputed from their travellers."""

import json
from fractions import Fraction

import pytest

from station.bridge import Adjusted, Artificial, Assigned, Pair, Played, Results, Side, TravellerLine
from station.bridge.conditions import Conditions, StrataBasis, Stratum
from station.scoring import score
from station.scoring.strata import rank_in_strata, stratum_for
from tests.support.reference import shared
from tests.support.small_sessions import players, saved


def published(name):
    text = shared(f"competitions/published/{name}.json").read_text(encoding="utf-8")
    return json.loads(text, parse_float=Fraction)


def outcome(line):
    if "award" not in line:
        return Played(int(line["score_ns"]))
    real = line["score_ns"] is not None and Assigned(((Fraction(1), line["score_ns"]),))
    return Adjusted(
        *(real if percent is None else Artificial(Fraction(percent)) for percent in line["award"])
    )


def results_of(lines, pair_of, **details):
    return Results(
        tuple(TravellerLine(x["board"], pair_of(x["ns"]), pair_of(x["ew"]), outcome(x)) for x in lines),
        **details,
    )


def seated(seat):
    number = seat.rstrip("NSEW")
    return Pair(number, Side(seat[-2:]) if number != seat else None)


def two_sessions(event, folder):
    """Each session's file, in which a pair has the number of its seat and only its names say who it is."""
    for session in (1, 2):
        seats = {entry: seated(its["seats"][session - 1]) for entry, its in event["totals"].items()}
        named = {pair: players(f"{entry} A & {entry} B") for entry, pair in seats.items()}
        lines = [line for line in event["lines"] if line["session"] == session]
        yield saved(folder, f"{session}.xml", results_of(lines, seats.get, players=named))


@pytest.mark.parametrize(
    ("flight", "within", "factor", "quirks"),
    [
        ("a", 0.01, 1, set()),
        # The publisher factors its totals up to the top of nine full tables, where eight played.
        ("b", 0.01, 8 / 7, set()),
        # The publisher has boards 1-3 twice for two pairs, and rounds an average before it awards it.
        ("c", 0.025, 1, {"1", "2"}),
    ],
)
def test_two_sessions_weighted_equally(cli, tmp_path, flight, within, factor, quirks):
    event = published(f"acblscore_two_session_{flight}")
    run = cli("score", *two_sessions(event, tmp_path), "--combine", "sessions", "--json")
    ours = {row["names"][0].split()[0]: row for row in run.json["ranking"]}
    theirs = event["totals"]
    assert ours.keys() == theirs.keys()
    assert {e for e in ours if abs(ours[e]["percentage"] - theirs[e]["percent"]) > within} == quirks
    # A total is of 864 matchpoints at most, so that it may be 8.64 times as far out.
    assert {e for e in ours if abs(factor * ours[e]["total"] - theirs[e]["total"]) > 8.64 * within} == quirks
    placed = {entry: its["overall_places"]["1"] for entry, its in theirs.items() if its["overall_places"]}
    assert len(placed) >= 4
    assert {entry: ours[entry]["place"] for entry in placed} == placed


@pytest.mark.parametrize(
    ("name", "by_direction", "overall"),
    [
        ("acblscore_49er", 8, 0),
        ("acblscore_novice", 8, 0),
        ("acblscore_299er", 10, 0),
        ("acblscore_open", 7, 0),
        ("acblscore_199er", 6, 0),
        ("acblscore_newcomer_tie", 3, 0),
        ("rsvp_club_championship", 28, 28),
        ("bridgenet_two_section_strata", 37, 18),
    ],
)
def test_places_by_stratum(name, by_direction, overall):
    event = published(name)
    pairs = {entry: Pair(entry, Side(its["field"])) for entry, its in event["totals"].items()}
    conditions = Conditions(
        strata=tuple(Stratum(str(limit)) for limit in event["strata"]),
        lowest_stratum={pairs[entry]: its["stratum"] - 1 for entry, its in event["totals"].items()},
        ineligible=frozenset(pairs[e] for e, its in event["totals"].items() if its.get("eligible") is False),
    )
    ranked = rank_in_strata(score(results_of(event["lines"], pairs.get)).ranking, conditions)
    for column, ours, count in (
        ("section_places", "in_field", by_direction),
        ("overall_places", "overall", overall),
    ):
        compared = [
            (place, getattr(row, ours)[int(stratum) - 1][0])
            for row in ranked
            for stratum, place in event["totals"][row.scratch.pair.number][column].items()
        ]
        assert len(compared) == count
        assert [each for each in compared if each[0] != each[1]] == []


def test_a_stratum_follows_from_the_average_holding():
    event = published("rsvp_club_championship")
    totals, ceilings = event["totals"].values(), event["strata"][1:]
    ours = [1 + stratum_for(its["holdings"], ceilings, StrataBasis.AVERAGE) for its in totals]
    assert ours == [its["stratum"] for its in totals]


def test_nz_scorer_adds_half_of_the_handicap_that_it_prints(cli):
    theirs = published("nzscorer_handicap")["totals"]
    ranking = cli("score", shared("events/files/nzscorer_handicap_pairs.xml"), "--json").json["ranking"]
    assert len(ranking) == 18
    for row in ranking:
        its = theirs[row["pair"].replace(" ", "")]
        assert row["percentage"] == pytest.approx(float(its["scratch"]), abs=0.01)
        assert row["with_handicap"] == pytest.approx(float(its["percent"]), abs=0.011)
        assert row["place"] == its["place"]
