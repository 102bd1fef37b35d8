"""Adding and describing boxes of trays."""

import itertools
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from station.bridge import Markings
from station.errors import ConflictError, InputError, NotFoundError
from station.limits import MAX_BOX_BOARDS
from station.registry.trays import Box, Tray
from station.store import club_facts as facts
from station.store.journal import Write
from station.workflows.state.club import Club, action, tidy


def board_numbers(text: str) -> list[int]:
    """Read ``1-24, 27``. Raises `InputError`."""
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
    known = ", ".join(club.box_names().values())
    raise NotFoundError(
        f"There is no box called {name[:60]}." + (f" The boxes are {known}." if known else "")
    )


@action
def add_box(club: Club, name: str, boards: Collection[int], copy_of: int | None = None) -> Iterator[Write]:
    yield _described(club, club.next_id(facts.BoxDescribed), name, boards, copy_of)


@action
def describe_box(
    club: Club, box_id: int, name: str, boards: Collection[int], copy_of: int | None = None
) -> Iterator[Write]:
    """Rename a box, say which trays it has, or declare it a copy of another."""
    yield _described(club, club.box(box_id).id, name, boards, copy_of)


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
    """Boxes by name with at least these trays, and the facts that make any box or tray that is new.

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
    return boxes, writes
