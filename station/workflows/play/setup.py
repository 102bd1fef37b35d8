"""Starting a session, and changing how it is run: movement, boxes, scoring and phase."""

import datetime
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from string import ascii_uppercase

from station.bridge import Board, EventKind, Markings, Pair, Played
from station.errors import ConflictError, InputError
from station.limits import MAX_BOX_BOARDS
from station.movement import Movement
from station.registry.trays import Origin
from station.scoring import ScoringOptions, fines_carry_over, preset_options
from station.store import session_facts as facts
from station.store.club_facts import TrayFilled, tray_stream
from station.store.fact import Fact
from station.store.journal import Write
from station.store.match_facts import KindSet
from station.store.session_facts import Phase
from station.verify.hand_records import with_hand_records
from station.workflows.play.federation_terms import opening_terms
from station.workflows.play.movement_facts import kept_still_facts, movement_facts
from station.workflows.play.movements import with_copies
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club, action, tidy
from station.workflows.state.session import Session

_NEXT_PHASES = {
    Phase.IN_PLAY: (Phase.PROVISIONAL,),
    Phase.PROVISIONAL: (Phase.FINAL, Phase.IN_PLAY),
    Phase.FINAL: (Phase.PROVISIONAL,),
}


def start_facts(
    club: Club,
    described: facts.Described,
    options: ScoringOptions,
    movement: Movement | None = None,
    boxes: Sequence[int] = (),
    *,
    predealt: bool = True,
    still: Sequence[Pair] = (),
    kind: EventKind = EventKind.PAIRS,
) -> Iterator[Write]:
    """Yield the facts that start a session, whose id is the first one's subject.

    `boxes` are its first, second... copies of the boards, and `still` the pairs that cannot move.
    """
    session = Session(club.next_id(facts.Described), [])
    writes = [*opening(described, options, kind), *opening_terms(club)]
    if movement:
        writes += movement_facts(session, "", movement)
        writes += kept_still_facts(session.supposing(writes), "", still)
    yield from ((session.stream, fact) for fact in writes)
    _check_distinct(boxes)
    for copy, box in enumerate(boxes, 1):
        for write in _box_facts(club, session, "", copy, box, predealt):
            yield (session.stream, write) if isinstance(write, Fact) else write


start_session = action(start_facts)


def opening(
    described: facts.Described, options: ScoringOptions, kind: EventKind = EventKind.PAIRS
) -> Iterator[Fact]:
    """Yield the facts with which every session begins."""
    yield described.model_copy(update={"title": tidy(described.title, "The session's name")})
    yield facts.PhaseSet(phase=Phase.IN_PLAY)
    if kind.has_matches:
        yield KindSet(event=kind)
    yield facts.OptionsSet(options=options.as_dict())


@session_action
def rename(club: Club, session: Session, title: str, date: datetime.date) -> Iterator[Fact]:
    described = session.described.model_copy(update={"title": tidy(title, "The name"), "date": date})
    if described != session.described:
        yield described


def can_be_discarded(session: Session) -> bool:
    """Whether all its results, if it has any, came from a file, which can be read again."""
    return set(session.lines) <= {row.line for row in session.every(facts.RowImported)}


@session_action
def discard(club: Club, session: Session) -> Iterator[Fact]:
    """Take a session that was started or imported by mistake off every list."""
    if not can_be_discarded(session):
        raise ConflictError("Results have been entered in this session, so it cannot be discarded.")
    yield session.described.model_copy(update={"discarded": True})
    yield facts.PhaseSet(phase=Phase.FINAL)


@action
def bring_back(club: Club, session_id: int) -> Iterator[Write]:
    """List a discarded session again, as provisional."""
    session = club.session(session_id)
    if session.described.discarded:
        yield session.stream, session.described.model_copy(update={"discarded": False})
        yield session.stream, facts.PhaseSet(phase=Phase.PROVISIONAL)


