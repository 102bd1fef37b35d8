"""Run a made-up club through the workflows, so that its journal holds every kind of fact."""

import datetime
import random
import time
from dataclasses import replace
from fractions import Fraction

from drivers.bridgemate.connector import Connector
from drivers.bridgemate.simulator import ConnectorStandIn, TableBoard
from station.bridge import (
    EventKind,
    Markings,
    Method,
    Player,
    Scan,
    Seat,
)
from station.bridge.conditions import StrataBasis
from station.movement import MovementKind, Plan, build
from station.movement.teams import TeamsKind, TeamsPlan
from station.registry.trays import Origin
from station.scoring import ScoringOptions
from station.scoring.competition import Combine
from station.scoring.entrants import Attendance
from station.scoring.handicaps import HandicapScheme, HandicapSource
from station.scoring.ladder import LadderRules
from station.store.bridgemate_facts import BridgematesSet
from station.store.club_facts import tray_stream
from station.store.condition_facts import PairGraded
from station.store.federation_facts import SentToBridgewebs
from station.store.journal import By
from station.store.session_facts import Described, Phase
from station.workflows.boxes import checks, deal_sets, trays
from station.workflows.boxes.boxes import add_box
from station.workflows.bridgemates.link import BridgemateLink
from station.workflows.competitions import changes
from station.workflows.desk.deal import runs
from station.workflows.people import grades, membership
from station.workflows.pictures import delivery, tasks
from station.workflows.play import (
    conditions,
    entry,
    federation_terms,
    imports,
    lasting_cards,
    pair_names,
    pairs,
    regulars,
    room_changes,
    setup,
    table_entry,
    teams,
    timer,
)
from station.workflows.play.held_boards import hold_board
from station.workflows.play.movements import MovementChoice, recipe_of
from station.workflows.play.swiss import draws, entries
from station.workflows.play.swiss.setup import SwissChoice
from station.workflows.play.teams_movements import teams_recipe
from station.workflows.review import history, publications, rulings, website
from station.workflows.services.analysis import Analyst
from station.workflows.state import secrecy
from station.workflows.state.club import Club

_RESULTS = ("4SN+1 DK", "3NTXW-2", "1CXXS=", "2HE-1", "110", "-140", "p", "np", "60/40", "70% 140, 30% -110")
_FILE = b"Section,Board,NS,EW,Score\nA,1,1,1,420\nA,1,2,2,-50\nB,1,1,1,450\nB,1,2,2,170\nB,2,1,2,-110\n"
_LEVEL = b"Board,NS,EW,Score\n1,1,2,-50\n1,3,4,-50\n"
_MATCH = b"""<USEBIO><EVENT EVENT_TYPE="SWISS_TEAMS"><BOARDS_PLAYED>8</BOARDS_PLAYED><MATCH>
<ROUND_NUMBER>1</ROUND_NUMBER><TEAM>1</TEAM><OPPOSING_TEAM>2</OPPOSING_TEAM>
<TEAM_SCORE>15.75</TEAM_SCORE><OPPOSING_TEAM_SCORE>4.25</OPPOSING_TEAM_SCORE></MATCH></EVENT></USEBIO>"""
_BOARDS = range(1, 9)


def run_a_club(club: Club) -> None:
    luck = random.Random(1)
    membership.add_members(club, By(), [Player("Player 1", "000123"), Player("Player 99")])
    membership.remove_member(club, By(), 2)
    red = add_box(club, By(), "Red", _BOARDS)[0].subject
    add_box(club, By(), "Rosé ♥", _BOARDS, copy_of=red)
    for week in (1, 2, 3):
        deal_sets.make_set(
            club, By(), f"Week {week}", deal_sets.random_boards(_BOARDS, luck), f"week-{week}.pbn"
        )
    trays.declare_dealt(club, By(), red, 1)
    trays.declare_dealt(club, By(), red, 2)
    _share_and_relay(club, red)
    read = imports.import_session(club, By("file"), imports.ResultsFile.read(_FILE, "sections.csv"))[
        0
    ].subject
    entry.correct_line(club, By(reason="Agreed"), read, 1, entry.Correction(result="450"))
    changed = imports.ResultsFile.read(_FILE.replace(b"420", b"480"), "sections.csv")
    imports.merge_results(club, By("file", "Read again"), read, changed)
    _hand_dealt_howell(club, luck)
    _deal(club)
    _on_bridgemates(club)
    _over_two_sessions(club)
    _regular_teams(club)
    _swiss_pairs(club)
    imports.import_session(club, By("file"), imports.ResultsFile.read(_MATCH, "match.xml"))
    _tidy_up(club)


