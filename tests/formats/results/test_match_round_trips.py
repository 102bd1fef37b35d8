"""What the station writes of teams and a Swiss reads back to the same matches and the same ranking."""

import random
import re
from dataclasses import replace
from fractions import Fraction

import pytest
from defusedxml.ElementTree import fromstring

from station.bridge import (
    AVERAGE_MINUS,
    AVERAGE_PLUS,
    Adjusted,
    Assigned,
    Bye,
    EventKind,
    Fine,
    Match,
    Method,
    NotPlayed,
    Pair,
    Played,
    Player,
    Results,
    TravellerLine,
)
from station.errors import InputError
from station.formats.results.entry_numbers import renumbered
from station.formats.results.usebio_sessions import write_sessions
from station.formats.results_files import RESULT_FORMATS, read_with_options, write_ranking, write_results
from station.formats.session_files import FileSession, read_sessions
from station.masterpoint_scales import masterpoint_scale
from station.scoring import BoardScoring, MatchOptions, Scale, ScoringOptions, score
from station.scoring.competition import CompetitionRules, rank_overall
from station.scoring.entrants import Attendance, match_entrants
from station.workflows.competitions.from_files import AskedConditions, FileSeries
from station.workflows.competitions.imports import overall_in
from tests.support.small_matches import both_tables, table, team, teams_event

SCORES = [-620, -420, -140, -100, 50, 100, 110, 170, 420, 450, 980]
WEIGHTED = Assigned(((Fraction(1, 3), 420), (Fraction(2, 3), -50)))


def at_imps(**matches):
    return ScoringOptions(method=Method.CROSS_IMPS, matches=MatchOptions(**matches))


def round_robin(boards=6, first_boards=(1, 7, 13), kind=EventKind.TEAMS):
    chance, lines = random.Random(3), []
    rounds = [[(1, 2), (3, 4)], [(3, 1), (2, 4)], [(1, 4), (2, 3)]]
    for round, (meetings, first) in enumerate(zip(rounds, first_boards, strict=True), 1):
        for home, away in meetings:
            lines += both_tables(home, away, *(chance.choices(SCORES, k=boards) for _ in "oc"), first, round)
    named = {
        pair: (Player(f"Ann {n}{pair.side}", f"0{n}"), Player(f"Bo <{n}> {pair.side}"))
        for n in range(1, 5)
        for pair in team(n).pairs
    }
    return teams_event(lines, 4, kind, players=named)


def with_mishaps():
    """Awards, a fouled board, a missing table, a second result, a fine, a bye, an award and a carry-over."""
    results = round_robin()
    lines = list(results.lines)
    rulings = [Adjusted(AVERAGE_PLUS, AVERAGE_MINUS), Adjusted(WEIGHTED, Assigned.single(50)), NotPlayed()]
    lines[:3] = [replace(line, outcome=outcome) for line, outcome in zip(lines, rulings, strict=False)]
    lines[3] = replace(lines[3], group=1)
    fifth = replace(team(5), name='The "Aces" & co', others=(Player("Reserve", "007"),))
    return replace(
        results,
        lines=(*lines[:-4], *table(1, 2, [90], first_board=5), *table(1, 1, [90], first_board=30)),
        teams=(*results.teams, fifth),
        matches=(
            Match(4, team(1), fifth, vps=(Fraction(12), Fraction(8, 3))),
            Match(4, team(2), team(3), points=(Fraction(9), Fraction(2)), length=4, half=True, triangle=True),
            Match(5, team(2), team(4), (19, 20)),
        ),
        byes=(Bye(1, fifth), Bye(2, fifth, Fraction(7, 2))),
        fines=(Fine(team(3).pairs[1], Fraction(1, 2), "Slow play"),),
        carry_overs={team(4): Fraction(-5, 3)},
    )


def swiss_pairs():
    chance, lines = random.Random(4), []
    for round, seats in enumerate(["123456", "314562", "247135"], 1):
        for ns, ew in zip(seats[::2], seats[1::2], strict=True):
            outcomes = enumerate(chance.choices(SCORES, k=5), 1)
            lines += [TravellerLine(n, Pair(ns), Pair(ew), Played(one), round=round) for n, one in outcomes]
    byes = Bye(1, Pair("7")), Bye(2, Pair("7")), Bye(3, Pair("6"))
    return Results(
        tuple(lines), kind=EventKind.SWISS_PAIRS, byes=byes, matches=(Match(4, Pair("8"), Pair("1")),)
    )


EVENTS = {
    "round robin": (round_robin(), at_imps(vps="wbf-discrete")),
    "mishaps": (with_mishaps(), at_imps(split_ties=True, bye_percent=55)),
    "own table": (round_robin(), at_imps(vps="0:10-10,5:12-8,99:15-4.5")),
    "no victory points": (round_robin(), at_imps(vps="none")),
    "board-a-match": (
        round_robin(),
        replace(at_imps(board_scoring=BoardScoring.POINT_A_BOARD), scale=Scale.ONE),
    ),
    "redealt Swiss": (round_robin(first_boards=(1, 1, 1), kind=EventKind.SWISS_TEAMS), at_imps()),
    "Swiss pairs": (swiss_pairs(), ScoringOptions()),
    "Swiss pairs at Butler": (swiss_pairs(), ScoringOptions(method=Method.BUTLER)),
}


