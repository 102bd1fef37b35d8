"""Recording and checking from files given all at once. Everything is read before anything is stored."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from station.bridge import SEATS, Board, Card, Deal, Seat
from station.errors import ConflictError, InputError
from station.registry.trays import Origin
from station.store.club_facts import TrayFilled
from station.store.fact import fingerprint
from station.store.journal import By
from station.verify.scans import VerdictKind, compare
from station.workflows.boxes import checks, trays
from station.workflows.boxes.boxes import box_called
from station.workflows.desk.scan import scans
from station.workflows.desk.scan.corrections import with_placed
from station.workflows.desk.scan.partial_scan import PartialScan
from station.workflows.desk.scan.pictures import Photo
from station.workflows.desk.scan.scans import ScanOutcome, TrayAddress, report_of
from station.workflows.desk.scan.worksheet import MOST_OFFERED
from station.workflows.play.setup import check_set
from station.workflows.state.club import Club

_NORTH_IN_DOUBT = "Its pictures show the hands in different places. Take them all from one side"


@dataclass(frozen=True)
class Shot:
    """One board, from the pictures of it or of its hands."""

    place: TrayAddress
    cards: PartialScan
    advice: tuple[str, ...] = ()


def sort_photos(
    club: Club, photos: Sequence[Photo], first: TrayAddress, top: Seat = Seat.NORTH, *, checking: bool = False
) -> list[Shot]:
    """Say which board each picture is of: the one on its label, or else the one after the last.

    A picture that cannot be read keeps its board, or its hand, so that those after it do not slip by one.
    A second picture of a board adds to the first. In `checking`, it is a second check if the first was whole
    or showed another deal.
    """
    shots: list[Shot] = []
    rest, first = list(photos), scans.anchored(club, first)
    while rest:
        photo, last = rest[0], shots[-1] if shots else None
        labelled = scans.labelled_place(club, photo.label, first) if photo.label else None
        if last and labelled in (None, last.place) and _adds_to(last, photo, checking=checking):
            cards = last.cards.with_photo(rest.pop(0))
            note = f"{photo.name} was taken as another picture of this board."
            shots[-1] = Shot(last.place, cards, (note, *(() if cards.complete else _advice([photo]))))
            continue
        group = _one_board(rest)
        del rest[: len(group)]
        cards = PartialScan(top=top)
        for seat, one in zip(SEATS, group, strict=False):
            cards = cards.with_photo(one, seat if one.hands == 1 else None)
        label = next((one.label for one in group if one.label), None)
        if label:
            place = scans.labelled_place(club, label, first)
        elif checking and last and _is_second_check(club, last, cards):
            place = last.place
        else:
            place = _next(club, shots, first)
        shots.append(Shot(place, cards, _advice(group)))
    return shots


def _advice(photos: Sequence[Photo]) -> tuple[str, ...]:
    return tuple(f"{photo.name}: {line}" for photo in photos for line in photo.advice)


def _adds_to(shot: Shot, photo: Photo, *, checking: bool) -> bool:
    cards = shot.cards
    whole = cards.size >= 52 if checking else cards.complete and photo.hands == 1
    return bool(photo.hands and all(cards.scan.pockets) and not whole and cards.fits(photo))


def _is_second_check(club: Club, last: Shot, cards: PartialScan) -> bool:
    deal = scans.deal_to_check(club, last.place)
    failed = deal is not None and compare(last.cards.scan, deal).kind is not VerdictKind.SAME
    return failed and scans.fits_record(club, last.place, cards.scan)


def _one_board(photos: Sequence[Photo]) -> list[Photo]:
    """Return the first picture by itself if it is of a whole board, and otherwise up to four of hands."""
    of_hands = next((photo.hands for photo in photos if photo.hands), 4) == 1
    group = [photos[0]]
    for photo in photos[1:4] if of_hands else ():
        if photo.hands == 4 or len({one.label for one in (*group, photo) if one.label}) > 1:
            break
        group.append(photo)
    return group


def _next(club: Club, shots: Sequence[Shot], first: TrayAddress) -> TrayAddress:
    """Return the tray after the last in the box that was asked for, whatever other labels came between."""
    own = [shot.place for shot in shots if shot.place.box == first.box]
    place = scans.place_after(club, own[-1], growing=True) if own else first
    if place is None:
        raise InputError(f"There are more pictures than a box has boards after board {own[-1].board}.")
    return place


def with_placings(shots: Sequence[Shot], placed: Mapping[Seat, Sequence[Card]]) -> Sequence[Shot]:
    """Put cards into hands on a person's word. Raises `InputError` unless the pictures are of one board."""
    if not placed:
        return shots
    if len(shots) > 1:
        raise InputError(f"The pictures are of {len(shots)} boards. Place cards for one board at a time.")
    cards = shots[0].cards
    for seat, hand in placed.items():
        cards = with_placed(cards, hand, seat)
    return [replace(shots[0], cards=cards, advice=())]


