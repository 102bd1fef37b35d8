import json
import random

import numpy as np

from benchmarks import verification_faults as faults
from scripts.fit_weights import RealBoard, as_json, fit, read_boards
from station.bridge import Board, Deal
from station.demo.play import play
from station.verify.model import Weights
from station.verify.session import verify
from station.weights import load_weights
from tests.support.reference import shared
from tests.support.simulated_sessions import session, turned


def test_weights_fitted_to_other_play_have_the_shipped_form_and_find_a_turn():
    rng = random.Random(0)
    boards = [Board.standard(1, Deal.shuffled(rng)) for _ in range(60)]
    sample = [RealBoard("simulated", True, each.deal, [play(each, rng) for _ in range(6)]) for each in boards]
    weights = Weights.of(json.loads(as_json(fit(sample), sample))["weights"])

    def form(weights):
        return {(part, name, len(row)) for part, rows in weights.parts.items() for name, row in rows.items()}

    assert form(weights) == form(load_weights())
    found = verify(turned(session(), 4, 1, range(4, 9)), weights).findings
    assert [(each.board, each.from_round) for each in found if each.fouled] == [(4, 4)]


def test_real_travellers_are_seldom_called_fouled_and_real_turns_are_found():
    rng = random.Random(0)
    boards = [each for each in read_boards(shared("travellers/lines.tsv")) if each.typed_at_table]
    alarms, found = [], []
    for start in range(0, len(boards), 27):
        clean = faults.mitchell(
            [(each.deal, rng.sample(each.outcomes, 8)) for each in boards[start : start + 27]]
        )
        late = [line for line in clean.lines if line.round > 4]
        fouled = faults.with_lines(
            clean, [faults.turned(line, 1 + line.board % 3) for line in late if line.board % 2]
        )
        named = {each.board for each in verify(fouled, load_weights()).findings if each.fouled}
        alarms += [board in named for board in clean.boards if not board % 2]
        found += [board in named for board in clean.boards if board % 2]
    assert sum(alarms) <= 1
    assert np.mean(found) >= 0.95
