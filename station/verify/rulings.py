"""Turns the fouls on a board into findings, each with the ruling that the Laws suggest.

Lines played with other cards are scored as a group of their own (Law 87), and those from before
the foul and after restoring stay together. If every table had the same wrong cards, nothing is
fouled: the scores stand and the hand record is corrected. Results from a hand of 14 cards (Law 13)
or from an earlier session's deal (Law 6D2) cannot stand at all.
"""

from collections.abc import Sequence
from dataclasses import replace

from station.bridge import (
    AVERAGE,
    AVERAGE_PLUS,
    Adjusted,
    Artificial,
    Played,
    Remedy,
    TravellerLine,
    describe,
)
from station.scoring.display import counted
from station.verify import keys
from station.verify.accounts import Extent, Foul
from station.verify.evidence import UNKNOWN
from station.verify.findings import SURE, Finding, FindingKind, offered
from station.verify.layouts import LAYOUTS
from station.verify.scans import VerdictKind
from station.verify.trays import PlayedTray, PlayedTrays, is_table_result
from station.verify.wording import pairs_of, table_of

_MOST_TABLES_NAMED = 12
_SCANNED_KINDS = {
    VerdictKind.TURNED: FindingKind.TURNED,
    VerdictKind.SWAPPED: FindingKind.SWAPPED,
    VerdictKind.REARRANGED: FindingKind.REARRANGED,
    VerdictKind.CARDS_MOVED: FindingKind.CARDS_MOVED,
}


def rule_on_board(room: PlayedTrays, fouls: Sequence[Foul], lines: Sequence[TravellerLine]) -> list[Finding]:
    """`fouls` and `lines` are those of all the trays of one board number."""
    affected = [line for foul in fouls for line in foul.tray.select(foul.extent.affected)]
    everyone = len(affected) == sum(map(is_table_result, lines)) > 0
    if everyone and len({_version(foul) for foul in fouls}) == 1 and _results_can_stand(room, fouls[0]):
        return [_shared_layout(room, fouls, affected)]

    groups = {_version(foul): foul.group for foul in fouls if foul.group}
    findings = []
    for foul in fouls:
        unused = 1 + max([0, *groups.values(), *(line.group for line in lines)])
        group = foul.group or groups.setdefault(_version(foul), unused)
        findings.append(_fouled(room, foul, group))
    return findings


def _version(foul: Foul) -> object:
    """Equal for trays that held the same cards, as far as is known."""
    return foul.layout, foul.verdict.strays if foul.verdict else (), foul.source and foul.source.deal


def _kind(room: PlayedTrays, foul: Foul) -> FindingKind:
    if foul.layout == UNKNOWN:
        return FindingKind.NOT_REDEALT if foul.source in room.earlier else FindingKind.WRONG_DEAL
    if foul.verdict:
        return FindingKind.WRONG_COUNT if foul.verdict.miscounted else _SCANNED_KINDS[foul.verdict.kind]
    return FindingKind.TURNED if LAYOUTS[foul.layout].quarter_turns else FindingKind.SWAPPED


def _results_can_stand(room: PlayedTrays, foul: Foul) -> bool:
    return _kind(room, foul) not in (FindingKind.WRONG_COUNT, FindingKind.NOT_REDEALT)


def _shared_layout(room: PlayedTrays, fouls: Sequence[Foul], lines: Sequence[TravellerLine]) -> Finding:
    foul = max(fouls, key=lambda foul: (foul.verdict is not None, foul.probability))
    record = foul.tray.record
    deal = foul.deal or (foul.source.deal if foul.source else None)
    if deal is None and foul.verdict and foul.verdict.kind in (VerdictKind.TURNED, VerdictKind.SWAPPED):
        deal = foul.verdict.layout.applied_to(record.deal)
    if deal:
        summary = f"Correct the hand record of board {record.number}. The scores stand."
        remedy = Remedy(summary, boards=(replace(record, deal=deal),))
    else:
        summary = f"Withdraw the hand record of board {record.number}. The scores stand."
        remedy = Remedy(summary, withdrawn_boards=(record.number,))
    advice = "Every table had the same cards, so it is not fouled: the hand record is wrong."
    finding = _finding(room, foul, [_fault(room, foul, ""), advice], remedy)
    return replace(
        finding,
        kind=FindingKind.HAND_RECORD_WRONG if finding.kind is FindingKind.CARDS_MOVED else finding.kind,
        line_ids=tuple(line.id for line in lines),
        # Putting the hands back now is what would foul it.
        needs_restoring=False,
    )


def _fouled(room: PlayedTrays, foul: Foul, group: int) -> Finding:
    kind, extent = _kind(room, foul), foul.extent
    lines = foul.tray.select(extent.affected)
    sentences = [_fault(room, foul, _when(foul))]
    if foul.verdict and lines:
        sentences.append(f"It was played so{_when(foul)}.")
    elif foul.verdict and extent.doubtful.any():
        sentences.append("The travellers show no trace of when it happened.")
    elif foul.verdict:
        sentences.append("No result is affected yet.")

    remedy = None
    if kind is FindingKind.WRONG_COUNT:
        sentences.append("A table that played it so needs a ruling under Law 13 or 14.")
        remedy = _award(lines, AVERAGE, "average")
    elif kind is FindingKind.NOT_REDEALT:
        sentences.append("No result on it can stand (Law 6D2).")
        remedy = _award(lines, AVERAGE_PLUS, "average plus")
    elif lines:
        how = "with the fouled group" if foul.group else "as a separate group"
        summary = f"Score {counted(len(lines), 'result')} on board {foul.tray.board} {how} (Law 87)."
        remedy = Remedy(summary, tuple(replace(line, group=group) for line in lines))

    if extent.doubtful.any():
        sentences.append(f"Ask {_tables(foul.tray.select(extent.doubtful))}.")
    if foul.verdict and not foul.restored:
        sentences.append("Restore it and scan it again before it is next played.")
    return replace(
        _finding(room, foul, sentences, remedy), fouled=bool(lines) and _results_can_stand(room, foul)
    )


