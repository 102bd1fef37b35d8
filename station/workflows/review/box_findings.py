"""Findings about a session's boxes: missing boards, copies that differ, and deals seen before.

They say nothing about how a board was played, so they name boards in the message alone.
"""

from collections.abc import Iterator

from station.movement import name_boards
from station.registry.trays import Box, Tray, undeclared_twins
from station.scoring.display import date_text
from station.store.fact import fingerprint
from station.verify import keys
from station.verify.findings import Finding, FindingKind
from station.workflows.boxes.checks import sessions_that_played
from station.workflows.boxes.stock import mixed_sets
from station.workflows.state.club import Club
from station.workflows.state.session import Session


def box_findings(club: Club, session: Session) -> Iterator[Finding]:
    if not session.in_play or not session.boxes:
        return
    boxes = {box.id: box for box in club.boxes()}
    for use in session.boxes:
        movement = session.movements.get(use.section)
        needed = (
            {b for at in movement.seatings if at.copy == use.copy for b in at.boards} if movement else set()
        )
        yield from _about_a_box(club, session, boxes[use.box], needed)
    yield from _already_played(club, session)
    yield from _twins(session, boxes)


def _about_a_box(club: Club, session: Session, box: Box, needed: set[int]) -> Iterator[Finding]:
    if lacking := sorted(needed - set(box.trays)):
        message = f"The movement needs {name_boards(lacking)}, which the box {box.name} does not have."
        kind = FindingKind.BOARDS_LACKING
        yield Finding(key=keys.in_box(kind, box.id, lacking), kind=kind, message=message)
    if message := mixed_sets(club, box, needed):
        kind, sets = FindingKind.MIXED_SETS, {tray.deal_set for tray in box.trays.values() if tray.deal_set}
        yield Finding(key=keys.in_box(kind, box.id, sorted(sets)), kind=kind, message=message)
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
        kind = FindingKind.COPIES_DIFFER
        yield Finding(key=keys.in_box(kind, box.id, different), kind=kind, message=message)


def _already_played(club: Club, session: Session) -> Iterator[Finding]:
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
        kind = FindingKind.ALREADY_PLAYED
        yield Finding(key=keys.by_number(kind, earlier.id), kind=kind, message=message)


def _twins(session: Session, boxes: dict[int, Box]) -> Iterator[Finding]:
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
        assert deal is not None
        yield Finding(
            key=keys.twins(first, second, fingerprint(deal)), kind=FindingKind.TWINS, message=message
        )
