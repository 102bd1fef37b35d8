"""Pairs who leave or come late."""

from fastapi import APIRouter

from station.web.api.common import Caller, Changed, Pair, Reasoned
from station.web.console import TheClub, TheSession
from station.workflows.play import room_changes

router = APIRouter(prefix="/evenings/{evening_id}", tags=["Evenings"])


class Departure(Reasoned):
    pair: str
    """Its number. Where both directions count from 1, add the direction, as in `3EW`."""
    after_round: int
    """The last round that it plays, or 0 if it never came."""
    section: str = ""


class LateArrival(Reasoned):
    from_round: int
    section: str | None = None
    """Null for a section in which somebody sits out, or else the first."""
    pair: str | None = None
    """The number of a pair that had left and is back. Null for a new pair."""
    rover: bool = True
    """If no seat is empty, the pair displaces another in each round. False has that refused instead."""


class Arrived(Pair):
    action: int
    """The change's number in the history, by which it is undone."""


def _pair_id(session: TheSession, section: str, number: str) -> int:
    return session.pair_ids[session.movement(section).pair_named(number)]


@router.post("/departures")
def pair_leaves(club: TheClub, by: Caller, session: TheSession, departure: Departure) -> Changed:
    """Take a pair out of the later rounds. What it has played stays, and its opponents sit out."""
    pair = _pair_id(session, departure.section, departure.pair)
    return Changed.by(room_changes.leave(club, departure.given(by), session.id, pair, departure.after_round))


@router.post("/arrivals")
def pair_arrives(club: TheClub, by: Caller, session: TheSession, arrival: LateArrival) -> Arrived:
    """Seat a late pair from a round on: in an empty seat, or else as a rover or at an extra table."""
    made = room_changes.arrive(
        club,
        arrival.given(by),
        session.id,
        arrival.section,
        arrival.from_round,
        returning=_pair_id(session, arrival.section or "", arrival.pair) if arrival.pair else None,
        may_rove=arrival.rover,
    )
    pair = room_changes.who_arrived(club.session(session.id), made)
    return Arrived(**dict(Pair.of(pair)), action=made[0].action)
