"""PBN that holds several sessions of pairs, one after the other, as when two weeks' files are joined."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from station.formats.deals.pbn_syntax import PbnFile, parse
from station.formats.results.pbn_matches import contest_of


@dataclass(slots=True)
class _Run:
    """Games on end that have one Event and one Date."""

    line: int
    event: str
    date: str
    deals: dict[str, str] = field(default_factory=dict)
    """For the number of each board that has a traveller, its Deal tag."""


def session_starts(document: PbnFile) -> list[int]:
    """Return the line of each later session's first game. There are none unless board numbers recur.

    Runs that share a deal are sections or heats of one session, as are those with one date and no deals.
    """
    runs = [_Run(0, document.first("event"), document.first("date"))]
    for game in document.games:
        event, date = game.value("event") or runs[-1].event, game.value("date") or runs[-1].date
        if (event, date) != (runs[-1].event, runs[-1].date):
            runs.append(_Run(game.line, event, date))
        if "scoretable" in game.tags:
            runs[-1].deals[game.value("board")] = game.value("deal")
    played = [run for run in runs if run.deals]
    numbers = Counter(number for run in played for number in run.deals)
    deals = Counter(deal for run in played for deal in set(run.deals.values()) if re.search("[2-9]", deal))
    are_apart = max(deals.values()) == 1 if deals else len({run.date for run in played}) > 1
    are_whole = all(len(run.deals) > 1 for run in played)
    if max(numbers.values(), default=0) < 2 or not (are_apart and are_whole):
        return []
    return [] if contest_of(document, in_rooms=False) else [run.line for run in played[1:]]


def cut_at_sessions(text: str) -> list[str]:
    """Return a file for each session, whose lines keep their numbers. Raises `InputError`."""
    if len(set(re.findall(r'\[(?:Event|Date) "[^"#\n]+"', text))) < 2:
        return [text]
    lines, cuts = text.split("\n"), [0]
    for start in session_starts(parse(text)):
        cuts.append(start - 1)
        while lines[cuts[-1] - 1].strip()[:1] in ("", "%"):
            cuts[-1] -= 1
    return ["\n" * first + "\n".join(lines[first:end]) + "\n" for first, end in pairwise([*cuts, len(lines)])]
