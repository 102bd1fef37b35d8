"""Findings for lines of which a file has another version, or a table sent one to an older station."""

from collections.abc import Iterator
from dataclasses import replace

from station.bridge import Remedy
from station.store import session_facts as facts
from station.verify import keys
from station.verify.findings import Finding, FindingKind, ResultVersion
from station.workflows.play.entry import same_result
from station.workflows.review.table_results import evidence_of
from station.workflows.state.session import Session


def disputes(session: Session) -> Iterator[Finding]:
    for record in session.standing(facts.LineDisputed):
        line = session.lines.get(record.fact.line)
        if line is None:
            continue
        ns, ew = (line.ew, line.ns) if session.roster[record.fact.ns] == line.ew else (line.ns, line.ew)
        other = replace(line, ns=ns, ew=ew, outcome=record.fact.outcome)
        if other.ns != line.ns or not same_result(other.outcome, line.outcome):
            versions = (ResultVersion(1, line), ResultVersion(2, other, record.at))
            yield Finding(
                key=keys.by_number(FindingKind.DISPUTED, record.seq),
                kind=FindingKind.DISPUTED,
                boards=(line.board,),
                message=f"A different result for board {line.board} between pairs {line.ns.label} and "
                f"{line.ew.label} came from {record.who}. The first stands until you choose.",
                evidence=evidence_of(versions, with_leads=False),
                versions=versions,
                evidence_names_cards=False,
                remedies=(Remedy("Use the second result.", lines=(other,)),),
                line_ids=(line.id,),
            )
