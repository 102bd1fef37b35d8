"""Which boards a pair has really played, so that being told about them can do it no harm.

A line with the pair's number is not enough. It may be an award given in advance, or another table's result
under the wrong round, board or pair. So until the room has moved past the round in which the pair is due to
play the board, a line counts only if it fits that seating and came in its turn. Doubt counts as not played.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from functools import cached_property, lru_cache

from station.bridge import Pair, TravellerLine
from station.movement import Seating
from station.movement.swiss import may_yet_be_drawn
from station.store.session_facts import LineDisputed, LineEntered, TimerSet
from station.store.table_facts import ResultSent
from station.verify.deprived import was_played
from station.workflows.state.session import Session


def has_yet_to_play(session: Session, pair: Pair, board: int) -> bool:
    """Whether the pair, or at teams its team-mates, may still hold this board's cards for the first time."""
    team = session.fixtures.team_of(pair)
    return any(_is_still_to_play(session, each, board) for each in (team.pairs if team else [pair]))


def uncompared_lines(session: Session) -> list[TravellerLine]:
    """List the lines of each match, or segment of one, that is still being played at either table."""
    if not (session.in_play and session.kind.has_matches):
        return []
    sides = session.results.contestants_by_pair()
    waiting = {at for progress in session.progress.values() for at in progress.waiting}
    unfinished = {
        (board, frozenset((segment.home, segment.away)))
        for segment in session.fixtures.segments
        if waiting.intersection(segment.seatings)
        for board in segment.boards
    }
    meetings = {
        line.id: (line.board, frozenset((sides.get(line.ns), sides.get(line.ew))))
        for line in session.lines.values()
    }
    tables, needed = Counter(meetings.values()), 2 if session.kind.has_teams else 1
    return [
        session.lines[line]
        for line, meeting in meetings.items()
        if meeting in unfinished or tables[meeting] < needed
    ]


def _is_still_to_play(session: Session, pair: Pair, board: int) -> bool:
    movement = session.movements.get(pair.section)
    if movement is None:
        return not _entries(session).played_by(pair, board)
    due = [at for at in movement.of_pair(pair) if at.is_played and board in at.boards]
    if not due:
        return may_yet_be_drawn(movement, board)
    return not any(
        _entries(session).is_trusted(line, due[0]) for line in _entries(session).played_by(pair, board)
    )


def free_to_look(session: Session, boards: Collection[int]) -> list[Pair]:
    """The pairs that have none of these boards still to play, beginning with those that have played them."""
    lines = (line for board in boards for line in session.travellers.get(board, ()) if was_played(line))
    pairs = dict.fromkeys([*(pair for line in lines for pair in (line.ns, line.ew)), *session.players])
    return [pair for pair in pairs if not any(has_yet_to_play(session, pair, board) for board in boards)]


@lru_cache(maxsize=4)
def _entries(session: Session) -> "_Entries":
    return _Entries(session)


class _Entries:
    """A session's lines, with the order in which they arrived."""

    def __init__(self, session: Session) -> None:
        self._session = session

    @cached_property
    def _first(self) -> Mapping[int, tuple[int, LineEntered]]:
        """Each line as it was first entered, after its fact's number."""
        return {r.fact.line: (r.seq, r.fact) for r in self._session.standing(LineEntered)}

    def played_by(self, pair: Pair, board: int) -> list[TravellerLine]:
        """The pair's lines that hold a result from the table, or did until an award replaced it."""
        session = self._session
        return [
            line
            for line in session.travellers.get(board, ())
            if pair in (line.ns, line.ew)
            if was_played(line) or was_played(session.as_line(self._first[line.id][1]))
        ]

    def is_trusted(self, line: TravellerLine, due: Seating) -> bool:
        """Whether a line shows that its board has been played by a pair that was due to in this seating."""
        session = self._session
        timer = session.latest(TimerSet)
        if max(session.progress[due.pairs[0].section].round, timer.round if timer else 1) > due.round:
            return True
        return {line.ns, line.ew} == set(due.pairs) and self._came_in_turn(line, due)

    def _came_in_turn(self, line: TravellerLine, due: Seating) -> bool:
        """Whether it came once the timer had begun its round, or its table and pairs had ended the last."""
        session = self._session
        again = [record.seq for record in session.standing(LineDisputed) if record.fact.line == line.id]
        again += [
            record.seq
            for record in session.standing(ResultSent)
            if record.fact.board == line.board and session.roster[record.fact.ns] in (line.ns, line.ew)
        ]
        sent = max(again, default=self._first[line.id][0])
        timers = [record.fact for record in session.standing(TimerSet) if record.seq < sent]
        if timers and timers[-1].round >= due.round:
            return True
        progress = session.progress[due.pairs[0].section]
        earlier = [at for at in progress.movement.seatings if at.is_played and at.round < due.round]
        at_the_table = [at for at in earlier if at.table == due.table]
        of_each_pair = [[at for at in earlier if pair in at.pairs] for pair in due.pairs]
        last = [
            max(seatings, key=lambda at: at.round) for seatings in (at_the_table, *of_each_pair) if seatings
        ]
        owed = (progress.line(at, board) for at in last for board in at.boards)
        return all(other is not None and self._first[other.id][0] < sent for other in owed)
