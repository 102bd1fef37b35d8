"""Recording a scan, or checking it, against a tray that is known by its box's name."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from station.bridge import Board, Deal, Pair, Scan
from station.errors import InputError
from station.limits import MAX_BOX_BOARDS
from station.movement import name_boards
from station.registry.labels import parse_tray_label
from station.registry.trays import Box, Origin, Tray
from station.store import club_facts as facts
from station.store.fact import fingerprint
from station.store.journal import By, Write
from station.verify.scans import Verdict, VerdictKind, compare
from station.workflows.boxes import checks, deal_sets, trays
from station.workflows.boxes.boxes import box_called, box_labelled, make_room
from station.workflows.state import secrecy
from station.workflows.state.club import Club, action, tidy

_WENT_WELL = {"recorded": "Recorded", "unchanged": "Recorded already", "same": "As recorded"}


@dataclass(frozen=True)
class TrayAddress:
    """A tray, which need not exist yet."""

    box: str
    board: int
    box_id: int | None = field(default=None, compare=False)
    """Set once the box is known to exist, so that renaming it misleads nobody."""

    def __post_init__(self) -> None:
        if not 1 <= self.board <= MAX_BOX_BOARDS:
            raise InputError(f"Boards are numbered from 1 to {MAX_BOX_BOARDS} at most.")

    def __str__(self) -> str:
        return f"Board {self.board} of {self.box}"


@dataclass(frozen=True)
class ScanOutcome:
    """The outcome for one board. It names no card, unless its moves were asked for."""

    place: TrayAddress
    status: str
    """recorded, unchanged, not_recorded, not_checked, needs_checking, or a `VerdictKind`."""
    message: str
    details: tuple[str, ...] = ()


def summary(reports: Iterable[ScanOutcome]) -> tuple[tuple[str, bool], ...]:
    """Sum a job up: a line for the boards that went well and one for each other, with whether it did."""
    well: dict[tuple[str, str], list[int]] = {}
    others = []
    for report in sorted(reports, key=lambda report: (report.place.box, report.place.board)):
        if report.status in _WENT_WELL:
            well.setdefault((_WENT_WELL[report.status], report.place.box), []).append(report.place.board)
        else:
            others.append((f"{report.place}: {report.message}", False))
    lines = [(f"{how}: {name_boards(boards)} of {box}.", True) for (how, box), boards in well.items()]
    return (*lines, *others) or (("No board was read.", False),)


def box_of(club: Club, place: TrayAddress) -> Box | None:
    return club.box(place.box_id) if place.box_id else club.box_named(place.box)


def anchored(club: Club, place: TrayAddress) -> TrayAddress:
    """Return an address that holds its box's id, if the box exists."""
    box = None if place.box_id else club.box_named(place.box)
    return TrayAddress(box.name, place.board, box.id) if box else place


def tray_at(club: Club, place: TrayAddress) -> Tray:
    return club.tray(place.box_id or box_called(club, place.box).id, place.board)


def first_place(club: Club, box_name: str, board: int | None, *, unrecorded: bool) -> TrayAddress:
    """Return where to begin: at `board`, or else the box's first, or its first that is `unrecorded`."""
    box = club.box_named(box_name)
    if box is None:
        return TrayAddress(tidy(box_name, "The box's name"), 1 if board is None else board)
    empty = [number for number, tray in box.trays.items() if unrecorded and not tray.deal]
    return TrayAddress(box.name, min(empty or box.trays) if board is None else board)


def place_after(club: Club, place: TrayAddress, *, growing: bool) -> TrayAddress | None:
    """Return the box's next tray. A box that is `growing` has one more after its last."""
    box = box_of(club, place)
    later = [number for number in (box.trays if box else ()) if number > place.board]
    if not later and growing and place.board < MAX_BOX_BOARDS:
        later = [place.board + 1]
    return replace(place, board=min(later)) if later else None


def is_label(text: str) -> bool:
    return parse_tray_label(text) is not None


def labelled_place(club: Club, text: str, own: TrayAddress) -> TrayAddress:
    """Return the tray that a label names. Only the box of `own` may be one that is not made yet."""
    label = parse_tray_label(text)
    if label is None:
        raise InputError("That is not one of our tray labels.")
    name, board = label
    if own.box_id is None and name.casefold() == own.box.casefold():
        return replace(own, board=board)
    box = box_labelled(club, name)
    return replace(own, board=board) if box.id == own.box_id else TrayAddress(box.name, board, box.id)


def known_deal(club: Club, place: TrayAddress, session_id: int | None = None) -> Deal | None:
    """Return the deal that recording this tray would replace."""
    box = box_of(club, place)
    tray = box.trays.get(place.board) if box else None
    if box and (session_id := _session_using(club, box, session_id)):
        pinned = club.session(session_id).boards.get(place.board)
        return pinned.deal if pinned else None
    return tray.deal if tray else None


def twin_of(club: Club, place: TrayAddress, deal: Deal) -> int | None:
    """Return another board of the same box that is recorded with these four hands."""
    box, wanted = box_of(club, place), fingerprint(deal)
    others = (board for board in (box.boards if box else ()) if board.number != place.board)
    return next((board.number for board in others if fingerprint(board.deal) == wanted), None)


