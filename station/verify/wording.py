"""Phrases that several kinds of finding share."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from station.bridge import Outcome, Remedy, Team, TravellerLine, describe
from station.movement.matches import numbered_as_teams
from station.verify import keys
from station.verify.findings import Finding, FindingKind

TAKE_BACK = "Take back the earlier ruling. "
"""Opens the summary of a remedy that also puts a line back as its table sent it."""


def pairs_of(line: TravellerLine) -> str:
    """Such as ``3 v 9``, North-South first."""
    return f"{line.ns.number} v {line.ew.number}"


def table_of(line: TravellerLine) -> str:
    """Such as ``Round 4, table 3, pairs 3 v 9``, with as much as is known."""
    places = [f"{name} {number}" for name, number in (("round", line.round), ("table", line.table)) if number]
    text = ", ".join([*places, f"pairs {pairs_of(line)}"])
    return text[0].upper() + text[1:]


def tray_name(board: int, section: str, copy: int) -> str:
    """Such as ``Board 7`` or ``Board 7 (section B, copy 2)``."""
    details = [f"section {section}"] * bool(section) + [f"copy {copy}"] * (copy != 1)
    return f"Board {board} ({', '.join(details)})" if details else f"Board {board}"


def line_name(line: TravellerLine) -> str:
    """Such as ``Board 7, pairs 3 v 9``."""
    return f"{tray_name(line.board, line.section, line.copy)}, pairs {pairs_of(line)}"


def result_sentence(line: TravellerLine, sent: Outcome) -> str:
    """Such as ``Round 4, pairs 3 v 9: 4♠ N =``, without its full stop. `sent` is what the table sent."""
    return f"{table_of(line)}: {describe(sent)}{' as sent' * (sent != line.outcome)}"


def provided(condition: str, remedy: Remedy) -> Remedy:
    """Put a condition, such as ``If it was turned``, before a ruling's summary."""
    return replace(remedy, summary=f"{condition}, {remedy.summary[0].lower()}{remedy.summary[1:]}")


def by_team_numbers(findings: Iterable[Finding], teams: Sequence[Team]) -> list[Finding]:
    """Say ``teams 3 v 9`` for ``pairs 3 v 9``, if each pair goes by the number of its team."""
    if not numbered_as_teams(teams):
        return list(findings)
    return [
        replace(
            each,
            message=_of_teams(each.message),
            evidence=each.evidence and tuple(map(_of_teams, each.evidence)),
            remedies=tuple(replace(remedy, summary=_of_teams(remedy.summary)) for remedy in each.remedies),
        )
        for each in findings
    ]


def _of_teams(sentence: str) -> str:
    return re.sub(r"\b[Pp]air(?=s? \d)", lambda word: "Team" if word[0].istitle() else "team", sentence)


def line_finding(
    kind: FindingKind,
    line: TravellerLine,
    fault: str,
    evidence: Sequence[str],
    *,
    probability: float,
    sure: bool,
) -> Finding:
    """Make a finding about one line. `fault` ends the sentence that names it."""
    return Finding(
        key=keys.line(kind, line),
        kind=kind,
        boards=(line.board,),
        section=line.section,
        copy=line.copy,
        message=f"{line_name(line)}: {fault}.",
        evidence=tuple(evidence),
        probability=probability,
        sure=sure,
        line_ids=(line.id,),
    )
