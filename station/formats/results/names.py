"""Players' names as results files and lists write them."""

import re

from station.bridge import Player
from station.formats.text import one_line

_AND = re.compile(r"\s(?:[-–/&]|and|en|et|und|og|och)\s|[;+]|(?<=\w\w)&(?=\w\w)")


def player(name: str, member_number: str = "") -> Player | None:
    """Return a player as listed, or None for a blank entry. A member number of 0 means that there is none."""
    name, number = one_line(name), one_line(member_number)
    number = number if number.strip("0") else ""
    return Player(name, number) if name or number else None


def split_names(text: str) -> list[str]:
    """Split a cell that holds a partnership into its players' names.

    A comma, a slash or a hyphen parts them only where nothing plainer does, and only if that leaves two
    names alike in kind: two whole names, or two single words. So ``Ann Smith-Jones`` stays one player.
    """
    if len(names := _AND.split(text)) > 1:
        return names
    for mark in "/&,-":
        halves = [[text[:at], text[at + 1 :]] for at, letter in enumerate(text[:400]) if letter == mark]
        alike = [two for two in halves if len({" " in name.strip() for name in two}) == 1]
        if len(alike) == 1:
            return alike[0]
        if len(halves) == 1 and mark != "-":
            return halves[0]
    return [text]
