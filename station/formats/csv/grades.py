"""Read a list of players with their handicaps, their holdings of masterpoints, or both."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from station.bridge import Player
from station.errors import InputError
from station.formats.choices import NO_CHOICES, Choices
from station.formats.csv.player_columns import MEMBERS
from station.formats.csv.players import read_players
from station.formats.csv.sheet import Sheet, open_sheet
from station.formats.results.conditions import read_handicap
from station.formats.values import at, quoted, squeezed

_HANDICAP = re.compile(r"HANDICAP|^HCAP|^HCP")
_HOLDING = re.compile(r"HOLDING|MASTERPOINT|^MPS?$|POINTS")


@dataclass(frozen=True, slots=True)
class ListedGrade:
    player: Player
    handicap: Fraction | None
    holding: Fraction | None


def read_grades(data: bytes, name: str, choices: Choices = NO_CHOICES) -> list[ListedGrade]:
    """Read a sheet with a row for each player. Raises `InputError`, naming the line, for a bad figure."""
    with at(name):
        sheet = open_sheet(data, MEMBERS, choices)
        handicap, holding = _column(sheet, _HANDICAP), _column(sheet, _HOLDING)
        if handicap is None and holding is None:
            raise InputError("no column is headed Handicap or Masterpoints")
    roles = tuple("" if column in (handicap, holding) else role for column, role in enumerate(sheet.roles))
    rows, grades = {row.line: row for row in sheet.rows}, []
    for listed in read_players(data, name, replace(choices, columns=roles), MEMBERS).players:
        with at(f"{name}: line {listed.line}"):
            row = rows[listed.line]
            figures = read_handicap(row.cell(handicap)), read_holding(row.cell(holding))
        if squeezed(listed.player.name) not in ("TOTAL", "TOTALS"):
            grades.append(ListedGrade(listed.player, *figures))
    return grades


def _column(sheet: Sheet, heading: re.Pattern[str]) -> int | None:
    return next((at for at in range(sheet.width) if heading.search(squeezed(sheet.heading(at)))), None)


def read_holding(text: str, what: str = "the holding") -> Fraction | None:
    """Read ``1500``, ``1,500`` or ``32.75``. None for a blank. Raises `InputError`."""
    figure = re.sub(r"\s|[,.'](?=[0-9]{3}(?![0-9]))", "", text).replace(",", ".")
    if figure.lower() in ("", "-", "n/a"):
        return None
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,2})?", figure):
        raise InputError(f"{what} is {quoted(text)}: give a number from 0 up, such as 150")
    return Fraction(figure)


def read_figures(text: str, what: str) -> tuple[Fraction, ...]:
    """Read a typed list, such as ``10, 8, 6.5``. Raises `InputError` unless each is a number from 0 up."""
    # In "1,500" the comma parts thousands, and in "1500,500" two figures.
    parts = re.split(r"[\s;/,]+", re.sub(r"(?<![0-9.])([0-9]{1,2}),(?=[0-9]{3}(?![0-9]))", r"\1", text))
    figures = (read_holding(part.removesuffix("%"), f"one of {what}") for part in parts)
    return tuple(figure for figure in figures if figure is not None)
