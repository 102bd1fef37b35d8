"""Boxes and sets of deals, and recording what a tray holds."""

import itertools
import random
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from station.bridge import SEATS, Board, Card, Deal, Markings, Scan, Seat
from station.errors import ConflictError, InputError, NotFoundError
from station.limits import MAX_BOX_BOARDS
from station.registry.trays import Box, Origin, Tray
from station.store import club_facts as facts
from station.store.journal import Write
from station.store.session_facts import BoardsPinned
from station.workflows.play.setup import check_set, marking_facts
from station.workflows.state.club import Club, DealSet, action, tidy


def board_numbers(text: str) -> list[int]:
    """Read ``1-24, 27``. Raises `InputError`."""
    numbers: set[int] = set()
    for part in re.sub(r"\s*(?:-|–|to)\s*", "-", text).replace(",", " ").split():
        match = re.fullmatch(r"([0-9]{1,4})(?:-([0-9]{1,4}))?", part)
        if not match or int(match[1]) > int(match[2] or match[1]):
            raise InputError(f"Cannot read the boards {part[:20]!r}. Write them like 1-24, or 1-12, 15.")
        numbers.update(range(int(match[1]), int(match[2] or match[1]) + 1))
    _check_numbers(numbers)
    return sorted(numbers)


@action
def add_box(club: Club, name: str, boards: Collection[int], copy_of: int | None = None) -> Iterator[Write]:
    yield _described(club, club.next_id(facts.BoxDescribed), name, boards, copy_of)


@action
def describe_box(
    club: Club, box_id: int, name: str, boards: Collection[int], copy_of: int | None = None
) -> Iterator[Write]:
    """Rename a box, say which trays it has, or declare it a copy of another."""
    yield _described(club, club.box(box_id).id, name, boards, copy_of)


def _described(club: Club, box_id: int, name: str, boards: Collection[int], copy_of: int | None) -> Write:
    name = tidy(name, "The box's name")
    namesake = club.box_named(name)
    if namesake and namesake.id != box_id:
        raise ConflictError(f"There is already a box called {namesake.name}.")
    _check_numbers(boards)
    if copy_of:
        copy_of = club.box(copy_of).copy_of or copy_of
    described = facts.BoxDescribed(
        name=name, boards=tuple(sorted(set(boards))), copy_of=None if copy_of == box_id else copy_of
    )
    return facts.box_stream(box_id), described


def make_room(club: Club, wanted: Mapping[str, Collection[int]]) -> tuple[dict[str, Box], list[Write]]:
    """Boxes by name with at least these trays, and the facts that make any box or tray that is new.

    Call it inside an action, so that a box is never left half made.
    """
    boxes: dict[str, Box] = {}
    writes = []
    new_ids = itertools.count(club.next_id(facts.BoxDescribed))
    for name, numbers in wanted.items():
        box = club.box_named(name) or Box(next(new_ids), tidy(name, "The box's name"), {})
        added = {n: Tray(box.id, n, Markings.for_board(n)) for n in numbers if n not in box.trays}
        boxes[name] = replace(box, trays={**box.trays, **added})
        if added:
            writes.append(_described(club, box.id, box.name, boxes[name].trays, box.copy_of))
    return boxes, writes


def _check_numbers(boards: Collection[int]) -> None:
    if not boards or len(boards) > MAX_BOX_BOARDS or not all(1 <= n <= MAX_BOX_BOARDS for n in boards):
        raise InputError(f"Boards are numbered from 1 to {MAX_BOX_BOARDS} at most.")


def random_boards(numbers: Collection[int], source: random.Random | None = None) -> list[Board]:
    """Fresh deals. Unless a source is given they come from the operating system's randomness."""
    _check_numbers(numbers)
    return [Board.standard(number, Deal.shuffled(source)) for number in numbers]


@action
def make_set(club: Club, name: str, boards: Sequence[Board], source: str = "") -> Iterator[Write]:
    """Keep a set of deals, to be dealt into a box. `source` names the file that it came from."""
    yield facts.set_stream(club.next_id(facts.SetMade)), set_fact(name, boards, source)


def set_called(club: Club, name: str) -> DealSet:
    """The newest set of this name, or else the one with this number. Raises `NotFoundError`."""
    wanted, sets = " ".join(name.split()).casefold(), club.deal_sets()
    by_name = (deal_set for deal_set in sets if deal_set.name.casefold() == wanted)
    by_number = (deal_set for deal_set in sets if str(deal_set.id) == wanted)
    if found := next(itertools.chain(by_name, by_number), None):
        return found
    raise NotFoundError(f"There is no set of deals called {name[:60]}. 'station sets' lists them.")


