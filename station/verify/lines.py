"""Finds single lines that were entered wrongly: the declarer, the board number or the tricks.

The explanations of an odd line compete, so a line gets one finding at most. Lines of a fouled
group are judged against the layout that they were played with.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from station.bridge import SEATS, Pair, Played, Remedy, Seat, TravellerLine, Vulnerability
from station.verify.accounts import Assessment
from station.verify.evidence import ROLE, STRAY_LINE, UNKNOWN
from station.verify.features import Array
from station.verify.findings import SURE, Finding, FindingKind, offered
from station.verify.rulings import as_first_sent, line_evidence
from station.verify.trays import PlayedTray, PlayedTrays
from station.verify.wording import line_finding

_OTHER_SIDE_WORTH_A_LOOK = 0.1
_PARTNER_WORTH_A_LOOK = 0.99
"""High, since entering dummy as declarer is common and changes no score."""
_BOARD_WORTH_A_LOOK = 0.5
_ODD = 0.02
_RULING_REFUTED = 0.02
"""Well below the chance at which a line is queried, so that only new evidence doubts a ruling."""

# How often a line belongs on a given other board.
_EXCHANGED = 0.001
_NEXT_BOARD = 0.003
_ANY_BOARD = 0.00005
_PLAYED_TWICE = (1, 30, 100_000)
"""Multiplies the last two, by how many of the two pairs have another line on this board."""

_LONGEST_SET = 7

_TRICKS_FROM_CARDS = 3.5
_TRICKS_FROM_FIELD = 4


@dataclass(frozen=True, slots=True)
class _Entry:
    """A line that can be judged, and its place in its tray."""

    tray: PlayedTray
    place: int

    @property
    def line(self) -> TravellerLine:
        return self.tray.lines[self.place]

    @property
    def played(self) -> Played:
        assert isinstance(self.line.outcome, Played)
        return self.line.outcome

    @property
    def summary(self) -> str:
        return line_evidence(self.tray, self.line)


@dataclass(frozen=True, slots=True)
class _Move:
    """Another board that a line may belong on."""

    odds: float
    board: int
    exchanged_with: _Entry | None


class LineChecker:
    """Judges each line against the layout that its table seems to have had."""

    def __init__(self, room: PlayedTrays, assessments: Mapping[PlayedTray, Assessment]) -> None:
        layouts = {tray: assessment.layouts for tray, assessment in assessments.items()}
        self._room, self._assessments, self._layouts = room, assessments, layouts
        self._by_declarer = {tray: tray.evidence.by_declarer(layouts[tray]) for tray in layouts}
        self._trays = {tray.key: tray for tray in layouts}
        self._played = Counter(
            (pair, line.board) for line in room.results.lines for pair in (line.ns, line.ew)
        )
        self._meetings: dict[tuple[Pair, Pair], list[_Entry]] = defaultdict(list)
        for tray in layouts:
            for place in np.flatnonzero(self._open_to_judgement(tray)).tolist():
                self._meetings[tray.lines[place].ns, tray.lines[place].ew].append(_Entry(tray, place))

    def findings(self) -> list[Finding]:
        """Return the findings. An exchange of two results is one, and neither line gets another."""
        found = [finding for tray in self._layouts for finding in self._check(tray)]
        found.sort(key=lambda finding: finding.kind is not FindingKind.WRONG_BOARD)
        kept, taken = [], set[tuple[int | None, int]]()
        for finding in found:
            lines = set(zip((finding.board, finding.suggested_board), finding.line_ids, strict=False))
            if not lines & taken:
                kept.append(finding)
                taken |= lines
        return kept

    def _open_to_judgement(self, tray: PlayedTray) -> Array:
        unruled = np.array([line.id not in tray.sent for line in tray.lines], dtype=bool)
        return np.asarray(tray.evidence.entries.judged & (self._layouts[tray] != UNKNOWN) & unruled)

    def _check(self, tray: PlayedTray) -> Iterator[Finding]:
        evidence, rows = tray.evidence, np.arange(len(tray.lines))
        odds = evidence.seat_prior * self._by_declarer[tray]
        declarer = evidence.entries.declarer
        total = odds.sum(1) + 5 * STRAY_LINE * evidence.blind
        odd = (odds[rows, declarer] + odds[rows, declarer - 2]) / total < 1 - _ODD
        for_dummy = odds[rows, declarer - 2] / total >= _PARTNER_WORTH_A_LOOK
        unlikely_tricks = self._unlikely_tricks(tray)
        for place in np.flatnonzero(self._open_to_judgement(tray)).tolist():
            entry = _Entry(tray, place)
            suspect = odd[place] or for_dummy[place] or self._twice(entry.line)
            if finding := (self._explain(entry, odds[place]) if suspect else None):
                # A line cannot be surely mistyped while the cards that it was played with are in doubt.
                settled = self._assessments[tray].doubt[place] <= 1 - SURE
                yield finding if settled else replace(finding, sure=False)
            elif unlikely_tricks[place]:
                yield self._tricks_finding(entry)
        yield from self._refuted_rulings(tray, odds / total[:, None])

    def _refuted_rulings(self, tray: PlayedTray, chances: Array) -> Iterator[Finding]:
        """Query a ruling that gave a line to the other side, if the traveller now bears the table out."""
        in_fouls = {
            line for foul in self._assessments[tray].fouls for line in tray.select(foul.extent.affected)
        }
        for place, line in enumerate(tray.lines):
            sent, ruled = tray.sent.get(line.id), line.outcome
            if not (sent and sent.declarer and isinstance(ruled, Played)) or line in in_fouls:
                continue
            other_side = float(chances[place, np.arange(4) % 2 != SEATS.index(sent.declarer) % 2].sum())
            if ruled.declaring_side is not sent.declaring_side and other_side < _RULING_REFUTED:
                fault = "the other results now suggest that the ruling on declarer was wrong"
                evidence = [line_evidence(tray, each) for each in tray.lines]
                finding = line_finding(
                    FindingKind.WRONG_DECLARER, line, fault, evidence, probability=1 - other_side, sure=False
                )
                first_sent = as_first_sent(line, sent, self._vulnerability(line.board))
                remedy = Remedy(
                    f"Take it back, and make {sent.declarer.label} declarer again.", (first_sent,)
                )
                yield replace(finding, suggested_declarer=sent.declarer, remedies=(remedy,))

    def _explain(self, entry: _Entry, seat_odds: Array) -> Finding | None:
        declarer = entry.tray.evidence.entries.declarer[entry.place]
        defenders = np.arange(4) % 2 != declarer % 2
        if self._scored_for_other_side(entry):
            seat_odds = seat_odds * np.where(defenders, 100, 1)
        moves = list(self._moves(entry))
        stray = STRAY_LINE / 4 * entry.tray.evidence.blind[entry.place]
        total = seat_odds.sum() + sum(move.odds for move in moves) + stray
        other_side, partner = seat_odds[defenders].sum() / total, seat_odds[declarer - 2] / total

        move = max(moves, key=lambda move: move.odds, default=None)
        if move and move.odds / total >= _BOARD_WORTH_A_LOOK:
            return self._board_finding(entry, move, float(move.odds / total))
        if other_side >= _OTHER_SIDE_WORTH_A_LOOK:
            return self._declarer_finding(entry, SEATS[(seat_odds * defenders).argmax()], float(other_side))
        if partner >= _PARTNER_WORTH_A_LOOK:
            return self._declarer_finding(entry, SEATS[declarer - 2], float(partner))
        return None

    def _vulnerability(self, board: int) -> Vulnerability:
        return self._room.results.markings_of(board).vulnerability

    def _scored_for_other_side(self, entry: _Entry) -> bool:
        """Whether the score is the one that the contract would have if a defender had played it."""
        played, vulnerability = entry.played, self._vulnerability(entry.tray.board)
        if played.expected_ns_score(vulnerability) in (None, played.ns_score) or played.declarer is None:
            return False
        return (
            replace(played, declarer=played.declarer.lho).expected_ns_score(vulnerability) == played.ns_score
        )

    def _twice(self, line: TravellerLine) -> int:
        """Count the line's pairs that have another line on its board."""
        return sum(self._played[pair, line.board] > 1 for pair in (line.ns, line.ew))

    def _moves(self, entry: _Entry) -> Iterator[_Move]:
        """Yield the other boards that the line could belong on, with odds comparable to the seats'."""
        line, records = entry.line, self._room.results.boards
        meeting = self._meetings[line.ns, line.ew]
        together = [other for other in meeting if 0 < abs(other.line.board - line.board) <= _LONGEST_SET]
        neighbours = {other.line.board + step for other in (entry, *together) for step in (-1, 1)}
        vacant = [
            board
            for board in range(line.board - 40, line.board + 41)
            if board in records and not self._played[line.ns, board] and not self._played[line.ew, board]
        ]
        chances = self._chances(entry, [*vacant, *(other.line.board for other in together)])
        for board in vacant:
            prior = _NEXT_BOARD if board in neighbours else _ANY_BOARD
            yield _Move(prior * _PLAYED_TWICE[self._twice(line)] * chances[board], board, None)
        for other in together:
            if chances[other.line.board] > entry.tray.evidence.blind[entry.place]:
                evidence = other.tray.evidence
                where_it_is = evidence.seat_prior[other.place] @ self._by_declarer[other.tray][other.place]
                gain = self._chances(other, [line.board])[line.board] / where_it_is
                yield _Move(_EXCHANGED * chances[other.line.board] * gain, other.line.board, other)

    def _chances(self, entry: _Entry, boards: list[int]) -> dict[int, float]:
        """Return the line's likelihood on each board, given that board's other results."""
        room, visitor = self._room, entry.tray.evidence.entries[entry.place : entry.place + 1]
        contracts, leads = room.model.as_entered(
            visitor, room.places([room.results.boards[n] for n in boards])
        )
        chances = {}
        for board, contract, lead in zip(boards, contracts[0], leads[0], strict=True):
            host = self._trays.get((board, entry.tray.section, entry.tray.copy))
            if host and contract * lead > entry.tray.evidence.blind[entry.place] / 2:
                contract = host.evidence.welcome(visitor, contract, self._layouts[host])
            chances[board] = contract * lead
        return chances

    def _unlikely_tricks(self, tray: PlayedTray) -> Array:
        """Mark the lines whose tricks are far from both the cards' worth and the other tables'."""
        entries = tray.evidence.entries
        far = (entries.tricks >= 0) & (np.abs(entries.tricks - self._worth(tray)) >= _TRICKS_FROM_CARDS)
        for place in np.flatnonzero(far):
            peers = (entries.strain == entries.strain[place]) & (
                entries.declarer % 2 == entries.declarer[place] % 2
            )
            peers[place] = False
            field = entries.tricks[peers & (entries.tricks >= 0)]
            usual = np.median(field) if len(field) else self._worth(tray)[place]
            far[place] = abs(entries.tricks[place] - usual) >= _TRICKS_FROM_FIELD
        return np.asarray(far)

    def _worth(self, tray: PlayedTray) -> Array:
        roles = ROLE[self._layouts[tray] % UNKNOWN, tray.evidence.entries.declarer]
        return np.asarray(tray.evidence.fit.worth[np.arange(len(roles)), roles].clip(0, 13))

    def _rescored(self, line: TravellerLine, played: Played) -> TravellerLine:
        score = played.expected_ns_score(self._vulnerability(line.board))
        return replace(line, outcome=played if score is None else replace(played, ns_score=score))

    def _declarer_finding(self, entry: _Entry, seat: Seat, probability: float) -> Finding:
        line, played = entry.line, entry.played
        assert played.declarer is not None
        other_side = seat.side is not played.declarer.side
        score = -played.ns_score if other_side else played.ns_score
        mended = self._rescored(line, replace(played, declarer=seat, ns_score=score))
        how = "was probably" if probability >= 0.5 else "may have been"
        fault = f"declarer {how} {seat.label}, not {played.declarer.label}"
        record = entry.tray.record.deal
        points = ", ".join(f"{each.label} {record.points(each)}" for each in SEATS)
        finding = line_finding(
            FindingKind.WRONG_DECLARER,
            line,
            fault if other_side else f"{fault}, which does not change the score",
            (entry.summary, f"High-card points in the record: {points}."),
            probability=probability,
            sure=other_side and probability >= SURE,
        )
        remedy = Remedy(f"Make {seat.label} declarer{', and score it again' * other_side}.", (mended,))
        return replace(finding, suggested_declarer=seat, remedies=(remedy,))

    def _board_finding(self, entry: _Entry, move: _Move, probability: float) -> Finding:
        line, other = entry.line, move.exchanged_with
        lines: tuple[TravellerLine, ...]
        if other:
            fault = (
                f"the results of boards {line.board} and {move.board} seem to be under each other's numbers"
            )
            summary = f"Exchange the two results between boards {line.board} and {move.board}."
            lines = (self._rescored(line, other.played), self._rescored(other.line, entry.played))
        else:
            fault = f"the result seems to belong to board {move.board}"
            summary = f"Move the result to board {move.board}."
            lines = (self._rescored(replace(line, board=move.board, group=0), entry.played),)
        evidence = [each.summary for each in (entry, other) if each]
        finding = line_finding(
            FindingKind.WRONG_BOARD, line, fault, evidence, probability=probability, sure=probability >= SURE
        )
        return replace(
            finding,
            line_ids=tuple(each.id for each in lines),
            suggested_board=move.board,
            remedies=(Remedy(summary, lines),),
        )

    def _tricks_finding(self, entry: _Entry) -> Finding:
        """Query the tricks, with a remedy if exchanging overtricks and undertricks would fit."""
        played, worth = entry.played, self._worth(entry.tray)[entry.place]
        assert played.contract is not None
        assert played.tricks is not None
        mirrored = 2 * played.contract.tricks_needed - played.tricks
        remedy = None
        if 0 <= mirrored <= 13 and abs(mirrored - worth) <= 1.5:
            mended = self._rescored(entry.line, replace(played, tricks=mirrored))
            remedy = Remedy("Exchange overtricks and undertricks, and score it again.", (mended,))
        finding = line_finding(
            FindingKind.UNLIKELY_TRICKS,
            entry.line,
            f"declarer took far {'more' if played.tricks > worth else 'fewer'} tricks than the cards suggest",
            (entry.summary, f"Hands like these take about {worth:.0f} tricks."),
            probability=0.5 if remedy else 0.25,
            sure=False,
        )
        return replace(finding, remedies=offered(remedy))
