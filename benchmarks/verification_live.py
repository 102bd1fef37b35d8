"""The verifier during play, on real lines that arrive round by round, with faults put in.

After each of seven rounds a director accepts the first ruling of every sure finding. Nobody scans or restores
a board, so a turned board stays turned. Play then ends, and the director does the same once more. Each source
is judged with weights fitted to the others, and a fault goes into one board in four at a time.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from benchmarks import verification_faults as faults
from benchmarks.report import Figure, proportion
from benchmarks.verification import Tally, folds
from station.bridge import Played, Remedy, Results, TravellerLine, table_score
from station.verify.findings import Finding, FindingKind
from station.verify.model import Weights
from station.verify.session import verify

ROUNDS = 7
AT_LEAST = {
    "quarter turn: reported as turned": 0.95,
    "quarter turn: warned before the next table plays it": 0.90,
    "wrong declarer: mended": 0.75,
}
AT_MOST = {"quarter turn: a true score was reversed": 0.05, "clean boards ever queried": 0.10}


@dataclass
class Night:
    """One session as the director lives through it."""

    weights: Weights
    results: Results
    sent: dict[int, Played] = field(default_factory=dict)
    shown: list[tuple[int, Finding]] = field(default_factory=list)
    """Every finding, with the round after which it was shown."""
    scores: dict[int, set[int | None]] = field(default_factory=lambda: defaultdict(set))
    """By line id, every score that a ruling gave the line."""
    before_the_end: dict[int, TravellerLine] = field(default_factory=dict)

    @staticmethod
    def played(whole: Results, weights: Weights) -> "Night":
        night = Night(weights, replace(whole, lines=()))
        for round in range(1, ROUNDS + 1):
            new = tuple(line for line in whole.lines if line.round == round)
            night.results = replace(night.results, lines=night.results.lines + new)
            night.rule(round, {(board, "", 1) for board in whole.boards if round < ROUNDS})
        night.before_the_end = night.lines
        night.rule(ROUNDS + 1, None)
        return night

    @property
    def lines(self) -> dict[int, TravellerLine]:
        return {line.id: line for line in self.results.lines}

    def rule(self, round: int, still_due: set[tuple[int, str, int]] | None) -> None:
        """Accept sure findings, one a board at a time, until none is left."""
        accepted: set[str] = set()
        while True:
            found = verify(self.results, self.weights, sent=self.sent, still_due=still_due).findings
            self.shown += [(round, finding) for finding in found]
            sure = {each.board: each for each in found[::-1] if each.sure and each.remedy}
            if not (new := [each for each in sure.values() if each.key not in accepted]):
                return
            for finding in new:
                accepted.add(finding.key)
                self.accept(finding.remedies[0])

    def accept(self, remedy: Remedy) -> None:
        lines = self.lines
        for line in remedy.lines:
            old, new = lines[line.id].outcome, line.outcome
            self.scores[line.id].add(table_score(new))
            if isinstance(old, Played) and isinstance(new, Played) and old.contract == new.contract:
                self.sent.setdefault(line.id, old)
            if self.sent.get(line.id) == new:
                del self.sent[line.id]
        boards = {**self.results.boards, **{board.number: board for board in remedy.boards}}
        kept = {number: board for number, board in boards.items() if number not in remedy.withdrawn_boards}
        self.results = replace(faults.with_lines(self.results, remedy.lines), boards=kept)

    def about(self, board: int) -> list[tuple[int, Finding]]:
        return [(round, finding) for round, finding in self.shown if board in finding.boards]


def try_clean(session: Results, weights: Weights, tally: Tally) -> None:
    night = Night.played(session, weights)
    for board in session.boards:
        shown = night.about(board)
        tally["clean boards ever queried"].append(any(round <= ROUNDS for round, _ in shown))
        tally["clean boards ever queried, counting after play too"].append(bool(shown))
        tally["clean boards for which the director is called to look"].append(
            any(finding.needs_restoring and round < ROUNDS for round, finding in shown)
        )
        tally["clean boards with a sure finding"].append(any(finding.sure for _, finding in shown))


def try_turns(
    session: Results, weights: Weights, name: str, turns: Sequence[int], rng: random.Random, tally: Tally
) -> None:
    """Turn boards from a round that leaves a next table, which is any but the first and the last."""
    for travellers in _quarters(session):
        after = {}
        for board, lines in travellers.items():
            first, quarter_turns = rng.randint(2, ROUNDS - 1), rng.choice(turns)
            after[board] = first, [faults.turned(line, quarter_turns) for line in lines[first - 1 :]]
        whole = faults.with_lines(session, [line for _, lines in after.values() for line in lines])
        night = Night.played(whole, weights)
        for board, (first, lines) in after.items():
            shown = night.about(board)
            tally[f"{name}: reported as turned"].append(any(f.kind is FindingKind.TURNED for _, f in shown))
            tally[f"{name}: a true score was reversed"].append(
                any(night.scores[line.id] - {table_score(line.outcome)} for line in lines)
            )
            for by, words in ((first, "the next table"), (first + 1, "the table after that")):
                tally[f"{name}: warned before {words} plays it"].append(
                    any(first <= round <= by and finding.needs_restoring for round, finding in shown)
                )


def try_declarers(session: Results, weights: Weights, rng: random.Random, tally: Tally) -> None:
    for travellers in _quarters(session):
        played = ([*filter(faults.is_played, lines)] for lines in travellers.values())
        true = [rng.choice(lines) for lines in played if lines]
        wrong = [faults.turned(line, rng.choice((1, 3))) for line in true]
        night = Night.played(faults.with_lines(session, wrong), weights)
        for name, lines in (("mended", night.lines), ("mended before play ends", night.before_the_end)):
            tally[f"wrong declarer: {name}"] += [
                table_score(lines[line.id].outcome) == table_score(line.outcome) for line in true
            ]


def _quarters(session: Results) -> Iterator[dict[int, list[TravellerLine]]]:
    travellers = list(session.travellers().items())
    return (dict(travellers[start::4]) for start in range(4))


def measure(sources: Sequence[tuple[list[faults.Traveller], Weights]], seed: int) -> Iterator[Figure]:
    tally: Tally = defaultdict(list)
    rng = random.Random(seed)
    for travellers, weights in sources:
        for group in faults.disjoint_groups(travellers, ROUNDS, rng):
            session = faults.mitchell(group)
            try_clean(session, weights, tally)
            try_turns(session, weights, "quarter turn", (1, 3), rng, tally)
            try_turns(session, weights, "half turn", (2,), rng, tally)
            try_declarers(session, weights, rng, tally)
    for name, hits in tally.items():
        figure, share = Figure(name, proportion(sum(hits), len(hits))), sum(hits) / len(hits)
        if name in AT_MOST:
            figure = replace(figure, target=f"at most {AT_MOST[name]:.0%}", met=share <= AT_MOST[name])
        elif name in AT_LEAST:
            figure = replace(figure, target=f"at least {AT_LEAST[name]:.0%}", met=share >= AT_LEAST[name])
        yield figure


def run() -> Iterator[Figure]:
    yield from measure(list(folds()), seed=0)
