"""Findings for results that a table sent and that do not count: other versions, and those that came late.

All the versions of one board between two pairs make one finding, with the table's latest word proposed first.
Ruling on it settles those versions. Any that comes later opens it again.
"""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from station.bridge import Pair, Played, Remedy, TravellerLine, describe
from station.registry.progress import seating_for
from station.store import session_facts as facts
from station.store.journal import Record
from station.store.table_facts import ResultSent
from station.verify import keys
from station.verify.findings import Finding, FindingKind, ResultVersion
from station.workflows.play.entry import rescored, same_result
from station.workflows.play.table_entry import agrees
from station.workflows.state.session import Session


@dataclass(frozen=True)
class _Sent:
    seq: int
    at: datetime.datetime
    line: TravellerLine


def table_results(session: Session) -> Iterator[Finding]:
    settled = {fact.key for fact in session.every(facts.FindingSettled)}
    waiting: defaultdict[tuple[int, frozenset[Pair]], list[Record[ResultSent]]] = defaultdict(list)
    for record in session.standing(ResultSent):
        fact = record.fact
        versions = waiting[fact.board, frozenset((session.roster[fact.ns], session.roster[fact.ew]))]
        versions.append(record)
        if _key(record.seq) in settled:
            versions.clear()
    for (board, _), records in waiting.items():
        # A repeat of what stood is no news, even after the director has corrected or removed that line.
        if all(record.fact.agreed for record in records):
            continue
        sent = [_Sent(record.seq, record.at, _as_line(session, record.fact)) for record in records]
        standing = session.line_between(board, sent[0].line.ns, sent[0].line.ew)
        if standing is None:
            yield _not_counted(session, sent)
        elif not all(agrees(version.line, standing) for version in sent):
            yield _disputed(session, sent, standing)


def _key(seq: int) -> str:
    """One key whichever kind the finding is, since that changes as lines come and go."""
    return keys.by_number(FindingKind.DISPUTED, seq)


def _as_line(session: Session, fact: ResultSent) -> TravellerLine:
    ns, ew, section = session.roster[fact.ns], session.roster[fact.ew], session.section(fact.section)
    outcome = rescored(session, fact.outcome, fact.board)  # The tray may have been marked otherwise since.
    return TravellerLine(fact.board, ns, ew, outcome, section, fact.table, fact.round, fact.copy_number)


def _not_counted(session: Session, sent: Sequence[_Sent]) -> Finding:
    line, versions = sent[-1].line, _numbered(sent, 1)
    then = session.before(sent[-1].seq)
    if then.line_between(line.board, *(then.roster[session.pair_ids[pair]] for pair in (line.ns, line.ew))):
        why = "It was a further version, and the first has since been moved or removed."
    elif then.phase is facts.Phase.FINAL:
        why = "It came once the result was final."
    else:
        why = f"It came once round {line.round} had been dropped."
    return Finding(
        key=_key(sent[-1].seq),
        kind=FindingKind.NOT_COUNTED,
        boards=(line.board,),
        section=line.section,
        message=f"{_sender(line)} sent a result for {_meeting(line)} that does not count yet. {why}",
        evidence=evidence_of(versions, with_leads=not session.in_play),
        versions=versions,
        evidence_names_cards=False,
        remedies=tuple(
            Remedy(f"Count {name}.", lines=(version.line,)) for name, version in _choices(versions)
        ),
        round=line.round,
        table=line.table,
    )


def _disputed(session: Session, sent: Sequence[_Sent], standing: TravellerLine) -> Finding:
    latest, versions = sent[-1].line, (ResultVersion(1, standing), *_numbered(sent, 2))
    entered = next(r for r in session.standing(facts.LineEntered) if r.fact.line == standing.id)
    only_leads = all(v.line.ns == standing.ns and same_result(v.line.outcome, standing.outcome) for v in sent)
    remedies = [
        Remedy(f"Use {name}.", lines=(_taking(standing, version.line),))
        for name, version in _choices(versions)
        if not agrees(version.line, standing)
    ]
    if agrees(latest, standing) or (entered.fact.table and entered.seq > sent[-1].seq):
        ending = "Its latest word is the result that stands."
        remedies.insert(0, Remedy("Keep the result that stands."))
    else:
        ending = "The first stands until you choose."
        remedies += _moving_the_first(session, standing, latest)
    return Finding(
        key=_key(sent[-1].seq),
        kind=FindingKind.DISPUTED,
        boards=(standing.board,),
        section=standing.section,
        message=f"{_sender(latest)} sent another {'lead' if only_leads else 'result'} for "
        f"{_meeting(standing)}. {ending}",
        evidence=evidence_of(versions, with_leads=only_leads or not session.in_play),
        versions=versions,
        evidence_names_cards=only_leads,
        remedies=tuple(remedies),
        line_ids=(standing.id,),
        round=latest.round,
        table=latest.table,
    )


def _numbered(sent: Sequence[_Sent], first: int) -> tuple[ResultVersion, ...]:
    return tuple(ResultVersion(number, each.line, each.at) for number, each in enumerate(sent, first))


def _choices(versions: Sequence[ResultVersion]) -> Iterator[tuple[str, ResultVersion]]:
    """Yield each different version that was sent, with its name, the latest first."""
    seen: set[TravellerLine] = set()
    for version in reversed(versions):
        if version.sent_at and version.line not in seen:
            name = f"version {version.number}" + ("" if seen else ", the table's latest")
            yield name if len(versions) > 1 else "it", version
            seen.add(version.line)


def _taking(standing: TravellerLine, sent: TravellerLine) -> TravellerLine:
    return replace(standing, ns=sent.ns, ew=sent.ew, outcome=sent.outcome)


def _moving_the_first(session: Session, standing: TravellerLine, latest: TravellerLine) -> Iterator[Remedy]:
    """Offer the one board that the table lacks, since its first result may have been meant for that."""
    progress = session.progress.get(standing.section)
    seating = seating_for(progress.movement, standing) if progress else None
    lacking = progress.waiting.get(seating, ()) if progress and seating else ()
    if len(lacking) == 1 and not same_result(standing.outcome, latest.outcome):
        moved = replace(
            standing, board=lacking[0], outcome=rescored(session, standing.outcome, lacking[0]), group=0
        )
        summary = f"Move version 1 to board {moved.board}, which the table lacks, and use the latest here."
        yield Remedy(summary, lines=(moved, latest))


def evidence_of(versions: Sequence[ResultVersion], *, with_leads: bool) -> tuple[str, ...]:
    """Put each version in a sentence."""
    return tuple(
        f"Version {each.number}, {f'sent at {each.sent_at:%H:%M}' if each.sent_at else 'which stands'}: "
        f"{_told(each.line, with_leads)}."
        for each in versions
    )


def _told(line: TravellerLine, with_leads: bool) -> str:
    lead = line.outcome.lead if with_leads and isinstance(line.outcome, Played) else None
    return f"{describe(line.outcome)}{f', lead {lead.label}' if lead else ''}, with pair {line.ns.label} N-S"


def _sender(line: TravellerLine) -> str:
    return f"Table {line.section}{line.table}"


def _meeting(line: TravellerLine) -> str:
    return f"board {line.board} between pairs {line.ns.label} and {line.ew.label}"
