"""Finds out whose deal a tray really held, and whether the whole deal file is the wrong one."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from station.bridge import AVERAGE_PLUS, Adjusted, Board, Remedy
from station.limits import MAX_BOX_BOARDS
from station.scoring.display import counted
from station.verify import keys
from station.verify.accounts import Foul, shares
from station.verify.evidence import UNKNOWN
from station.verify.features import Array
from station.verify.findings import SURE, Finding, FindingKind, offered
from station.verify.layouts import SIMPLE_LAYOUTS
from station.verify.scans import VerdictKind, compare
from station.verify.trays import PlayedTray, PlayedTrays, pooled

# How often, before any evidence.
_WRONG_FILE = 0.004
_WRONG_BOARD = 0.003
_WHOLE_SET_TURNED = 0.0002

# Log odds.
_SCAN = 12.0
_CONVINCING = 4.0

_FEWEST_BOARDS = 3
_NEARBY = 40
"""A tray is compared with the deals of this many boards on either side."""


def with_source(room: PlayedTrays, foul: Foul) -> Foul:
    """Name the deal that the tray held in place of its own, if it is one that the station knows."""
    tray = foul.tray
    candidates = [board for board in (*_near(room, tray.board), *room.earlier) if board is not tray.record]
    if foul.layout != UNKNOWN or not candidates:
        return foul
    support = _support(room, tray, candidates, foul.extent.affected) - math.log(len(candidates))
    return replace(foul, source=candidates[support.argmax()]) if support.max() > _CONVINCING else foul


def check_deal_file(room: PlayedTrays) -> Finding | None:
    """Return one finding for the whole session if the boards at large do not hold the recorded deals."""
    trays = [tray for tray in room.trays if tray.sightings or tray.evidence.entries.judged.any()]
    by_board: dict[int, Array] = {}
    for tray in trays:
        by_board[tray.board] = by_board.get(tray.board, 0) + _own_support(tray)
    scanned = any(tray.sightings for tray in trays)
    if len(room.results.boards) < _FEWEST_BOARDS or (len(by_board) < _FEWEST_BOARDS and not scanned):
        return None
    support = np.array(list(by_board.values()))
    right_file = np.logaddexp(support, math.log(_WRONG_BOARD)).sum(0)
    right_file[1:] += math.log(_WHOLE_SET_TURNED)
    probability = float(shares(np.append(right_file, math.log(_WRONG_FILE)))[-1])
    fitting = {board for board, own in by_board.items() if own[0] > _CONVINCING}
    if probability < 0.5 or len(fitting) > 0.15 * len(by_board):
        return None

    trays = trays[:MAX_BOX_BOARDS]
    kind, message, remedy, shift = _explain(room, trays, fitting)
    key = keys.whole_session(kind, shift)
    if kind is FindingKind.NOT_REDEALT and any(tray.awards for tray in trays):
        # The ruling turns results into awards, so only results that came after it are news.
        if remedy is None:
            return None
        key = keys.since_ruling(key, remedy.lines)
    return Finding(
        key=key,
        kind=kind,
        message=message + ("" if probability >= SURE else " Scan another board to be sure."),
        evidence=tuple(_tally(trays)),
        probability=probability,
        sure=probability >= SURE,
        remedies=offered(remedy),
        shift=shift,
    )


def _own_support(tray: PlayedTray) -> Array:
    """Return, for each simple layout, the log odds for the tray's own deal against an unknown one."""
    support = pooled(tray.evidence.alone[:, : len(SIMPLE_LAYOUTS)], tray.evidence.entries.judged)
    if tray.sightings:
        support = support + (-_SCAN if tray.sightings[-1].verdict.kind is VerdictKind.OTHER_DEAL else _SCAN)
    return support


def _near(room: PlayedTrays, number: int) -> list[Board]:
    boards = room.results.boards
    return [boards[other] for other in range(number - _NEARBY, number + _NEARBY + 1) if other in boards]


def _support(
    room: PlayedTrays, tray: PlayedTray, boards: Sequence[Board], lines: Array | None = None
) -> Array:
    """Return, for each board, the log odds that its deal is the one in the tray."""
    support = room.affinity(tray, tray.evidence.entries.judged if lines is None else lines, boards)
    strange = [seen for seen in tray.sightings if seen.verdict.kind is VerdictKind.OTHER_DEAL]
    if strange:
        verdicts = [compare(strange[-1].scan, board.deal) for board in boards]
        support += [-_SCAN if verdict.kind is VerdictKind.OTHER_DEAL else _SCAN for verdict in verdicts]
    return support


