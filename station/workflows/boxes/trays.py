"""Recording what a tray holds, and how it is marked."""

from collections.abc import Collection, Iterator, Sequence

from station.bridge import SEATS, Board, Card, Markings, Scan, Seat
from station.errors import ConflictError, InputError
from station.registry.trays import Origin, Tray
from station.store import club_facts as facts
from station.store.journal import Record, Write
from station.store.session_facts import BoardsPinned
from station.workflows.boxes.boxes import copy_facts
from station.workflows.boxes.set_effects import set_effects
from station.workflows.play.setup import marking_facts
from station.workflows.state.club import Club, action
from station.workflows.state.session import Session


@action
def declare_dealt(
    club: Club, box_id: int, set_id: int, copies: Sequence[int] = (), *, seen: int | None = None
) -> Iterator[Write]:
    """Say that a box and its `copies` hold a set that was dealt elsewhere, as by a commercial machine.

    `seen` is the journal's head when the effect was shown. Raises `ConflictError` if a tray that would be
    replaced has been filled since.
    """
    effects = set_effects(club, set_id, [box_id, *copies])
    deals = {board.number: board.deal for board in club.deal_set(set_id).boards}
    yield from copy_facts(*(effect.box for effect in effects))
    for effect in effects:
        for number in sorted((*effect.filled, *effect.replaced)):
            earlier = club.journal.latest(facts.tray_stream(effect.box.id, number), facts.TrayFilled)
            if seen is not None and earlier and earlier.seq > seen:
                raise ConflictError(
                    f"Board {number} of {effect.box.name} has just changed. Reload this page."
                )
            filled = facts.TrayFilled(deal=deals[number], origin=Origin.FILE, deal_set=set_id)
            yield from fill_facts(club, effect.box.trays[number], filled)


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
    """Return the hand and card that would complete a scan of 51, for a person to confirm."""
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


def filling(
    number: int, scan: Scan, origin: Origin, *, read: Scan | None = None, confirmed: bool = False
) -> facts.TrayFilled:
    """Return the fact that records a scan of a board. Raises `InputError`, naming no card, if it is no deal.

    `read` is the part of the scan that the station read, where a person placed the rest.
    """
    read = read or scan
    if confirmed and (short := one_card_short(scan)):
        scan = Scan.of({seat: scan.hand(seat) + ((short[1],) if seat is short[0] else ()) for seat in SEATS})
    if not scan.complete:
        raise InputError(f"Board {number} was not recorded: {', '.join(scan.faults())}. Scan it again.")
    return facts.TrayFilled(deal=scan.deal(), origin=origin, scan=None if read == scan else read)


def last_recording(club: Club, box_id: int) -> list[Record[facts.TrayFilled]]:
    """Return the fillings of a box's latest change, if `undo_recording` can take that back."""
    streams = (facts.tray_stream(box_id, number) for number in club.box(box_id).trays)
    latest = [filled for stream in streams if (filled := club.journal.latest(stream, facts.TrayFilled))]
    newest = max((filled.action for filled in latest), default=0)
    return [filled for filled in latest if filled.action == newest and _is_recording(filled.fact)]


def _is_recording(filled: facts.TrayFilled) -> bool:
    """Whether it rests on a scan or on somebody's word. Dealing moved cards, which no Undo moves back."""
    was_dealt = filled.deal_set is not None and filled.origin is not Origin.FILE
    return not (was_dealt or filled.undoes)


@action
def undo_recording(club: Club, recording: int) -> Iterator[Write]:
    """Give back the records that the action with this number replaced, in trays and in sessions.

    A tray that has been filled again since is left alone. Raises `ConflictError` if that leaves none.
    """
    latest = club.journal.latest_of_each(facts.TrayFilled)
    undone = [filled for filled in latest if filled.action == recording and _is_recording(filled.fact)]
    if not undone:
        raise ConflictError("Those boards have changed since, so there is nothing to undo.")
    for filled in undone:
        earlier = club.journal.latest(filled.stream, facts.TrayFilled, before=filled.seq)
        restored = earlier.fact if earlier else facts.TrayFilled(deal=None, origin=filled.fact.origin)
        yield filled.stream, restored.model_copy(update={"undoes": filled.seq})
    for stream in club.journal.streams_since(undone[0].seq):
        kind, _, session_id = stream.partition("/")
        if kind == "evening":
            yield from _unpin(club.session(int(session_id)), recording, {filled.subject for filled in undone})


def _unpin(session: Session, recording: int, numbers: Collection[int]) -> Iterator[Write]:
    """Yield the fact that gives a session back the hand records that it had before a recording."""
    pins = [record.fact for record in session.records if record.action == recording]
    pinned = {
        board.number
        for pin in pins
        if isinstance(pin, BoardsPinned)
        for board in pin.boards
        if board.number in numbers and board.deal == getattr(session.boards.get(board.number), "deal", None)
    }
    if pinned:
        before = Session(session.id, [r for r in session.records if r.action < recording]).boards
        restored = tuple(before[number] for number in sorted(pinned) if number in before)
        yield session.stream, BoardsPinned(boards=restored, withdrawn=tuple(sorted(pinned - set(before))))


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
