"""Adding and describing boxes of trays."""

import itertools
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from station.bridge import Markings
from station.errors import ConflictError, InputError, NotFoundError
from station.limits import MAX_BOX_BOARDS
from station.movement import name_boards
from station.registry.trays import Box, Tray
from station.store import club_facts as facts
from station.store.journal import Write
from station.workflows.state.club import Club, DealSet, action, tidy


def board_numbers(text: str) -> list[int]:
    """Read a list of boards such as ``1-24, 27``. Raises `InputError`."""
    numbers: set[int] = set()
    for part in re.sub(r"\s*(?:-|–|to)\s*", "-", text).replace(",", " ").split():
        match = re.fullmatch(r"([0-9]{1,4})(?:-([0-9]{1,4}))?", part)
        if not match or int(match[1]) > int(match[2] or match[1]):
            raise InputError(f"Cannot read the boards {part[:20]!r}. Write them like 1-24, or 1-12, 15.")
        numbers.update(range(int(match[1]), int(match[2] or match[1]) + 1))
    check_numbers(numbers)
    return sorted(numbers)


def check_numbers(boards: Collection[int]) -> None:
    if not boards or len(boards) > MAX_BOX_BOARDS or not all(1 <= n <= MAX_BOX_BOARDS for n in boards):
        raise InputError(f"Boards are numbered from 1 to {MAX_BOX_BOARDS} at most.")


def box_called(club: Club, name: str) -> Box:
    """Return the box of this name. Raises `NotFoundError`, listing those that there are."""
    if box := club.box_named(name):
        return box
    known = ", ".join(club.box_names(put_away=False).values())
    raise NotFoundError(
        f"There is no box called {name[:60]}." + (f" The boxes are {known}." if known else "")
    )


def box_labelled(club: Club, name: str) -> Box:
    """Return the box that a tray's label names, which may have been renamed since. Raises `NotFoundError`."""
    if club.box_named(name) is None:
        formerly = [
            (record.seq, box_id)
            for box_id in club.box_names()
            for record in club.journal.read(facts.box_stream(box_id))
            if isinstance(record.fact, facts.BoxDescribed) and record.fact.name.casefold() == name.casefold()
        ]
        if formerly:
            return club.box(max(formerly)[1])
    return box_called(club, name)


def boards_that_fit(deal_set: DealSet, boxes: Sequence[Box], wanted: Sequence[int] = ()) -> list[int]:
    """Return the `wanted` boards, or else those of the set for which the first box has trays.

    Raises `InputError` if there are none, or a box lacks a tray for one of them.
    """
    numbers = list(wanted) or [number for number in deal_set.numbers if number in boxes[0].trays]
    if not numbers:
        raise InputError(f"The box {boxes[0].name} has none of the boards of {deal_set.name}.")
    for box in boxes:
        if absent := set(numbers).difference(box.trays):
            raise InputError(f"The box {box.name} has no {name_boards(absent)}. Choose fewer boards.")
    return numbers


@action
def add_box(club: Club, name: str, boards: Collection[int], copy_of: int | None = None) -> Iterator[Write]:
    yield _described(club, club.next_id(facts.BoxDescribed), name, boards, copy_of)


@action
def describe_box(
    club: Club, box_id: int, name: str, boards: Collection[int], copy_of: int | None = None
) -> Iterator[Write]:
    """Rename a box, say which trays it has, or declare it a copy of another."""
    yield _described(club, club.box(box_id).id, name, boards, copy_of)


@action
def put_box_away(club: Club, box_id: int, *, away: bool = True) -> Iterator[Write]:
    """Take a box off the lists, or bring it back. Its records stay."""
    box = club.box(box_id)
    for session in club.sessions_in_play() if away else ():
        if session.use_of(box_id):
            raise ConflictError(f"{session.title} is being played with the box {box.name}. End play first.")
    if box.put_away != away:
        yield facts.box_stream(box_id), facts.PutAway(away=away)


def copy_facts(first: Box, *copies: Box) -> Iterator[Write]:
    """Yield the facts that declare boxes to be copies of the first."""
    original = first.copy_of or first.id
    for copy in copies:
        if original not in (copy.copy_of, copy.id):
            described = facts.BoxDescribed(name=copy.name, boards=tuple(sorted(copy.trays)), copy_of=original)
            yield facts.box_stream(copy.id), described


def _described(club: Club, box_id: int, name: str, boards: Collection[int], copy_of: int | None) -> Write:
    name = tidy(name, "The box's name")
    namesake = club.box_named(name)
    if namesake and namesake.id != box_id:
        raise ConflictError(f"There is already a box called {namesake.name}.")
    check_numbers(boards)
    if copy_of:
        copy_of = club.box(copy_of).copy_of or copy_of
    described = facts.BoxDescribed(
        name=name, boards=tuple(sorted(set(boards))), copy_of=None if copy_of == box_id else copy_of
    )
    return facts.box_stream(box_id), described


def make_room(club: Club, wanted: Mapping[str, Collection[int]]) -> tuple[dict[str, Box], list[Write]]:
    """Return boxes by name with at least these trays, and the facts that make any box or tray that is new.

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
        if box.put_away:
            writes.append((facts.box_stream(box.id), facts.PutAway(away=False)))
    return boxes, writes