def _award(lines: Sequence[TravellerLine], award: Artificial, name: str) -> Remedy | None:
    awarded = tuple(replace(line, outcome=Adjusted(award, award)) for line in lines)
    return (
        Remedy(f"Cancel {counted(len(lines), 'result')}, and give both sides {name}.", awarded)
        if lines
        else None
    )


def _finding(room: PlayedTrays, foul: Foul, sentences: Sequence[str], remedy: Remedy | None) -> Finding:
    tray, extent, kind = foul.tray, foul.extent, _kind(room, foul)
    lines = tray.select(extent.affected)
    key = keys.foul(*tray.key, foul.cause)
    if foul.after_ruling or (kind is FindingKind.NOT_REDEALT and tray.awards and lines):
        key = keys.since_ruling(key, lines)
    layout = foul.verdict or (None if foul.layout == UNKNOWN else LAYOUTS[foul.layout])
    return Finding(
        key=key,
        kind=kind,
        boards=(tray.board,),
        section=tray.section,
        copy=tray.copy,
        message=" ".join(sentences),
        evidence=(*foul.evidence, *_line_evidence(foul)),
        probability=foul.probability,
        sure=foul.probability >= SURE,
        line_ids=tuple(line.id for line in lines),
        ask_line_ids=tuple(line.id for line in tray.select(extent.doubtful)),
        remedies=offered(remedy),
        from_round=extent.from_round,
        round_range=extent.round_range,
        to_round=extent.to_round,
        quarter_turns=layout.quarter_turns if layout else None,
        seats=layout.seats if layout else None,
        needs_restoring=not foul.restored,
        suggested_board=foul.source.number if foul.source and kind is FindingKind.WRONG_DEAL else None,
    )


def _fault(room: PlayedTrays, foul: Foul, when: str) -> str:
    """The first sentence of a message."""
    name, seems = foul.tray.name, "seems to" if foul.probability >= 0.5 else "may"
    if foul.layout != UNKNOWN:
        if foul.verdict:
            return f"{name} was scanned. {foul.verdict.message}"
        return f"{name} {seems} have been played with {LAYOUTS[foul.layout].phrase}{when}."
    if foul.source in room.earlier:
        deal = "the deal of an earlier session"
    else:
        deal = f"the deal recorded for board {foul.source.number}" if foul.source else "another deal"
    if foul.verdict:
        return f"{name} was scanned, and held {deal}."
    return f"{name} {seems} have been played with {deal}{when}."


def _when(foul: Foul) -> str:
    """To end a sentence: `` from round 4 (between 3 and 4) to round 6``."""
    extent = foul.extent
    lines = foul.tray.select(extent.affected)
    if not lines:
        return ""
    if extent.from_round is None or not _is_run(foul.tray, extent):
        return f" by {_tables(lines)}" if len(lines) <= _MOST_TABLES_NAMED else f" at {len(lines)} tables"
    text = f" from round {extent.from_round}"
    if extent.round_range and extent.round_range[0] != extent.round_range[1]:
        text += " (it may have begun in any of rounds {} to {})".format(*extent.round_range)
    return text + (f" until it was restored after round {extent.to_round}" if extent.to_round else "")


def _is_run(tray: PlayedTray, extent: Extent) -> bool:
    """Whether the rounds alone tell which lines are affected."""
    rounds = tray.rounds[extent.affected]
    return bool(extent.affected[(tray.rounds >= rounds.min()) & (tray.rounds <= rounds.max())].all())


def _tables(lines: Sequence[TravellerLine]) -> str:
    named = ", ".join(pairs_of(line) for line in lines[:_MOST_TABLES_NAMED])
    more = len(lines) - _MOST_TABLES_NAMED
    return f"pairs {named}" + (f" and {counted(more, 'more table')}" if more > 0 else "")


def _line_evidence(foul: Foul) -> list[str]:
    sentences = []
    for line, affected in zip(foul.tray.lines, foul.extent.affected, strict=True):
        verdict = " (affected)" * bool(affected)
        sentences.append(f"{table_of(line)}{verdict}: {describe(line.outcome)}{lead_note(foul.tray, line)}.")
    return sentences


def lead_note(tray: PlayedTray, line: TravellerLine) -> str:
    """To follow a result: who led what, and whose card that is in the record."""
    played = line.outcome
    if not isinstance(played, Played) or played.lead is None or played.declarer is None:
        return ""
    holder = tray.record.deal.holder_of(played.lead)
    whose = "" if holder is played.declarer.lho else f", which the record gives to {holder.label}"
    return f"; {played.declarer.lho.label} led {played.lead.label}{whose}"
