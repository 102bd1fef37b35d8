"""Finds what a traveller shows by itself, from how a line stands to the rest of the field.

Two things are queried: a score for one side that the field has for the other, and both sides
making a high contract in one strain. A sacrifice or a lone failing contract is ordinary bridge. These
checks are for lines that cannot be held against a deal, since the cards say more.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from station.bridge import Deal, Doubling, Played, Remedy, Results, Seat, Side, TravellerLine, Vulnerability
from station.bridge.contract import CONTRACTS, Contract, Strain
from station.scoring.display import counted
from station.verify import keys
from station.verify.findings import Finding, FindingKind
from station.verify.trays import by_tray
from station.verify.wording import TAKE_BACK, line_name, pairs_of, result_sentence, tray_name

NOMINAL = 0.5
"""The probability given to every query. These are rules of thumb, and weigh nothing."""
_GAME = 400
_NEAR = 60
"""Scores this close are one contract, give or take overtricks."""
_MANY, _MOST = 4, 0.75
_HIGH_LEVEL = 3
_FEW_POINTS = 15
"""A side with no more than this seldom makes even a part-score that the field gives to its opponents."""
_MOST_POINTS = 22
"""A side with this many may make its game, whatever the field did."""
_USUAL_UNDERTRICKS = {Doubling.UNDOUBLED: 4, Doubling.DOUBLED: 6}

Sent = Mapping[TravellerLine, Played]


def check_fields(
    results: Results, sent: Mapping[int, Played], *, passed_over: Collection[int], in_play: bool
) -> list[Finding]:
    """Query the lines that stand against their travellers, apart from those whose ids are `passed_over`."""
    findings = []
    for (board, _, _), lines in by_tray(results.lines).items():
        deal = results.boards[board].deal if board in results.boards else None
        vulnerability = results.markings_of(board).vulnerability
        for group in sorted({line.group for line in lines}):
            field = {
                line: sent.get(line.id, line.outcome)
                for line in sorted(lines, key=lambda line: (line.round or 0, line.id))
                if line.group == group and isinstance(line.outcome, Played)
            }
            taken = set(passed_over)
            for kind, odd in _oddities(field, vulnerability, None if group else deal):
                odd = [line for line in odd if line.id not in taken]
                if any(line.id not in sent for line in odd):
                    taken |= {line.id for line in odd}
                    finding = _finding(kind, odd, field, results)
                    latest = in_play and odd[-1] == list(field)[-1]
                    findings.append(_or_turned(finding) if latest else finding)
    return findings


def _oddities(
    field: Sent, vulnerability: Vulnerability, deal: Deal | None
) -> Iterator[tuple[FindingKind, list[TravellerLine]]]:
    for lines in _both_sides_make(field, deal):
        yield FindingKind.BOTH_SIDES_MAKE, lines
    for side in Side:
        if lines := _wrong_column(field, side, vulnerability, deal):
            yield FindingKind.WRONG_COLUMN, lines


def _points(deal: Deal, side: Side) -> int:
    return sum(deal.points(seat) for seat in Seat if seat.side is side)


def _gainer(played: Played) -> Side:
    return Side.NS if played.ns_score > 0 else Side.EW


def _was_made(played: Played) -> bool | None:
    """Whether the contract was made, or None if the line does not say."""
    if played.contract and played.tricks is not None:
        return played.tricks >= played.contract.tricks_needed
    return None if played.declaring_side is None else played.declaring_side is _gainer(played)


def _both_sides_make(field: Sent, deal: Deal | None) -> Iterator[list[TravellerLine]]:
    """For each strain in which both sides made a high contract, yield the lines of the less likely side."""
    made: dict[Strain, dict[Side, list[TravellerLine]]] = {}
    for line, played in field.items():
        if played.contract and played.contract.level >= _HIGH_LEVEL and _was_made(played):
            side = played.declaring_side or _gainer(played)
            made.setdefault(played.contract.strain, {}).setdefault(side, []).append(line)
    for sides in made.values():
        if len(sides) == 2:
            # On a tie the weaker side is queried, or without a deal the side that came second.
            rarer = min(reversed(sides), key=lambda s: (len(sides[s]), _points(deal, s) if deal else 0))
            yield sides[rarer]


def _wrong_column(
    field: Sent, side: Side, vulnerability: Vulnerability, deal: Deal | None
) -> list[TravellerLine]:
    """Return a side's few scores that would be the field's usual result if they were the other side's."""
    points = _points(deal, side) if deal else None
    if points is not None and points >= _MOST_POINTS:
        return []
    weak = points is not None and points <= _FEW_POINTS
    ours, theirs = vulnerability.includes(side), vulnerability.includes(side.other)
    field = {line: played for line, played in field.items() if played.ns_score}  # A pass-out is nobody's.
    opposing = [abs(played.ns_score) for played in field.values() if _gainer(played) is not side]
    odd = []
    for line, played in field.items():
        score, made = abs(played.ns_score), _was_made(played)
        could_be_a_penalty = score in _penalties(theirs) if made is None else not made
        if _gainer(played) is not side or could_be_a_penalty:
            continue
        mirrors = _for_the_other_side(score, ours, theirs)
        alike = sum(any(abs(other - mirror) <= _NEAR for mirror in mirrors) for other in opposing)
        # Both sides often make part-scores, so one is queried only if it stands alone against many.
        lone_against_many = len(opposing) == len(field) - 1 and alike >= max(_MANY, _MOST * len(opposing))
        if (alike and (score >= _GAME or weak)) or lone_against_many:
            odd.append(line)
    return odd if len(opposing) >= 2 * len(odd) else []


