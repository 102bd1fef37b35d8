"""Whole sessions, in any order of events, against a simple model.

The model knows pairs only by their players' names. It keeps a list of what was done to lines, and replays
it without the actions that were undone. Every result is a different contract, so each can be traced.
"""

import tempfile
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from station.bridge import Markings, Pair, Results, Side, TravellerLine, parse_outcome
from station.bridge.results import partnership
from station.errors import ConflictError, InputError
from station.movement import MovementKind, Plan, build
from station.scoring import ScoringOptions, score
from station.store.journal import By
from station.store.session_facts import LineCancelled, Phase
from station.workflows.play import entry, room_changes, setup, table_entry
from station.workflows.play.movements import MovementChoice, recipe_of
from station.workflows.play.pairs import pair_text
from station.workflows.play.table_view import table_view
from station.workflows.review import history, rulings
from station.workflows.state.club import Club
from tests.support.hall import Hall, standings

PLANS = [
    Plan(MovementKind.MITCHELL, 3, 2),
    Plan(MovementKind.RELAY, 4, 2, missing="4"),
    Plan(MovementKind.HOWELL, 3, 2),
    Plan(MovementKind.HOWELL, 4, 1, missing="8"),
    Plan(MovementKind.MITCHELL, 5, 2, one_winner=True),
    Plan(MovementKind.MITCHELL, 5, 1, ew_from_one=True),
]
CONTRACTS = [
    f"{level}{strain} {seat} {result}"
    for result, level, strain, seat in product(("=", "-1"), "1234", "CDHS", "NESW")
]
pick = st.integers(0, 999)


def one_of(choices, number):
    choices = list(choices)
    return choices[number % len(choices)] if choices else None


@dataclass(frozen=True)
class Result:
    board: int
    ns: str
    ew: str
    text: str

    @property
    def meeting(self):
        return self.board, frozenset((self.ns, self.ew))

    @property
    def outcome(self):
        return parse_outcome(self.text, Markings.for_board(self.board).vulnerability)