def _made_from_a_file(session: Session) -> bool:
    return any(record.action == session.records[0].action for record in session.standing(facts.RowImported))


def under_club(session: Session, name: str, number: str) -> Session:
    """Return the session with the club's name and number as they are now, however late they were saved.

    A session made from a file may be another club's, so it keeps any that the file gave.
    """
    own = session.described
    if _made_from_a_file(session) and (own.club or own.club_number) and own.club != name:
        return session
    described = own.model_copy(update={"club": name or own.club, "club_number": number or own.club_number})
    return session if described == own else session.supposing([described])


@session_action
def set_options(club: Club, session: Session, options: ScoringOptions) -> Iterator[Fact]:
    yield from _options_facts(session, options)


@session_action
def change_options(club: Club, session: Session, changes: Mapping[str, object]) -> Iterator[Fact]:
    """Change some scoring options by name, leaving the others as they are now."""
    yield from _options_facts(session, ScoringOptions.from_dict({**session.options.as_dict(), **changes}))


@session_action
def use_preset(club: Club, session: Session, preset: str) -> Iterator[Fact]:
    options = preset_options(preset, session.options.method)
    yield from _options_facts(session, replace(options, matches=session.options.matches))


def _options_facts(session: Session, options: ScoringOptions) -> Iterator[Fact]:
    # `station score` leaves such fines out with a warning. Here the director can undo them, and so decides.
    fined = session.results.fines and not session.kind.has_matches
    if fined and not fines_carry_over(session.options.method, options.method):
        raise ConflictError(
            "A fine means one thing at matchpoints and another at IMPs. Undo the fines under History first."
        )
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
def choose_movement(
    club: Club, session: Session, section: str, movement: Movement, from_round: int = 1
) -> Iterator[Fact]:
    """Give a section this very movement, or change to it from a round. A new letter adds a section."""
    ours = session.section(section)
    if ours not in session.movements:
        yield from movement_facts(session, section, movement)
    elif session.movements[ours] != movement.in_section(ours):
        yield from movement_facts(session, section, movement, from_round)


def next_section(session: Session) -> str:
    """Return the letter that another section would get."""
    return next((letter for letter in ascii_uppercase[1:] if letter not in session.sections), "A")


def boxes_needed(session: Session) -> list[tuple[str, int]]:
    """List each section and copy of the boards that needs a box."""
    copies = {section: movement.copies for section, movement in session.movements.items()}
    return [(section, copy) for section in session.sections for copy in range(1, copies.get(section, 1) + 1)]


def boxes_to_start_with(club: Club, box_id: int | None, movement: Movement | None) -> list[int]:
    """Return the chosen box, and as many of its declared copies as the movement needs."""
    boxes = with_copies(club, box_id) if box_id else []
    return [box.id for box in boxes[: movement.copies if movement else 1]]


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
    """Yield the deal that each tray held before the one that it is meant to hold tonight."""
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
    """Put other hand records in place of the session's, as when the wrong deal file was loaded.

    In a session that is run here, the markings stay: they are those of the trays (Law 2), and the scores were
    worked out from them. One made from a file has no trays, and follows the rule of ``station verify``.
    """
    check_set(boards)
    markings_of: Callable[[int], Markings] = session.markings_of
    if _made_from_a_file(session):
        markings_of = with_hand_records(
            session.results, {board.number: board for board in boards}
        ).markings_of
    yield facts.BoardsPinned(boards=tuple(replace(b, markings=markings_of(b.number)) for b in boards))


@session_action
def mark_board(club: Club, session: Session, board: int, markings: Markings) -> Iterator[Fact]:
    """Let a board's printed dealer and vulnerability govern this session (Law 2)."""
    if not 1 <= board <= MAX_BOX_BOARDS:
        raise InputError(f"There is no board {board}: boards are numbered from 1 to {MAX_BOX_BOARDS}.")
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
