"""Competitions, ladders, handicaps and strata in the club's data."""

import datetime
from fractions import Fraction

import pytest

from station.bridge import Method, Pair, Player
from station.bridge.conditions import StrataBasis
from station.errors import ConflictError, InputError
from station.formats.session_files import read_sessions
from station.scoring import ScoringOptions
from station.scoring.competition import Combine
from station.scoring.entrants import Attendance
from station.scoring.handicaps import HandicapScheme, HandicapSource
from station.scoring.ladder import LadderRules
from station.scoring.ties import TieStep
from station.settings import load_settings
from station.store.condition_facts import PairGraded
from station.store.journal import By
from station.store.session_facts import Described, Phase
from station.workflows.competitions import changes, documents
from station.workflows.competitions.imports import import_competition
from station.workflows.competitions.standings import StandingsCache
from station.workflows.people import grades, membership
from station.workflows.play import conditions, entry, imports, pair_names, regulars, setup
from station.workflows.review import history
from station.workflows.state import summaries
from station.workflows.state.actions import ReasonNeededError
from station.workflows.state.club import Club
from tests.support.hall import turned
from tests.support.reference import shared
from tests.support.small_sessions import FOUR_PAIRS, howell, players
from tests.support.teams_hall import start_teams, totals

ONE, TWO, THREE, FOUR = map(Pair, "1234")
MEMBERS = [player for names in FOUR_PAIRS for player in players(names)]


@pytest.fixture
def club(tmp_path):
    with Club.open(tmp_path) as opened:
        membership.add_members(opened, By(), MEMBERS)
        yield opened


def day(week):
    return datetime.date(2024, 1, 2) + datetime.timedelta(weeks=week)


def held(club, week, strengths=(4, 3, 2, 1), names=FOUR_PAIRS, method=Method.MATCHPOINTS, **details):
    results = howell(strengths, names, title=f"Week {week}", date=day(week), **details)
    file = imports.ResultsFile("week", results, ScoringOptions(method=method), {})
    return imports.import_session(club, By(), file)[0].subject


def tuesday(club, week, *, end=True, **choices):
    """Start the regular session, and play it with the usual pairs and the usual result."""
    described = Described(title="Tuesday", date=day(week))
    chosen = regulars.StartChoices(
        described, "default", Method.MATCHPOINTS, None, 24, remember=True, **choices
    )
    session = regulars.start(club, By(), chosen)[0].subject
    imports.merge_results(
        club, By(), session, imports.ResultsFile("x", howell((4, 3, 2, 1)), ScoringOptions(), {})
    )
    if end:
        setup.set_phase(club, By(), session, Phase.PROVISIONAL)
    return session


def made(club, *sessions, is_ladder=False):
    return changes.create(club, By(), "The Cup", is_ladder=is_ladder, sessions=sessions)[0].subject


def table(standings):
    return [row for each in standings.bulletin.lists for row in each.rows]


def attendance(club, session, pair):
    return Attendance(session, club.session(session).pair_ids[pair])


def test_a_correction_a_renaming_and_a_discarded_session_flow_through(club):
    first, second = held(club, 1), held(club, 2)
    ladder, cache = made(club, first, second, is_ladder=True), StandingsCache(club)
    before = cache.of(ladder)
    assert (before.ladder.rungs[0].name, before.ladder.rungs[0].score) == ("Ann Ash", Fraction(250, 3))
    assert cache.of(ladder) is before
    entry.correct_line(club, By(reason="Agreed"), first, 1, entry.Correction(result="1430"))
    assert cache.of(ladder).ladder.rungs[0].score == Fraction(275, 3)
    membership.edit_member(club, By(), 1, Player("Ann Ashe"), club.members().member(1).revised)
    assert cache.of(ladder).ladder.rungs[0].name == "Ann Ashe"
    setup.discard(club, By(), second)
    assert cache.of(ladder).ladder.rungs[0].score == 100


def test_a_session_is_scored_once_even_across_a_restart(tmp_path, monkeypatch):
    with Club.open(tmp_path) as club:
        first, second = held(club, 1), held(club, 2, (1, 2, 3, 4), boards_a_round=2)
        cup = made(club, first, second)
        before = StandingsCache(club).of(cup)
        entry.correct_line(club, By(reason="Agreed"), first, 1, entry.Correction(result="1430"))
    scored, summarise = [], summaries.summarise
    monkeypatch.setattr(
        summaries, "summarise", lambda key, *rest: scored.append(key) or summarise(key, *rest)
    )
    with Club.open(tmp_path) as club:
        after = StandingsCache(club).of(cup)
    assert scored == [first]
    assert after.summaries[1] == before.summaries[1]
    assert after.summaries[0] != before.summaries[0]


