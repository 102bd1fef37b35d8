"""Gathers, for each physical board of a session, its lines in the order of play and its scans."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from station.bridge import Adjusted, Board, Deal, Outcome, PassedOut, Played, Results, Scan, TravellerLine
from station.verify.evidence import Evidence
from station.verify.features import Array
from station.verify.findings import Inspection
from station.verify.model import Entries, Model, Weights
from station.verify.scans import Verdict, VerdictKind, compare
from station.verify.wording import tray_name

TrayKey = tuple[int, str, int]
"""Board, section and copy."""

_ENOUGH_LINES = 30
_MOST_ROUNDS = 64
"""No session has more, so beyond this the numbers are not taken for an order of play."""


@dataclass(frozen=True, slots=True)
class TrayLook:
    """One scan of a tray, compared with the record."""

    number: int
    """Its place among all the scans of its tray, from 1."""
    after_round: int
    scan: Scan
    verdict: Verdict


@dataclass(frozen=True, eq=False)
class PlayedTray:
    """A tray that has a hand record."""

    record: Board
    section: str
    copy: int
    lines: tuple[TravellerLine, ...]
    """The table results, by round. Awards and unplayed boards are left out."""
    awards: tuple[TravellerLine, ...]
    rounds: Array
    """Each line's round, and 0 where it is not known."""
    rounds_derived: bool
    looks: tuple[TrayLook, ...]
    """Every scan, in order."""
    sent: Mapping[int, Played]
    """By line id, what a table sent where a ruling has since changed it."""
    evidence: Evidence
    """Made from what the tables sent."""
    still_due: bool
    """Some table has yet to play it."""

    @cached_property
    def sightings(self) -> tuple[TrayLook, ...]:
        """The scans that show a fault, or the whole board."""
        return tuple(look for look in self.looks if look.verdict.kind is not VerdictKind.INCOMPLETE)

    def as_sent(self, line: TravellerLine) -> Outcome:
        return self.sent.get(line.id, line.outcome)

    @property
    def board(self) -> int:
        return self.record.number

    @property
    def key(self) -> TrayKey:
        return self.board, self.section, self.copy

    @property
    def name(self) -> str:
        return tray_name(*self.key)

    @cached_property
    def groups(self) -> Array:
        return np.array([line.group for line in self.lines], dtype=int)

    def select(self, chosen: Array) -> tuple[TravellerLine, ...]:
        return tuple(self.lines[place] for place in np.flatnonzero(chosen))


class PlayedTrays:
    """Every tray of a session that has a hand record, and every deal that one might hold."""

    def __init__(
        self,
        results: Results,
        weights: Weights,
        derived_rounds: Mapping[TravellerLine, int],
        inspections: Sequence[Inspection],
        other_deals: Sequence[Board],
        sent: Mapping[int, Played],
        still_due: Collection[TrayKey] | None,
    ) -> None:
        self.results, self.in_play = results, still_due is not None
        self._sent, self._still_due = sent, still_due or ()
        tonight = {board.deal for board in results.boards.values()} if other_deals else set()
        self.earlier = [board for board in other_deals if board.deal not in tonight]
        """Deals that the trays held in earlier sessions."""
        known = [*results.boards.values(), *self.earlier]
        self._places = {id(board): place for place, board in enumerate(known)}
        self.model = Model([board.deal for board in known], weights)
        self.trays = self._gather(derived_rounds, inspections)

    def places(self, boards: Sequence[Board]) -> Array:
        """Return the model's index of each board's deal."""
        return np.array([self._places[id(board)] for board in boards], dtype=int)

    def affinity(self, tray: PlayedTray, lines: Array, boards: Sequence[Board]) -> Array:
        """Return, for each board, the log odds that some lines are from its deal, not an unknown one."""
        rows = np.flatnonzero(lines & tray.evidence.entries.judged)[:_ENOUGH_LINES]
        contract, lead = self.model.as_entered(tray.evidence.entries[rows], self.places(boards))
        support = contract * lead / tray.evidence.blind[rows, None]
        return pooled(np.log(0.9 * support + 0.1), np.ones(len(rows)))

    def _gather(
        self, derived: Mapping[TravellerLine, int], inspections: Sequence[Inspection]
    ) -> list[PlayedTray]:
        boards = self.results.boards
        lines = {key: found for key, found in by_tray(self.results.lines).items() if key[0] in boards}
        scans: dict[TrayKey, list[Inspection]] = defaultdict(list)
        for inspection in sorted(inspections, key=lambda inspection: inspection.after_round):
            if inspection.board in boards:
                scans[inspection.board, inspection.section, inspection.copy].append(inspection)

        def round_of(line: TravellerLine) -> int:
            return line.round or (derived.get(line, 0) if derived else 0)

        played = {
            key: sorted((line for line in lines.get(key, ()) if is_table_result(line)), key=round_of)
            for key in sorted({*lines, *scans})
        }
        every_line = [line for found in played.values() for line in found]
        entries = Entries.of([self._sent.get(line.id, line.outcome) for line in every_line])
        fit = self.model.fit(entries, self.places([boards[line.board] for line in every_line]))

        trays, start = [], 0
        for key, found in played.items():
            rows, start = slice(start, start + len(found)), start + len(found)
            rounds = [round_of(line) for line in found]
            awards = [line for line in lines.get(key, ()) if isinstance(line.outcome, Adjusted)]
            tray = PlayedTray(
                record=boards[key[0]],
                section=key[1],
                copy=key[2],
                lines=tuple(found),
                awards=tuple(replace(line, round=round_of(line)) for line in awards),
                rounds=np.array(rounds, dtype=int) * (len(set(rounds)) <= _MOST_ROUNDS),
                rounds_derived=any(round_of(line) for line in found if not line.round),
                looks=_looks(scans.get(key, ()), boards[key[0]].deal),
                sent=self._sent,
                still_due=key in self._still_due,
                evidence=Evidence(entries[rows], fit[rows], self.model.weights),
            )
            trays.append(tray)
        return trays


def by_tray(lines: Sequence[TravellerLine]) -> dict[TrayKey, list[TravellerLine]]:
    trays: dict[TrayKey, list[TravellerLine]] = {}
    for line in lines:
        trays.setdefault((line.board, line.section, line.copy), []).append(line)
    return trays


def is_table_result(line: TravellerLine) -> bool:
    return isinstance(line.outcome, Played | PassedOut)


def pooled(support: Array, judged: Array) -> Array:
    """Add up the log support of a traveller's lines, discounted because they are much alike."""
    return np.asarray(judged @ support / (1 + 0.2 * max(0, judged.sum() - 1)))


def _looks(inspections: Sequence[Inspection], deal: Deal) -> tuple[TrayLook, ...]:
    return tuple(
        TrayLook(number, each.after_round, each.scan, compare(each.scan, deal))
        for number, each in enumerate(inspections, 1)
    )
