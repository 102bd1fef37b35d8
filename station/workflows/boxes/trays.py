"""Recording what a tray holds, and how it is marked."""

from collections.abc import Iterator

from station.bridge import SEATS, Board, Card, Deal, Markings, Scan, Seat
from station.errors import InputError
from station.registry.trays import Origin, Tray
from station.store import club_facts as facts
from station.store.journal import Write
from station.store.session_facts import BoardsPinned
from station.workflows.play.setup import marking_facts
from station.workflows.state.club import Club, action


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
