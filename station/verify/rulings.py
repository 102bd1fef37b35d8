"""Turns the fouls on a board into findings, each with the ruling that the Laws suggest.

Lines played with other cards are scored as a group of their own (Law 87), and those from before
the foul and after restoring stay together. If every table had the same wrong cards, nothing is
fouled: the scores stand and the hand record is corrected. Results from a hand of 14 cards (Law 13)
or from an earlier session's deal (Law 6D2) cannot stand at all.

A line that an earlier ruling "mended" may turn out to belong to a foul. The foul's ruling then also puts
it back as its table sent it.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from station.bridge import (
    AVERAGE,
    AVERAGE_PLUS,
    SEATS,
    Adjusted,
    Artificial,
    Outcome,
    Played,
    Remedy,
    TravellerLine,
    Vulnerability,
)
from station.scoring.display import counted
from station.verify import keys
from station.verify.accounts import Extent, Foul
from station.verify.evidence import UNKNOWN
from station.verify.features import Array
from station.verify.findings import SURE, Finding, FindingKind, offered
from station.verify.layouts import LAYOUTS
from station.verify.scans import VerdictKind
from station.verify.trays import PlayedTray, PlayedTrays, is_table_result
from station.verify.wording import TAKE_BACK, pairs_of, result_sentence

_MOST_TABLES_NAMED = 12
_SCANNED_KINDS = {
    VerdictKind.TURNED: FindingKind.TURNED,
    VerdictKind.SWAPPED: FindingKind.SWAPPED,
    VerdictKind.REARRANGED: FindingKind.REARRANGED,
    VerdictKind.CARDS_MOVED: FindingKind.CARDS_MOVED,
}


def rule_on_board(room: PlayedTrays, fouls: Sequence[Foul], lines: Sequence[TravellerLine]) -> list[Finding]:
    """Return a finding for each foul. `fouls` and `lines` are those of all the trays of one board."""
    affected = [line for foul in fouls for line in foul.tray.select(foul.extent.affected)]
    everyone = len(affected) == sum(map(is_table_result, lines)) > 0
    # Once the board is restored, the tables to come will play other cards than the first did.
    everyone &= not any(foul.restored and foul.tray.still_due for foul in fouls)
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
    """Return a value that is equal for trays that held the same cards, as far as is known."""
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
    taken_back = {line.id: line for each in fouls for line in _taken_back(room, each)}
    remedies = [
        replace(remedy, summary=TAKE_BACK * bool(taken_back) + summary, lines=(*taken_back.values(),))
    ]
    sentences = [_fault(room, foul, ""), *_wrong_rulings(list(taken_back.values()))]
    extent = foul.extent
    certain = (
        foul.layout == UNKNOWN or not extent.round_range or extent.round_range[0] == extent.round_range[1]
    )
    if certain or len(fouls) > 1:
        sentences.append("Every table had the same cards, so it is not fouled: the hand record is wrong.")
    else:
        # The first results suit either layout, and whether anything is fouled hangs on them.
        assert extent.round_range is not None
        earliest, latest = extent.round_range
        later = replace(extent, affected=foul.tray.rounds >= latest)
        sentences.append(
            f"It may have begun in any of rounds {earliest} to {latest}, so ask "
            f"{_tables(foul.tray.select(~later.affected))}. "
            "If every table had the same cards, it is not fouled."
        )
        remedies.append(_regroup(room, replace(foul, extent=later), 1))
    finding = _finding(room, foul, sentences, remedies)
    return replace(
        finding,
        kind=FindingKind.HAND_RECORD_WRONG if finding.kind is FindingKind.CARDS_MOVED else finding.kind,
        sure=finding.sure and len(remedies) == 1,
        line_ids=tuple(line.id for line in lines),
        # Putting the hands back now is what would foul it.
        needs_restoring=False,
    )


def _fouled(room: PlayedTrays, foul: Foul, group: int) -> Finding:
    kind, extent = _kind(room, foul), foul.extent
    lines = foul.tray.select(extent.affected)
    sentences = [_fault(room, foul, _when(foul))]
    if foul.verdict and (lines or foul.group):
        sentences.append(f"It was played so{_when(foul)}.")
    elif foul.verdict and extent.doubtful.any():
        sentences.append("The travellers show no trace of when it happened.")
    elif foul.verdict and not foul.after_ruling:
        sentences.append("No result is affected yet.")
    if foul.group and lines:
        sentences.append(f"The ruling does not yet cover {_tables(lines)}.")

    remedy = None
    if kind is FindingKind.WRONG_COUNT:
        sentences.append("A table that played it so needs a ruling under Law 13 or 14.")
        remedy = _award(lines, AVERAGE, "average")
    elif kind is FindingKind.NOT_REDEALT:
        sentences.append("No result on it can stand (Law 6D2).")
        remedy = _award(lines, AVERAGE_PLUS, "average plus")
    elif lines:
        sentences += _wrong_rulings(_taken_back(room, foul))
        remedy = _regroup(room, foul, group)

    if extent.doubtful.any():
        sentences.append(f"Ask {_tables(foul.tray.select(extent.doubtful))}.")
    if not foul.restored and (foul.verdict or _is_reminder(foul)):
        sentences.append("Restore it, and then scan it.")
    finding = _finding(room, foul, sentences, offered(remedy))
    return replace(finding, fouled=bool(lines or foul.group) and _results_can_stand(room, foul))


def _is_reminder(foul: Foul) -> bool:
    """Whether the results have been ruled on, and all that is left is to restore the board."""
    return foul.after_ruling and not foul.extent.affected.any()


def _regroup(room: PlayedTrays, foul: Foul, group: int) -> Remedy:
    taken_back = {line.id: line for line in _taken_back(room, foul)}
    lines = [taken_back.get(line.id, line) for line in foul.tray.select(foul.extent.affected)]
    how = "with the fouled group" if foul.group else "as a separate group"
    summary = f"Score {counted(len(lines), 'result')} on board {foul.tray.board} {how} (Law 87)."
    return Remedy(TAKE_BACK * bool(taken_back) + summary, tuple(replace(line, group=group) for line in lines))


def _taken_back(room: PlayedTrays, foul: Foul) -> list[TravellerLine]:
    """Return, as their tables sent them, the foul's lines that a ruling changed and that were right."""
    tray = foul.tray
    places = [place for place in np.flatnonzero(foul.extent.affected) if tray.lines[place].id in tray.sent]
    if not places:
        return []
    odds = tray.evidence.seat_prior * tray.evidence.by_declarer(foul.extent.affected * foul.layout)
    lines = []
    for place in places:
        line = tray.lines[place]
        ruled, sent = line.outcome, tray.sent[line.id]
        assert isinstance(ruled, Played)
        seats = [SEATS.index(each.declarer) for each in (sent, ruled) if each.declarer]
        if len(seats) < 2 or odds[place, seats[0]] >= odds[place, seats[1]]:
            lines.append(as_first_sent(line, sent, room.results.markings_of(line.board).vulnerability))
    return lines


