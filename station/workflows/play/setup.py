"""Starting a session, and changing how it is run: movement, boxes, scoring and phase."""

import datetime
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from station.bridge import Board, Markings, Method, Played, TravellerLine
from station.errors import ConflictError, InputError
from station.limits import MAX_BOX_BOARDS
from station.movement import Movement
from station.movement.pair_numbers import after_change, on_first_choice
from station.registry.trays import Origin
from station.scoring import ScoringOptions
from station.store import session_facts as facts
from station.store.club_facts import TrayFilled, tray_stream
from station.store.fact import Fact
from station.store.journal import By, Write
from station.store.session_facts import Phase
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club, action, tidy
from station.workflows.state.session import Session

_NEXT_PHASES = {
    Phase.IN_PLAY: (Phase.PROVISIONAL,),
    Phase.PROVISIONAL: (Phase.FINAL, Phase.IN_PLAY),
    Phase.FINAL: (Phase.PROVISIONAL,),
}


@action
def start_session(
    club: Club,
    described: facts.Described,
    options: ScoringOptions,
    movement: Movement | None = None,
    boxes: Sequence[int] = (),
    *,
    predealt: bool = True,
) -> Iterator[Write]:
    """Start a session. `boxes` are its first, second... copies of the boards. The first record names it."""
    session = Session(club.next_id(facts.Described), [])
    writes = [*opening(described, options)]
    if movement:
        writes += movement_facts(session, "", movement)
    yield from ((session.stream, fact) for fact in writes)
    _check_distinct(boxes)
    for copy, box in enumerate(boxes, 1):
        for write in _box_facts(club, session, "", copy, box, predealt):
            yield (session.stream, write) if isinstance(write, Fact) else write


def opening(described: facts.Described, options: ScoringOptions) -> Iterator[Fact]:
    """The facts with which every session begins."""
    yield described.model_copy(update={"title": tidy(described.title, "The session's name")})
    yield facts.PhaseSet(phase=Phase.IN_PLAY)
    yield facts.OptionsSet(options=options.as_dict())


@session_action
def rename(club: Club, session: Session, title: str, date: datetime.date) -> Iterator[Fact]:
    described = session.described.model_copy(update={"title": tidy(title, "The name"), "date": date})
    if described != session.described:
        yield described


def can_be_discarded(session: Session) -> bool:
    """Only if that would hide no result but those of a file, which can be read again."""
    return set(session.lines) <= {row.line for row in session.every(facts.RowImported)}


@session_action
def discard(club: Club, session: Session) -> Iterator[Fact]:
    """Take a session that was started or imported by mistake off every list."""
    if not can_be_discarded(session):
        raise ConflictError("Results have been entered in this session, so it cannot be discarded.")
    yield session.described.model_copy(update={"discarded": True})
    yield facts.PhaseSet(phase=Phase.FINAL)


@session_action
def set_options(club: Club, session: Session, options: ScoringOptions) -> Iterator[Fact]:
    at_imps = {each.method is not Method.MATCHPOINTS for each in (options, session.options)}
    if len(at_imps) > 1 and session.results.fines:
        raise ConflictError("A fine means something else at IMPs. Undo the fines under History first.")
    if options != session.options:
        yield facts.OptionsSet(options=options.as_dict())


@session_action
def set_phase(club: Club, session: Session, phase: Phase) -> Iterator[Fact]:
    """End play, which releases the cards; make the result final; or go back a step."""
    if phase is session.phase:
        return
    if phase not in _NEXT_PHASES[session.phase]:
        raise ConflictError(f"A session that is {session.phase} must be provisional before it is {phase}.")
    yield facts.PhaseSet(phase=phase)


@session_action
def choose_movement(club: Club, session: Session, section: str, movement: Movement) -> Iterator[Fact]:
    """Choose or change a section's movement, at any time. A new letter adds a section."""
    section_now = session.section(section)
    if session.movements.get(section_now) != movement.in_section(section_now):
        yield from movement_facts(session, section, movement)


def drop_rounds(
    club: Club, by: By, session_id: int, section: str, last_round: int, *, keep_results: bool = False
) -> None:
    """End after an earlier round. What tables have played since is cancelled, unless it is to be kept."""
    shorter = club.session(session_id).movement(section).shortened(last_round)
    if not keep_results:
        # An action of its own, since it can be undone and a change of movement cannot.
        _cancel_after(club, replace(by, key=f"{by.key} results"), session_id, section, last_round)
    choose_movement(club, by, session_id, section, shorter)


@session_action
def _cancel_after(club: Club, session: Session, section: str, round: int) -> Iterator[Fact]:
    yield from (facts.LineCancelled(line=line.id) for line in lines_after(session, section, round))


def lines_after(session: Session, section: str, round: int) -> list[TravellerLine]:
    section = session.section(section)
    return [line for line in session.lines.values() if line.section == section and (line.round or 0) > round]


