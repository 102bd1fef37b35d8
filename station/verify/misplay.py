"""Finds results and trays that are out of place, whom they affect, and what the director can do.

A line belongs to its board and its two pairs, whatever the movement said, so nothing here changes a result.
A line that fits a seating can only be the wrong way round, or a second play of the board. For one that fits
none, `sightings` says where it was probably played or how it was mistyped, and `deprived` says what is owed.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

from station.bridge import Markings, Pair, PassedOut, Played, Remedy, TravellerLine
from station.movement import name_boards, name_pairs
from station.registry.progress import Progress, place
from station.registry.whereabouts import place_of
from station.verify import deprived, keys
from station.verify.findings import Finding, FindingKind, offered
from station.verify.sightings import Sighting, sightings, slips

_HARMLESS = (FindingKind.WRONG_WAY, FindingKind.MISSED_ARROW_SWITCH)
"""The pairs are scored where they sat, and there is nothing to mend."""

_MANY_TABLES = 3
_AT_MANY_TABLES = {
    FindingKind.WRONG_WAY: "sat the wrong way round. They are scored where they sat.",
    FindingKind.MISSED_ARROW_SWITCH: "missed the arrow switch. They are scored where they sat.",
    FindingKind.WRONG_OPPONENTS: "had pairs that were not due to meet. What they scored stands.",
    FindingKind.WRONG_BOARDS: "played the wrong set. What they scored stands.",
    FindingKind.PLAYED_TWICE: "had a pair that had played the boards. The first results stand (Law 15).",
}


def misplays(
    progress: Progress,
    *,
    earlier: Collection[int] = (),
    markings: Callable[[int], Markings] = Markings.for_board,
    identity: Callable[[Pair], object] = lambda pair: pair.order,
    in_matches: bool = False,
) -> list[Finding]:
    """Find the lines that are out of place, as one finding for each table and set, or for the room.

    `earlier` holds the ids of the lines that were played under a former movement. They, and lines from
    dropped rounds, are mentioned once, and only if they cost some pair a board. `markings` is for scoring a
    line that moves to another board. `identity` names a pair in a key, and should outlast its number.
    `in_matches` is for teams and Swiss, where an award has to stay in its match.
    """
    return list(_Review(progress, earlier, markings, identity, in_matches).findings())


def stray_tray(progress: Progress, board: int, *, table: int, round: int, copy: int = 1) -> Finding | None:
    """Check a tray that was scanned at a table. None if it belongs there in that round."""
    movement = progress.movement
    seating = movement.seating(round, table)
    if seating and board in seating.boards and seating.copy == copy:
        return None
    home = place_of(movement, board, round, copy)
    tray = f"Copy {copy} of board {board}" if movement.copies > 1 else f"Board {board}"
    sentences = [f"{tray} is at table {table}, but in round {round} it belongs at {home.label}."]
    kept_waiting = [pair for at in movement.in_round(round) if at.table in home.tables for pair in at.pairs]
    lost: tuple[Pair, ...] = ()
    if seating and seating.is_played:
        own = f"copy {seating.copy} of " if movement.copies > 1 else ""
        sentences.append(f"Table {table} should have {own}{name_boards(seating.boards)}.")
        if board not in seating.boards:
            supposed = TravellerLine(board, seating.pairs[0], seating.pairs[1], PassedOut())
            before = deprived.losses(movement, progress.lines, {board})
            after = deprived.losses(movement, [*progress.lines, supposed], {board})
            lost = deprived.pairs_in(loss for loss in after if loss not in before)
    if lost:
        sentences.append(f"If it is played here, {name_pairs(lost)} will lose it.")
    section = movement.pairs[0].section
    return Finding(
        key=keys.stray_tray(board, section, copy, round, table),
        kind=FindingKind.STRAY_TRAY,
        boards=(board,),
        message=" ".join(sentences),
        affected=tuple(dict.fromkeys((*lost, *(() if home.idle else kept_waiting)))),
        round=round,
        table=table,
    )


class _Review:
    def __init__(
        self,
        progress: Progress,
        earlier: Collection[int],
        markings: Callable[[int], Markings],
        identity: Callable[[Pair], object],
        in_matches: bool,
    ) -> None:
        self._in_matches = in_matches
        self._identity, self._section = identity, progress.movement.pairs[0].section
        self._progress, self._movement, self._markings = progress, progress.movement, markings
        self._sightings = sightings(progress, earlier)
        self._slips = slips(progress, self._sightings)
        # A mistyped line must not get a real result on that board cancelled.
        lines = [seen.line for seen in self._sightings]
        if self._slips:
            lines = [line for line in lines if line not in self._slips]
        self._replays = set(deprived.replays(lines))

    def findings(self) -> Iterator[Finding]:
        groups: dict[str, tuple[FindingKind, list[Sighting]]] = {}
        for seen in self._sightings:
            if deprived.was_played(seen.line) and (kind := self._kind(seen)):
                groups.setdefault(self._key(kind, seen), (kind, []))[1].append(seen)
        together: dict[tuple[FindingKind, int], list[str]] = {}
        for key, (kind, group) in groups.items():
            if kind in _AT_MANY_TABLES and group[0].round:
                together.setdefault((kind, group[0].round), []).append(key)
        for (kind, round), alike in together.items():
            if len(alike) >= _MANY_TABLES:
                yield self._across_the_room(kind, round, [groups.pop(key)[1] for key in alike])
        for key, (kind, group) in groups.items():
            if kind is FindingKind.MOVEMENT_CHANGED:
                yield from self._cost_of_changing(key, group)
            else:
                yield self._misplay(kind, key, group)

    def _across_the_room(
        self, kind: FindingKind, round: int, tables: Sequence[Sequence[Sighting]]
    ) -> Finding:
        """Merge one round's mishaps at many tables, such as a missed skip, into one finding."""
        lines = [seen.line for table in tables for seen in table]
        boards = tuple(sorted({line.board for line in lines}))
        affected, remedy = ((), None) if kind in _HARMLESS else self._ruling(boards, self._slips)
        message = f"Round {round}: {len(tables)} tables {_AT_MANY_TABLES[kind]}"
        if affected:
            message += f" That costs {name_pairs(affected)} some of {name_boards(boards)}."
        return Finding(
            key=keys.whole_round(kind, self._section, round),
            kind=kind,
            boards=boards,
            message=message,
            sure=kind not in _HARMLESS,
            line_ids=tuple(line.id for line in lines),
            remedies=offered(remedy),
            round=round,
            affected=affected,
        )

    def _cost_of_changing(self, key: str, group: Sequence[Sighting]) -> Iterator[Finding]:
        affected, remedy = self._ruling(sorted({seen.line.board for seen in group}), self._slips)
        if remedy and affected:
            boards = tuple(sorted({line.board for line in remedy.lines}))
            message = (
                f"Some pairs played {name_boards(boards)} before the movement was changed, and cannot play "
                f"them again. What they scored stands. That leaves {name_pairs(affected)} without opponents."
            )
            # It lists no boards: it says nothing about their play, so a playing director may know all of it.
            yield Finding(
                key=key,
                kind=FindingKind.MOVEMENT_CHANGED,
                message=message,
                line_ids=tuple(seen.line.id for seen in group),
                remedies=(remedy,),
                affected=affected,
            )

    def _kind(self, seen: Sighting) -> FindingKind | None:
        at = seen.seating
        if self._slips and (meant := self._slips.get(seen.line)):
            same_board = meant.board == seen.line.board
            return FindingKind.WRONG_PAIR_NUMBER if same_board else FindingKind.WRONG_BOARD_NUMBER
        if self._replays and seen.line in self._replays:
            return FindingKind.PLAYED_TWICE
        if seen.excused:
            return FindingKind.MOVEMENT_CHANGED if seen.strays else None
        if seen.strays:
            return FindingKind.WRONG_BOARDS if seen.right_opponents else FindingKind.WRONG_OPPONENTS
        if at and at.ns != seen.line.ns:
            switched = at in self._movement.arrow_switched
            return FindingKind.MISSED_ARROW_SWITCH if switched else FindingKind.WRONG_WAY
        return None

    def _key(self, kind: FindingKind, seen: Sighting) -> str:
        if kind is FindingKind.MOVEMENT_CHANGED:
            return keys.movement_changed(self._section)
        visits = self._movement.of_board(seen.line.board)
        first_of_set = visits[0].boards[0] if visits else seen.line.board
        return keys.meeting(kind, first_of_set, map(self._identity, seen.pairs))

    def _misplay(self, kind: FindingKind, key: str, group: Sequence[Sighting]) -> Finding:
        first = group[0]
        boards = tuple(sorted({seen.line.board for seen in group}))
        table = first.line.table or (first.seating.table if first.seating else None)
        known = first.round and table and kind is not FindingKind.WRONG_PAIR_NUMBER
        where = f"Round {first.round}, table {table}: " if known else ""
        text = self._describe(kind, first, boards)
        found = Finding(
            key=key,
            kind=kind,
            boards=boards,
            message=where + text if where else text[0].upper() + text[1:],
            sure=kind not in _HARMLESS,
            line_ids=tuple(seen.line.id for seen in group),
            round=first.round if known else None,
            table=table if known else None,
        )
        if kind in _HARMLESS:
            return found
        if first.line in self._slips:
            # The second ruling is for the case that the number was right after all.
            return replace(found, remedies=offered(self._correction(first.line), self._ruling(boards, ())[1]))
        affected, remedy = self._ruling(boards, self._slips)
        cost = f" That costs {name_pairs(affected)} {name_boards(boards)}." if affected else ""
        return replace(found, message=found.message + cost, affected=affected, remedies=offered(remedy))

    def _describe(self, kind: FindingKind, first: Sighting, boards: Sequence[int]) -> str:
        pairs, played = name_pairs(first.pairs), name_boards(boards)
        if_right = "If that was entered correctly, what they scored stands."
        stands = "They are scored where they sat, and nothing is fouled."
        match kind:
            case FindingKind.WRONG_WAY:
                return f"{pairs} sat the wrong way round for {played}. {stands}"
            case FindingKind.MISSED_ARROW_SWITCH:
                return f"{pairs} missed the arrow switch on {played}. {stands}"
            case FindingKind.WRONG_BOARD_NUMBER:
                lacking = self._slips[first.line].board
                return f"{pairs} have a result too many on {played}, and none on board {lacking}."
            case FindingKind.WRONG_PAIR_NUMBER:
                meant = self._slips[first.line]
                due = name_pairs((meant.ns, meant.ew))
                return f"{pairs} have a result on {played}, and {due}, who were due to play it, have none."
            case FindingKind.PLAYED_TWICE:
                again = [pair for pair in first.pairs if len(self._progress.lines_of(pair, boards[0])) > 1]
                return f"{name_pairs(again)} had already played {played}. The first result stands (Law 15)."
            case FindingKind.WRONG_BOARDS if first.seating:
                own = name_boards(first.seating.boards)
                return f"{pairs} played {played} in place of {own}. {if_right}"
        return f"{pairs} were not due to meet on {played}. {if_right}"

    def _ruling(
        self, boards: Sequence[int], mistyped: Collection[TravellerLine]
    ) -> tuple[tuple[Pair, ...], Remedy | None]:
        """Return who loses these boards, and one ruling for the whole room, so that none is awarded twice."""
        lines = [seen.line for seen in self._sightings if seen.line.board in boards]
        lines = [line for line in lines if line not in mistyped]
        lost = deprived.losses(self._movement, lines, boards)
        strays = [seen for seen in self._sightings if seen.strays and not seen.excused]
        strays = [seen for seen in strays if deprived.was_played(seen.line) and seen.line not in mistyped]
        rounds = {seen.round for seen in strays if seen.line.board in boards}
        at_fault = {pair for seen in strays if seen.round in rounds for pair in seen.pairs}
        return deprived.pairs_in(lost), deprived.remedy(lines, lost, at_fault, in_matches=self._in_matches)

    def _correction(self, line: TravellerLine) -> Remedy:
        meant = self._slips[line]
        board, outcome = meant.board, line.outcome
        if board == line.board:
            pairs = name_pairs((meant.ns, meant.ew))
            return Remedy(f"Credit the result on board {board} to {pairs}.", lines=(meant,))
        if isinstance(outcome, Played):
            # A score that was worked out for the wrong board's vulnerability is worked out again.
            was, now = (
                outcome.expected_ns_score(self._markings(n).vulnerability) for n in (line.board, board)
            )
            if now is not None and outcome.ns_score == was:
                outcome = replace(outcome, ns_score=now)
        moved = place(self._movement, replace(line, board=board, outcome=outcome, group=0))
        return Remedy(f"Move the result from board {line.board} to board {board}.", lines=(moved,))