def set_fact(name: str, boards: Sequence[Board], source: str) -> facts.SetMade:
    check_set(boards, source)
    in_order = tuple(sorted(boards, key=lambda board: board.number))
    return facts.SetMade(name=tidy(name, "The set's name"), boards=in_order, source=source[-200:])


@action
def declare_dealt(club: Club, box_id: int, set_id: int) -> Iterator[Write]:
    """Say that a box holds a set that was dealt elsewhere, as by a commercial machine from a file."""
    box, deal_set = club.box(box_id), club.deal_set(set_id)
    boards = [board for board in deal_set.boards if board.number in box.trays]
    if not boards:
        raise InputError(f"The box {box.name} has none of the boards of {deal_set.name}.")
    for board in boards:
        filled = facts.TrayFilled(deal=board.deal, origin=Origin.FILE, deal_set=set_id)
        yield from fill_facts(club, box.trays[board.number], filled)


def fill_facts(
    club: Club, tray: Tray, filled: facts.TrayFilled, session_id: int | None = None
) -> Iterator[Write]:
    """Record what a tray now holds, and keep any session in play that uses it in step.

    A session's hand record follows its tray until the board has been played. After that only a recording
    can give it one, and only where it has none or `session_id` names it.
    """
    yield facts.tray_stream(tray.box, tray.number), filled
    sessions = [club.session(session_id)] if session_id else club.sessions_in_play()
    for session in sessions:
        use = session.use_of(tray.box)
        known = tray.number in session.boards
        if session_id:
            follows = filled.deal is not None
        elif tray.number in session.travellers:
            follows = use is not None and not known and filled.deal_set is None
        else:
            follows = use is not None and (use == session.boxes[0] or not known)
        if follows and filled.deal:
            board = Board(tray.number, filled.deal, session.markings_of(tray.number))
            yield session.stream, BoardsPinned(boards=(board,))
        elif follows and known:
            yield session.stream, BoardsPinned(withdrawn=(tray.number,))


def one_card_short(scan: Scan) -> tuple[Seat, Card] | None:
    """The hand and card that would complete a scan of 51. It is for a person to confirm, never assumed."""
    short = [seat for seat in SEATS if len(scan.hand(seat)) != 13]
    if len(scan.missing) == 1 and len(short) == 1 and len(scan.hand(short[0])) == 12:
        return short[0], scan.missing[0]
    return None


@action
def record_tray(
    club: Club,
    box_id: int,
    number: int,
    scan: Scan,
    origin: Origin = Origin.SCAN,
    *,
    confirmed: bool = False,
    session_id: int | None = None,
) -> Iterator[Write]:
    """Record a tray's cards as its deal. Raises `InputError`, naming no card, if they are not one.

    `confirmed` says that a person has seen the one card that was not read, in the hand that lacks it.
    """
    tray = club.tray(box_id, number)
    yield from fill_facts(club, tray, filling(number, scan, origin, confirmed=confirmed), session_id)


def filling(number: int, scan: Scan, origin: Origin, *, confirmed: bool = False) -> facts.TrayFilled:
    """The fact that records a scan of a board. Raises `InputError`, naming no card, if it is no deal."""
    if confirmed and (short := one_card_short(scan)):
        hands = {seat: scan.hand(seat) + ((short[1],) if seat is short[0] else ()) for seat in SEATS}
        return facts.TrayFilled(deal=Deal.from_hands(hands), origin=origin, scan=scan)
    if not scan.complete:
        raise InputError(f"Board {number} was not recorded: {', '.join(scan.faults())}. Scan it again.")
    return facts.TrayFilled(deal=scan.deal(), origin=origin)


@action
def mark_tray(club: Club, box_id: int, number: int, markings: Markings) -> Iterator[Write]:
    """Say what dealer and vulnerability a tray really shows. They govern whenever it is played (Law 2)."""
    if club.tray(box_id, number).markings == markings:
        return
    standard = markings == Markings.for_board(number)
    yield facts.tray_stream(box_id, number), facts.TrayMarked(markings=None if standard else markings)
    for session in club.sessions_in_play():
        if session.boxes and session.boxes[0].box == box_id:
            yield from ((session.stream, fact) for fact in marking_facts(session, number, markings))


@action
def note_reveal(club: Club, stream: str, what: str) -> Iterator[Write]:
    """Record that somebody asked for the cards of a set or a tray."""
    yield stream, facts.CardsRevealed(what=what)
