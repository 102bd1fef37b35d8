"""Lists the boards that a table did not play, so that the director decides on an award (Law 12C2)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from station.bridge import AVERAGE, AVERAGE_MINUS, AVERAGE_PLUS, Adjusted, NotPlayed, Remedy, TravellerLine
from station.movement import name_boards
from station.scoring.display import counted
from station.verify import keys
from station.verify.findings import Finding, FindingKind
from station.verify.wording import line_name

_MANY_TABLES = 3
_AWARDS = (
    ("both sides average", Adjusted(AVERAGE, AVERAGE)),
    ("both sides average plus", Adjusted(AVERAGE_PLUS, AVERAGE_PLUS)),
    ("N-S average plus and E-W average minus", Adjusted(AVERAGE_PLUS, AVERAGE_MINUS)),
    ("N-S average minus and E-W average plus", Adjusted(AVERAGE_MINUS, AVERAGE_PLUS)),
)
_CHOICE = "Give an award, or dismiss this to leave it out of their scores."


def unplayed(lines: Sequence[TravellerLine]) -> Iterator[Finding]:
    """Yield a finding for each line marked not played, or one for a round that several tables cut short."""
    kind = FindingKind.NOT_PLAYED
    rounds: dict[tuple[str, int | None], list[TravellerLine]] = {}
    for line in lines:
        if isinstance(line.outcome, NotPlayed):
            rounds.setdefault((line.section, line.round), []).append(line)
    for (section, round), missed in rounds.items():
        tables = len({line.ns for line in missed})
        if round and tables >= _MANY_TABLES:
            boards = name_boards(line.board for line in missed)
            message = f"Round {round}: {counted(tables, 'table')} did not play some of {boards}. {_CHOICE}"
            yield _finding(keys.whole_round(kind, section, round), message, missed, awards=2)
        else:
            for line in missed:
                message = f"{line_name(line)}: the board was not played. {_CHOICE}"
                yield _finding(keys.line(kind, line), message, [line], awards=len(_AWARDS))


def _finding(key: str, message: str, lines: Sequence[TravellerLine], *, awards: int) -> Finding:
    return Finding(
        key=key,
        kind=FindingKind.NOT_PLAYED,
        boards=tuple(sorted({line.board for line in lines})),
        section=lines[0].section,
        message=message,
        line_ids=tuple(line.id for line in lines),
        remedies=tuple(
            Remedy(f"Give {name}.", tuple(replace(line, outcome=award) for line in lines))
            for name, award in _AWARDS[:awards]
        ),
    )
