"""How often the verifier is right, on real lines typed at the table, with faults put in.

Each source is judged with weights fitted to the others. Its travellers are cut into disjoint groups
of eight lines (or six), seated as a Mitchell, and passed whole to `verify`. A fault goes into one
board in four at a time, until every board has had it. A finding counts whether or not it is sure.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from benchmarks import verification_faults as faults
from benchmarks.report import Figure, proportion, shared
from scripts.fit_weights import fit, read_boards
from station.bridge import SEATS, Deal, Played, Results, TravellerLine
from station.demo.play import play
from station.verify.findings import Finding, FindingKind
from station.verify.model import Weights
from station.verify.session import verify

FOULS = (FindingKind.TURNED, FindingKind.SWAPPED, FindingKind.WRONG_DEAL)
AT_MOST = {
    "clean boards called fouled": 0.005,
    "clean boards called fouled, no leads": 0.005,
    "clean lines called a wrong declarer": 0.015,
}
AT_LEAST = {
    "turned, 2 or more lines after: found": 0.95,
    "turned, 2 or more lines after: exact round and turn": 0.90,
    "turned, 3 or more lines after, no leads: found": 0.50,
    "wrong deal: found": 0.95,
    "wrong deal file, first round of five tables: found": 0.95,
    "declarer on the wrong side: found": 0.95,
}

Tally = dict[str, list[bool]]
Lines = Sequence[TravellerLine]


@dataclass
class Trial:
    """One session, and the faults that are tried on it."""

    session: Results
    weights: Weights
    rng: random.Random
    tally: Tally

    def findings(self, results: Results) -> tuple[Finding, ...]:
        return verify(results, self.weights).findings

    def quarters(self) -> Iterator[dict[int, list[TravellerLine]]]:
        """The travellers, a quarter at a time."""
        travellers = list(self.session.travellers().items())
        return (dict(travellers[start::4]) for start in range(4))

    def clean(self) -> None:
        found, boards = self.findings(self.session), self.session.boards
        for suffix, results in (
            ("", self.session),
            (", no leads", faults.without_leads(self.session)),
            (", no rounds", faults.without_order(self.session)),
        ):
            fouls = self.findings(results)
            self.tally[f"clean boards called fouled{suffix}"] += [bool(_foul(fouls, n)) for n in boards]
        for board, lines in self.session.travellers().items():
            flagged = [faults.fails_lead_check(line, boards[board].deal) for line in lines]
            self.tally["lead check: clean boards flagged"].append(any(flagged))
            self.tally["lead check: clean lines flagged"] += flagged
        for line in self.session.lines:
            self.tally["clean lines called a wrong declarer"].append(
                bool(_on(found, line, FindingKind.WRONG_DECLARER))
            )
            self.tally["clean lines called a wrong board"].append(
                bool(_on(found, line, FindingKind.WRONG_BOARD))
            )
            self.tally["clean lines with unlikely tricks"].append(
                bool(_on(found, line, FindingKind.UNLIKELY_TRICKS))
            )
        self.tally["sure"] += [finding.sure for finding in found]
        self.tally["sessions"].append(True)

    def turns(self, name: str, fewest: int, view: Callable[[Results], Results]) -> None:
        for travellers in self.quarters():
            plan = {
                board: (self.rng.randint(2, len(lines) - fewest + 1), self.rng.randint(1, 3))
                for board, lines in travellers.items()
            }
            after = {
                n: [faults.turned(line, q) for line in travellers[n][r - 1 :]] for n, (r, q) in plan.items()
            }
            results = view(faults.with_lines(self.session, [line for n in after for line in after[n]]))
            found = self.findings(results)
            for board, (first, turns) in plan.items():
                foul = _foul(found, board)
                self.tally[f"{name}: found"].append(bool(foul))
                if view is faults.without_order:
                    lines = {line.id for line in after[board]}
                    exact = foul and foul.quarter_turns == turns and set(foul.line_ids) == lines
                    self.tally[f"{name}: exact lines and turn"].append(bool(exact))
                    continue
                exact = foul and (foul.from_round, foul.quarter_turns) == (first, turns)
                self.tally[f"{name}: exact round and turn"].append(bool(exact))
                if foul and foul.round_range:
                    earliest, latest = foul.round_range
                    self.tally[f"{name}: true round in the range given"].append(earliest <= first <= latest)
                if view is _as_it_is:
                    self.baseline("turned boards", after[board], results)

    def wrong_deals(self) -> None:
        for travellers in self.quarters():
            results = faults.with_deals(
                self.session, {board: Deal.shuffled(self.rng) for board in travellers}
            )
            found, blind = self.findings(results), self.findings(faults.without_leads(results))
            for board, lines in travellers.items():
                foul = _foul(found, board)
                self.tally["wrong deal: found"].append(bool(foul and foul.kind is FindingKind.WRONG_DEAL))
                self.tally["wrong deal: some foul reported"].append(bool(foul))
                self.tally["wrong deal, no leads: some foul reported"].append(bool(_foul(blind, board)))
                self.baseline("wrong deals", lines, results)

    def swaps(self) -> None:
        """Play after a swap cannot be made from real lines, so the swap is put into the record."""
        for travellers in self.quarters():
            seats = {board: self.rng.sample(SEATS, 2) for board in travellers}
            deals = {board: self.session.boards[board].deal.swapped(*seats[board]) for board in travellers}
            found = self.findings(faults.with_deals(self.session, deals))
            for board in travellers:
                foul = _foul(found, board)
                self.tally["two hands swapped all session: found"].append(bool(foul))
                named = foul and set(foul.seats or ()) == set(seats[board])
                self.tally["two hands swapped all session: seats named"].append(bool(named))

    def swaps_midway(self) -> None:
        """No real traveller has lines on both sides of a swap, so the simulator plays these boards."""
        for travellers in self.quarters():
            plan, lines = {}, []
            for number, traveller in travellers.items():
                board, seats = self.session.boards[number], self.rng.sample(SEATS, 2)
                first = self.rng.randint(2, len(traveller) - 2)
                swapped = replace(board, deal=board.deal.swapped(*seats))
                plan[number] = first, set(seats)
                lines += [
                    replace(line, outcome=play(swapped if turn >= first else board, self.rng))
                    for turn, line in enumerate(traveller, 1)
                ]
            found = self.findings(faults.with_lines(self.session, lines))
            for number, (first, hands) in plan.items():
                foul = _foul(found, number)
                who = "partners" if len({seat.side for seat in hands}) == 1 else "opponents"
                name = f"simulated play, {who} swapped, 3 or more lines after"
                exact = foul and (foul.from_round, set(foul.seats or ())) == (first, hands)
                self.tally[f"{name}: found"].append(bool(foul))
                self.tally[f"{name}: exact round and seats"].append(bool(exact))

    def wrong_declarers(self) -> None:
        for travellers in self.quarters():
            true = [
                self.rng.choice([*filter(faults.is_played, lines)] or lines) for lines in travellers.values()
            ]
            wrong = [faults.turned(line, self.rng.choice((1, 3))) for line in true]
            results = faults.with_lines(self.session, wrong)
            found, blind = self.findings(results), self.findings(faults.without_leads(results))
            for line, entered in zip(true, wrong, strict=True):
                if isinstance(line.outcome, Played):
                    finding, name = _on(found, line, FindingKind.WRONG_DECLARER), "declarer on the wrong side"
                    named = finding and finding.suggested_declarer is line.outcome.declarer
                    self.tally[f"{name}: found"].append(bool(finding))
                    self.tally[f"{name}: true seat named"].append(bool(named))
                    self.tally[f"{name}, no leads: found"].append(
                        bool(_on(blind, line, FindingKind.WRONG_DECLARER))
                    )
                    self.baseline("wrong declarers", [entered], results)

    def wrong_boards(self) -> None:
        """A table's results on the first two boards of a set, each under the other's number."""
        travellers = self.session.travellers()
        sets = range(1, len(travellers), faults.BOARDS_A_ROUND)
        pairs = [self.rng.choice(list(zip(travellers[n], travellers[n + 1], strict=True))) for n in sets]
        wrong = [replace(a, outcome=b.outcome) for pair in pairs for a, b in (pair, pair[::-1])]
        found = self.findings(faults.with_lines(self.session, [*map(faults.rescored, wrong)]))
        self.tally["two results exchanged: found"] += [
            bool(_on(found, one, FindingKind.WRONG_BOARD)) for one, _ in pairs
        ]

    def misnumbered(self) -> None:
        """A table's result on the second board of a set, under the first one's number."""
        travellers = self.session.travellers()
        moved = [self.rng.choice(travellers[n]) for n in range(2, len(travellers) + 1, faults.BOARDS_A_ROUND)]
        wrong = [faults.rescored(replace(line, board=line.board - 1)) for line in moved]
        found = self.findings(faults.with_lines(self.session, wrong))
        for line in moved:
            finding = _on(found, line, FindingKind.WRONG_BOARD)
            named = finding and finding.suggested_board == line.board
            self.tally["one result under the wrong number: true board named"].append(bool(named))

    def first_rounds(self) -> None:
        """Five tables of two boards: the fewest results that a first round can give."""
        travellers = self.session.travellers()
        for turn in range(len(travellers[1])):
            chosen = self.rng.sample(sorted(travellers), min(10, len(travellers)))
            played = [(self.session.boards[n].deal, [travellers[n][turn].outcome]) for n in chosen]
            results = faults.mitchell(played, tables=5, size=2)
            deals = [deal for deal, _ in played]
            for name, record, kind in (
                ("wrong deal file", [Deal.shuffled(self.rng) for _ in deals], FindingKind.WRONG_DEAL_FILE),
                ("set shifted by one", [*deals[1:], deals[0]], FindingKind.SHIFTED_SET),
            ):
                found = self.findings(faults.with_deals(results, dict(enumerate(record, 1))))
                self.tally[f"{name}, first round of five tables: found"].append(
                    kind in [f.kind for f in found]
                )
            alarm = any(finding.board is None for finding in self.findings(results))
            self.tally["right deal file, first round of five tables: doubted"].append(alarm)

    def baseline(self, name: str, lines: Lines, results: Results) -> None:
        flagged = any(faults.fails_lead_check(line, results.boards[line.board].deal) for line in lines)
        self.tally[f"lead check: {name} flagged"].append(flagged)

    def run(self) -> None:
        self.clean()
        self.turns("turned, 2 or more lines after", 2, _as_it_is)
        self.turns("turned, 3 or more lines after, no leads", 3, faults.without_leads)
        self.turns("turned, 2 or more lines after, no rounds", 2, faults.without_order)
        self.swaps()
        self.wrong_deals()
        self.first_rounds()
        self.wrong_declarers()
        self.wrong_boards()
        later = replace(self, rng=random.Random(len(self.tally["sessions"])))  # Leaves the draws above alone.
        later.swaps_midway()
        later.misnumbered()


def _as_it_is(results: Results) -> Results:
    return results


def _foul(findings: Sequence[Finding], board: int) -> Finding | None:
    return next((each for each in findings if each.board == board and each.kind in FOULS), None)


def _on(findings: Sequence[Finding], line: TravellerLine, kind: FindingKind) -> Finding | None:
    return next((each for each in findings if each.kind is kind and line.id in each.line_ids), None)


def folds() -> Iterator[tuple[list[faults.Traveller], Weights]]:
    """The travellers of each source typed at the table, with weights that never saw them."""
    boards = read_boards(shared("travellers/lines.tsv"))
    for source in sorted({board.source for board in boards if board.typed_at_table}):
        travellers: list[faults.Traveller] = [(b.deal, b.outcomes) for b in boards if b.source == source]
        yield travellers, fit([board for board in boards if board.source != source])


def measure(
    sources: Sequence[tuple[list[faults.Traveller], Weights]], size: int, seed: int
) -> Iterator[Figure]:
    tally: Tally = defaultdict(list)
    rng = random.Random(seed)
    for travellers, weights in sources:
        for group in faults.disjoint_groups(travellers, size, rng):
            Trial(faults.mitchell(group), weights, rng, tally).run()

    found, sessions = tally.pop("sure"), len(tally.pop("sessions"))
    inbox = sum(found) / sessions
    measured = (
        f"{inbox:.2f} sure and {found.count(False) / sessions:.1f} worth a look, over {sessions} sessions"
    )
    yield Figure(f"{size} lines: findings on a clean session", measured, "about 1 sure at most", inbox <= 1)
    for name, hits in tally.items():
        figure, share = (
            Figure(f"{size} lines: {name}", proportion(sum(hits), len(hits))),
            sum(hits) / len(hits),
        )
        if size == 8 and name in AT_MOST:
            figure = replace(figure, target=f"at most {AT_MOST[name]:.1%}", met=share <= AT_MOST[name])
        elif size == 8 and name in AT_LEAST:
            figure = replace(figure, target=f"at least {AT_LEAST[name]:.0%}", met=share >= AT_LEAST[name])
        yield figure


def run() -> Iterator[Figure]:
    sources = list(folds())
    for size in (8, 6):
        yield from measure(sources, size, seed=0)