def test_a_regular_session_feeds_a_ladder_between_two_dates_once_play_has_ended(club):
    weeks = [tuesday(club, week, end=week != 4) for week in range(1, 6)]
    ladder, cache = made(club, is_ladder=True), StandingsCache(club)
    changes.set_feed(club, By(), ladder, [1], day(2), day(4))
    changes.set_ladder_rules(club, By(), ladder, LadderRules(points=(Fraction(10),)))
    assert cache.of(ladder).ladder.rungs[0].score == 20
    assert "is in play" in cache.of(ladder).cautions[0]
    setup.set_phase(club, By(), weeks[3], Phase.PROVISIONAL)
    assert cache.of(ladder).ladder.rungs[0].score == 30
    changes.weigh_session(club, By(), ladder, weeks[1], Fraction(0))
    assert cache.of(ladder).ladder.rungs[0].score == 20


def test_a_settled_substitute_can_be_given_to_another_pair_and_taken_back(club):
    first = held(club, 1)
    second = held(club, 2, names=("Ann Ash & Sam Stand", "Bob Birch & Tim Tall", *FOUR_PAIRS[2:]))
    cup, cache, regular = made(club, first, second), StandingsCache(club), attendance(club, first, ONE)

    def stand_ins():
        return [
            one.player.name for row in cache.of(cup).overall.ranking for one in row.competitor.substitutes
        ]

    assert len(cache.of(cup).overall.doubts) == 2
    changes.settle(club, By(), cup, attendance(club, second, ONE), regular)
    assert (stand_ins(), cache.of(cup).overall.doubts) == (["Sam Stand"], ())
    changes.settle(club, By(), cup, attendance(club, second, TWO), regular)
    assert stand_ins() == ["Tim Tall"]
    changes.unsettle(club, By(), cup, attendance(club, second, TWO))
    assert len(cache.of(cup).overall.doubts) == 2
    with pytest.raises(InputError, match="earlier session"):
        changes.settle(club, By(), cup, regular, attendance(club, second, TWO))


def test_a_session_scored_by_imps_cannot_join_one_at_matchpoints(club):
    cup = made(club, held(club, 1))
    with pytest.raises(InputError, match="Week 2 is scored as pairs, by IMPs"):
        changes.add_sessions(club, By(), cup, [held(club, 2, method=Method.BUTLER)])


def test_the_usebio_of_a_competition_is_imported_to_the_same_ranking(club):
    first = held(club, 1, boards_a_round=2)
    second = held(
        club, 2, (1, 2, 3, 4), (FOUR_PAIRS[3], "Ann Ash & Sam Stand", "Ed Elm & Ivy Ink", FOUR_PAIRS[1])
    )
    conditions.set_handicaps(club, By(), second, HandicapSource.TYPED, HandicapScheme())
    conditions.grade_pair(club, By(), second, PairGraded(pair=1, handicap=Fraction(30)))
    cup, cache = made(club, first, second), StandingsCache(club)
    changes.settle(club, By(), cup, attendance(club, second, TWO), attendance(club, first, ONE))
    changes.set_combining(club, By(), cup, Combine.SESSIONS, 1)
    changes.weigh_session(club, By(), cup, first, Fraction(50))
    changes.set_carry_over(club, By(), cup, attendance(club, second, FOUR), Fraction(5, 2))
    data, name = documents.make_document(club, cache.of(cup), "usebio", load_settings().club)
    again = import_competition(club, By(), "Again", read_sessions(data, name))[0].subject
    assert len(table(cache.of(cup))) == 10
    assert cache.of(again).bulletin == cache.of(cup).bulletin


def test_rolling_handicaps_are_pinned_at_the_start_and_carried_to_the_next_week(club):
    grades.grade_members(club, By(), {7: {"handicap": Fraction(6)}})
    weeks = [tuesday(club, 1, handicaps=HandicapSource.ROLLING), *(tuesday(club, week) for week in (2, 3, 4))]
    assert club.session(weeks[2]).conditions.handicaps == {ONE: 0, TWO: 0, THREE: 0, FOUR: 3}
    rolled = {ONE: Fraction("-33.33"), TWO: 0, THREE: 0, FOUR: Fraction("33.33")}
    assert club.session(weeks[3]).conditions.handicaps == rolled
    entry.correct_line(club, By(reason="Agreed"), weeks[0], 1, entry.Correction(result="1430"))
    assert club.session(weeks[3]).conditions.handicaps == rolled
    conditions.pin_again(club, By(), weeks[3])
    assert club.session(weeks[3]).conditions.handicaps[ONE] == Fraction("-38.89")


