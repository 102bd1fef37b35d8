"""Work out what a list of players means for the club's members, or for a session's pairs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from station.bridge import Pair, Player, Side
from station.bridge.spelling import name_key, unpadded
from station.errors import ConflictError, InputError
from station.formats.csv.players import ListedPlayer, PlayerList
from station.formats.values import leaving_out, squeezed
from station.workflows.people.lookup import find_person, identify, player_text
from station.workflows.people.membership import Intake
from station.workflows.state.members import MemberList, Person
from station.workflows.state.session import Session


@dataclass(frozen=True)
class ListedMembers:
    new: tuple[Player, ...]
    """Those who join the list, or gain a number."""
    known: tuple[Player, ...]
    """Those who are on the club's list already."""
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class ListedPairs:
    names: Mapping[Pair, tuple[Person, ...]]
    warnings: tuple[str, ...]


def members_from_list(members: MemberList, listed: PlayerList) -> ListedMembers:
    """Sort a list's players into new and known. One who has no name, or another's number, is left out."""
    intake, warnings = Intake(members), list(listed.warnings)
    first_lines: dict[str, int] = {}
    for row in listed.players:
        with leaving_out("the player", f"line {row.line}", warnings):
            first = first_lines.setdefault(name_key(row.player.name), row.line)
            if first != row.line and not row.player.member_number:
                raise InputError(
                    f"{row.player.name} is on line {first} too. If they are two people, add one by hand"
                )
            intake.take(row.player)
    return ListedMembers(tuple(intake.entered.values()), tuple(intake.known.values()), tuple(warnings))


def pairs_from_list(session: Session, listed: PlayerList) -> ListedPairs:
    """Give a list's players to the session's pairs. What fits no pair is left out with a warning.

    Raises `InputError` if that leaves nobody, and `ConflictError` if there are no pairs yet.
    """
    if not session.players:
        raise ConflictError("Choose a movement first, so that there are pairs to name.")
    if not any(row.pair or row.table for row in listed.players):
        raise InputError("no column gives the pairs' numbers or tables. A list of members goes under Members")
    room = _Room(session)
    by_seat = room.is_by_seat(listed.players)
    warnings = list(listed.warnings)
    if not by_seat and any(row.table and not (row.side or row.pair) for row in listed.players):
        warnings.append("the list gives tables without directions, so they are taken for pair numbers")
    found: dict[Pair, list[Person]] = {}
    for row in listed.players:
        with leaving_out("the player", f"line {row.line}, {player_text(row.player).strip()}", warnings):
            pair, person = room.pair_of(row, by_seat=by_seat), _person(row.player, session.members)
            if person in found.get(pair, ()):
                raise InputError("the pair has this player already")
            found.setdefault(pair, []).append(person)
    names = {}
    for pair in sorted(found, key=lambda pair: pair.order):
        with leaving_out("the pair", f"pair {pair.label}", warnings):
            if len(found[pair]) > 2:
                raise InputError(
                    f"the list gives it {len(found[pair])} players, so a direction may be lacking"
                )
            names[pair] = tuple(found[pair])
    if not names:
        raise InputError(f"no pair can be named: {warnings[0]}")
    return ListedPairs(names, tuple(warnings))


def _person(player: Player, members: MemberList) -> Person:
    return identify(player, members) if player.member_number else find_person(player.name, members)


class _Room:
    """A session's pairs, by number and by the seat in which they start."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._starts = {
            pair: movement.starting_seat(pair)
            for movement in session.movements.values()
            for pair in movement.pairs
        }
        self._seated = {
            (pair.section, str(table), side): pair for pair, (table, side) in self._starts.items()
        }
        self._numbered: dict[tuple[str, str], list[Pair]] = {}
        for pair in session.players:
            self._numbered.setdefault((pair.section, unpadded(squeezed(pair.number))), []).append(pair)

    def is_by_seat(self, rows: Sequence[ListedPlayer]) -> bool:
        """Whether more rows fit as starting seats than as pair numbers.

        Many lists call the E-W pair at table 1 "pair 1 E-W", whatever number the movement gives it.
        """
        as_seats = sum(self._by_seat(row) is not None for row in rows)
        as_numbers = sum(
            any(row.side in (None, self._side(pair)) for pair in self._by_number(row))
            for row in rows
            if row.pair
        )
        return as_seats > as_numbers

    def pair_of(self, row: ListedPlayer, *, by_seat: bool) -> Pair:
        """Return the pair that a row means. Raises `InputError`."""
        where = f" in section {row.section}" if row.section else ""
        if not (number := row.pair or row.table):
            raise InputError("no pair or table is given")
        if row.side and (by_seat or not row.pair):
            if pair := self._by_seat(row):
                return pair
            raise InputError(f"no pair starts {row.side.label} at table {(row.table or number)[:20]}{where}")
        if not (pairs := self._by_number(row)):
            raise InputError(f"there is no pair {number[:20]!r}{where}")
        if len(pairs) > 1 and not row.side:
            raise InputError(f"N-S and E-W each have a pair {number}, and no direction is given")
        return next((pair for pair in pairs if self._side(pair) is row.side), pairs[0])

    def _section(self, row: ListedPlayer) -> str:
        return self._session.section(row.section.upper())

    def _side(self, pair: Pair) -> Side | None:
        return self._starts[pair][1] if pair in self._starts else pair.side

    def _by_seat(self, row: ListedPlayer) -> Pair | None:
        if row.side is None:
            return None
        if self._section(row) not in self._session.movements:  # Its pairs are then numbered by table.
            return next((pair for pair in self._by_number(row) if pair.side is row.side), None)
        return self._seated.get((self._section(row), row.table or row.pair, row.side))

    def _by_number(self, row: ListedPlayer) -> list[Pair]:
        return self._numbered.get((self._section(row), squeezed(row.pair or row.table)), [])