@action
def record(
    club: Club, filled: Mapping[TrayAddress, facts.TrayFilled], session_id: int | None
) -> Iterator[Write]:
    """Record trays, making any box or tray that is new. They become the hand records of `session_id`."""
    yield from _filling(club, filled, session_id)


@action
def record_file(
    club: Club, box: str, dealt: Sequence[Board], source: str, session_id: int | None
) -> Iterator[Write]:
    """Keep a file's deals as a set, and say that a box holds them."""
    set_id = club.next_id(facts.SetMade)
    yield facts.set_stream(set_id), deal_sets.set_fact(source[-120:], dealt, source)
    filled = {
        TrayAddress(box, board.number): facts.TrayFilled(deal=board.deal, origin=Origin.FILE, deal_set=set_id)
        for board in dealt
    }
    yield from _filling(club, filled, session_id)


def _filling(
    club: Club, filled: Mapping[TrayAddress, facts.TrayFilled], session_id: int | None
) -> Iterator[Write]:
    names = {place: box.name if (box := box_of(club, place)) else place.box for place in filled}
    wanted = {name: [place.board for place in filled if names[place] == name] for name in names.values()}
    boxes, writes = make_room(club, wanted)
    yield from writes
    for place, fact in filled.items():
        box = boxes[names[place]]
        yield from trays.fill_facts(club, box.trays[place.board], fact, _session_using(club, box, session_id))


def require_use(club: Club, box: str, session_id: int) -> None:
    """Raise `InputError` unless this session is played with this box."""
    session = club.session(session_id)
    if not _session_using(club, box_called(club, box), session_id):
        raise InputError(f"{session.title} is not played with the box {box}.")


def _session_using(club: Club, box: Box, session_id: int | None) -> int | None:
    """Return the session's id if it is played with this box, which a label's box need not be."""
    uses = club.session(session_id).boxes if session_id else ()
    return session_id if any(use.box == box.id for use in uses) else None


@dataclass(frozen=True)
class Checked:
    place: TrayAddress
    verdict: Verdict
    veiled: bool = False
    """The board is faulty and the director has yet to play it, so the verdict is for somebody else."""
    checker: Pair | None = None
    action: int | None = None
    """The action that stored the check."""

    @property
    def message(self) -> str:
        if not self.veiled:
            return self.verdict.message
        who = f"pair {self.checker.label}" if self.checker else "somebody who has played it"
        return f"It needs checking, and the director has yet to play it. Ask {who} to look."


def deal_to_check(club: Club, place: TrayAddress) -> Deal | None:
    tray = tray_at(club, place)
    return checks.recorded_deal(tray, checks.session_of(club, tray))


def fits_record(club: Club, place: TrayAddress, scan: Scan) -> bool:
    """Whether a scan is of the deal that a tray should hold, in whichever pockets."""
    box = box_of(club, place)
    deal = deal_to_check(club, place) if box and place.board in box.trays else None
    enough = sum(map(len, scan.pockets)) >= 12
    return deal is not None and enough and compare(scan, deal).kind is not VerdictKind.OTHER_DEAL


def check(
    club: Club, place: TrayAddress, scan: Scan, origin: Origin, occasion: checks.Occasion, read: Scan
) -> Checked:
    """Check a tray, and store the scan. `read` is the part of it that no person placed."""
    tray = tray_at(club, place)
    verdict = checks.check_tray(club, By(), tray.box, tray.number, scan, origin, occasion, read=read)
    stored = club.journal.latest(facts.tray_stream(tray.box, tray.number), facts.TrayChecked)
    return replace(as_told(club, place, verdict), action=stored.action if stored else None)


def as_told(club: Club, place: TrayAddress, verdict: Verdict) -> Checked:
    session = checks.session_of(club, tray_at(club, place))
    if verdict.faulty and session and secrecy.director_has_yet_to_play(session, place.board):
        return Checked(place, verdict, veiled=True, checker=secrecy.suggest_checker(session, place.board))
    return Checked(place, verdict)


def note_asking(club: Club, place: TrayAddress, what: str, *, cards: bool = True) -> None:
    """Record that somebody asked about a tray's cards: on the tray, and in its session's history."""
    box = box_of(club, place)
    if box is None or place.board not in box.trays:
        return
    trays.note_reveal(club, By(), facts.tray_stream(box.id, place.board), what)
    session = checks.session_of(club, box.trays[place.board])
    if cards and session and session.in_play:
        secrecy.reveal(club, By(reason=what.capitalize()), session.id, place.board, cards=True)


def report_of(club: Club, checked: Checked, *, checker: bool = False, moves: bool = False) -> ScanOutcome:
    """Put a check into words, and record it if a `checker` is told or the `moves` are given."""
    place, verdict = checked.place, checked.verdict
    if checked.veiled and not checker:
        return ScanOutcome(place, "needs_checking", checked.message)
    if moves and verdict.moves:
        note_asking(club, place, "the moves that restore the board")
    elif checked.veiled:
        note_asking(club, place, "the verdict, as the checker", cards=False)
    return ScanOutcome(place, verdict.kind.value, verdict.message, verdict.moves if moves else ())
