"""Finds team-mates who sat the same way at both tables, which leaves a match nothing to compare.

There are two signs. A line may say so itself, by crediting a team's N-S pair with the E-W cards. Or a table
may take each other's cards unawares, and then every declarer that it enters is a quarter turn out.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from station.bridge import Contestant, Match, Pair, Played, Remedy, Results, Side, TravellerLine
from station.movement import name_boards
from station.scoring.matches.tables import MatchBoard, match_boards
from station.verify import keys
from station.verify.accounts import Assessment, shares
from station.verify.deprived import was_played
from station.verify.evidence import STRAY_LINE, UNKNOWN
from station.verify.features import Array
from station.verify.findings import SURE, Finding, FindingKind
from station.verify.rulings import line_evidence
from station.verify.trays import PlayedTray, PlayedTrays
from station.verify.wording import table_of

_QUARTER_TURNS = (0, 1, 3)
_PRIOR = np.log([1, 0.001, 0.001])
"""How often a table plays a whole round so."""
_WORTH_A_LOOK = 0.5

_Meeting = tuple[Pair, Pair, int | None]


def sat_the_same_way(results: Results) -> Iterator[Finding]:
    """Yield the boards of each match that are lost, and those that the other table can still save."""
    sides = results.contestants_by_pair()
    for match, boards in match_boards(results):
        lost: defaultdict[int, list[MatchBoard]] = defaultdict(list)
        at_risk: defaultdict[int, list[MatchBoard]] = defaultdict(list)
        for board in (board for board in boards if board.lines and all(map(was_played, board.lines))):
            north = [line.ns for line in board.lines]
            if len(north) == 1 and _is_reversed(board.lines[0]):
                at_risk[board.round].append(board)
            elif len(set(north)) == 2 and len({sides[pair] for pair in north}) == 1:
                lost[board.round].append(board)
        yield from (_at_risk(match, its, sides) for its in at_risk.values())
        yield from (_lost(match, its, sides) for its in lost.values())


def _is_reversed(line: TravellerLine) -> bool:
    return line.ns.side is Side.EW and line.ew.side is Side.NS


def _at_risk(match: Match, boards: Sequence[MatchBoard], sides: Mapping[Pair, Contestant]) -> Finding:
    lines = [board.lines[0] for board in boards]
    numbers, team = _numbers(boards), sides[lines[0].ns].label
    them = "it" if len(numbers) == 1 else "them"
    return Finding(
        key=keys.same_way("at risk", boards[0].round, _teams(match)),
        kind=FindingKind.SAME_WAY,
        boards=numbers,
        message=f"{table_of(lines[0])}: team {team} sat North-South on {name_boards(numbers)}, as their "
        "team-mates are due to.",
        line_ids=tuple(line.id for line in lines),
        remedies=(
            Remedy(
                f"Save the match: have its other table sit the other way on {them} too, and say so on its "
                "phone or slip."
            ),
            _as_planned(lines),
        ),
        round=lines[0].round,
        table=lines[0].table,
    )


def _lost(match: Match, boards: Sequence[MatchBoard], sides: Mapping[Pair, Contestant]) -> Finding:
    lines = [line for board in boards for line in board.lines]
    numbers, team = _numbers(boards), sides[lines[0].ns]
    stands = Remedy(
        "Let it stand. Each team gets average on those boards, or 40% of the victory points if they are "
        "more than half of the match."
    )
    wrong = [line for line in lines if _is_reversed(line)]
    when = f" in round {boards[0].round}" if boards[0].round and not match.later_rounds else ""
    return Finding(
        key=keys.same_way("lost", boards[0].round, _teams(match)),
        kind=FindingKind.SAME_WAY,
        boards=numbers,
        message=f"Team {team.label} sat North-South at both tables against team "
        f"{match.opponent_of(team).label}{when}, which leaves nothing to compare on {name_boards(numbers)}.",
        line_ids=tuple(line.id for line in lines),
        remedies=(stands, _as_planned(wrong)) if wrong else (stands,),
        round=boards[0].round or None,
    )


def _numbers(boards: Sequence[MatchBoard]) -> tuple[int, ...]:
    return tuple(sorted({board.number for board in boards}))


def _teams(match: Match) -> list[str]:
    return [team.number for team in match.contestants]


def _as_planned(lines: Sequence[TravellerLine]) -> Remedy:
    turned = tuple(replace(line, ns=line.ew, ew=line.ns) for line in lines)
    return Remedy("If the pairs sat as planned and were only recorded otherwise, credit them so.", turned)


def held_each_others_cards(room: PlayedTrays, assessments: Mapping[PlayedTray, Assessment]) -> list[Finding]:
    """Find the tables whose results, two or more, are all a quarter turn out in the same direction."""
    support: defaultdict[_Meeting, list[Array]] = defaultdict(list)
    played: defaultdict[_Meeting, list[tuple[PlayedTray, TravellerLine]]] = defaultdict(list)
    for tray, assessment in assessments.items():
        evidence = tray.evidence
        by_seat = evidence.by_declarer(assessment.layouts)
        chances = [(np.roll(evidence.seat_prior, -turns, 1) * by_seat).sum(1) for turns in _QUARTER_TURNS]
        logs = np.log(np.array(chances) + STRAY_LINE * evidence.blind)
        for place, line in enumerate(tray.lines):
            meeting = line.ns, line.ew, line.round
            played[meeting].append((tray, line))
            if evidence.entries.judged[place] and assessment.layouts[place] != UNKNOWN:
                support[meeting].append(logs[:, place])
    findings = []
    for meeting, rows in support.items():
        belief = shares(_PRIOR + sum(rows))
        unruled = not any(line.id in tray.sent or line.group for tray, line in played[meeting])
        if len(rows) > 1 and unruled and 1 - belief[0] >= _WORTH_A_LOOK:
            turns = _QUARTER_TURNS[1 + int(belief[1:].argmax())]
            findings.append(_across(room.results, played[meeting], turns, float(1 - belief[0])))
    return findings


def _across(
    results: Results, played: Sequence[tuple[PlayedTray, TravellerLine]], turns: int, probability: float
) -> Finding:
    lines = [line for _, line in played]
    first, numbers = lines[0], tuple(sorted({line.board for line in lines}))
    return Finding(
        key=keys.same_way("cards", first.round or 0, (first.ns.number, first.ew.number)),
        kind=FindingKind.SAME_WAY,
        boards=numbers,
        section=first.section,
        copy=first.copy,
        message=f"{table_of(first)}: on {name_boards(numbers)} the pairs seem to have held each other's "
        "cards, which are those of their team-mates. Look at how the boards lie on that table.",
        evidence=tuple(f"Board {line.board}. {line_evidence(tray, line)}" for tray, line in played),
        probability=probability,
        sure=probability >= SURE,
        line_ids=tuple(line.id for line in lines),
        remedies=(as_held(results, lines, turns),),
        round=first.round,
        table=first.table,
        quarter_turns=turns,
    )


def as_held(results: Results, lines: Sequence[TravellerLine], quarter_turns: int) -> Remedy:
    """Propose to exchange the pairs, and to turn each declarer back to the seat whose cards were held."""
    mended = []
    for line in lines:
        outcome = line.outcome
        if isinstance(outcome, Played):
            outcome = replace(
                outcome,
                ns_score=-outcome.ns_score,
                declarer=outcome.declarer and outcome.declarer.turned(-quarter_turns),
                side=outcome.side and outcome.side.other,
            )
            score = outcome.expected_ns_score(results.markings_of(line.board).vulnerability)
            outcome = outcome if score is None else replace(outcome, ns_score=score)
        mended.append(replace(line, ns=line.ew, ew=line.ns, outcome=outcome))
    return Remedy("Credit each pair with the cards that it held, and score them again.", tuple(mended))
