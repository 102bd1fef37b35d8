"""Checking a tray against its record, which is evidence in the evening that uses it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from station.bridge import Deal, Scan
from station.errors import ConflictError, InputError
from station.limits import MAX_BOX_BOARDS, MAX_TABLES
from station.registry.trays import Origin, Tray
from station.scoring.display import date_text
from station.store import club_facts as facts
from station.store.evening_facts import BoardInspected, BoardsPinned, Phase, TimerSet, TraySighted
from station.store.fact import fingerprint
from station.store.journal import By, Write
from station.verify.scans import Verdict, VerdictKind, compare
from station.workflows.state.club import Club
from station.workflows.state.evening import BoxInUse, Evening

_RECENT_EVENINGS = 8


@dataclass(frozen=True)
class Occasion:
    """When and where in an evening a tray was checked, as far as the checker says."""

    after_round: int | None = None
    """The last round in which it had been played. None leaves it to the results and the timer."""
    table: int | None = None
    """The table at which it was found, ready for the round after that."""

    def __post_init__(self) -> None:
        if self.after_round is not None and not 0 <= self.after_round <= MAX_BOX_BOARDS:
            raise InputError(f"There is no round {self.after_round}.")
        if self.table is not None and not 1 <= self.table <= MAX_TABLES:
            raise InputError(f"There is no table {self.table}.")


def check_tray(
    club: Club,
    by: By,
    box_id: int,
    number: int,
    scan: Scan,
    origin: Origin = Origin.SCAN,
    occasion: Occasion | None = None,
) -> Verdict:
    """Hold a scan against the record, and keep it. It is evidence in the evening that uses the tray."""
    tray = club.tray(box_id, number)
    evening = evening_of(club, tray)
    deal = recorded_deal(tray, evening)
    if deal is None:
        raise ConflictError(f"Board {number} has no record to check against. Record it first.")
    if not any(scan.pockets):
        raise InputError(f"No card of board {number} was read, so it has not been checked.")

    def writes() -> Iterator[Write]:
        yield facts.tray_stream(box_id, number), facts.TrayChecked(scan=scan, origin=origin)
        if evening:
            yield from _inspection(club.evening(evening.id), tray, scan, occasion or Occasion())

    club.journal.append(by, writes)
    return judge(club, tray, scan, deal)


def recorded_deal(tray: Tray, evening: Evening | None) -> Deal | None:
    """What a tray ought to hold: a ruling may have corrected its evening's hand record."""
    return evening.boards[tray.number].deal if evening and tray.number in evening.boards else tray.deal


def judge(club: Club, tray: Tray, scan: Scan, deal: Deal) -> Verdict:
    """Compare a scan with a deal. If it is another deal, say which, where the club has met it."""
    verdict = compare(scan, deal)
    if verdict.kind is not VerdictKind.OTHER_DEAL or not scan.complete:
        return verdict
    seen = scan.deal()
    for other in club.box(tray.box).boards:
        if other.number != tray.number and fingerprint(other.deal) == fingerprint(seen):
            return replace(
                verdict, message=f"This is another deal: the one recorded for board {other.number}."
            )
    if played := next(evenings_that_played(club, seen), None):
        when = f"{played.title}, {date_text(played.date)}"
        return replace(verdict, message=f"This is another deal: it was played in {when}, and not redealt.")
    return verdict


def evenings_that_played(club: Club, deal: Deal, *, apart_from: int | None = None) -> Iterator[Evening]:
    """The evenings in which a deal was played, in whichever pockets, the newest first."""
    wanted = fingerprint(deal)
    for stream in reversed(club.journal.streams_mentioning(deal)):
        kind, _, evening_id = stream.partition("/")
        if kind == "evening" and int(evening_id) != apart_from:
            evening = club.evening(int(evening_id))
            if not evening.described.discarded and any(
                fingerprint(b.deal) == wanted and b.number in evening.travellers
                for b in evening.boards.values()
            ):
                yield evening


def evening_of(club: Club, tray: Tray) -> Evening | None:
    """The evening, not yet final, whose board this tray still is."""
    for heading in club.evenings(_RECENT_EVENINGS):
        evening = club.evening(heading.id) if heading.phase is not Phase.FINAL else None
        if evening and evening.use_of(tray.box):
            pinned = [board.deal for fact in evening.every(BoardsPinned) for board in fact.boards]
            redealt = tray.deal is not None and tray.deal not in pinned
            # During play a second copy that was dealt wrongly still belongs to the evening.
            if not redealt or (evening.in_play and tray.since and tray.since <= evening.records[0].at):
                return evening
    return None


def _inspection(evening: Evening, tray: Tray, scan: Scan, occasion: Occasion) -> Iterator[Write]:
    use = evening.use_of(tray.box)
    if use is None:
        return
    after = occasion.after_round
    if after is None:
        after = rounds_played(evening, use, tray.number)
    elif (movement := evening.movements.get(use.section)) and after > movement.rounds:
        raise InputError(f"There is no round {after}: {evening.title} has {movement.rounds}.")
    where = {"board": tray.number, "section": use.section, "copy_number": use.copy}
    yield evening.stream, BoardInspected.model_validate({**where, "scan": scan, "after_round": after})
    if occasion.table:
        yield (
            evening.stream,
            TraySighted.model_validate({**where, "round": after + 1, "table": occasion.table}),
        )


def rounds_played(evening: Evening, use: BoxInUse, number: int) -> int:
    """The last round that a tray has been through. Paper travellers come in late, so the timer counts too."""
    movement, timer = evening.movements.get(use.section), evening.latest(TimerSet)
    if movement and not evening.in_play:
        return movement.rounds
    lines = evening.travellers.get(number, ())
    rounds = [line.round or 0 for line in lines if (line.section, line.copy) == (use.section, use.copy)]
    return max([*rounds, timer.round - (not timer.on_break) if timer else 0])
