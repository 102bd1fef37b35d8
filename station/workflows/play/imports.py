"""Take results from another program's file: as a new session, or again and again during play.

This module puts the file's sections, pairs and scores into the session's terms. `imported_rows` merges.
"""

import datetime
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sized
from dataclasses import dataclass, replace
from string import ascii_uppercase

from station.bridge import Outcome, Pair, Played, Results, TravellerLine
from station.bridge.redeals import numbered_by_deal
from station.bridge.spelling import unpadded
from station.errors import InputError
from station.formats.bridgemate import bws
from station.formats.choices import NO_CHOICES, Choices
from station.formats.results_files import read_with_options
from station.limits import MAX_BOX_BOARDS, MAX_SECTIONS, MAX_SESSION_LINES, MAX_SESSION_PAIRS
from station.movement import Movement, Seating
from station.movement.pair_numbers import after_change, on_first_choice
from station.scoring import ScoringOptions
from station.scoring.matches.problems import renumbering
from station.store import session_facts as facts
from station.store.fact import Fact
from station.store.journal import Write
from station.workflows.play.conditions import imported_conditions
from station.workflows.play.entry import rescored
from station.workflows.play.federation_terms import opening_terms
from station.workflows.play.import_keys import BRIDGEMATE_MOVEMENT, row_keys, section_of
from station.workflows.play.imported_matches import as_the_session_plays, by_number, match_facts
from station.workflows.play.imported_rows import Merge
from station.workflows.play.movement_facts import movement_facts
from station.workflows.play.pairs import Roster
from station.workflows.play.setup import opening
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club, Done, action
from station.workflows.state.session import Session


@dataclass(frozen=True)
class ResultsFile:
    name: str
    results: Results
    options: ScoringOptions
    movements: Mapping[str, Movement]
    """By section, where the file has them."""
    keeps_its_letter: bool = False
    """It is known to be one section of several, even while the session has only one."""

    @property
    def sections(self) -> set[str]:
        used = {pair.section for pair in self.results.pairs()} | {line.section for line in self.results.lines}
        return used | set(self.movements)

    @staticmethod
    def read(data: bytes, name: str, choices: Choices = NO_CHOICES) -> "ResultsFile":
        """Read a file before importing it, which holds up every other writer. Raises `InputError`."""
        results, options = read_with_options(data, name, choices)
        if results.kind.has_matches and not bws.is_bws(data):
            # A session has one deal for each number. A Bridgemate file's numbers must stay as its movement's.
            by_deal = numbered_by_deal(results)
            results = replace(by_deal, warnings=(*results.warnings, *renumbering(results, by_deal)))
        checked = ResultsFile.checked(name, results, options)
        return replace(checked, movements=_movements(data, name)) if bws.is_bws(data) else checked

    @staticmethod
    def checked(name: str, results: Results, options: ScoringOptions) -> "ResultsFile":
        """Take results that have been read. Raises `InputError` if a session cannot hold them."""
        if len(results.lines) > MAX_SESSION_LINES:
            raise InputError(
                f"{name}: a session holds at most {MAX_SESSION_LINES} lines. `station score` takes more."
            )
        pairs = results.pairs()
        _refuse_a_crowd(name, {pair.section for pair in pairs}, pairs)
        if beyond := [line.board for line in results.lines if line.board > MAX_BOX_BOARDS]:
            raise InputError(
                f"{name}: has board {beyond[0]}, and a session's boards go up to {MAX_BOX_BOARDS}."
            )
        return ResultsFile(name, results, options, {})


def _refuse_a_crowd(name: str, sections: Sized, pairs: Sized) -> None:
    for things, limit, noun in ((sections, MAX_SECTIONS, "sections"), (pairs, MAX_SESSION_PAIRS, "pairs")):
        if len(things) > limit:
            raise InputError(f"{name}: has {len(things):,} {noun}, and a session has at most {limit:,}.")


def _movements(data: bytes, name: str) -> dict[str, Movement]:
    sections: dict[str, list[Seating]] = {}
    for row in bws.read_seatings(data, name):
        sections.setdefault(row.section, []).append(Seating(row.round, row.table, row.ns, row.ew, row.boards))
    _refuse_a_crowd(name, sections, {pair for rows in sections.values() for at in rows for pair in at.pairs})
    movements = {section: Movement(BRIDGEMATE_MOVEMENT, tuple(rows)) for section, rows in sections.items()}
    return {s: m for s, m in movements.items() if not m.faults() and m.boards[-1] <= MAX_BOX_BOARDS}


