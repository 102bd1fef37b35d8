"""Read a list of members or of pairs. A row is one player, one pair or one table."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from station.bridge import Player, Side
from station.bridge.spelling import unpadded
from station.errors import InputError
from station.formats.choices import NO_CHOICES, Choices
from station.formats.csv.languages import in_english
from station.formats.csv.player_columns import (
    PAIRS,
    as_seat,
    has_players,
    side_in,
    side_of_pairs,
    table_titled,
    whose,
)
from station.formats.csv.rows import SheetRow
from station.formats.csv.sheet import Sheet, SheetKind, open_sheet
from station.formats.results.draft import abridged
from station.formats.results.names import player, split_names
from station.formats.text import one_line
from station.formats.values import as_side, at, leaving_out, quoted, squeezed

_SIDES = {"ns_names": Side.NS, "ew_names": Side.EW}


@dataclass(frozen=True, slots=True)
class ListedPlayer:
    """A player, and as much as the list says of where they play."""

    player: Player
    pair: str = ""
    side: Side | None = None
    section: str = ""
    table: str = ""
    """Where they start."""
    line: int = 0

    @property
    def place(self) -> tuple[str, str, str, Side | None]:
        """What partners have in common."""
        return self.section, self.pair, self.table, self.side


@dataclass(frozen=True, slots=True)
class PlayerList:
    players: tuple[ListedPlayer, ...]
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class _PlayerColumns:
    """Where one of a row's players is."""

    name: tuple[int, ...]
    member: int | None
    pair: int | None
    side: Side | None


@dataclass(frozen=True, slots=True)
class _Titles:
    """What the titles above a row say, such as ``East-West`` or ``Table 3``."""

    side: Side | None
    table: str


def read_players(
    data: bytes, name: str, choices: Choices = NO_CHOICES, kind: SheetKind = PAIRS
) -> PlayerList:
    """Read every player, in the list's order. A row that is unreadable is left out with a warning.

    Raises `InputError`, naming the file and the cause, if that leaves nobody.
    """
    with at(name):
        sheet = open_sheet(data, kind, choices)
        if sheet.rows and not has_players(sheet.roles):
            raise InputError("no column holds the players' names: name one, or head it Name")
        columns = list(_player_columns(sheet))
        listed: list[ListedPlayer] = []
        warnings: list[str] = []
        for row, titles in _under_titles(sheet):
            with leaving_out("the row", f"line {row.line}", warnings):
                listed += list(_listed(sheet, row, titles, columns, warnings))
        if not listed:
            raise InputError(f"there are no players in the file{f' ({warnings[0]})' if warnings else ''}")
    return PlayerList(tuple(_split_pairs(_with_partners(listed))), abridged([*sheet.warnings, *warnings]))


def _under_titles(sheet: Sheet) -> Iterator[tuple[SheetRow, _Titles]]:
    is_numbered = sheet.roles[:1] in (("pair",), ("table",))
    side = side_of_pairs(" ".join(sheet.preamble[-1].cells)) if sheet.preamble and is_numbered else None
    table = table_titled(sheet.preamble[-1].cells) if sheet.preamble else ""
    for row in sheet.rows:
        if is_numbered and len(row.cells) == 1 and not as_seat(row.cell(0)):
            side = side_of_pairs(row.cell(0)) or side
        if len(row.cells) <= 2 and (title := table_titled(row.cells)):
            table = title
        else:
            yield row, _Titles(side, table)


def _player_columns(sheet: Sheet) -> Iterator[_PlayerColumns]:
    """Group the columns by player. Where there are no names, each member number is a player."""

    def having(*roles: str) -> list[int]:
        return [column for column, role in enumerate(sheet.roles) if role in roles]

    names: list[tuple[int, ...]] = [(column,) for column in having("name", *_SIDES)]
    split = [(column,) for column in max(having("first"), having("last"), key=len)]
    parts = [_shared_out(sheet, having(role), split) for role in ("first", "prefix", "last")]
    names += [tuple(column for column in its if column is not None) for its in zip(*parts, strict=True)]
    players, pairs = sorted(names, key=min) or [(column,) for column in having("member")], having("pair")
    for own, member in zip(players, _shared_out(sheet, having("member"), players), strict=True):
        side = _SIDES.get(sheet.roles[own[0]]) or side_in(sheet.heading(own[0]))
        # N-S and E-W may be listed side by side, each after its own numbers.
        pair = max((column for column in pairs if column < own[0]), default=min(pairs, default=None))
        if side is None and pair is not None:
            side = side_of_pairs(sheet.heading(pair))
        yield _PlayerColumns(own if names else (), member, pair, side)


