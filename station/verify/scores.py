"""Finds scores that are impossible, or that contradict their contracts. No hand record is needed."""

from collections.abc import Sequence
from dataclasses import replace

from station.bridge import (
    SEATS,
    Board,
    Markings,
    Played,
    Remedy,
    TravellerLine,
    Vulnerability,
    describe,
    possible_ns_scores,
)
from station.verify import keys
from station.verify.findings import Finding, FindingKind, offered
from station.verify.wording import line_finding, table_of

_LINES_TO_DOUBT_MARKINGS = 3


def check_scores(lines: Sequence[TravellerLine], markings: Markings, record: Board | None) -> list[Finding]:
    """Check the lines of one tray."""
    vulnerability = markings.vulnerability
    results = [(line, line.outcome) for line in lines if isinstance(line.outcome, Played)]
    wrong = [(line, played) for line, played in results if not _can_score(played, vulnerability)]
    if len(wrong) >= _LINES_TO_DOUBT_MARKINGS:
        # The nearest first: a side that never declared gives no reason to doubt its vulnerability.
        for other in sorted(Vulnerability, key=lambda other: _distance(other, vulnerability)):
            if all(_can_score(played, other) for _, played in results):
                marked = replace(markings, vulnerability=other)
                return [_wrong_vulnerability([line for line, _ in wrong], vulnerability, marked, record)]
    return [_wrong_score(line, played, vulnerability) for line, played in wrong]


def _distance(one: Vulnerability, other: Vulnerability) -> int:
    return sum(one.includes(seat.side) != other.includes(seat.side) for seat in SEATS)


def _can_score(played: Played, vulnerability: Vulnerability) -> bool:
    """Whether the score agrees with as much of the contract, declarer and tricks as was recorded."""
    if played.contract is None:
        return played.ns_score in possible_ns_scores(vulnerability)
    return any(
        played.contract.ns_score(declarer, tricks, vulnerability) == played.ns_score
        for declarer in SEATS[:2]
        if played.declaring_side in (None, declarer.side)
        for tricks in (range(14) if played.tricks is None else [played.tricks])
    )


def _wrong_score(line: TravellerLine, played: Played, vulnerability: Vulnerability) -> Finding:
    written, expected = played.ns_score, played.expected_ns_score(vulnerability)
    if expected is None and _can_score(replace(played, ns_score=-written), vulnerability):
        expected = -written
    if expected == -written:
        fault = f"the score of {abs(written)} seems to stand in the wrong column"
    elif expected is not None:
        fault = f"N-S are given {written:+}, but the contract and tricks score {expected:+}"
    else:
        fault = f"{written:+} for N-S is not a possible score{' for the contract' if played.contract else ''}"
    remedy = None
    if expected is not None:
        mended = replace(line, outcome=replace(played, ns_score=expected))
        remedy = Remedy(f"Change the score to {expected:+} for N-S.", (mended,))
    evidence = f"{table_of(line)}: {describe(played)}, with {vulnerability.label} vulnerable."
    finding = line_finding(FindingKind.WRONG_SCORE, line, fault, (evidence,), probability=1.0, sure=True)
    return replace(finding, remedies=offered(remedy), expected_ns_score=expected)


def _wrong_vulnerability(
    lines: Sequence[TravellerLine], recorded: Vulnerability, marked: Markings, record: Board | None
) -> Finding:
    first, label = lines[0], marked.vulnerability.label
    summary = f"Record board {first.board} as {label} vulnerable. The scores stand."
    return Finding(
        key=keys.tray(FindingKind.WRONG_VULNERABILITY, first.board, first.section, first.copy),
        kind=FindingKind.WRONG_VULNERABILITY,
        boards=(first.board,),
        section=first.section,
        copy=first.copy,
        message=f"Board {first.board} is scored throughout as {label} vulnerable, not {recorded.label}. "
        "If the tray is marked so, its markings govern (Law 2).",
        evidence=tuple(f"{table_of(line)}: {describe(line.outcome)}." for line in lines),
        probability=1.0,
        sure=True,
        line_ids=tuple(line.id for line in lines),
        remedies=(Remedy(summary, boards=(replace(record, markings=marked),)),) if record else (),
    )