def _explain(
    room: PlayedTrays, trays: Sequence[PlayedTray], fitting: set[int]
) -> tuple[FindingKind, str, Remedy | None, int | None]:
    shifts: dict[int, float] = {}
    support: dict[tuple[int, int], float] = {}
    earlier = 0.0
    for tray in trays:
        near = _near(room, tray.board)
        for board, value in zip(near, _support(room, tray, near).tolist(), strict=True):
            support[tray.board, board.number] = support.get((tray.board, board.number), 0) + value
            shifts[board.number - tray.board] = shifts.get(board.number - tray.board, 0) + value
        if held := [board for board in room.earlier if board.number == tray.board]:
            earlier += _support(room, tray, held).max()
    # A slip of one place is far likelier than any other.
    odds = {shift: value - 4 * (abs(shift) > 1) for shift, value in shifts.items() if shift}
    shift = max(odds, key=lambda shift: odds[shift], default=0)

    if earlier > max(_CONVINCING, odds.get(shift, 0)):
        message = "The boards seem not to have been redealt: they hold the deals of an earlier session."
        return (
            FindingKind.NOT_REDEALT,
            f"{message} No result on them can stand (Law 6D2).",
            _void(trays, fitting),
            None,
        )
    if odds.get(shift, 0) > _CONVINCING:
        example = next(board for board in sorted(room.results.boards) if board + shift in room.results.boards)
        message = (
            f"The deals seem shifted by {abs(shift)}: board {example} holds the deal recorded for board "
        )
        return (
            FindingKind.SHIFTED_SET,
            f"{message}{example + shift}, and so on.",
            _shift(room, shift, support),
            shift,
        )
    # Among so many boards, a line or two may fit by chance. Only a scan vouches for a record.
    vouched = fitting & {tray.board for tray in trays if tray.sightings}
    withdrawn = tuple(sorted(set(room.results.boards) - vouched))
    remedy = Remedy("Withdraw the hand records. The scores stand.", withdrawn_boards=withdrawn)
    message = "The boards do not seem to hold the recorded deals: the deal file may be the wrong one."
    return FindingKind.WRONG_DEAL_FILE, message, remedy, None


def _void(trays: Sequence[PlayedTray], fitting: set[int]) -> Remedy | None:
    award = Adjusted(AVERAGE_PLUS, AVERAGE_PLUS)
    lines = [
        replace(line, outcome=award) for tray in trays if tray.board not in fitting for line in tray.lines
    ]
    summary = f"Cancel {counted(len(lines), 'result')}, give both sides average plus, and redeal the boards."
    return Remedy(summary, tuple(lines)) if lines else None


def _shift(room: PlayedTrays, shift: int, support: Mapping[tuple[int, int], float]) -> Remedy:
    """Renumber the records. The last board takes the deal left over only if its results suit it."""
    boards = room.results.boards
    lowest, size = min(boards), max(boards) - min(boards) + 1
    corrected, withdrawn = [], []
    for number, board in sorted(boards.items()):
        source = (number + shift - lowest) % size + lowest
        if source in boards and (source == number + shift or support.get((number, source), 0) > 2):
            corrected.append(replace(board, deal=boards[source].deal))
        else:
            withdrawn.append(number)
    summary = "Renumber the hand records. The scores stand."
    return Remedy(summary, boards=tuple(corrected), withdrawn_boards=tuple(withdrawn))


def _tally(trays: Sequence[PlayedTray]) -> list[str]:
    leads = held = 0
    for tray in trays:
        entries = tray.evidence.entries
        leads += int((entries.lead >= 0).sum())
        held += int(tray.evidence.fit.held[np.arange(len(tray.lines)), (entries.declarer + 1) % 4].sum())
    misfits = len({tray.board for tray in trays if _own_support(tray)[0] < 0})
    checked = counted(len({tray.board for tray in trays}), "board")
    sentences = [f"{misfits} of {checked} checked do not suit the record."]
    if leads:
        recorded = counted(leads, "lead")
        sentences.append(f"{held} of {recorded} are in the leader's hand; nine in ten is usual.")
    return sentences