@action
def import_session(club: Club, file: ResultsFile) -> Iterator[Write]:
    """Make a session out of a file. It is provisional, unless the file's movement still awaits results."""
    blank = Session(club.next_id(facts.Described), [])
    yield from ((blank.stream, fact) for fact in session_facts(club, blank, file))


def session_facts(club: Club, blank: Session, file: ResultsFile) -> list[Fact]:
    """Return the facts that make a file's session out of one that has none."""
    results = file.results
    described = facts.Described(
        title=(results.title or file.name)[:100],
        date=results.date or datetime.date.today(),
        club=results.club,
        club_number=results.club_number,
    )
    made = [*opening(described, file.options, results.kind), *opening_terms(club)]
    made += merged_facts(blank.supposing(made), file, is_first=True)
    if not blank.supposing(made).awaited:
        made.append(facts.PhaseSet(phase=facts.Phase.PROVISIONAL))
    return made


@session_action
def merge_results(club: Club, session: Session, file: ResultsFile) -> Iterator[Fact]:
    """Bring a session up to date with a file, repeating no line and undoing no correction."""
    yield from merged_facts(session, file)


def summary(merged: Done) -> str:
    """Say what one reading of a file came to."""
    return effect(record.fact for record in merged)


def effect(merged: Iterable[Fact]) -> str:
    """Say what a reading's facts do to the session."""
    counts = Counter(map(type, merged))
    words: dict[type[Fact], str] = {
        facts.LineEntered: "new",
        facts.LineAmended: "changed",
        facts.LineCancelled: "erased",
        facts.LineDisputed: "in disagreement with yours",
    }
    parts = [f"{counts[kind]} {word}" for kind, word in words.items() if counts[kind]]
    return f"Results: {', '.join(parts)}." if parts else "The file has no new results."


def merged_facts(session: Session, file: ResultsFile, *, is_first: bool = False) -> Iterator[Fact]:
    """Yield the facts that bring a session up to date with a file. Only the first gives conditions."""
    file = replace(file, results=as_the_session_plays(session, file.results, file.name))
    results, sections = file.results, _our_sections(session, file)
    for theirs, section in sections.items():
        if theirs in file.movements and _is_to_be_adopted(session, section, file.movements[theirs]):
            made = list(movement_facts(session, section, file.movements[theirs]))
        elif session.section(section) in session.movements:
            continue
        else:
            pairs = [pair for pair in results.pairs() if pair.section == theirs]
            made = list(_following_the_file(session, session.section(section), pairs))
        yield from made
        session = session.supposing(made)
    sections = {theirs: session.section(section) for theirs, section in sections.items()}
    ours, roster = _our_pairs(session, file, sections), Roster(session)
    lines = [
        replace(
            line,
            ns=ours[line.ns],
            ew=ours[line.ew],
            section=sections[line.section],
            outcome=_as_marked(session, results, line),
        )
        for line in results.lines
    ]
    rows = dict(zip(row_keys(results.lines), lines, strict=True))
    yield from Merge(session, roster, file.name).of(rows, sections)
    for pair, players in results.players.items():
        # Players give their names one at a time, so the file may add to names but never replaces them.
        if set(players) > set(session.names.get(ours[pair], ())):
            yield facts.PairNamed(pair=roster.id_of(ours[pair]), players=players)
    if is_first:
        yield from imported_conditions(results.conditions, lambda pair: roster.id_of(ours.get(pair, pair)))
    for fine in results.fines if is_first else ():
        yield facts.Fined(
            pair=roster.id_of(ours.get(fine.pair, fine.pair)), amount=fine.amount, reason=fine.reason
        )
    yield from match_facts(session, results, ours, roster)
    yield from roster.facts()
    yield from _board_facts(session, results)


def _is_to_be_adopted(session: Session, section: str, movement: Movement) -> bool:
    """Whether to take the file's movement, or a change to it: not if the director has chosen another."""
    ours = session.section(section)
    chosen = [fact for fact in session.every(facts.MovementChosen) if session.section(fact.section) == ours]
    is_new = all(fact.movement != movement.in_section("") for fact in chosen)
    return not chosen or (is_new and session.schedules[ours].plan.name == movement.name)


