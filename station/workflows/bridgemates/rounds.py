"""A session's movements, as Bridgemates can play them."""

import re
from collections.abc import Iterator
from itertools import product

from station.bridge import Pair
from station.errors import ConflictError
from station.movement import Movement, Seating, name_boards
from station.store.bridgemate_facts import KeyedAt, RoundsSent, TableRound
from station.workflows.state.session import Session

_CANNOT = "Bridgemates cannot play this movement"


def rounds_of(session: Session) -> list[RoundsSent]:
    """Return each section's rounds, in a Swiss those that have been drawn. Raises `ConflictError`."""
    if not session.movements:
        raise ConflictError("Choose a movement first, since the Bridgemates need it.")
    return [_section(session, section or "A", movement) for section, movement in session.movements.items()]


def obstacle(session: Session) -> str:
    """Say why Bridgemates cannot be given a session, or nothing if they can."""
    try:
        rounds_of(session)
    except ConflictError as error:
        return str(error)
    return ""


def _section(session: Session, letters: str, movement: Movement) -> RoundsSent:
    if not re.fullmatch(r"([A-Z])\1{0,2}", letters):
        raise ConflictError(f"{_CANNOT}: they know sections such as B and BB, and not {letters}.")
    places = product(range(1, movement.tables + 1), range(1, movement.drawn + 1))
    seatings = {(at.table, at.round): at for at in movement.seatings}
    return RoundsSent(
        section=letters,
        rounds=tuple(_round(session, seatings[at]) if at in seatings else TableRound(*at) for at in places),
        winners=2 if movement.two_winners else 1,
        more_to_come=movement.drawn < movement.rounds,
    )


def _round(session: Session, at: Seating) -> TableRound:
    first, last = (min(at.boards), max(at.boards)) if at.is_played else (0, 0)
    if at.is_played and last - first + 1 != len(at.boards):
        raise ConflictError(
            f"{_CANNOT}: a round's boards must follow each other, and table {at.table} has "
            f"{name_boards(at.boards)} in round {at.round}."
        )
    ns_id, ew_id = (session.pair_ids[pair] if pair else 0 for pair in (at.ns, at.ew))
    ns, ew = (_number(session, pair) if pair else 0 for pair in (at.ns, at.ew))
    return TableRound(at.table, at.round, ns, ew, first, last, ns_id, ew_id, at.copy)


def _number(session: Session, pair: Pair) -> int:
    number = (session.fixtures.team_of(pair) or pair).number
    if not re.fullmatch(r"0*[1-9][0-9]{0,2}", number):
        raise ConflictError(f"{_CANNOT}: they number pairs from 1 to 999, and it has pair {pair.label}.")
    return int(number)


def boards_of(sent: RoundsSent) -> Iterator[tuple[KeyedAt, TableRound]]:
    """Yield every board that a section's Bridgemates ask for, with its round."""
    for row in sent.rounds:
        for board in range(row.first_board or 1, row.last_board + 1):
            yield KeyedAt(sent.section, row.table, row.round, board), row
