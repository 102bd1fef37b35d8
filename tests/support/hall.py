"""A session run through the workflows, on real SQLite. Most are a six-table share and relay."""

import datetime
import random
from dataclasses import replace
from functools import cache

from station.bridge import Played, Side, describe
from station.demo.play import play
from station.movement import Plan, build
from station.scoring import ScoringOptions
from station.store.journal import By
from station.store.session_facts import Described, Phase
from station.workflows.boxes import deal_sets, trays
from station.workflows.boxes.boxes import add_box
from station.workflows.play import entry, pair_names, pairs, setup, table_entry
from station.workflows.play.pairs import pair_text
from station.workflows.review import history, rulings

RELAY = build(Plan("relay", 6, 2))
MITCHELL = build(Plan("mitchell", 5, 2))


@cache
def deals(seed=1):
    return {board.number: board for board in deal_sets.random_boards(range(1, 25), random.Random(seed))}


def dealt_box(club, name="Red", seed=1, **more):
    box = add_box(club, By(), name, range(1, 25), **more)[0].subject
    redeal(club, box, seed)
    return box


def redeal(club, box, seed):
    made = deal_sets.make_set(club, By(), f"Set {seed}", list(deals(seed).values()))[0].subject
    trays.declare_dealt(club, By(), box, made)


def text_of(outcome):
    return f"{describe(outcome)} {outcome.lead}" if isinstance(outcome, Played) else describe(outcome)


def turned(number, quarter_turns=1):
    return replace(deals()[number], deal=deals()[number].deal.turned(quarter_turns))


def standings(scores):
    return [(s.pair.number, s.field, s.place, s.total, s.percentage) for s in scores.ranking]


class Hall:
    def __init__(self, club, movement=RELAY, boxes=(), *, session=None, predealt=True):
        self.club = club
        described = Described(title="Friday pairs", date=datetime.date(2026, 3, 6))
        options = ScoringOptions()
        self.id = session or (
            setup.start_session(club, By(), described, options, movement, boxes, predealt=predealt)[0].subject
        )

    @property
    def now(self):
        return self.club.session(self.id)

    def do(self, workflow, *arguments, reason="", **more):
        return workflow(self.club, By(reason=reason), self.id, *arguments, **more)

    def pair(self, text, section=""):
        return pairs.find_pair(self.now, section, str(text), Side.NS)

    def pair_id(self, text):
        return self.now.pair_ids[self.pair(text)]

    def name_everybody(self):
        unnamed = [self.now.pair_ids[pair] for pair, players in self.now.players.items() if not players]
        self.do(pair_names.name_pairs, {n: [f"Player {2 * n - 1}", f"Player {2 * n}"] for n in unnamed})

    def result(self, board, table=0, held=None):
        """What a table makes of the cards that the tray `held`, which are the recorded ones by default."""
        return text_of(play(held or deals()[board], random.Random(100 * board + table)))

    def type(self, board, ns, ew, result=None, section="", reason=""):
        """Type a line from paper, and give its id."""
        typed = entry.Typed(board, str(ns), str(ew), result or self.result(board), section)
        return self.do(entry.enter_line, typed, reason=reason)[0].fact.line

    def send(self, round, table, board, result, by=None, **more):
        sent = table_entry.TableResult("", table, round, board, result, **more)
        return table_entry.enter_at_table(self.club, by or By(f"table {table}"), self.id, sent)

    def play(self, *rounds, but=(), only=None, held=None, section=""):
        """Type what is still due in some rounds, or in all, apart from some tables."""
        for at, numbers in self.now.progress[section].waiting.items():
            if (at.round in rounds or not rounds) and at.table not in but:
                for board in (n for n in numbers if only is None or n in only):
                    cards = held(board, at) if held else None
                    result = self.result(board, at.table + 20 * at.round, cards)
                    self.type(board, pair_text(at.ns, Side.NS), pair_text(at.ew, Side.EW), result, section)

    def end(self, final=False):
        self.do(setup.set_phase, Phase.PROVISIONAL)
        if final:
            self.do(setup.set_phase, Phase.FINAL)

    def open(self, kind=None):
        """The sure findings that are open, or all of one kind."""
        found = rulings.open_findings(self.club, self.now)
        return [finding for finding in found if (finding.kind == kind if kind else finding.sure)]

    def accept(self, finding, which=0):
        """Accept a ruling, holding the effect that was shown against the one that it has."""
        remedy = finding.remedies[which]
        shown = rulings.effect_on_ranking(self.now, remedy)
        action = self.do(rulings.accept, rulings.reference(finding, remedy))[0].action
        assert history.effect_of(self.now, action) == shown
        return action

    def dismiss(self, finding):
        return self.do(rulings.dismiss, rulings.reference(finding))[0].action

    def marks(self, pair, board):
        """A pair's scored lines on a board, each with the side on which it sat."""
        lines = [each for each in self.now.scores.lines if each.line.board == board]
        sat = [(each, side) for each in lines for side in Side if each.line.pair(side) == self.pair(pair)]
        return [(each, side) for each, side in sat if each.points(side) is not None]

    def groups(self, board):
        return [line.group for line in sorted(self.now.travellers[board], key=lambda line: line.round)]