def _board_facts(session: Session, results: Results) -> Iterator[Fact]:
    # A hand record that the director has withdrawn or corrected must not come back with the next reading.
    ever_pinned = {board.number for fact in session.every(facts.BoardsPinned) for board in fact.boards}
    if boards := tuple(board for board in results.boards.values() if board.number not in ever_pinned):
        yield facts.BoardsPinned(boards=boards)
    for board, markings in results.markings.items():
        if board not in session.markings and markings != session.markings_of(board):
            yield facts.BoardMarked(board=board, markings=markings)


def _as_marked(session: Session, results: Results, line: TravellerLine) -> Outcome:
    """Rescore a line by its tray's own vulnerability (Law 2), which the other program cannot know."""
    outcome, assumed = line.outcome, results.markings_of(line.board).vulnerability
    if line.board in session.markings and isinstance(outcome, Played):
        worked_out = outcome.expected_ns_score(assumed) == outcome.ns_score
        return rescored(session, outcome, line.board) if worked_out else outcome
    return outcome


def _our_sections(session: Session, file: ResultsFile) -> dict[str, str]:
    """Map the file's sections to the session's. Two lone sections are one, whatever they are called."""
    placed = {fact.line: fact.section for fact in session.every(facts.LineEntered)}
    rows = [row for row in session.every(facts.RowImported) if row.line in placed]
    ours = {section_of(row.row): session.section(placed[row.line]) for row in rows}
    if len(file.sections) == len(session.sections) == 1 and not file.keeps_its_letter:
        [only] = file.sections
        # Two files, each with its own letter, are two sections.
        if not (only and ours and "" not in ours and only not in ours):
            return {only: session.sections[0]}
    for theirs in sorted(file.sections - set(ours)):
        taken = {section or "A" for name, section in ours.items() if name}
        ours[theirs] = next(name for name in (theirs, *ascii_uppercase, f"{theirs}*") if name not in taken)
    return {theirs: ours[theirs] for theirs in sorted(file.sections)}


def _following_the_file(session: Session, section: str, theirs: list[Pair]) -> Iterator[Fact]:
    """Give pairs a direction, or take it away, as the file comes to show how many winners there are."""
    renumbered = {}
    for pair_id, pair in session.roster.items():
        namesakes = [replace(other, section=section) for other in theirs if other.number == pair.number]
        if pair.section == section and len(namesakes) == 1 and bool(pair.side) != bool(namesakes[0].side):
            renumbered[pair_id] = namesakes[0]
    if renumbered:
        yield facts.PairsNumbered(pairs=renumbered)


def _our_pairs(session: Session, file: ResultsFile, sections: Mapping[str, str]) -> dict[Pair, Pair]:
    """Map the file's pairs to the session's, which may be numbered otherwise, or without leading zeros."""
    numbers = [pair.number for pair in session.players]
    spelt = {unpadded(number): number for number in numbers} | {number: number for number in numbers}
    pairs = {
        pair: Pair(
            spelt.get(pair.number) or spelt.get(unpadded(pair.number), pair.number),
            pair.side,
            sections[pair.section],
        )
        for pair in file.results.pairs()
    }
    for theirs, section in sections.items():
        if section not in session.movements:
            continue
        members = {pair: ours for pair, ours in pairs.items() if pair.section == theirs}
        lines = [line for line in file.results.lines if line.section == theirs]
        becomes = _seated(session, section, list(members.values()), lines, file.movements.get(theirs))
        pairs |= {pair: becomes[ours] for pair, ours in members.items()}
    return pairs


def _seated(
    session: Session, section: str, pairs: list[Pair], lines: list[TravellerLine], theirs: Movement | None
) -> Mapping[Pair, Pair]:
    """Match pairs by the number that the device shows, if the session has it, and otherwise by seat."""
    movement = session.movements[section]
    if theirs is None and session.kind.has_matches:
        return by_number(pairs, movement)
    if theirs is None:
        return on_first_choice(pairs, lines, movement)
    theirs = theirs.in_section(section)
    if set(theirs.pairs) <= set(movement.pairs):
        theirs = replace(theirs, name=movement.name)
    return after_change(pairs, [theirs], movement)