def test_strata_follow_the_players_and_a_change_is_in_the_history(club):
    grades.grade_members(club, By(), {member: {"holding": Fraction(100 * member)} for member in range(1, 7)})
    session = held(club, 1)
    conditions.set_strata(club, By(), session, [Fraction(500), Fraction(200)], StrataBasis.AVERAGE)
    assert club.session(session).conditions.lowest_stratum == {ONE: 2, TWO: 1, THREE: 0, FOUR: 0}
    pair_names.name_pairs(club, By(), session, {club.session(session).pair_ids[ONE]: ["Ann Ash", "Flo Fir"]})
    assert club.session(session).conditions.lowest_stratum[ONE] == 1
    setup.set_phase(club, By(), session, Phase.FINAL)
    ineligible = PairGraded(pair=club.session(session).pair_ids[TWO], eligible=False)
    with pytest.raises(ReasonNeededError):
        conditions.grade_pair(club, By(), session, ineligible)
    action = conditions.grade_pair(club, By(reason="A visitor"), session, ineligible)[0].action
    assert club.session(session).conditions.ineligible == {TWO}
    history.undo(club, By(reason="A slip"), session, action)
    assert club.session(session).conditions.ineligible == set()


def test_no_tie_is_split_until_play_has_ended(club):
    session = tuesday(club, 1, end=False)
    conditions.set_ties(club, By(), session, 3)
    assert club.session(session).scores.splits == ()
    setup.set_phase(club, By(), session, Phase.PROVISIONAL)
    [split] = club.session(session).scores.splits
    assert (split.step, split.tied) == (TieStep.MUTUAL, (THREE, TWO))


def test_lots_are_drawn_for_each_place_in_turn(club):
    session = held(club, 1, (1, 1, 1, 1))
    conditions.set_ties(club, By(), session, 2)
    for winner in (THREE, FOUR):
        conditions.record_lot(club, By(), session, club.session(session).pair_ids[winner])
    placed = [(each.pair, each.place_label) for each in club.session(session).scores.ranking]
    assert placed == [(THREE, "1"), (FOUR, "2"), (ONE, "3="), (TWO, "3=")]
    with pytest.raises(ConflictError, match="not in a tie that needs lots"):
        conditions.record_lot(club, By(), session, club.session(session).pair_ids[ONE])


def test_teams_are_followed_by_their_players_and_their_victory_points_are_added(club):
    nights = []
    for shift in (0, 1):
        hall = start_teams(club, "american-whist", 3, 2)
        names = {
            hall.now.pair_ids[pair]: [
                f"Player {(int(pair.number) + shift) % 3} {pair.side} {seat}" for seat in "ab"
            ]
            for pair in hall.now.players
        }
        hall.do(pair_names.name_pairs, names)
        hall.play(held=lambda board, at: turned(board) if at.table == 1 else None)
        hall.end()
        nights.append(hall.now)
    overall = StandingsCache(club).of(made(club, *(night.id for night in nights))).overall
    first, second = map(totals, nights)
    expected = {one: first[one] + second[other] for one, other in zip("123", "312", strict=True)}
    assert {row.number.number: row.total for row in overall.ranking} == expected
    assert len(set(expected.values())) > 1
    assert overall.doubts == ()


def test_teams_that_a_file_gives_without_pairs_count_in_a_competition_and_a_ladder(club):
    file = imports.ResultsFile.read(
        shared("competitions/files/ruter_swiss_teams.pbn").read_bytes(), "swiss.pbn"
    )
    sessions = [imports.import_session(club, By(), file)[0].subject for _ in range(2)]
    alone, cache = totals(club.session(sessions[0])), StandingsCache(club)
    overall = cache.of(made(club, *sessions)).overall
    assert {row.number.number: row.total for row in overall.ranking} == {
        n: 2 * vps for n, vps in alone.items()
    }
    ladder = made(club, *sessions, is_ladder=True)
    changes.set_ladder_rules(club, By(), ladder, LadderRules(points=(Fraction(10),)))
    assert [rung.score for rung in cache.of(ladder).ladder.rungs[:4]] == [20] * 4


def test_players_from_files_are_followed_by_number_whether_or_not_they_are_members(club):
    membership.add_members(club, By(), [Player("Mo Moss", "77")])
    first = held(club, 1, names=("Mo Moss & Jo Lee #0123", "Kim Kay #5 & Al Aye", *FOUR_PAIRS[2:]))
    second = held(club, 2, names=("M. Moss #77 & Joanna Lee #123", "Kim Kay & Al Aye", *FOUR_PAIRS[2:]))
    overall = StandingsCache(club).of(made(club, first, second)).overall
    assert (len(overall.ranking), overall.doubts) == (4, ())