def movement_facts(session: Session, section: str, movement: Movement) -> Iterator[Fact]:
    if section not in session.sections and not re.fullmatch(r"[A-Z]{0,3}", section):
        raise InputError(f"A section is named by a capital letter, not {section[:20]!r}.")
    if faults := movement.faults():
        raise InputError(f"The {movement.name} cannot be played: {faults[0]}.")
    if movement.boards[-1] > MAX_BOX_BOARDS:
        raise InputError(
            f"The {movement.name} needs board {movement.boards[-1]}; the limit is {MAX_BOX_BOARDS}."
        )
    section = session.section(section)
    seated = movement.in_section(section)
    before = {pair_id: pair for pair_id, pair in session.roster.items() if pair.section == section}
    known = list(dict.fromkeys(before.values()))
    if former := session.movement_history(section):
        becomes = after_change(known, former, seated)
    else:
        lines = [line for line in session.lines.values() if line.section == section]
        becomes = on_first_choice(known, lines, seated)
    pairs = {pair_id: becomes[pair] for pair_id, pair in before.items()}
    newcomers = [pair for pair in seated.pairs if pair not in becomes.values()]
    yield facts.MovementChosen(section=section, movement=movement.in_section(""))
    yield facts.PairsNumbered(pairs=pairs | dict(enumerate(newcomers, len(session.roster) + 1)))


@session_action
def choose_boxes(
    club: Club, session: Session, boxes: Mapping[tuple[str, int], int | None], *, predealt: bool
) -> Iterator[Fact | Write]:
    """Say which box is each (section, copy). The first box's deals become the session's hand records."""
    if not session.in_play:
        raise ConflictError("The boxes may have been redealt since play ended. Load a deal file instead.")
    current = {(use.section, use.copy): (use.box, use.predealt) for use in session.boxes}
    boxes = {(session.section(section), copy): box for (section, copy), box in boxes.items()}
    chosen = {use: box for use, (box, _) in current.items()} | boxes
    for name in {section for section, _ in chosen}:
        _check_distinct([box for (section, _), box in chosen.items() if box and section == name])
    for (section, copy), box in boxes.items():
        if box is None and (section, copy) in current:
            yield facts.BoxChosen(section=section, copy_number=copy, box=None, predealt=predealt)
        elif box is not None and current.get((section, copy)) != (box, predealt):
            yield from _box_facts(club, session, section, copy, box, predealt)


def _check_distinct(boxes: Sequence[int]) -> None:
    if len(set(boxes)) != len(boxes):
        raise InputError("Each copy of the boards needs a box of its own.")


def _box_facts(
    club: Club, session: Session, section: str, copy: int, box_id: int, predealt: bool
) -> Iterator[Fact | Write]:
    box = club.box(box_id)
    yield facts.BoxChosen(section=section, copy_number=copy, box=box_id, predealt=predealt)
    if not predealt:
        for tray in box.trays.values():
            yield tray_stream(box_id, tray.number), TrayFilled(deal=None, origin=Origin.SHUFFLED)
    if (section, copy) != (session.sections[0], 1):
        return
    boards = box.boards if predealt else []
    known = {board.number for board in boards}
    yield facts.BoardsPinned(boards=tuple(boards), withdrawn=tuple(set(session.boards) - known))
    yield facts.EarlierDealsNoted(boards=tuple(_earlier_deals(club, box_id, box.trays, predealt)))
    for tray in box.trays.values():
        if tray.markings != session.markings_of(tray.number):
            yield from marking_facts(session, tray.number, tray.markings)


def _earlier_deals(club: Club, box_id: int, numbers: Iterable[int], predealt: bool) -> Iterator[Board]:
    """What each tray held before the deal that it is meant to hold tonight."""
    for number in numbers:
        stream = tray_stream(box_id, number)
        filled = club.journal.latest(stream, TrayFilled)
        tonight = filled.fact.deal if filled and predealt else None
        for _ in range(4):  # Dealing a tray takes a fact or two, and a second try as many again.
            if filled and filled.fact.deal in (None, tonight):
                filled = club.journal.latest(stream, TrayFilled, before=filled.seq)
        if filled and filled.fact.deal and filled.fact.deal != tonight:
            yield Board.standard(number, filled.fact.deal)


def check_set(boards: Sequence[Board], source: str = "") -> None:
    """Raise `InputError` unless these deals could fill a box."""
    numbers, where = Counter(board.number for board in boards), f"{source}: " if source else ""
    if twice := [number for number, deals in numbers.items() if deals > 1]:
        raise InputError(f"{where}there are two deals for board {twice[0]}, and a box has room for one.")
    if not numbers or max(numbers) > MAX_BOX_BOARDS:
        raise InputError(f"{where}a box's boards are numbered from 1 to {MAX_BOX_BOARDS} at most.")


@session_action
def load_hand_records(club: Club, session: Session, boards: Sequence[Board]) -> Iterator[Fact]:
    """Put other hand records in place of the session's, as when the wrong deal file was loaded."""
    check_set(boards)
    yield facts.BoardsPinned(boards=tuple(replace(b, markings=session.markings_of(b.number)) for b in boards))


@session_action
def mark_board(club: Club, session: Session, board: int, markings: Markings) -> Iterator[Fact]:
    """Let a board's printed dealer and vulnerability govern this session (Law 2)."""
    if markings != session.markings_of(board):
        yield from marking_facts(session, board, markings)


def marking_facts(session: Session, board: int, markings: Markings) -> Iterator[Fact]:
    """Mark a board, and rescore the lines whose score was worked out from the old vulnerability."""
    yield facts.BoardMarked(board=board, markings=markings)
    old = session.markings_of(board).vulnerability
    for entered in session.entered.values():
        played = entered.outcome
        if (
            entered.board == board
            and isinstance(played, Played)
            and played.expected_ns_score(old) == played.ns_score
        ):
            ns_score = played.expected_ns_score(markings.vulnerability)
            if ns_score is not None and ns_score != played.ns_score:
                yield facts.LineAmended(line=entered.line, outcome=replace(played, ns_score=ns_score))
