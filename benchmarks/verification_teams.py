"""How often the checks for teams are right, on real lines typed at the table, with faults put in.

Each source is judged with weights fitted to the others. Its travellers are cut into disjoint couples of
lines, which are seated as the two tables of a head-to-head match. So a board has no field to help it.
Championship matches, which have no leads, are then judged whole with the shipped weights.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from benchmarks import verification_faults as faults
from benchmarks.report import Figure, proportion, shared
from benchmarks.verification import Tally, folds
from station.bridge import Board, EventKind, Match, Pair, Played, Results, Side, Team, TravellerLine
from station.bridge.redeals import numbered_by_deal
from station.formats.results_files import read_results
from station.verify.findings import Finding, FindingKind
from station.verify.model import Weights
from station.verify.session import verify
from station.weights import load_weights

SEGMENT = 4
_MOST_MATCHES = 12
"""From one source, which keeps the largest from deciding every figure."""
_HOME, _AWAY = (Team(number, (Pair(number, Side.NS), Pair(number, Side.EW))) for number in "12")


def head_to_head(travellers: Sequence[faults.Traveller]) -> Results:
    """Seat each traveller's two outcomes at tables 1 and 2, in segments."""
    lines: list[TravellerLine] = []
    for index, (_, outcomes) in enumerate(travellers):
        for table, (host, visitor) in enumerate(((_HOME, _AWAY), (_AWAY, _HOME)), 1):
            line = TravellerLine(index + 1, host.pairs[0], visitor.pairs[1], outcomes[table - 1])
            placed = replace(line, table=table, round=index // SEGMENT + 1, id=len(lines) + 1)
            lines.append(faults.rescored(placed))
    boards = {number: Board.standard(number, deal) for number, (deal, _) in enumerate(travellers, 1)}
    match = Match(1, _HOME, _AWAY, tuple(boards))
    return Results(tuple(lines), boards=boards, kind=EventKind.TEAMS, teams=(_HOME, _AWAY), matches=(match,))


def _without_deals(results: Results) -> Results:
    return replace(results, boards={})


def _scores_alone(results: Results) -> Results:
    def score(line: TravellerLine) -> TravellerLine:
        return (
            replace(line, outcome=Played(line.outcome.ns_score)) if isinstance(line.outcome, Played) else line
        )

    return _without_deals(faults.changed(results, score))


VIEWS: dict[str, Callable[[Results], Results]] = {
    "deals and leads": lambda results: results,
    "deals, no leads": faults.without_leads,
    "no deals": _without_deals,
    "scores alone": _scores_alone,
}


@dataclass
class TeamsTrial:
    """One match, and the faults that are tried on it."""

    match: Results
    weights: Weights
    rng: random.Random
    tally: Tally

    def findings(self, results: Results, *, in_play: bool = False) -> Sequence[Finding]:
        return verify(results, self.weights, still_due=() if in_play else None).findings

    @property
    def second_table(self) -> list[TravellerLine]:
        return [line for line in self.match.lines if line.table == 2 and faults.is_played(line)]

    def clean(self) -> None:
        for name, view in VIEWS.items():
            found = self.findings(view(self.match))
            turned = [_on(found, board, FindingKind.TURNED) for board in self.match.boards]
            self.tally[f"{name}: clean boards called turned"] += map(bool, turned)
            if name.startswith("deals"):
                self.tally[f"{name}: clean boards surely so"] += [bool(one and one.sure) for one in turned]
                called = {(each.round, each.table) for each in found if each.kind is FindingKind.SAME_WAY}
                self.tally[f"{name}: clean tables said to hold each other's cards"] += [
                    table in called for table in {(line.round, line.table) for line in self.match.lines}
                ]

    def turns(self) -> None:
        """Turn one board of each segment on its way to the second table."""
        for start in range(SEGMENT):
            lines = [line for line in self.second_table if line.board % SEGMENT == start]
            turns = {line: self.rng.choice((1, 3)) for line in lines}
            quarter = faults.with_lines(self.match, [faults.turned(*each) for each in turns.items()])
            for name, view in VIEWS.items():
                found = self.findings(view(quarter))
                for line in lines:
                    finding = _on(found, line.board, FindingKind.TURNED)
                    self.tally[f"{name}: a quarter turn found"].append(bool(finding))
                    if name.startswith("deals"):
                        exact = finding and (finding.line_ids, finding.quarter_turns) == (
                            (line.id,),
                            turns[line],
                        )
                        self.tally[f"{name}: its table and direction named"].append(bool(exact))
            found = self.findings(faults.with_lines(self.match, [faults.turned(line, 2) for line in lines]))
            self.tally["deals and leads: half a turn queried, as dummy entered for declarer"] += [
                any(line.id in each.line_ids for each in found) for line in lines
            ]

    def same_way(self) -> None:
        """The second table starts a segment before the first does, with its pairs in each other's seats."""
        for round in sorted({line.round or 0 for line in self.match.lines})[:2]:
            earlier = [line for line in self.match.lines if (line.round or 0) < round]
            lines = [line for line in self.second_table if line.round == round]
            if len(lines) < 3:
                continue

            def after(sent: Sequence[TravellerLine], earlier: list[TravellerLine] = earlier) -> Results:
                return replace(self.match, lines=(*earlier, *sent))

            first = lines[0]
            found = self.findings(after([replace(first, ns=first.ew, ew=first.ns)]), in_play=True)
            self.tally["same way, seats recorded: found from the first result"].append(
                bool(_on(found, first.board, FindingKind.SAME_WAY))
            )
            turns = self.rng.choice((1, 3))
            across = [faults.turned(line, turns) for line in lines]
            for name, view in list(VIEWS.items())[:2]:
                found = self.findings(view(after(across[:1])), in_play=True)
                self.tally[f"same way, shown by the cards, {name}: the first result queried"].append(
                    any(first.id in each.line_ids and each.undecided for each in found)
                )
                for count in (2, 3):
                    found = self.findings(view(after(across[:count])), in_play=True)
                    self.tally[f"same way, shown by the cards, {name}: named after {count} results"].append(
                        bool(_on(found, first.board, FindingKind.SAME_WAY))
                    )


def _on(findings: Sequence[Finding], board: int, kind: FindingKind) -> Finding | None:
    return next((each for each in findings if board in each.boards and each.kind is kind), None)


def championships(rng: random.Random, tally: Tally) -> None:
    for path in sorted(shared("competitions/files").glob("*.pbn")):
        results = numbered_by_deal(read_results(path.read_bytes(), path.name))
        if results.boards:
            found = verify(results, load_weights()).findings
            travellers = results.travellers()
            tally["championships: boards called turned, as published"] += [
                bool(_on(found, board, FindingKind.TURNED)) for board in travellers
            ]
            closed = [lines[-1] for lines in travellers.values() if faults.is_played(lines[-1])]
            for lines in (closed[start :: 2 * SEGMENT] for start in range(2 * SEGMENT)):
                turned = faults.with_lines(
                    results, [faults.turned(line, rng.choice((1, 3))) for line in lines]
                )
                found = verify(turned, load_weights()).findings
                tally["championships: a quarter turn found"] += [
                    bool(_on(found, line.board, FindingKind.TURNED)) for line in lines
                ]


def run() -> Iterator[Figure]:
    tally: Tally = defaultdict(list)
    rng = random.Random(0)
    for travellers, weights in folds():
        groups = list(faults.disjoint_groups(travellers, 2, rng))
        for group in groups[:_MOST_MATCHES]:
            trial = TeamsTrial(head_to_head(group), weights, rng, tally)
            trial.clean()
            trial.turns()
            trial.same_way()
    championships(rng, tally)
    for name, hits in sorted(tally.items()):
        yield Figure(name, proportion(sum(hits), len(hits)))
