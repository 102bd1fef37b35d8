"""What the two tables of a teams match say of each other, and what Law 86 makes of a ruling.

Without a hand record, a board that was turned between the tables still shows. The two sides cannot both
take most of the tricks in one strain, nor lead the same card.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from station.bridge import Played, Remedy, Results, TravellerLine, Vulnerability
from station.scoring.matches.tables import match_boards
from station.verify import keys
from station.verify.field import NOMINAL, are_one_game, other_way
from station.verify.findings import Finding, FindingKind
from station.verify.trays import is_table_result
from station.verify.wording import pairs_of, provided, result_sentence

_TOO_MANY_TRICKS = 15
"""For the two sides together in one strain. The lead and the play are worth a trick or so to each."""
_LAW_86B1 = "If the other table's result clearly favours one side, assign a score instead (Law 86B1)."


def check_two_tables(results: Results, *, passed_over: Collection[int]) -> Iterator[Finding]:
    """Query each board that has just two results, which cannot both have come from the same cards."""
    for board, traveller in results.travellers().items():
        lines = sorted(filter(is_table_result, traveller), key=lambda line: (line.round or 0, line.id))
        played = {line: line.outcome for line in lines if isinstance(line.outcome, Played)}
        if len(lines) != 2 or len(played) != 2 or any(line.id in passed_over or line.group for line in lines):
            continue
        one, other = played.values()
        if reason := _clash(one, other, results.markings_of(board).vulnerability):
            yield _turned(results, played, reason)


def _clash(one: Played, other: Played, vulnerability: Vulnerability) -> str:
    if not (one.contract and other.contract and one.declaring_side and other.declaring_side):
        return "each side has the score for the same game" if are_one_game(one, other, vulnerability) else ""
    if one.declaring_side is other.declaring_side:
        return ""
    if one.lead and one.lead == other.lead:
        return "each side led the same card"
    tricks = sum(each.tricks or 0 for each in (one, other))
    same_strain = one.contract.strain is other.contract.strain
    return "each side won most tricks in one strain" if same_strain and tricks >= _TOO_MANY_TRICKS else ""


def _turned(results: Results, played: dict[TravellerLine, Played], reason: str) -> Finding:
    first, second = played
    mended = [
        Remedy(
            f"If pairs {pairs_of(line)} entered it wrongly, give their result to the other side.",
            (other_way(line, played, results),),
        )
        for line in (second, first)
    ]
    apart = Remedy(f"Score the two results on board {second.board} apart.", (replace(second, group=1),))
    return Finding(
        key=keys.line(FindingKind.BOTH_SIDES_MAKE, second),
        kind=FindingKind.TURNED,
        boards=(second.board,),
        section=second.section,
        copy=second.copy,
        message=f"Board {second.board} may have been turned between its two tables, or a result entered "
        f"for the wrong side: {reason}. Ask pairs {pairs_of(first)} and {pairs_of(second)}.",
        evidence=tuple(f"{result_sentence(line, outcome)}." for line, outcome in played.items()),
        probability=NOMINAL,
        sure=False,
        needs_restoring=True,
        line_ids=(second.id, first.id),
        remedies=(provided("If it was turned", apart), *mended),
        from_round=second.round,
    )


def under_law_86(results: Results, findings: Sequence[Finding]) -> list[Finding]:
    """Say what each ruling does to the matches, since at teams a group has no points of its own."""
    groups = {line.id: line.group for line in results.lines}

    def explained(remedy: Remedy) -> Remedy:
        regrouped = {line.id: line.group for line in remedy.lines if line.group != groups.get(line.id, 0)}
        if not regrouped:
            return remedy
        broken = [
            f"{match.home.label} v {match.away.label}"
            for match, boards in match_boards(results)
            for board in boards
            if any(line.id in regrouped for line in board.lines)
            if len({regrouped.get(line.id, line.group) for line in board.lines}) > 1
        ]
        where = f"In {' and in '.join(broken)}," if broken else "If a match's two tables then differ,"
        return replace(remedy, summary=f"{remedy.summary} {where} each team gets average plus (Law 86B2).")

    return [
        replace(finding, message=f"{finding.message} {_LAW_86B1}")
        if finding.kind is FindingKind.NOT_PLAYED
        else replace(finding, remedies=tuple(map(explained, finding.remedies)))
        for finding in findings
    ]