def _share_and_relay(club: Club, box: int) -> None:
    described = Described(title="Pairs", date=datetime.date(2020, 1, 7), club="Club", club_number="0042")
    movement = build(Plan(MovementKind.RELAY, 4, 2, ew_from_one=True))
    session = setup.start_session(club, By(), described, ScoringOptions(), movement, [box])[0].subject
    pair_names.name_pairs(
        club, By(), session, {n: [f"Player {2 * n - 1}", f"Player {2 * n}"] for n in range(1, 9)}
    )
    pairs.seat_director(club, By(), session, 2)
    trays.mark_tray(club, By(), box, 8, Markings(Seat.NORTH, Markings.for_board(4).vulnerability))
    timer.start_round(club, By(), session, 1)
    timer.adjust(club, By(), session, running=False, extra_seconds=60)
    dealt = club.session(session).boards
    checks.check_tray(club, By(), box, 1, dealt[1].deal.scan(), occasion=checks.Occasion(0, table=1))
    table_entry.enter_at_table(club, By("table 1"), session, table_entry.TableResult("", 1, 1, 1, "4SN="))
    table_entry.enter_at_table(club, By("table 1"), session, table_entry.TableResult("", 1, 1, 1, "4SN-1"))
    dispute = next(n for n in rulings.open_findings(club, club.session(session)) if n.kind == "disputed")
    rulings.accept(club, By(), session, rulings.reference(dispute, dispute.remedies[0]))
    due = [(n, at.ns.number, at.ew.number) for at in movement.seatings if at.ns and at.ew for n in at.boards]
    for line, (board, ns, ew) in enumerate(due[1:]):
        entry.enter_line(club, By(), session, entry.Typed(board, ns, ew, _RESULTS[line % len(_RESULTS)]))
    entry.correct_line(club, By(), session, 2, entry.Correction(*due[1], "4SN+2"), group=1)
    entry.swap_pairs(club, By(), session, 3)
    entry.cancel_line(club, By(), session, 4)
    history.undo(club, By(), session, entry.cancel_line(club, By(), session, 5)[0].action)
    secrecy.reveal(club, By(), session, 1, cards=True)
    secrecy.hide(club, By(), session)
    hold_board(club, By(), session, 3)
    tasks.offer_pictures(club, By(), session, False)
    (last,) = tasks.last_plays(club.session(session), 1)
    tasks.ask_for_picture(club, By(), session, last.id, None)
    (asked,), seen = tasks.open_requests(club.session(session)), dealt[1].deal.scan()
    delivery.deliver(club, By(f"table {last.table}"), session, asked, seen, seen, "1.jpg")
    trays.note_reveal(club, By(), tray_stream(box, 1), "the cards")
    setup.set_phase(club, By(), session, Phase.PROVISIONAL)
    publications.note_published(club, By(), session, "ranking", club.session(session).seq)
    federation_terms.set_terms(club, By(), session, "ebu-club", "10")
    sent = SentToBridgewebs(club="club", date=described.date, event="1", as_of=club.session(session).seq)
    website.note_sent(club, By(), session, sent)
    setup.set_phase(club, By(), session, Phase.FINAL)
    entry.fine(club, By(reason="On appeal"), session, 1, Fraction(25, 2), "Slow play")
    with Analyst(club) as analyst:
        analyst.makeable([dealt[1]])
        while analyst.busy:
            time.sleep(0.1)


