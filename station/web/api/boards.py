"""A session's boards, and the club's boxes."""

import datetime
from typing import Literal

from fastapi import APIRouter

from station.bridge import Seat, Vulnerability
from station.registry.trays import Origin
from station.web.api.common import Shape, Ticketed
from station.web.console import TheClub
from station.workflows.boxes.stock import TrayState, tray_states
from station.workflows.state.secrecy import Sight

router = APIRouter(tags=["Boards"])


class Marked(Shape):
    board: int
    dealer: Seat
    vulnerability: Vulnerability
    recorded: bool
    """Whether its cards are known."""


class Board(Marked):
    hands: dict[str, list[str]] | None
    """The cards of `N`, `E`, `S` and `W`, such as `SA`. Null during play, unless the ticket is for cards."""


class Tray(Marked):
    origin: Origin | None
    """How its cards came to be known. Null if it has never been filled."""
    since: datetime.datetime | None
    check: Literal["passed", "failed", "incomplete"] | None
    """Null if it has not been checked since it was filled."""
    cautions: list[str]


class BoxHeading(Shape):
    id: int
    name: str


class Box(BoxHeading):
    copy_of: int | None
    trays: list[Tray]


def _board(sight: Sight, number: int) -> Board:
    markings, record = sight.session.markings_of(number), sight.session.boards.get(number)
    return Board(
        board=number,
        dealer=markings.dealer,
        vulnerability=markings.vulnerability,
        recorded=record is not None,
        hands=record.deal.scan().names() if record and sight.cards(number) else None,
    )


def _tray(state: TrayState) -> Tray:
    tray = state.tray
    return Tray.model_validate(
        {
            "board": tray.number,
            "dealer": tray.markings.dealer,
            "vulnerability": tray.markings.vulnerability,
            "recorded": tray.deal is not None,
            "origin": tray.origin,
            "since": tray.since,
            "check": state.check or None,
            "cautions": state.cautions,
        }
    )


@router.get("/evenings/{evening_id}/boards")
def list_boards(sight: Ticketed) -> list[Board]:
    """A session's boards, with their hand records."""
    return [_board(sight, number) for number in sight.session.board_numbers]


@router.get("/boxes")
def list_boxes(club: TheClub) -> list[BoxHeading]:
    """The club's boxes of boards."""
    return [BoxHeading(id=box_id, name=name) for box_id, name in club.box_names().items()]


@router.get("/boxes/{box_id}")
def get_box(club: TheClub, box_id: int) -> Box:
    """The state of every tray. It never gives their cards, which may be for a session still to come."""
    box = club.box(box_id)
    trays = [_tray(state) for state in tray_states(club, box_id)]
    return Box(id=box.id, name=box.name, copy_of=box.copy_of, trays=trays)
