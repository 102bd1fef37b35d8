"""Recording and checking from files given all at once. Everything is read before anything is stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from station.bridge import Board, Deal
from station.errors import ConflictError, InputError
from station.registry.trays import Origin
from station.store.club_facts import TrayFilled
from station.store.fact import fingerprint
from station.store.journal import By
from station.workflows.boxes import checks, trays
from station.workflows.boxes.boxes import box_called
from station.workflows.desk.scan import scans
from station.workflows.desk.scan.partial_scan import Collection, same_board
from station.workflows.desk.scan.pictures import Photo
from station.workflows.desk.scan.scans import ScanOutcome, TrayAddress, report_of
from station.workflows.play.setup import check_set
from station.workflows.state.club import Club


@dataclass(frozen=True)
class Shot:
    """One board, from one picture or from a picture of each hand."""

    place: TrayAddress
    cards: Collection
    advice: tuple[str, ...] = ()


def sort_photos(club: Club, photos: Sequence[Photo], first: TrayAddress) -> list[Shot]:
    """Say which board each picture is of: the one on its label, or else the one after the last.

    A picture that cannot be read keeps its board, or its hand, so that those after it do not slip by one.
    A second picture of a board that was not all read takes the place of the first.
    """
    shots: list[Shot] = []
    for group in _by_board(photos):
        label = next((photo.label for photo in group if photo.label), None)
        place = scans.labelled_place(club, label, first.box) if label else None
        cards = Collection.of(column for photo in group for column in photo.columns or [()])
        if shots and place in (None, shots[-1].place) and _retakes(cards, shots[-1].cards):
            place = shots.pop().place
        advice = tuple(f"{photo.name}: {line}" for photo in group for line in photo.advice)
        shots.append(Shot(place or _next(club, shots, first), cards, advice))
    return shots


def _by_board(photos: Sequence[Photo]) -> Iterator[list[Photo]]:
    """A picture of a whole board by itself, and pictures of hands four at a time."""
    rest = list(photos)
    while rest:
        width = next((len(photo.columns) for photo in rest if photo.columns), 4)
        group = [rest.pop(0)]
        while width == 1 and len(group) < 4 and rest and len(rest[0].columns) < 4:
            if len({photo.label for photo in (*group, rest[0]) if photo.label}) > 1:
                break
            group.append(rest.pop(0))
        yield group


def _retakes(cards: Collection, earlier: Collection) -> bool:
    return 26 < earlier.size < 52 and cards.size >= earlier.size and same_board(earlier.scan, cards.scan)


def _next(club: Club, shots: Sequence[Shot], first: TrayAddress) -> TrayAddress:
    place = scans.place_after(club, shots[-1].place, growing=True) if shots else first
    if place is None:
        raise InputError(
            f"There are more pictures than a box has boards after board {shots[-1].place.board}."
        )
    return place


def record_shots(
    club: Club, shots: Sequence[Shot], *, replacing: bool, confirmed: bool, session_id: int | None
) -> list[ScanOutcome]:
    """Record those that are whole deals, or one card short if that is `confirmed`."""
    filled: dict[TrayAddress, TrayFilled] = {}
    seen: dict[tuple[str, str], TrayAddress] = {}
    reports = []
    for shot in shots:
        place, scan = shot.place, shot.cards.scan
        if not (scan.complete or (confirmed and trays.one_card_short(scan))):
            reason = ", ".join(scan.faults()) if shot.cards.size else "No hand could be read"
            reports.append(ScanOutcome(place, "not_recorded", f"Not recorded. {reason}.", shot.advice))
            continue
        fact = trays.filling(place.board, scan, Origin.SCAN, confirmed=confirmed)
        assert fact.deal is not None
        if filled.get(place, fact).deal != fact.deal:
            raise ConflictError(f"{place} is in two pictures, with different cards. Nothing was recorded.")
        twin = seen.setdefault((place.box, fingerprint(fact.deal)), place).board
        if twin == place.board and not replacing:
            twin = scans.twin_of(club, place, fact.deal) or twin
        if twin != place.board:
            reports.append(
                ScanOutcome(place, "not_recorded", f"Not recorded. These are the cards of board {twin}.")
            )
            continue
        reports.append(_report(club, place, fact.deal, replacing, session_id))
        if reports[-1].status == "recorded":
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
            "Give another --board, or --replace to record over it."
        )
    return ScanOutcome(place, "recorded", "Recorded.")


def check_shots(
    club: Club, shots: Sequence[Shot], occasion: checks.Occasion, *, checker: bool, moves: bool
) -> Iterator[ScanOutcome]:
    for shot in shots:
        _require_record(club, shot.place)
    for shot in shots:
        if not shot.cards.size:
            yield ScanOutcome(shot.place, "not_checked", "Not checked. No hand could be read.", shot.advice)
            continue
        checked = scans.check(club, shot.place, shot.cards.scan, Origin.SCAN, occasion)
        report = report_of(club, checked, checker=checker, moves=moves)
        yield report if checked.verdict.faulty else replace(report, details=shot.advice)


def compare_deals(
    club: Club, box: str, dealt: Sequence[Board], *, checker: bool, moves: bool
) -> Iterator[ScanOutcome]:
    """Hold a file against the record. Nobody has looked in a tray, so this does not count as its check."""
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
