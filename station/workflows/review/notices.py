"""Everything about a session that wants the director's attention, in one shape.

Notices come from four accounts: the travellers and scans held against the deals, the results held against
the movement, two versions of one result, and the trays held against the club's past.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from station.bridge import Remedy, TravellerLine, describe
from station.movement import Movement, name_boards
from station.registry.progress import seating_for
from station.registry.trays import Box, Tray, undeclared_twins
from station.scoring.display import date_text
from station.store import session_facts as facts
from station.store.fact import fingerprint
from station.verify.findings import Finding, Inspection, Verification
from station.verify.misplay import HARMLESS, Misplay, MisplayKind, misplays, stray_tray
from station.verify.session import verify
from station.weights import load_weights
from station.workflows.boxes.checks import sessions_that_played
from station.workflows.play.entry import same_result
from station.workflows.state.club import Club
from station.workflows.state.session import Session

_TITLES = {
    "turned": "Hands turned",
    "swapped": "Two hands swapped",
    "rearranged": "Hands in the wrong pockets",
    "wrong_count": "Wrong number of cards",
    "wrong_way": "Pairs sat the wrong way",
    "wrong_boards": "Wrong boards played",
    "wrong_board": "Result under the wrong board",
    "disputed": "Two versions of a result",
    "already_played": "Deals already played",
    "twins": "One deal in two trays",
    "copies_differ": "The copies differ",
    "boards_lacking": "Boards missing from the box",
}


@dataclass(frozen=True, kw_only=True)
class Notice:
    key: str
    """Stable, so that a dismissal lasts."""
    kind: str
    boards: tuple[int, ...]
    """Those whose play it says something about."""
    message: str
    """Gives away no card and no result."""
    sure: bool = True
    """False for one that is only worth a look."""
    probability: float | None = None
    """None for a plain fact."""
    evidence: tuple[str, ...] = field(default=(), repr=False)
    remedies: tuple[Remedy, ...] = field(default=(), repr=False)
    """The rulings proposed, the likeliest first."""
    line_ids: tuple[int, ...] = ()
    tray_to_restore: tuple[str, int] | None = None
    """The section and copy of a tray that is, as far as is known, still wrong."""

    @property
    def title(self) -> str:
        return _TITLES.get(self.kind, self.kind.replace("_", " ").capitalize())

    @property
    def board(self) -> int | None:
        """The board, if it is about just one."""
        return self.boards[0] if len(self.boards) == 1 else None


def notices(club: Club, session: Session) -> list[Notice]:
    """Every notice, settled or not."""
    return [*_about_trays(club, session), *_about_play(session)]


@lru_cache(maxsize=4)
def verification(session: Session) -> Verification:
    inspections = [
        Inspection(fact.board, session.section(fact.section), fact.copy_number, fact.scan, fact.after_round)
        for fact in session.every(facts.BoardInspected)
    ]
    earlier = session.latest(facts.EarlierDealsNoted)
    return verify(
        session.results,
        load_weights(),
        inspections=inspections,
        other_deals=earlier.boards if earlier else (),
        dismissed={fact.key for fact in session.every(facts.FindingSettled) if not fact.accepted},
    )


@lru_cache(maxsize=4)
def _about_play(session: Session) -> tuple[Notice, ...]:
    out_of_place = [_from_misplay(misplay) for misplay in _misplays(session)]
    # A line under the wrong number fits its deal badly, and one explanation of that is enough.
    misnumbered = {n.line_ids for n in out_of_place if n.kind == MisplayKind.WRONG_BOARD_NUMBER}
    unfitting = [finding for finding in verification(session).findings if finding.line_ids not in misnumbered]
    return (*_disputes(session), *out_of_place, *map(_from_finding, unfitting))


def _from_finding(finding: Finding) -> Notice:
    return Notice(
        # Section A goes unnamed until there is a second, and a dismissal must outlast that.
        key=finding.key.replace(":A:", "::") if finding.section == "A" else finding.key,
        kind=finding.kind,
        boards=() if finding.board is None else (finding.board,),
        message=finding.message,
        sure=finding.sure,
        probability=finding.probability,
        evidence=finding.evidence,
        remedies=(finding.remedy,) if finding.remedy else (),
        line_ids=finding.line_ids,
        tray_to_restore=(finding.section, finding.copy) if finding.needs_restoring else None,
    )


def _misplays(session: Session) -> Iterator[Misplay]:
    for section, progress in session.progress.items():
        yield from misplays(
            progress,
            earlier=_played_as_formerly(session, section),
            markings=session.markings_of,
            identity=session.pair_ids.get,
        )
    last_seen = {
        (session.section(f.section), f.board, f.copy_number): f for f in session.every(facts.TraySighted)
    }
    for (section, board, copy), seen in last_seen.items():
        if section in session.progress and session.in_play:
            stray = stray_tray(
                session.progress[section], board, table=seen.table, round=seen.round, copy=copy
            )
            yield from filter(None, [stray])


def _played_as_formerly(session: Session, section: str) -> set[int]:
    """The lines that a former movement explains better than the present one, whenever they were typed."""
    *former, present = session.movement_history(section)

    def fit(movement: Movement, line: TravellerLine) -> int:
        seating = seating_for(movement, line)
        return 0 if seating is None else 1 + (seating.ns == line.ns)

    lines = session.progress[section].lines
    return {line.id for movement in former for line in lines if fit(movement, line) > fit(present, line)}


def _from_misplay(misplay: Misplay) -> Notice:
    return Notice(
        key=misplay.key,
        kind=misplay.kind,
        # A change of movement says nothing about the play, so a playing director may know all of it.
        boards=() if misplay.kind is MisplayKind.MOVEMENT_CHANGED else misplay.boards,
        message=misplay.message,
        sure=misplay.kind not in HARMLESS,
        remedies=tuple(remedy for remedy in (misplay.remedy, misplay.alternative) if remedy),
        line_ids=misplay.lines,
    )


def _disputes(session: Session) -> Iterator[Notice]:
    for record in session.standing(facts.LineDisputed):
        line = session.lines.get(record.fact.line)
        if line is None:
            continue
        ns, ew = (line.ew, line.ns) if session.roster[record.fact.ns] == line.ew else (line.ns, line.ew)
        other = replace(line, ns=ns, ew=ew, outcome=record.fact.outcome)
        if other.ns != line.ns or not same_result(other.outcome, line.outcome):
            yield Notice(
                key=f"disputed:{record.seq}",
                kind="disputed",
                boards=(line.board,),
                message=f"A different result for board {line.board} between pairs {line.ns.label} and "
                f"{line.ew.label} came from {record.who}. The first stands until you choose.",
                evidence=(
                    f"Standing: {describe(line.outcome)}, with pair {line.ns.label} N-S.",
                    f"Sent at {record.at:%H:%M}: {describe(other.outcome)}, with pair {other.ns.label} N-S.",
                ),
                remedies=(Remedy("Use the second result.", lines=(other,)),),
                line_ids=(line.id,),
            )


def _about_trays(club: Club, session: Session) -> Iterator[Notice]:
    """These say nothing about how a board was played, so they name boards in the message alone."""
    if not session.in_play or not session.boxes:
        return
    boxes = {box.id: box for box in club.boxes()}
    for use in session.boxes:
        movement = session.movements.get(use.section)
        needed = (
            {b for at in movement.seatings if at.copy == use.copy for b in at.boards} if movement else set()
        )
        yield from _about_a_box(session, boxes[use.box], needed)
    yield from _already_played(club, session)
    yield from _twins(session, boxes)


def _tray_notice(kind: str, about: object, message: str) -> Notice:
    return Notice(key=f"{kind}:{about}", kind=kind, boards=(), message=message)


def _about_a_box(session: Session, box: Box, needed: set[int]) -> Iterator[Notice]:
    if lacking := sorted(needed - set(box.trays)):
        message = f"The movement needs {name_boards(lacking)}, which the box {box.name} does not have."
        yield _tray_notice("boards_lacking", (box.id, lacking), message)
    if box.id == session.boxes[0].box:
        return
    tonight = session.boards
    different = [
        number
        for number, tray in box.trays.items()
        if number in needed and number in tonight
        if tray.deal not in (None, tonight[number].deal) or tray.markings != tonight[number].markings
    ]
    if different:
        message = (
            f"The box {box.name} differs from tonight's hand record, in its cards or its markings, on "
            f"{name_boards(different)}. Put that right, or its results cannot be compared (Law 87)."
        )
        yield _tray_notice("copies_differ", (box.id, different), message)


def _already_played(club: Club, session: Session) -> Iterator[Notice]:
    played: dict[int, tuple[Session, list[int]]] = {}
    for number, board in session.results.boards.items():
        others = sessions_that_played(club, board.deal, apart_from=session.id)
        if earlier := next((other for other in others if other.id < session.id), None):
            played.setdefault(earlier.id, (earlier, []))[1].append(number)
    for earlier, numbers in played.values():
        message = (
            f"The cards of {name_boards(numbers)} were played in {earlier.title}, {date_text(earlier.date)}. "
            "Redeal before play: a deal from an earlier session cannot stand (Law 6D2)."
        )
        yield _tray_notice("already_played", earlier.id, message)


def _twins(session: Session, boxes: dict[int, Box]) -> Iterator[Notice]:
    own = {use.box for use in session.boxes}

    def tonight(tray: Tray) -> bool:
        return tray.box in own and tray.number in session.board_numbers

    between: dict[tuple[int, int], list[tuple[Tray, Tray]]] = {}
    for one, other in undeclared_twins(boxes.values(), own):
        if tonight(one) or tonight(other):
            between.setdefault((one.box, other.box), []).append((one, other))
    for (first, second), twins in between.items():
        ones, others = (name_boards(tray.number for tray in side) for side in zip(*twins, strict=True))
        message = (
            f"The same cards are in {ones} of the box {boxes[first].name} and {others} of the box "
            f"{boxes[second].name}, which are not declared copies. Redeal one, or declare the boxes copies."
        )
        deal = twins[0][0].deal
        yield _tray_notice("twins", (first, second, deal and fingerprint(deal)[:8]), message)
