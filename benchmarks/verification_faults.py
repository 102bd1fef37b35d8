"""Sessions built from real traveller lines, and the faults that the benchmarks and tests put into them."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from string import ascii_uppercase

from station.bridge import Board, Deal, Markings, Outcome, Pair, Played, Results, Seat, Side, TravellerLine

Traveller = tuple[Deal, Sequence[Outcome]]

TABLES, BOARDS_A_ROUND = 9, 3


def mitchell(travellers: Sequence[Traveller], tables: int = TABLES, size: int = BOARDS_A_ROUND) -> Results:
    """Seat each traveller's outcomes, one a round, in a Mitchell of an odd number of tables."""
    lines: list[TravellerLine] = []
    for index, (_, outcomes) in enumerate(travellers):
        for turn, outcome in enumerate(outcomes):
            table = (index // size - turn) % tables
            ns, ew = Pair(str(table + 1), Side.NS), Pair(str((table - turn) % tables + 1), Side.EW)
            line = TravellerLine(
                index + 1, ns, ew, outcome, table=table + 1, round=turn + 1, id=len(lines) + 1
            )
            lines.append(rescored(line))
    boards = {number: Board.standard(number, deal) for number, (deal, _) in enumerate(travellers, 1)}
    return Results(tuple(lines), boards=boards)


def in_sections(sections: Sequence[Results]) -> Results:
    """One event of sections A, B and so on, which play the first one's deals."""
    lines: list[TravellerLine] = []
    for letter, section in zip(ascii_uppercase, sections, strict=False):
        for line in section.lines:
            ns, ew = (replace(pair, section=letter) for pair in (line.ns, line.ew))
            lines.append(replace(line, ns=ns, ew=ew, section=letter, id=len(lines) + 1))
    return replace(sections[0], lines=tuple(lines))


def disjoint_groups(
    travellers: Sequence[Traveller], size: int, rng: random.Random
) -> Iterator[list[Traveller]]:
    """Cut long travellers into short ones, using no line twice, and no deal twice in a session."""
    shuffled = [(deal, rng.sample(outcomes, len(outcomes))) for deal, outcomes in travellers]
    most = TABLES * BOARDS_A_ROUND
    for start in range(0, max(len(outcomes) for _, outcomes in shuffled), size):
        cut: list[Traveller] = [
            (deal, lines[start : start + size]) for deal, lines in shuffled if len(lines) >= start + size
        ]
        sessions = -(-len(cut) // most)
        yield from (cut[first::sessions] for first in range(sessions))


def rescored(line: TravellerLine) -> TravellerLine:
    if not isinstance(line.outcome, Played):
        return line
    score = line.outcome.expected_ns_score(Markings.for_board(line.board).vulnerability)
    return line if score is None else replace(line, outcome=replace(line.outcome, ns_score=score))


def turned(line: TravellerLine, quarter_turns: int) -> TravellerLine:
    """The same play with the same cards, that many seats further round. It is also a mistyped declarer."""
    if not isinstance(line.outcome, Played) or line.outcome.declarer is None:
        return line
    declarer = line.outcome.declarer.turned(quarter_turns)
    return rescored(replace(line, outcome=replace(line.outcome, declarer=declarer)))


def changed(results: Results, change: Callable[[TravellerLine], TravellerLine]) -> Results:
    return replace(results, lines=tuple(map(change, results.lines)))


def with_lines(results: Results, lines: Sequence[TravellerLine]) -> Results:
    """Each of `lines` takes the place of the one with its id."""
    by_id = {line.id: line for line in lines}
    return changed(results, lambda line: by_id.get(line.id, line))


def with_deals(results: Results, deals: dict[int, Deal]) -> Results:
    boards = {
        number: replace(board, deal=deals.get(number, board.deal)) for number, board in results.boards.items()
    }
    return replace(results, boards=boards)


def without_leads(results: Results) -> Results:
    def forget(line: TravellerLine) -> TravellerLine:
        outcome = line.outcome
        return replace(line, outcome=replace(outcome, lead=None)) if isinstance(outcome, Played) else line

    return changed(results, forget)


def without_order(results: Results) -> Results:
    """No rounds, and pair names from which none can be worked out."""
    return changed(
        results,
        lambda line: replace(line, round=None, ns=Pair(f"n{line.ns.number}"), ew=Pair(f"e{line.ew.number}")),
    )


def is_played(line: TravellerLine) -> bool:
    return isinstance(line.outcome, Played) and line.outcome.declarer is not None


def fails_lead_check(line: TravellerLine, deal: Deal) -> bool:
    """The usual check, and the baseline: the lead is not in the hand on declarer's left."""
    match line.outcome:
        case Played(declarer=Seat() as declarer, lead=lead) if lead is not None:
            return deal.holder_of(lead) is not declarer.lho
    return False