def with_missing_named(club: Club, shots: Sequence[Shot]) -> Iterator[Shot]:
    """Add to each board's advice the few cards that were read twice or not at all, and record the request."""
    for shot in shots:
        scan = shot.cards.scan
        faults = {"Read twice": scan.repeated, "Not seen": scan.missing}
        named = [f"{fault}: {' '.join(map(str, cards))}" for fault, cards in faults.items() if cards]
        if named and len(scan.missing) <= MOST_OFFERED:
            scans.note_asking(club, shot.place, "the names of the unread cards")
            yield replace(shot, advice=(*shot.advice, *named))
        else:
            yield shot


def record_shots(
    club: Club, shots: Sequence[Shot], *, replacing: str | None, confirmed: bool, session_id: int | None
) -> list[ScanOutcome]:
    """Record the shots that are whole deals, or one card short if that is `confirmed`.

    `replacing` names the box whose known deals may be recorded over.
    """
    filled: dict[TrayAddress, TrayFilled] = {}
    seen: dict[tuple[str, str], TrayAddress] = {}
    reports = []
    for shot in shots:
        place, scan, replaces = shot.place, shot.cards.scan, shot.place.box == replacing
        if shot.cards.north_in_doubt or not (scan.complete or (confirmed and trays.one_card_short(scan))):
            reason = ", ".join(scan.faults()) if shot.cards.size else "No hand could be read"
            message = f"Not recorded. {_NORTH_IN_DOUBT if shot.cards.north_in_doubt else reason}."
            reports.append(ScanOutcome(place, "not_recorded", message, shot.advice))
            continue
        fact = trays.filling(place.board, scan, Origin.SCAN, read=shot.cards.read_scan, confirmed=confirmed)
        assert fact.deal is not None
        if filled.get(place, fact).deal != fact.deal:
            raise ConflictError(f"{place} is in two pictures, with different cards. Nothing was recorded.")
        twin = seen.setdefault((place.box, fingerprint(fact.deal)), place).board
        if twin == place.board and not replaces:
            twin = scans.twin_of(club, place, fact.deal) or twin
        if twin != place.board:
            reports.append(
                ScanOutcome(place, "not_recorded", f"Not recorded. These are the cards of board {twin}.")
            )
            continue
        report = _report(club, place, fact.deal, replaces, session_id)
        reports.append(replace(report, details=shot.advice if scan.complete else ()))
        if report.status == "recorded":
            filled[place] = fact
    scans.record(club, By(), filled, session_id)
    return reports


def record_deals(
    club: Club, box: str, dealt: Sequence[Board], source: str, *, replacing: bool, session_id: int | None
) -> list[ScanOutcome]:
    check_set(dealt, source)
    reports = [
        _report(club, TrayAddress(box, board.number), board.deal, replacing, session_id) for board in dealt
    ]
    if any(report.status == "recorded" for report in reports):
        scans.record_file(club, By(), box, dealt, source, session_id)
    return reports


def _report(
    club: Club, place: TrayAddress, deal: Deal, replacing: bool, session_id: int | None
) -> ScanOutcome:
    known = scans.known_deal(club, place, session_id)
    if known == deal:
        return ScanOutcome(place, "unchanged", "It was recorded with these cards already.")
    if known and not replacing:
        raise ConflictError(
            f"{place} is recorded with other cards, so nothing was changed. "
            f"Give another --board, or --box {place.box} --replace to record over it."
        )
    return ScanOutcome(place, "recorded", "Recorded.")


def check_shots(
    club: Club, shots: Sequence[Shot], occasion: checks.Occasion, *, checker: bool, moves: bool
) -> Iterator[ScanOutcome]:
    for shot in shots:
        _require_record(club, shot.place)
    for shot in shots:
        cards = shot.cards
        if doubt := _why_not_checked(cards):
            yield ScanOutcome(shot.place, "not_checked", f"Not checked. {doubt}.", shot.advice)
            continue
        checked = scans.check(club, shot.place, cards.scan, Origin.SCAN, occasion, cards.read_scan)
        report = report_of(club, checked, checker=checker, moves=moves)
        yield report if checked.verdict.faulty else replace(report, details=shot.advice)


def _why_not_checked(cards: PartialScan) -> str:
    if cards.may_be_misread:
        return "A card was read twice, so one was probably misread. Photograph the board again"
    return _NORTH_IN_DOUBT if cards.north_in_doubt else "" if cards.size else "No hand could be read"


def compare_deals(
    club: Club, box: str, dealt: Sequence[Board], *, checker: bool, moves: bool
) -> Iterator[ScanOutcome]:
    """Compare a file with the record. Nobody has looked in a tray, so this does not count as its check."""
    held = box_called(club, box)
    for board in dealt:
        place = TrayAddress(held.name, board.number)
        deal = scans.deal_to_check(club, place) if board.number in held.trays else None
        if deal is None:
            yield ScanOutcome(place, "not_checked", "It has no record to check against.")
        else:
            verdict = checks.judge(club, held.trays[board.number], board.deal.scan(), deal)
            yield report_of(club, scans.as_told(club, place, verdict), checker=checker, moves=moves)


def _require_record(club: Club, place: TrayAddress) -> None:
    if scans.deal_to_check(club, place) is None:
        raise ConflictError(f"{place} has no record to check against. Record it first.")