def _hand_dealt_howell(club: Club, luck: random.Random) -> None:
    """Run a session that is left in play, with a half table, a departure and an arrival."""
    box = add_box(club, By(), "Blue", _BOARDS)[0].subject
    described = Described(title="Butler", date=datetime.date(2020, 1, 14))
    options, movement = (
        ScoringOptions(method=Method.BUTLER),
        build(Plan(MovementKind.HOWELL, 4, 1, missing="8")),
    )
    session = setup.start_session(club, By(), described, options, movement, [box], predealt=False)[0].subject
    setup.set_options(club, By(), session, replace(options, butler_drop=0))
    timer.start_round(club, By(), session, 1)
    timer.start_break(club, By(), session, 10)
    first, second = (board.deal.scan() for board in deal_sets.random_boards([1, 2], luck))
    trays.record_tray(club, By(), box, 1, first, Origin.TYPED)
    trays.record_tray(club, By(), box, 2, Scan((second.pockets[0][1:], *second.pockets[1:])), confirmed=True)
    for at in [at for at in movement.seatings if at.is_played][:12]:
        sent = table_entry.TableResult("", at.table, at.round, at.boards[0], luck.choice(_RESULTS[:4]))
        table_entry.enter_at_table(club, By(f"table {at.table}"), session, sent)
    ids, last = club.session(session).pair_ids, [at for at in movement.seatings if at.is_played][11]
    ns, ew = (ids[pair] for pair in last.pairs)
    table_entry.report_seats(club, By(f"table {last.table}"), session, "", last.table, last.round, (ew, ns))
    room_changes.leave(club, By(), session, ns, 5)
    room_changes.arrive(club, By(), session, "", 6)
    howell = MovementChoice(recipe_of(Plan(MovementKind.HOWELL, 4, 1)), stationary="8")
    room_changes.change_movement(club, By(), session, "", howell, 7)


def _on_bridgemates(club: Club) -> None:
    described = Described(title="Bridgemates", date=datetime.date(2020, 1, 21))
    movement = build(Plan(MovementKind.MITCHELL, 3, 2))
    session = setup.start_session(club, By(), described, ScoringOptions(), movement, [])[0].subject
    with ConnectorStandIn() as stand_in, BridgemateLink(club, lambda: Connector(stand_in.address)) as link:
        link.start(By(), session, BridgematesSet())
        stand_in.software.sit("A", 1, 1, "000123")
        stand_in.software.enter(TableBoard("A", 1, 1, 1), level=0)
        entry.enter_line(club, By(), session, entry.Typed(2, "1", "4", _RESULTS[0]))
        setup.set_phase(club, By(), session, Phase.PROVISIONAL)
        link.look()
        link.switch(By(), session, on=False)


def _over_two_sessions(club: Club) -> None:
    """Hold two level sessions with handicaps and strata, as a competition and as a ladder."""
    grades.grade_members(club, By(), {1: {"handicap": Fraction(-5, 2), "holding": Fraction(120)}})
    file = imports.ResultsFile.read(_LEVEL, "level.csv")
    first, second = (imports.import_session(club, By("file"), file)[0].subject for _ in range(2))
    conditions.set_handicaps(club, By(), first, HandicapSource.ROLLING, HandicapScheme())
    conditions.set_strata(club, By(), first, [Fraction(500)], StrataBasis.HIGHER)
    conditions.grade_pair(club, By(), first, PairGraded(pair=1, handicap=Fraction(3), stratum=1))
    conditions.set_ties(club, By(), first, 1)
    conditions.record_lot(club, By(), first, 1)
    cup = changes.create(club, By(), "Cup", is_ladder=False, sessions=[first, second])[0].subject
    changes.set_combining(club, By(), cup, Combine.SESSIONS, 1)
    changes.settle(club, By(), cup, Attendance(second, 1), Attendance(first, 1))
    changes.record_lot(club, By(), cup, Attendance(first, 1))
    changes.set_carry_over(club, By(), cup, Attendance(first, 2), Fraction(-1, 2))
    changes.note_exported(club, By(), cup, "ranking", "")
    ladder = changes.create(club, By(), "Ladder", is_ladder=True, sessions=[first])[0].subject
    changes.set_ladder_rules(club, By(), ladder, LadderRules(best=6, points=(Fraction(10), Fraction(6))))
    changes.set_feed(club, By(), ladder, [], datetime.date(2020, 1, 1), None)


