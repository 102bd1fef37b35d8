"""Lists the checks that each board passed, failed or could not be given."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from station.bridge import PassedOut, Played, Results, TravellerLine
from station.verify.findings import BoardChecks, CheckKind, Finding, FindingKind, NotChecked
from station.verify.trays import PlayedTray, is_table_result

_NO_RECORD = "there is no hand record"
_NO_RESULTS = "no result has been entered"
_SCORE_KINDS = (FindingKind.WRONG_SCORE, FindingKind.WRONG_VULNERABILITY, FindingKind.WRONG_COLUMN)
_OF_THE_CARDS = {CheckKind.CONTRACTS, CheckKind.LEADS, CheckKind.SCAN}


def unchecked_lines(results: Results, on_unknown_deals: Collection[TravellerLine]) -> tuple[NotChecked, ...]:
    """Return the table results that were not held against a deal, by board and reason."""
    ids: dict[tuple[int, str], list[int]] = defaultdict(list)
    for line in filter(is_table_result, results.lines):
        if reason := _why_not(line, results, on_unknown_deals):
            ids[line.board, reason].append(line.id)
    return tuple(NotChecked(board, tuple(lines), reason) for (board, reason), lines in sorted(ids.items()))


def _why_not(line: TravellerLine, results: Results, on_unknown_deals: Collection[TravellerLine]) -> str:
    if line.board not in results.boards:
        return _NO_RECORD
    if isinstance(line.outcome, PassedOut):
        return "the board was passed out"
    if isinstance(line.outcome, Played) and line.outcome.contract is None:
        return "only the score was recorded"
    if isinstance(line.outcome, Played) and line.outcome.declarer is None:
        return "declarer was not recorded"
    return "the cards that were played are not known" if on_unknown_deals and line in on_unknown_deals else ""


def board_checks(
    results: Results, trays: Sequence[PlayedTray], findings: Sequence[Finding], scanned: Collection[int]
) -> dict[int, BoardChecks]:
    """Return each board's checks. `scanned` holds the boards with any scan, even a partial one."""
    trays_of: dict[int, list[PlayedTray]] = defaultdict(list)
    for tray in trays:
        trays_of[tray.board].append(tray)
    kinds: dict[int | None, set[FindingKind]] = defaultdict(set)
    for finding in findings:
        if finding.line_ids or finding.board is None:
            kinds[finding.board].add(finding.kind)
    played = {line.board for line in results.lines if is_table_result(line)}
    fouled = {line.board for line in results.lines if line.group}
    fouled |= {board for finding in findings if finding.fouled and finding.sure for board in finding.boards}

    checks = {}
    for board in sorted({*results.boards, *scanned, *(line.board for line in results.lines)}):
        not_made = _not_made(trays_of[board], board in results.boards, board in played, board in scanned)
        failed = _failed(trays_of[board], kinds[board] | kinds[None])
        if board in fouled:
            # Neither a ruling nor restoring the board undoes the foul.
            failed |= _OF_THE_CARDS
        checks[board] = BoardChecks(
            passed=tuple(check for check in CheckKind if check not in failed and check not in not_made),
            failed=tuple(check for check in CheckKind if check in failed and check not in not_made),
            not_made=not_made,
            fouled=board in fouled,
        )
    return checks


def _not_made(
    trays: Sequence[PlayedTray], recorded: bool, played: bool, scanned: bool
) -> dict[CheckKind, str]:
    reasons = (
        {} if played else dict.fromkeys((CheckKind.SCORES, CheckKind.CONTRACTS, CheckKind.LEADS), _NO_RESULTS)
    )
    if not recorded:
        return dict.fromkeys((CheckKind.CONTRACTS, CheckKind.LEADS, CheckKind.SCAN), _NO_RECORD) | reasons
    if not any(tray.evidence.entries.judged.any() for tray in trays):
        reasons.setdefault(CheckKind.CONTRACTS, "no line gives both contract and declarer")
    if not any((tray.evidence.entries.lead >= 0).any() for tray in trays):
        reasons.setdefault(CheckKind.LEADS, "no lead was recorded")
    if not scanned:
        reasons[CheckKind.SCAN] = "it has not been scanned"
    elif not all(tray.sightings for tray in trays) and not _scan_failed(trays):
        reasons[CheckKind.SCAN] = "not every card of every copy has been seen"
    return reasons


def _scan_failed(trays: Sequence[PlayedTray]) -> bool:
    return any(tray.sightings and tray.sightings[-1].verdict.faulty for tray in trays)


def _failed(trays: Sequence[PlayedTray], kinds: set[FindingKind]) -> set[CheckKind]:
    failed = {CheckKind.SCAN} if _scan_failed(trays) else set()
    for kind in kinds:
        if kind in _SCORE_KINDS:
            failed.add(CheckKind.SCORES)
        else:
            failed |= (
                {CheckKind.CONTRACTS}
                if kind in (FindingKind.UNLIKELY_TRICKS, FindingKind.BOTH_SIDES_MAKE)
                else {CheckKind.CONTRACTS, CheckKind.LEADS}
            )
    return failed
