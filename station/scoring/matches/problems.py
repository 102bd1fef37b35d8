"""What is amiss in the matches of an event. Each is reported by round and contestant, and stops nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, groupby

from station.bridge import Contestant, Match, Pair, Results, Side, Team
from station.bridge.redeals import numbered_by_deal
from station.scoring.matches.comparisons import ComparisonState
from station.scoring.matches.scored import ScoredMatch, is_spoiled


def contestant_text(contestant: Contestant) -> str:
    """Write ``team 3`` or ``pair 3``."""
    return f"{'team' if isinstance(contestant, Team) else 'pair'} {contestant.label}"


def boards_text(numbers: Iterable[int]) -> str:
    """Write ``board 7`` or ``boards 1-3, 7``."""
    ordered = sorted(set(numbers))
    runs = [[n for _, n in run] for _, run in groupby(enumerate(ordered), lambda each: each[1] - each[0])]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"board{'s' if len(ordered) > 1 else ''} {listed}"


def renumbering(before: Results, after: Results) -> list[str]:
    """Say which numbers `numbered_by_deal` has given to the boards that were dealt again."""
    moved: defaultdict[int | None, dict[int, int]] = defaultdict(dict)
    for old, new in zip(before.lines, after.lines, strict=True):
        if new.board != old.board:
            moved[old.round][old.board] = new.board
    rounds = (
        f"round {round}'s {boards_text(its)} as {boards_text(its.values())}" for round, its in moved.items()
    )
    return [f"some board numbers were dealt again, so they are numbered on: {'; '.join(rounds)}"] * bool(
        moved
    )


def find_problems(results: Results, matches: Sequence[ScoredMatch], *, by_vps: bool) -> list[str]:
    found = [
        *(
            (each.match.round, f"{_meeting(each.match)}: {fault}")
            for each in matches
            for fault in _in_match(each, results, by_vps)
        ),
        *_two_at_once(results, [each.match for each in matches]),
        *_left_out(results, matches),
        *_met_again(results, matches),
    ]
    return [_in_round(*each) for each in sorted(dict.fromkeys(found), key=lambda each: each[0])]


def about_match(match: Match, said: str = "") -> str:
    """Write ``Round 2, team 1 against team 4``, and after it anything that is said of the match."""
    return ": ".join(filter(None, (_in_round(match.round, _meeting(match)), said)))


def _in_round(round: int, text: str) -> str:
    return f"Round {round}, {text}" if round else text[0].upper() + text[1:]


def _meeting(match: Match) -> str:
    return f"{contestant_text(match.home)} against {contestant_text(match.away)}"


def _in_match(scored: ScoredMatch, results: Results, by_vps: bool) -> Iterator[str]:
    match = scored.match
    waiting = [board for board in scored.boards if board.state is ComparisonState.WAITING]
    for sits_ns, missing in (
        (match.home, [board.board for board in waiting if board.home_ew]),
        (match.away, [board.board for board in waiting if board.home_ns]),
    ):
        if missing and results.kind.has_teams:
            reported = (
                "the match keeps the victory points that it was given" if match.vps else "count once it has"
            )
            yield (
                f"the table where {contestant_text(sits_ns)} sits N-S has no result on "
                f"{boards_text(missing)}. The other table's results are kept, and {reported}."
            )
    if same_way := [board.board for board in scored.boards if board.state is ComparisonState.SAME_WAY]:
        spoiled = by_vps and is_spoiled(scored.boards) and not match.vps
        ruling = "40% of the victory points, unless boards are replayed" if spoiled else "average there"
        yield f"team-mates sat the same way on {boards_text(same_way)}. Each team gets {ruling}."
    if by_vps and scored.started and scored.vps_home is None:
        yield "the number of boards is not known, so the match earns no victory points."


def _two_at_once(results: Results, matches: Sequence[Match]) -> Iterator[tuple[int, str]]:
    at_once: defaultdict[tuple[int, Contestant], list[Match]] = defaultdict(list)
    for match in matches:
        for one in match.contestants if match.round and not (match.triangle or match.half) else ():
            at_once[match.round, one].append(match)
    clashes: defaultdict[tuple[int, Contestant], set[Contestant]] = defaultdict(set)
    doubled = sum(len(its) > 1 for its in at_once.values())
    is_multiple = doubled >= 3 and 4 * doubled >= len(at_once)
    for (round, one), its in at_once.items():
        for first, second in combinations(its, 2):
            # At multiple teams, a team's two pairs meet different teams in one round, on different boards.
            apart = first.boards and second.boards and not set(first.boards) & set(second.boards)
            in_halves = is_multiple or first.later_rounds or second.later_rounds
            if results.kind.is_swiss or not (apart and in_halves) or len(its) > 2:
                clashes[round, one] |= {first.opponent_of(one), second.opponent_of(one)}
    for (round, one), opponents in clashes.items():
        against = " and ".join(map(contestant_text, sorted(opponents, key=lambda each: each.order)))
        yield round, f"{contestant_text(one)} is in two matches at once, against {against}. Both are counted."


def _met_again(results: Results, matches: Sequence[ScoredMatch]) -> Iterator[tuple[int, str]]:
    """Report a contestant that plays a deal in a second match."""
    renumbered = numbered_by_deal(results).lines
    deals = {id(line): new.board for line, new in zip(results.lines, renumbered, strict=True)}
    first: dict[tuple[Contestant, int], Match] = {}
    for each in matches:
        for one in each.match.contestants:
            again = [
                board.board
                for board in each.boards
                if board.lines
                and first.setdefault((one, deals[id(board.lines[0])]), each.match) is not each.match
            ]
            if again:
                yield (
                    each.match.round,
                    f"{contestant_text(one)} has played {boards_text(again)} in another match too.",
                )


def _left_out(results: Results, matches: Sequence[ScoredMatch]) -> Iterator[tuple[int, str]]:
    """Report the lines that count in no match."""
    used = {id(line) for each in matches for board in each.boards for line in board.lines}
    sides = results.contestants_by_pair()
    boards: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
    for line in results.lines:
        if id(line) in used:
            continue
        strays: list[Pair] = [line.pair(side) for side in Side if line.pair(side) not in sides]
        if strays:
            fault = f"pair {strays[0].label} is in no team"
        elif sides[line.ns] == sides[line.ew]:
            fault = f"{contestant_text(sides[line.ns])} has a result against itself"
        else:
            teams = f"{contestant_text(sides[line.ns])} against {contestant_text(sides[line.ew])}"
            fault = f"{teams}: a table has a second result"
        boards[line.round or 0, fault].append(line.board)
    for (round, fault), numbers in boards.items():
        yield round, f"{fault}, which leaves a line on {boards_text(numbers)} out of the matches."