def _regular_teams(club: Club) -> None:
    described = Described(title="Teams", date=datetime.date(2020, 1, 28))
    whist = MovementChoice(teams_recipe(TeamsPlan(TeamsKind("american-whist"), 3, 2)))
    chosen = regulars.StartChoices(
        described, "default", Method.MATCHPOINTS, whist, 24, remember=True, kind=EventKind.TEAMS
    )
    session = regulars.start(club, By(), chosen)[0].subject
    teams.name_team(club, By(), session, "1", "Team one")
    _play(club, session)
    match = club.session(session).fixtures.matches[0]
    forfeit = Fraction(12), Fraction(0)
    teams.award_match(club, By(), session, match.round, match.home.label, match.away.label, forfeit)
    setup.set_phase(club, By(), session, Phase.PROVISIONAL)


def _swiss_pairs(club: Club) -> None:
    described, swiss = Described(title="Swiss", date=datetime.date(2020, 2, 4)), SwissChoice(False, 5, 2, 2)
    chosen = regulars.StartChoices(
        described, "ebu", Method.MATCHPOINTS, None, 24, kind=EventKind.SWISS_PAIRS, swiss=swiss
    )
    session = regulars.start(club, By(), chosen)[0].subject
    entries.keep_still(club, By(), session, "1", True)
    _play(club, session)
    room_changes.arrive(club, By(), session, "", 2)
    draws.release(club, By(), session, 2)
    _play(club, session)
    setup.set_phase(club, By(), session, Phase.PROVISIONAL)


def _play(club: Club, session: int) -> None:
    """Send in every result that is due."""
    for at, boards in club.session(session).progress[""].waiting.items():
        for board in boards:
            sent = table_entry.TableResult("", at.table, at.round, board, _RESULTS[(at.table + board) % 4])
            table_entry.enter_at_table(club, By(f"table {at.table}"), session, sent)


def _tidy_up(club: Club) -> None:
    deal_sets.put_set_away(club, By(), 1)
    lasting_cards.note_printed(club, By(), "http://192.168.1.2:8000", "", [1, 2])
    lasting_cards.withdraw(club, By(), "", 2)
    membership.add_members(club, By(), [Player("Player One")])
    membership.merge_members(club, By(), 3, 1)
    membership.identify_guest(club, By(), Player("Player 2"), 1)
    membership.undo_change(club, By(), membership.remove_member(club, By(), 1)[0].action)


def _deal(club: Club) -> None:
    """One run is given up. The next has a board dealt, one failed and one interrupted."""
    runs.abandon_run(club, By(), runs.plan_run(club, By(), runs.DealingOrder(3, ["Red"]))[-1].subject)
    run = runs.load_run(
        club, runs.plan_run(club, By(), runs.DealingOrder(3, ["Red", "Rosé ♥"], [1, 2, 3]))[-1].subject
    )
    dealt, failed, interrupted, *_ = run.waiting
    runs.begin_board(club, run, dealt, Origin.MACHINE)
    runs.finish_board(club, run, dealt, Origin.MACHINE)
    runs.begin_board(club, run, failed, Origin.MACHINE)
    runs.fail_board(club, run, failed, "A card has jammed.")
    runs.begin_board(club, run, interrupted, Origin.MACHINE)