def figures(results, options):
    scores = score(results, options)
    return (
        results.kind,
        [(row.contestant, row.place, row.total) for row in scores.matches.ranking],
        [(each.match.round, each.match.contestants, each.home, each.away) for each in scores.matches.matches],
        [(row.pair, row.total) for row in scores.ranking],
        scores.matches.problems,
    )


@pytest.mark.parametrize("name", EVENTS)
def test_a_competition_reads_back_the_same_though_its_entries_change_numbers(name):
    def table(overall):
        return sorted(
            (row.number.number, row.place, row.total, [x.score for x in row.competitor.performances.values()])
            for row in overall.ranking
        )

    first, options = EVENTS[name]
    moved = {Pair(str(number)): str(number % 8 + 1) for number in range(1, 9)}
    second = renumbered(replace(first, lines=first.lines[5:]), moved, set())
    sessions = [FileSession("", results, options) for results in (first, second)]
    scored = FileSeries(sessions, AskedConditions()).scored()
    summaries = [summary for _, _, summary in scored]
    rules = CompetitionRules(weights={1: Fraction(50)}, carry_overs={Attendance(1, 2): Fraction(3, 2)})
    overall = rank_overall(summaries, match_entrants(summaries), rules)
    data = write_sessions("The Shield", [each[:2] for each in scored], overall)
    back = read_sessions(data, "shield.xml")
    assert table(overall_in(back)) == table(overall)
    assert [(each.options, each.results.warnings) for each in back.sessions] == [(options, ())] * 2
    if first.teams:
        assert back.sessions[1].results.players.items() >= first.players.items()
    with pytest.raises(InputError, match="import it under Competitions"):
        read_with_options(data, "shield.xml")


@pytest.mark.parametrize("format", RESULT_FORMATS)
@pytest.mark.parametrize("name", EVENTS)
def test_an_event_reads_back_the_same(name, format):
    results, options = EVENTS[name]
    back, its_options = read_with_options(write_results(results, score(results, options), format), "back")
    assert (its_options, back.warnings) == (options, ())
    assert figures(back, its_options) == figures(results, options)
    assert [(one.name, back.players_of(one)) for one in back.teams] == [
        (one.name, results.players_of(one)) for one in results.teams
    ]


@pytest.mark.parametrize("name", sorted(EVENTS.keys() - {"mishaps", "own table"}))
def test_usebio_gives_the_same_ranking_to_a_program_that_ignores_our_notes(name):
    results, options = EVENTS[name]
    written = write_results(results, score(results, options), "usebio")
    back, its_options = read_with_options(re.sub(rb"<\?bridge-station.*?\?>", b"", written), "bare.xml")
    played = score(replace(results, byes=()), options).matches
    assert {row.contestant.label: row.total for row in score(back, its_options).matches.ranking} == {
        row.contestant.label: row.total for row in played.ranking
    }


@pytest.mark.parametrize("format", RESULT_FORMATS)
def test_totals_alone_and_a_fine_on_a_team_without_lines_read_back(format):
    match = Match(1, team(1), team(2), points=(Fraction(25), Fraction(8)), length=8)
    results = teams_event([], matches=(match,), fines=(Fine(team(2).pairs[0], Fraction(1)),))
    back, options = read_with_options(write_results(results, score(results, at_imps()), format), "back")
    assert [float(row.total) for row in score(back, options).matches.ranking] == [15.75, 3.25]


def test_usebio_has_the_elements_that_the_federation_reads():
    lines = both_tables(1, 2, [420, 100], [-50, 140]) + both_tables(3, 1, [90], [90], 3, 2)
    results = teams_event(lines, 3)
    scores = score(results, at_imps(vps="wbf-discrete"), masterpoint_scale("ebu-club"))
    event = fromstring(write_results(results, scores, "usebio")).find("EVENT")
    said = [event.findtext(tag) for tag in ("BOARD_SCORING_METHOD", "MATCH_SCORING_METHOD", "BOARDS_PLAYED")]
    assert (event.get("EVENT_TYPE"), said) == ("TEAMS", ["IMPS", "VPS", "3"])
    winner, match = event.find("SESSION/PARTICIPANTS/TEAM"), event.find("SESSION/MATCH")
    assert [each.text for each in winner][:3] == ["26", "2", "1"]
    assert [each.text for each in match][:7] == ["1", "1", "2", "1", "2", "16", "4"]
    assert [each.text for each in match.iter("IMPS")] == ["10", "-1"]
    assert [each.text for each in match.iter("DIRECTION")] == ["NS", "EW"] * 2


def test_the_ranking_as_a_sheet_is_of_the_teams():
    results = teams_event(both_tables(1, 2, [420], [-50]))
    results = replace(results, teams=(results.teams[0], replace(results.teams[1], name="=Aces")))
    rows = write_ranking(results, score(results, at_imps(vps="none"))).decode("utf-8-sig").splitlines()
    assert (rows[0][:16], rows[0][-10:]) == ("Place,Team,Name,", "Total IMPs")
    assert rows[1:] == ["1,1,,,,,,1,1,0,0,0,10", "2,2,'=Aces,,,,,1,0,0,0,0,0"]