def are_one_game(one: Played, other: Played, vulnerability: Vulnerability) -> bool:
    """Whether two scores are for opposite sides, and look like the same game made by each."""
    side = _gainer(one)
    ours, theirs = vulnerability.includes(side), vulnerability.includes(side.other)
    score, opposing = abs(one.ns_score), abs(other.ns_score)
    if _gainer(other) is side or min(score, opposing) < _GAME:
        return False
    if score in _penalties(theirs) or opposing in _penalties(ours):
        return False
    return any(abs(opposing - mirror) <= _NEAR for mirror in _for_the_other_side(score, ours, theirs))


@cache
def _penalties(vulnerable: bool) -> frozenset[int]:
    return frozenset(
        -Contract(7, Strain.NO_TRUMPS, doubling).score(13 - down, vulnerable=vulnerable)
        for doubling, most in _USUAL_UNDERTRICKS.items()
        for down in range(1, most + 1)
    )


@cache
def _for_the_other_side(score: int, ours: bool, theirs: bool) -> frozenset[int]:
    """Return what the other side would get for the undoubled contracts that make this score for us."""
    return frozenset(
        contract.score(tricks, vulnerable=theirs)
        for contract in CONTRACTS
        if contract.doubling is Doubling.UNDOUBLED
        for tricks in range(contract.tricks_needed, 14)
        if contract.score(tricks, vulnerable=ours) == score
    )


def _finding(kind: FindingKind, odd: Sequence[TravellerLine], field: Sent, results: Results) -> Finding:
    first = odd[0]
    mended = [other_way(line, field, results) for line in odd if line.outcome == field[line]]
    if kind is FindingKind.WRONG_COLUMN:
        fault = "the other tables have such a score in the other column"
    else:
        fault = "the other side made a high contract in the same strain at another table"
    remedies = [Remedy(f"Give {counted(len(mended), 'result')} to the other side.", tuple(mended))]
    message = f"{line_name(first)}: {fault}."
    if len(odd) > 1:
        pairs = ", ".join(map(pairs_of, odd))
        name = tray_name(first.board, first.section, first.copy)
        message = f"{name}, pairs {pairs}: {fault}. The board may have been turned."
        group = 1 + max(line.group for line in results.lines if line.board == first.board)
        summary = f"Score {counted(len(odd), 'result')} on board {first.board} as a separate group (Law 87)."
        regrouped = tuple(replace(line, outcome=field[line], group=group) for line in odd)
        remedies.insert(0, Remedy(TAKE_BACK * (len(mended) < len(odd)) + summary, regrouped))
    key = keys.line(kind, replace(first, outcome=field[first]))
    return Finding(
        key=keys.since_ruling(key, mended) if len(mended) < len(odd) else key,
        kind=kind,
        boards=(first.board,),
        section=first.section,
        copy=first.copy,
        message=message,
        evidence=tuple(result_sentence(line, played) + "." for line, played in field.items()),
        probability=NOMINAL,
        sure=False,
        line_ids=tuple(line.id for line in odd),
        remedies=tuple(remedies),
    )


def other_way(line: TravellerLine, field: Sent, results: Results) -> TravellerLine:
    """Give a result to the other side, with the declarer that its strain usually has there."""
    played, vulnerability = field[line], results.markings_of(line.board).vulnerability
    side = _gainer(played).other
    if played.contract and played.declarer:
        seats = [
            other.declarer
            for other in field.values()
            if other.declarer and other.declarer.side is side
            if other.contract and other.contract.strain is played.contract.strain
        ]
        played = replace(played, declarer=max(seats, key=seats.count, default=played.declarer.lho))
    elif played.side:
        played = replace(played, side=side)
    score = played.expected_ns_score(vulnerability)
    if score is None:
        written, theirs = abs(played.ns_score), vulnerability.includes(side)
        options = _for_the_other_side(written, vulnerability.includes(side.other), theirs)
        nearest = min(options, key=lambda option: abs(option - written), default=written)
        score = nearest if side is Side.NS else -nearest
    return replace(line, outcome=replace(played, ns_score=score))


def _or_turned(finding: Finding) -> Finding:
    """Mark a query on a board's latest line, which could as well be the first on a turned board."""
    doubt = " Either it was entered wrongly or the board was turned." * (len(finding.line_ids) == 1)
    return replace(finding, message=finding.message + doubt, needs_restoring=True)
