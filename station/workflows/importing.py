"""Taking results from another program's file: as a new evening, or again and again during play.

Each row of the file is remembered as it was last read. On the next reading only rows that have changed
count, and a change is applied only to a line that the director has left alone. Otherwise the director's
version stands, and the file's is put in the inbox.
"""

import datetime
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count

from station.bridge import Pair, Results, TravellerLine
from station.errors import InputError
from station.formats import bws
from station.formats.results import read_options, read_results
from station.limits import MAX_BOX_BOARDS, MAX_EVENING_LINES
from station.movement import Movement, Seating
from station.scoring import ScoringOptions
from station.store import evening_facts as facts
from station.store.fact import Fact
from station.store.journal import Write
from station.workflows.changes import evening_action
from station.workflows.club import Club, Done, action
from station.workflows.entry import dispute_facts, line_between, line_facts
from station.workflows.evening import Evening
from station.workflows.pairs import Roster
from station.workflows.renumbering import renumber
from station.workflows.setup import movement_facts, opening


@dataclass(frozen=True)
class ResultsFile:
    name: str
    results: Results
    options: ScoringOptions
    movements: Mapping[str, Movement]
    """By section, where the file has them."""

    @staticmethod
    def read(data: bytes, name: str) -> "ResultsFile":
        """Raises `InputError`. Reading is kept apart from importing, which holds up every other writer."""
        results = read_results(data, name)
        if len(results.lines) > MAX_EVENING_LINES:
            raise InputError(
                f"{name}: an evening holds at most {MAX_EVENING_LINES} lines. `station score` takes more."
            )
        if beyond := [line.board for line in results.lines if line.board > MAX_BOX_BOARDS]:
            raise InputError(
                f"{name}: has board {beyond[0]}, and an evening's boards go up to {MAX_BOX_BOARDS}."
            )
        options = read_options(data, name) or ScoringOptions(method=results.method)
        return ResultsFile(name, results, options, _movements(data, name) if bws.is_bws(data) else {})


def _movements(data: bytes, name: str) -> dict[str, Movement]:
    sections: dict[str, list[Seating]] = {}
    for row in bws.read_seatings(data, name):
        sections.setdefault(row.section, []).append(Seating(row.round, row.table, row.ns, row.ew, row.boards))
    movements = {section: Movement("Bridgemate movement", tuple(rows)) for section, rows in sections.items()}
    return {s: m for s, m in movements.items() if not m.faults() and m.boards[-1] <= MAX_BOX_BOARDS}


@action
def import_evening(club: Club, file: ResultsFile) -> Iterator[Write]:
    """Make an evening out of a file. It is provisional, unless the file's movement still awaits results."""
    results = file.results
    described = facts.Described(
        title=(results.title or file.name)[:100],
        date=results.date or datetime.date.today(),
        club=results.club,
        club_number=results.club_number,
    )
    blank = Evening(club.next_id(facts.Described), [])
    made = [*opening(described, file.options)]
    made += _merged(blank.supposing(made), file)
    evening = blank.supposing(made)
    roster = Roster(evening)
    made += [facts.Fined(pair=roster.id_of(f.pair), amount=f.amount, reason=f.reason) for f in results.fines]
    made += roster.facts()
    if not evening.awaited:
        made.append(facts.PhaseSet(phase=facts.Phase.PROVISIONAL))
    yield from ((blank.stream, fact) for fact in made)


@evening_action
def merge_results(club: Club, evening: Evening, file: ResultsFile) -> Iterator[Fact]:
    """Bring an evening up to date with a file, repeating no line and undoing no correction."""
    yield from _merged(evening, file)


def summary(merged: Done) -> str:
    """What one reading of a file came to, in a sentence."""
    counts = Counter(type(record.fact) for record in merged)
    words: dict[type[Fact], str] = {
        facts.LineEntered: "new",
        facts.LineAmended: "changed",
        facts.LineCancelled: "erased",
        facts.LineDisputed: "in disagreement with yours",
    }
    parts = [f"{counts[kind]} {word}" for kind, word in words.items() if counts[kind]]
    return f"Results: {', '.join(parts)}." if parts else "The file has no new results."


