"""``station verify``: check a results file against its deals."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from station.bridge import Results, TravellerLine
from station.bridge.redeals import numbered_by_deal
from station.cli.output import AsJson, print_json, warn
from station.cli.sheet_options import Alphabet, Columns, Event
from station.errors import InputError
from station.formats.choices import Choices
from station.scoring import score
from station.scoring.display import counted
from station.scoring.matches.problems import renumbering
from station.verify.findings import Finding, FindingKind, Verification

Lines = Mapping[int, TravellerLine]
_Report = dict[str, list[Any]]

_ABOUT_ONE_LINE = (
    FindingKind.WRONG_DECLARER,
    FindingKind.WRONG_SCORE,
    FindingKind.WRONG_BOARD,
    FindingKind.UNLIKELY_TRICKS,
    FindingKind.WRONG_COLUMN,
    FindingKind.BOTH_SIDES_MAKE,
    FindingKind.NOT_PLAYED,
)
_MATTERS_OF_FACT = (FindingKind.WRONG_SCORE, FindingKind.WRONG_VULNERABILITY)


def verify(
    results_file: Annotated[
        Path, typer.Argument(metavar="RESULTS", help="A USEBIO, PBN, .bws, CSV or .xlsx file.")
    ],
    deals: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The deals, in place of any in RESULTS.")
    ] = None,
    first_board: Annotated[
        int | None, typer.Option(metavar="N", help="Number the boards of the --deals file from N.")
    ] = None,
    evidence: Annotated[
        bool, typer.Option("--evidence", help="Give the evidence, which names cards.")
    ] = False,
    as_json: AsJson = False,
    columns: Columns = "",
    alphabet: Alphabet = "",
    event: Event = None,
) -> None:
    """Find fouled boards, wrong deals, wrong declarers and wrong scores."""
    from station.formats.results_files import typed_choices
    from station.verify import session
    from station.weights import load_weights

    as_written = _read(results_file, typed_choices(columns, alphabet, event), deals, first_board)
    results = numbered_by_deal(as_written) if as_written.kind.has_matches else as_written
    scored = score(results).matches if results.kind.has_matches else None
    for warning in (
        *results.warnings,
        *(scored.problems if scored else ()),
        *renumbering(as_written, results),
    ):
        warn(warning)
    report = session.verify(results, load_weights())
    if as_json:
        written = _report_json(report, {line.id: line for line in results.lines}, evidence)
        if scored:
            written = _under_the_files_numbers(written, as_written, results) | {
                "problems": list(scored.problems)
            }
        print_json(written)
    else:
        _print_report(report, results, evidence)


def _read(results_file: Path, choices: Choices, deals: Path | None, first_board: int | None) -> Results:
    from station.formats.deal_files import read_deals
    from station.formats.files import read_file
    from station.formats.results_files import read_results
    from station.verify.hand_records import with_hand_records

    # A second result between the same pairs is most likely under the wrong number, which is a finding.
    results = read_results(read_file(results_file), str(results_file), choices, replays_allowed=True)
    if deals is None:
        return results
    found = read_deals(read_file(deals), str(deals), first_board)
    for warning in found.warnings:
        warn(f"{deals}: {warning}")
    times = Counter(board.number for board in found.boards)
    boards = {board.number: board for board in found.boards if times[board.number] == 1}
    travellers = results.travellers()
    if travellers and travellers.keys().isdisjoint(boards):
        raise InputError(f"{deals}: it holds the deal of none of the boards played in {results_file}")
    return with_hand_records(results, boards)


def _under_the_files_numbers(report: _Report, as_written: Results, results: Results) -> _Report:
    """Give each board that was dealt again its own number back, with the round that tells its deal."""
    written = zip(as_written.lines, results.lines, strict=True)
    redealt = {
        new.board: {"board": old.board, "round": old.round} for old, new in written if new.board != old.board
    }
    return {key: [each | redealt.get(each["board"], {}) for each in listed] for key, listed in report.items()}


def _report_json(report: Verification, lines: Lines, with_evidence: bool) -> _Report:
    return {
        "findings": [_finding_json(finding, lines, with_evidence) for finding in report.findings],
        "not_checked": [
            {"board": each.board, "reason": each.reason, "lines": _lines_json(each.line_ids, lines)}
            for each in report.not_checked
        ],
        "boards": [
            {
                "board": board,
                "passed": checks.passed,
                "failed": checks.failed,
                "not_made": checks.not_made,
                "fouled": checks.fouled,
            }
            for board, checks in report.checks.items()
        ],
    }


def _finding_json(finding: Finding, lines: Lines, with_evidence: bool) -> dict[str, object]:
    fields: dict[str, object] = {
        "kind": finding.kind,
        "board": finding.board,
        "section": finding.section,
        "message": finding.message,
        "probability": round(finding.probability or 1.0, 4),
        "sure": finding.sure,
        "ruling": finding.remedy.summary if finding.remedy else None,
        "lines": _lines_json(finding.line_ids, lines),
    }
    if finding.kind in _ABOUT_ONE_LINE:
        line = lines[finding.line_ids[0]]
        fields |= {"ns": line.ns.number, "ew": line.ew.number}
    if finding.kind in (FindingKind.TURNED, FindingKind.SWAPPED, FindingKind.WRONG_DEAL):
        fields |= {
            "from_round": finding.from_round,
            "round_range": finding.round_range,
            "to_round": finding.to_round,
            "fouled": finding.fouled,
            "ask": _lines_json(finding.ask_line_ids, lines),
        }
    particulars: dict[FindingKind, dict[str, object]] = {
        FindingKind.TURNED: {"quarter_turns": finding.quarter_turns},
        FindingKind.SWAPPED: {"seats": finding.seats},
        FindingKind.WRONG_DEAL: {"suggested_board": finding.suggested_board},
        FindingKind.SHIFTED_SET: {"shift": finding.shift},
        FindingKind.WRONG_DECLARER: {"suggested_declarer": finding.suggested_declarer},
        FindingKind.WRONG_BOARD: {"suggested_board": finding.suggested_board},
        FindingKind.WRONG_SCORE: {"expected_score_ns": finding.expected_ns_score},
    }
    fields |= particulars.get(finding.kind, {})
    return fields | ({"evidence": finding.evidence} if with_evidence else {})


def _lines_json(ids: Sequence[int], lines: Lines) -> list[dict[str, object]]:
    return [{"ns": lines[each].ns.number, "ew": lines[each].ew.number} for each in ids]


def _print_report(report: Verification, results: Results, with_evidence: bool) -> None:
    for heading, sure in (("To rule on", True), ("Worth a look", False)):
        if findings := [finding for finding in report.findings if finding.sure is sure]:
            print(heading)
            for finding in findings:
                _print_finding(finding, with_evidence)
            print()
    if report.not_checked:
        print("Not checked against the cards")
        for reason, (lines, boards) in _by_reason(report).items():
            print(f"  {counted(lines, 'line')} on {counted(boards, 'board')}: {reason}.")
        if not results.boards:
            print("  Give the deals with --deals FILE.")
        print()
    boards = len({line.board for line in results.lines})
    found = counted(len(report.findings), "finding") if report.findings else "no findings"
    print(f"{counted(len(results.lines), 'line')} on {counted(boards, 'board')}: {found}.")


def _print_finding(finding: Finding, with_evidence: bool) -> None:
    weighed = finding.kind not in _MATTERS_OF_FACT and finding.probability
    chance = f" ({min(weighed, 0.99):.0%})" if weighed else ""
    print(f"  {finding.message}{chance}")
    if finding.remedy:
        print(f"      Proposed: {finding.remedy.summary}")
    for sentence in (finding.evidence or ()) if with_evidence else ():
        print(f"      {sentence}")


def _by_reason(report: Verification) -> dict[str, tuple[int, int]]:
    """Count the lines and the boards that were not checked, by reason."""
    sizes: dict[str, list[int]] = defaultdict(list)
    for each in report.not_checked:
        sizes[each.reason].append(len(each.line_ids))
    return {reason: (sum(lines), len(lines)) for reason, lines in sizes.items()}