def as_first_sent(line: TravellerLine, sent: Played, vulnerability: Vulnerability) -> TravellerLine:
    """Undo a ruling on who declared, keeping any correction of the tricks that was made since."""
    assert isinstance(line.outcome, Played)
    played = replace(sent, tricks=line.outcome.tricks)
    score = played.expected_ns_score(vulnerability)
    return replace(line, outcome=played if score is None else replace(played, ns_score=score))


def _wrong_rulings(lines: Sequence[TravellerLine]) -> list[str]:
    return [f"So the ruling that changed the result of {_tables(lines)} was wrong."] if lines else []


def _award(lines: Sequence[TravellerLine], award: Artificial, name: str) -> Remedy | None:
    awarded = tuple(replace(line, outcome=Adjusted(award, award)) for line in lines)
    return (
        Remedy(f"Cancel {counted(len(lines), 'result')}, and give both sides {name}.", awarded)
        if lines
        else None
    )


def _finding(room: PlayedTrays, foul: Foul, sentences: Sequence[str], remedies: Sequence[Remedy]) -> Finding:
    tray, extent, kind = foul.tray, foul.extent, _kind(room, foul)
    lines = tray.select(extent.affected)
    key = keys.foul(*tray.key, foul.cause)
    if _is_reminder(foul):
        key = keys.still_wrong(key)
    elif foul.after_ruling or (kind is FindingKind.NOT_REDEALT and tray.awards and lines):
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
        probability=None if _is_reminder(foul) else foul.probability,
        sure=foul.probability >= SURE and not _is_reminder(foul),
        line_ids=tuple(line.id for line in lines),
        ask_line_ids=tuple(line.id for line in tray.select(extent.doubtful)),
        remedies=tuple(remedies),
        from_round=_whole(foul).from_round,
        round_range=_whole(foul).round_range,
        to_round=extent.to_round,
        quarter_turns=layout.quarter_turns if layout else None,
        seats=layout.seats if layout else None,
        needs_restoring=not foul.restored,
        suggested_board=foul.source.number if foul.source and kind is FindingKind.WRONG_DEAL else None,
    )


def _fault(room: PlayedTrays, foul: Foul, when: str) -> str:
    """Write the first sentence of a foul's message."""
    name, seems = foul.tray.name, "seems to" if foul.probability >= 0.5 else "may"
    if foul.layout != UNKNOWN:
        if foul.verdict and foul.restored:
            return f"{name} was scanned with {LAYOUTS[foul.layout].phrase}, and has since been restored."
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


def _whole(foul: Foul) -> Extent:
    """Return a foul's extent with the lines already ruled on, so that it keeps its first round."""
    tray, extent = foul.tray, foul.extent
    if not foul.group:
        return extent
    affected: Array = extent.affected | (tray.groups == foul.group)
    first = int(tray.rounds[affected].min())
    if first == extent.from_round:
        return replace(extent, affected=affected)
    return replace(
        extent, affected=affected, from_round=first or None, round_range=(first, first) if first else None
    )


def _when(foul: Foul) -> str:
    """Say when, to end a sentence: `` from round 4 until it was restored after round 6``."""
    extent = _whole(foul)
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
    affected = _whole(foul).affected
    return [
        line_evidence(foul.tray, line) + " It is affected." * bool(affected[place])
        for place, line in enumerate(foul.tray.lines)
    ]


def line_evidence(tray: PlayedTray, line: TravellerLine) -> str:
    """Write out a line as it was sent, with who led what, and whose card that is in the record."""
    sent = tray.as_sent(line)
    return f"{result_sentence(line, sent)}{_lead_note(tray, sent)}."


def _lead_note(tray: PlayedTray, played: Outcome) -> str:
    if not isinstance(played, Played) or played.lead is None or played.declarer is None:
        return ""
    holder = tray.record.deal.holder_of(played.lead)
    whose = "" if holder is played.declarer.lho else f", which the record gives to {holder.label}"
    return f"; {played.declarer.lho.label} led {played.lead.label}{whose}"