def _merged(evening: Evening, file: ResultsFile) -> Iterator[Fact]:
    for section, movement in file.movements.items():
        if evening.section(section) not in evening.movements:
            chosen = list(movement_facts(evening, section, movement))
            yield from chosen
            evening = evening.supposing(chosen)
    results, ours, roster = file.results, _our_pairs(evening, file), Roster(evening)
    lines = [
        replace(line, ns=ours[line.ns], ew=ours[line.ew], section=evening.section(line.section))
        for line in results.lines
    ]
    yield from _Merge(evening, roster, file.name).of(dict(zip(_row_names(results), lines, strict=True)))
    for pair, players in results.players.items():
        if players and not evening.players.get(ours[pair]):
            yield facts.PairNamed(pair=roster.id_of(ours[pair]), players=players)
    yield from roster.facts()
    # A hand record that the director has withdrawn or corrected must not come back with the next reading.
    ever_pinned = {board.number for fact in evening.every(facts.BoardsPinned) for board in fact.boards}
    if boards := tuple(board for board in results.boards.values() if board.number not in ever_pinned):
        yield facts.BoardsPinned(boards=boards)
    for board, markings in results.markings.items():
        if board not in evening.markings and markings != evening.markings_of(board):
            yield facts.BoardMarked(board=board, markings=markings)


def _our_pairs(evening: Evening, file: ResultsFile) -> dict[Pair, Pair]:
    """The file may number its pairs otherwise than the evening's movement does."""
    theirs = file.results.pairs()
    ours = {pair: replace(pair, section=evening.section(pair.section)) for pair in theirs}
    for section in {pair.section for pair in theirs}:
        if movement := evening.movements.get(evening.section(section)):
            members = [pair for pair in theirs if pair.section == section]
            ours |= renumber(members, file.movements.get(section), movement)
    return ours


def _row_names(results: Results) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for line in results.lines:
        seated = (
            (line.round, line.table) if line.round and line.table else sorted((line.ns.label, line.ew.label))
        )
        name = "|".join(map(str, (line.section, line.board, *seated)))
        seen[name] += 1
        yield f"{name}|{seen[name]}"


class _Merge:
    def __init__(self, evening: Evening, roster: Roster, source: str) -> None:
        self._evening, self._roster, self._source = evening, roster, source
        self._read_before = {fact.row: fact for fact in evening.every(facts.RowImported)}
        self._new_ids = count(evening.next_line_id)

    def of(self, rows: Mapping[str, TravellerLine]) -> Iterator[Fact]:
        for row, line in rows.items():
            yield from self._row(row, line)
        for row, before in self._read_before.items():
            if row not in rows and before.outcome and before.source == self._source:
                yield before.model_copy(update={"outcome": None})
                if self._left_alone(before):
                    yield facts.LineCancelled(line=before.line)

    def _row(self, row: str, line: TravellerLine) -> Iterator[Fact]:
        evening, before = self._evening, self._read_before.get(row)
        ns, ew = self._roster.id_of(line.ns), self._roster.id_of(line.ew)
        if before and (before.outcome, before.ns, before.ew) == (line.outcome, ns, ew):
            return
        ours = (before and evening.lines.get(before.line)) or line_between(
            evening, line.board, line.ns, line.ew
        )
        line_id = ours.id if ours else next(self._new_ids)
        if ours is None:
            yield from line_facts(evening, self._roster, replace(line, id=line_id))
        elif before and self._left_alone(before):
            yield from line_facts(
                evening, self._roster, replace(ours, ns=line.ns, ew=line.ew, outcome=line.outcome)
            )
        else:
            yield from dispute_facts(evening, ours, line.outcome, switched=ours.ns == line.ew)
        yield facts.RowImported(
            row=row, line=line_id, board=line.board, ns=ns, ew=ew, outcome=line.outcome, source=self._source
        )

    def _left_alone(self, before: facts.RowImported) -> bool:
        """Whether a row's line is still just as the file had it."""
        line = self._evening.entered.get(before.line)
        return line is not None and all(
            getattr(line, part) == getattr(before, part) for part in ("board", "outcome", "ns", "ew")
        )
