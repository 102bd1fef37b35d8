"""A session's pairs: their numbers and internal ids, and which is the director's."""

import re
from collections.abc import Iterator

from station.bridge import Pair, Side
from station.bridge.spelling import unpadded
from station.errors import InputError
from station.store import session_facts as facts
from station.store.fact import Fact
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club
from station.workflows.state.session import Session


class Roster:
    """Hands out internal ids during one action. Yield `facts()` to record the pairs that were new."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._new: dict[Pair, int] = {}

    def id_of(self, pair: Pair) -> int:
        pair = Pair(pair.number, pair.side, self._session.section(pair.section))
        if pair in self._session.pair_ids:
            return self._session.pair_ids[pair]
        return self._new.setdefault(pair, len(self._session.roster) + len(self._new) + 1)

    def facts(self) -> Iterator[Fact]:
        if self._new:
            yield facts.PairsNumbered(pairs={pair_id: pair for pair, pair_id in self._new.items()})


def find_pair(session: Session, section: str, text: str, seated: Side) -> Pair:
    """Find the pair that somebody means by ``7`` or ``7EW`` in a traveller's N-S or E-W column.

    Until the section has a movement any number will do. Raises `InputError`.
    """
    wanted = _bare(text)
    present = [pair for pair in session.players if pair.section == section]
    if not any(wanted in _spellings(pair) for pair in present):
        wanted = unpadded(wanted)
    found = [pair for pair in present if wanted in _spellings(pair)]
    for pair in found:
        if pair.side in (seated, None) or wanted != pair.number:
            return pair
    movement = session.movements.get(section)
    if movement is None and re.fullmatch(r"[1-9][0-9]{0,2}", wanted):
        return Pair(wanted, seated if all(pair.side for pair in present) else None, section)
    if found:
        return found[0]  # They sat the other way round.
    if not wanted:
        raise InputError(f"Which {session.kind.noun} sat {seated.label}?")
    where = f" in section {section}" if section else ""
    raise InputError(f"There is no {session.kind.noun} {text.strip()[:20]!r}{where}.")


def pair_text(pair: Pair, seated: Side) -> str:
    """Return what to type for a pair in one of a traveller's columns, so that `find_pair` finds it."""
    return pair.number if pair.side in (None, seated) else f"{pair.number}{pair.side}"


def _bare(text: str) -> str:
    return "".join(c for c in text if c.isalnum() or c == "*").upper()


def _spellings(pair: Pair) -> set[str]:
    number, side = _bare(pair.number), pair.side or ""
    return {number, number + side, side + number}


@session_action
def seat_director(club: Club, session: Session, pair_id: int | None) -> Iterator[Fact]:
    """Say in which pair the director is playing, so that findings keep their boards from them."""
    if (session.pair(pair_id) if pair_id else None) != session.director:
        yield facts.DirectorSeated(pair=pair_id)