def _shared_out(sheet: Sheet, columns: list[int], players: Sequence[tuple[int, ...]]) -> list[int | None]:
    """Give each player one of some columns: by its heading, or else in order, or if too few the nearest."""
    owners: dict[int, int] = {}

    def distance(column: int, index: int) -> tuple[bool, int]:
        apart = min(abs(column - own) for own in players[index]) if len(columns) < len(players) else 0
        return whose(sheet.heading(column)) != whose(sheet.heading(players[index][0])), apart

    for column in columns[: len(players)]:
        free = (index for index in range(len(players)) if index not in owners)
        owners[min(free, key=partial(distance, column))] = column
    return [owners.get(index) for index in range(len(players))]


def _listed(
    sheet: Sheet, row: SheetRow, titles: _Titles, players: list[_PlayerColumns], warnings: list[str]
) -> Iterator[ListedPlayer]:
    def cell(role: str) -> str:
        return one_line(row.cell(sheet.roles.index(role))) if role in sheet.roles else ""

    for role, reads, example in (("side", as_side, "NS or EW"), ("seat", as_seat, "one such as 1-NS")):
        if squeezed(cell(role)) and not reads(cell(role)):
            raise InputError(f"the direction is {quoted(cell(role))}: give {example}")
    table, tables_side = as_seat(cell("seat")) or as_seat(cell("table")) or (cell("table"), None)
    table = table or titles.table
    for columns in players:
        pair = one_line(row.cell(columns.pair))
        pair, pairs_side = as_seat(pair) or (pair, None)
        side = columns.side or as_side(cell("side")) or pairs_side or tables_side or titles.side
        number = _member_number(one_line(row.cell(columns.member)))
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", number):
            warnings.append(
                f"line {row.line}: a spreadsheet has rounded the member number to {number}, so it is left "
                "out. Format that column as text"
            )
            number = ""
        name = " ".join(map(row.cell, columns.name))
        if not pair and (numbered := re.fullmatch(r"([0-9]{1,2})[.):]? +([^\W\d].*)", name)):
            pair, name = numbered.groups()  # A list typed as plain text: "1. Ann Lee & Bo Day".
        if named := player(name if any(map(str.isalnum, name)) else "", number):
            yield ListedPlayer(named, _place(pair), side, cell("section"), _place(table), row.line)


def _place(cell: str) -> str:
    """Return the number of a pair or table, which may be written ``03``, ``3.0`` or ``Table 3``."""
    word, _, number = cell.partition(" ")
    return unpadded(_whole(number if number and in_english(word) in ("PAIR", "TABLE") else cell))


def _member_number(cell: str) -> str:
    """Undo a spreadsheet's grouping of thousands, and drop a mark that stands for no number."""
    if re.fullmatch(r"[1-9][0-9]{0,2}([ ,.'][0-9]{3})+", cell):
        return squeezed(cell)
    return "" if squeezed(cell) in ("", "NA", "NONE", "GUEST", "VISITOR") else _whole(cell)


def _whole(number: str) -> str:
    return re.sub(r"[.,]0+$", "", number)  # A spreadsheet may have made 3 into 3.0.


def _with_partners(listed: list[ListedPlayer]) -> list[ListedPlayer]:
    """Fill in what is written only once: a table beside its first row, or a pair beside its first player."""
    seated = listed[:1]
    for one in listed[1:]:
        above = seated[-1]
        inherits = one.side and not (one.pair or one.table)
        seated.append(
            replace(one, table=above.table, section=one.section or above.section) if inherits else one
        )
    sizes = Counter(one.place for one in seated)
    return seated[:1] + [
        replace(above, player=one.player, line=one.line)
        if (above.pair or above.table) and not (one.pair or one.table) and sizes[above.place] == 1
        else one
        for above, one in pairwise(seated)
    ]


def _split_pairs(listed: list[ListedPlayer]) -> Iterator[ListedPlayer]:
    """Split a cell that holds both partners. It does if it is its pair's only name, or if it has an ``&``."""
    sizes = Counter(one.place for one in listed)
    for one in listed:
        is_alone = (one.pair or one.table) and sizes[one.place] == 1
        if not one.player.member_number and (is_alone or " & " in one.player.name):
            partners = filter(None, map(player, split_names(one.player.name)))
            yield from (replace(one, player=partner) for partner in partners)
        else:
            yield one
