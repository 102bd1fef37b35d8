"""Checking a tray against its record, which is evidence in the session that uses it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from station.bridge import Deal, Scan
from station.errors import ConflictError, InputError
from station.limits import MAX_BOX_BOARDS, MAX_TABLES
from station.registry.trays import Origin, Tray
from station.scoring.display import date_text
from station.store import club_facts as facts
from station.store.fact import fingerprint
from station.store.journal import By, Write
from station.store.session_facts import BoardInspected, BoardsPinned, Phase, TimerSet, TraySighted, Undone
from station.verify.scans import Verdict, VerdictKind, compare
from station.workflows.state.club import Club, action
from station.workflows.state.session import BoxInUse, Session

_RECENT_SESSIONS = 8


@dataclass(frozen=True)
class Occasion:
    """When and where in a session a tray was checked, as far as the checker says."""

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
    *,
    read: Scan | None = None,
) -> Verdict:
    """Compare a scan with the record, and store it as evidence in the session that uses the tray.

    `read` is the part of the scan that the station read, where a person placed the rest.
    """
    tray = club.tray(box_id, number)
    session = session_of(club, tray)
    deal = recorded_deal(tray, session)
    if deal is None:
        raise ConflictError(f"Board {number} has no record to check against. Record it first.")
    if not any(scan.pockets):
        raise InputError(f"No card of board {number} was read, so it has not been checked.")

    def writes() -> Iterator[Write]:
        checked = facts.TrayChecked(scan=scan, origin=origin, read=None if read == scan else read)
        yield facts.tray_stream(box_id, number), checked
        if session:
            yield from _inspection(club.session(session.id), tray, scan, occasion or Occasion())

    club.journal.append(by, writes)
    return judge(club, tray, scan, deal)


@action
def withdraw_check(club: Club, tray: Tray, check: int) -> Iterator[Write]:
    """Take back a tray's last check, stored by the action with this number, as when it was misread."""
    checked = club.journal.latest(facts.tray_stream(tray.box, tray.number), facts.TrayChecked)
    if checked is None or checked.action != check:
        raise ConflictError(f"Board {tray.number} has been checked again since, so there is nothing to undo.")
    yield checked.stream, facts.TrayChecked(scan=Scan.of({}), origin=checked.fact.origin, undoes=checked.seq)
    session = session_of(club, tray)
    if session and any(record.action == check for record in session.standing(BoardInspected)):
        yield session.stream, Undone(action=check)


def recorded_deal(tray: Tray, session: Session | None) -> Deal | None:
    """Return the deal that a tray ought to hold: a ruling may have corrected its session's hand record."""
    return session.boards[tray.number].deal if session and tray.number in session.boards else tray.deal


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
    if played := next(sessions_that_played(club, seen), None):
        when = f"{played.title}, {date_text(played.date)}"
        return replace(verdict, message=f"This is another deal: it was played in {when}, and not redealt.")
    return verdict


def sessions_that_played(club: Club, deal: Deal, *, apart_from: int | None = None) -> Iterator[Session]:
    """Yield the sessions in which a deal was played, in whichever pockets, the newest first."""
    wanted = fingerprint(deal)
    for stream in reversed(club.journal.streams_mentioning(deal)):
        kind, _, session_id = stream.partition("/")
        if kind == "evening" and int(session_id) != apart_from:
            session = club.session(int(session_id))
            if not session.described.discarded and any(
                fingerprint(b.deal) == wanted and b.number in session.travellers
                for b in session.boards.values()
            ):
                yield session


def session_of(club: Club, tray: Tray) -> Session | None:
    """Return the session, not yet final, that was played with the deal which is still in this tray."""
    for heading in club.sessions(_RECENT_SESSIONS):
        session = club.session(heading.id) if heading.phase is not Phase.FINAL else None
        if session and session.use_of(tray.box):
            pinned = [board.deal for fact in session.every(BoardsPinned) for board in fact.boards]
            redealt = tray.deal is not None and tray.deal not in pinned
            # During play a second copy that was dealt wrongly still belongs to the session.
            if not redealt or (session.in_play and tray.since and tray.since <= session.records[0].at):
                return session
    return None


def _inspection(session: Session, tray: Tray, scan: Scan, occasion: Occasion) -> Iterator[Write]:
    use = session.use_of(tray.box)
    if use is None:
        return
    after = occasion.after_round
    if after is None:
        after = rounds_played(session, use, tray.number)
    elif (movement := session.movements.get(use.section)) and after > movement.rounds:
        raise InputError(f"There is no round {after}: {session.title} has {movement.rounds}.")
    where = {"board": tray.number, "section": use.section, "copy_number": use.copy}
    yield session.stream, BoardInspected.model_validate({**where, "scan": scan, "after_round": after})
    if occasion.table:
        yield (
            session.stream,
            TraySighted.model_validate({**where, "round": after + 1, "table": occasion.table}),
        )


def rounds_played(session: Session, use: BoxInUse, number: int) -> int:
    """Return the last round in which a tray was played, by the results or, for paper, by the timer."""
    movement, timer = session.movements.get(use.section), session.latest(TimerSet)
    if movement and not session.in_play:
        return movement.rounds
    lines = session.travellers.get(number, ())
    rounds = [line.round or 0 for line in lines if (line.section, line.copy) == (use.section, use.copy)]
    return max([*rounds, timer.round - (not timer.on_break) if timer else 0])