class Night(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.running = tempfile.TemporaryDirectory(), ExitStack()
        self.contracts = iter(CONTRACTS)
        self.log = {}
        """By action: for each line, the fields that were set, or None if it was removed."""
        self.before = {}
        """By action: the seats and the ranking before it, and whether it changed the seats."""
        self.queued, self.delivered, self.waiting = [], [], []

    def teardown(self):
        self.running.close()
        self.folder.cleanup()

    def open_club(self):
        return self.running.enter_context(Club.open(Path(self.folder.name)))

    @initialize(plan=st.sampled_from(PLANS))
    def start(self, plan):
        self.hall = Hall(self.open_club(), build(plan))
        self.hall.name_everybody()

    # The model

    def lines(self):
        lines, removed = {}, set()
        for changes in self.log.values():
            for line, fields in changes.items():
                if fields is None:
                    removed.add(line)
                elif isinstance(fields, Result):
                    lines[line] = fields
                elif line in lines:
                    lines[line] = replace(lines[line], **fields)
        return {line: result for line, result in lines.items() if line not in removed}

    def meetings(self):
        return {result.meeting: line for line, result in self.lines().items()}

    # What the station says

    def name(self, pair):
        return partnership(self.hall.now.names[pair]) if pair else None

    def seats(self, rounds=range(99)):
        seatings = (at for at in self.hall.now.movement("").seatings if at.round in rounds)
        return {(at.round, at.table): (self.name(at.ns), self.name(at.ew), at.boards) for at in seatings}

    def ranking(self):
        """The places, and the numbers of all the pairs, whether or not they have a result yet."""
        return standings(self.hall.now.scores), self.hall.now.movement("").pairs

    def seated(self, rounds):
        return {name for ns, ew, _ in self.seats(rounds).values() for name in (ns, ew) if name}

    def says(self, line, result):
        return (line.board, self.name(line.ns), self.name(line.ew), line.outcome) == (
            result.board,
            result.ns,
            result.ew,
            result.outcome,
        )

    def act(self, workflow, *arguments, changes=None, seating=False, **more):
        """Run a workflow. If it is refused, check that it left nothing, and return None."""
        earlier, before = self.hall.now, (self.seats(), self.ranking(), seating)
        try:
            made = self.hall.do(workflow, *arguments, reason="Agreed", **more)
        except (ConflictError, InputError):
            assert self.hall.now is earlier
            return None
        if made:
            self.log[made[0].action], self.before[made[0].action] = changes or {}, before
            self.hall.name_everybody()
        return made

    # Tables

    @rule(table=pick, round=pick, board=pick, offline=st.booleans())
    def a_table_confirms_a_result(self, table, round, board, offline):
        table = 1 + table % self.hall.now.movement("").tables
        view = one_of((each for each in table_view(self.hall.now, "", table).rounds if each.boards), round)
        if view:
            result = Result(
                one_of(view.boards, board).number, view.ns.names, view.ew.names, next(self.contracts)
            )
            pairs = view.ns.id, view.ew.id
            sent = table_entry.TableResult("", table, view.number, result.board, result.text, pairs=pairs)
            self.queued.append((By(f"table {table}"), sent, result, view.number))
            if not offline:
                self.a_phone_reaches_the_station(-1)

    @precondition(lambda self: self.delivered)
    @rule(which=pick)
    def a_table_sends_another_version(self, which):
        _, sent, result, round = one_of(self.delivered, which)
        text = next(self.contracts)
        self.queued.append((By("table"), replace(sent, result=text), replace(result, text=text), round))
        self.a_phone_reaches_the_station(-1)

    @precondition(lambda self: self.queued)
    @rule(which=pick)
    def a_phone_reaches_the_station(self, which):
        by, sent, result, round = item = self.queued.pop(which % len(self.queued))
        now = self.hall.now
        before = self.seats(), self.ranking(), False
        action = table_entry.enter_at_table(self.hall.club, by, now.id, sent)[0].action  # Never refused.
        self.delivered.append(item)
        if result.meeting in self.meetings() or now.phase is Phase.FINAL or round > now.movement("").rounds:
            self.waiting.append(result)
        else:
            self.log[action], self.before[action] = {now.next_line_id: result}, before

    @precondition(lambda self: self.delivered)
    @rule(which=pick)
    def a_phone_that_lost_the_answer_sends_again(self, which):
        by, sent, *_ = one_of(self.delivered, which)
        earlier = self.hall.now
        table_entry.enter_at_table(self.hall.club, by, earlier.id, sent)
        assert self.hall.now is earlier

    # The director's lines

    @rule(which=pick, board=pick)
    def a_line_is_typed_from_paper(self, which, board):
        now = self.hall.now
        at = one_of((at for at in now.movement("").seatings if at.is_played), which)
        result = Result(one_of(at.boards, board), self.name(at.ns), self.name(at.ew), next(self.contracts))
        typed = entry.Typed(result.board, pair_text(at.ns, Side.NS), pair_text(at.ew, Side.EW), result.text)
        is_new = result.meeting not in self.meetings()
        assert bool(self.act(entry.enter_line, typed, changes={now.next_line_id: result})) == is_new

    @precondition(lambda self: self.lines())
    @rule(which=pick, how=st.sampled_from(["result", "swap", "move", "remove"]), board=pick)
    def a_line_is_corrected(self, which, how, board):
        line, old = one_of(self.lines().items(), which)
        if how == "result":
            text = next(self.contracts)
            assert self.act(
                entry.correct_line, line, entry.Correction(result=text), changes={line: {"text": text}}
            )
        elif how == "swap":
            assert self.act(entry.swap_pairs, line, changes={line: {"ns": old.ew, "ew": old.ns}})
        elif how == "move":
            board = one_of(self.hall.now.board_numbers, board)
            self.act(entry.correct_line, line, entry.Correction(board), changes={line: {"board": board}})
        else:
            assert self.act(entry.cancel_line, line, changes={line: None})

    @precondition(lambda self: self.waiting)
    @rule(which=pick)
    def the_table_s_latest_word_is_accepted(self, which):
        meeting = one_of(self.waiting, which).meeting
        versions = [result for result in self.waiting if result.meeting == meeting]
        if found := self.ruling_for(versions[-1]):
            line = self.meetings().get(meeting)
            changes = {line: vars(versions[-1])} if line else {self.hall.now.next_line_id: versions[-1]}
            action = self.act(rulings.accept, rulings.reference(*found), changes=changes)[0].action
            self.waiting = [result for result in self.waiting if result.meeting != meeting]
            self.before[action] += (versions,)

    def ruling_for(self, result):
        for finding in rulings.open_findings(self.hall.club, self.hall.now):
            for remedy in finding.remedies:
                if len(remedy.lines) == 1 and self.says(remedy.lines[0], result):
                    return finding, remedy
        return None

    # The room

    @rule(which=pick, round=st.integers(0, 3))
    def a_pair_leaves(self, which, round):
        pair, past = one_of(self.hall.now.schedules[""].present, which), self.seats(range(round + 1))
        if pair and self.act(room_changes.leave, self.hall.now.pair_ids[pair], round, seating=True):
            assert self.seats(range(round + 1)) == past
            assert self.name(pair) not in self.seated(range(round + 1, 99))

    @rule(round=st.integers(1, 4))
    def a_pair_arrives(self, round):
        past, known = self.seats(range(round)), {self.name(pair) for pair in self.hall.now.players}
        if made := self.act(room_changes.arrive, "", round, seating=True):
            name = self.name(room_changes.who_arrived(self.hall.now, made))
            assert self.seats(range(round)) == past
            assert name in self.seated(range(round, 99)) - known

    @rule(plan=st.sampled_from(PLANS), round=st.integers(1, 4), regretted=st.booleans())
    def the_movement_changes(self, plan, round, regretted):
        past, gone = self.seats(range(round)), self.hall.now.schedules[""].left
        gone = {self.name(pair): last for pair, last in gone.items()}
        choice = MovementChoice(recipe_of(replace(plan, ew_from_one=False)), ew_from_one=plan.ew_from_one)
        if self.act(room_changes.change_movement, "", choice, round, seating=True):
            assert self.seats(range(round)) == past
            assert not any(name in self.seated(range(last + 1, 99)) for name, last in gone.items())
            if regretted:
                self.something_is_undone(-1)

    @rule(keep=st.booleans(), two_winners=st.booleans())
    def the_last_round_is_dropped(self, keep, two_winners):
        now, last = self.hall.now, self.hall.now.movement("").rounds - 1
        past = self.seats(range(last + 1))
        changes = {line.id: None for line in now.lines.values() if (line.round or 0) > last and not keep}
        more = {"keep_results": keep, "two_winners": two_winners}
        if made := self.act(room_changes.drop_rounds, "", last, changes=changes, seating=True, **more):
            assert {r.fact.line for r in made if isinstance(r.fact, LineCancelled)} == set(changes)
            assert self.seats() == past

    # The session

    @precondition(lambda self: self.log)
    @rule(which=st.one_of(st.just(-1), pick))
    def something_is_undone(self, which):
        action = one_of(self.log, which)
        is_last = action == max(self.log)
        last_seating = max((each for each in self.log if self.before[each][2]), default=None)
        try:
            self.hall.do(history.undo, action, reason="A slip")
        except ConflictError:
            assert not is_last
            return
        del self.log[action]
        seats, ranking, _, *ruled = self.before.pop(action)
        self.waiting[:0] = ruled[0] if ruled else []
        # What was noted before a later action holds no longer, once an earlier one has gone from under it.
        for later in (each for each in self.before if each > action):
            self.before[later] = (None, None, *self.before[later][2:])
        if seats is not None and action == last_seating:
            assert self.seats() == seats
        if ranking is not None and is_last:
            assert self.ranking() == ranking

    @rule(onwards=st.booleans())
    def the_phase_changes(self, onwards):
        phases = list(Phase)
        place = phases.index(self.hall.now.phase) + (1 if onwards else -1)
        self.hall.do(setup.set_phase, phases[max(0, min(place, 2))])

    @rule()
    def the_station_is_restarted(self):
        before = self.seats(), self.hall.now.lines, self.ranking()
        self.running.close()
        self.hall = Hall(self.open_club(), session=self.hall.id)
        assert (self.seats(), self.hall.now.lines, self.ranking()) == before

    # What always holds

    @invariant()
    def the_lines_that_count_are_the_model_s(self):
        lines, expected = self.hall.now.lines, self.lines()
        assert lines.keys() == expected.keys()
        assert all(self.says(lines[line], result) for line, result in expected.items())

    @invariant()
    def every_other_acknowledged_result_stands_in_an_open_finding(self):
        counting = set(self.lines().values())
        assert [
            result for result in self.waiting if result not in counting and not self.ruling_for(result)
        ] == []

    @invariant()
    def each_pair_has_the_points_that_its_players_won(self):
        lines = (
            TravellerLine(r.board, Pair(r.ns), Pair(r.ew), r.outcome, id=n) for n, r in self.lines().items()
        )
        expected = score(Results(tuple(lines)), ScoringOptions()).ranking
        won = {self.name(each.pair): (each.total, each.boards) for each in self.hall.now.scores.ranking}
        assert won == {each.pair.number: (each.total, each.boards) for each in expected}

    @invariant()
    def no_pair_is_in_two_places_and_no_two_share_a_number(self):
        now = self.hall.now
        places = [(at.round, pair) for at in now.movement("").seatings for pair in at.pairs]
        assert len(set(places)) == len(places)
        assert len(set(now.roster.values())) == len(now.roster)


TestNights = Night.TestCase
TestNights.settings = settings(max_examples=40, stateful_step_count=40)
