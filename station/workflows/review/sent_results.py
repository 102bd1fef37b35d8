"""What the tables sent, where a ruling has since changed who declared or which side scored.

A ruling makes a line suit the hand record. Weighing the changed line would hide a turned board, one line
at a time, so verification is given the line as it was.
"""

from station.bridge import Board, Outcome, Played
from station.store import session_facts as facts
from station.verify.findings import FindingKind
from station.workflows.state.session import Session


def sent_results(session: Session) -> dict[int, Played]:
    """Return the result as it was sent, by line id, for each line that a ruling has changed."""
    amendments = [record for record in session.standing(facts.LineAmended) if record.fact.outcome]
    if not amendments:
        return {}
    rulings = {
        record.action: record.fact.key.partition(":")[0]
        for record in session.standing(facts.FindingSettled)
        if record.fact.accepted
    }
    outcomes: dict[int, Outcome] = {fact.line: fact.outcome for fact in session.every(facts.LineEntered)}
    sent: dict[int, Played] = {}
    for record in amendments:
        line = session.lines.get(record.fact.line)
        if line is None or record.fact.outcome is None:
            continue
        old, new = outcomes[line.id], record.fact.outcome
        outcomes[line.id] = new
        if not (isinstance(old, Played) and isinstance(new, Played) and old.contract == new.contract):
            sent.pop(line.id, None)
        elif _changes_hands(old, new):
            first = sent.pop(line.id, old)
            ruling = rulings.get(record.action)
            is_ruling = (
                ruling in _RULINGS if ruling else _fits_the_record(new, session.boards.get(line.board))
            )
            if is_ruling and _changes_hands(first, new):
                sent[line.id] = first
    return sent


_RULINGS = (
    FindingKind.WRONG_DECLARER,
    FindingKind.WRONG_SCORE,
    FindingKind.WRONG_COLUMN,
    FindingKind.BOTH_SIDES_MAKE,
)
"""A key opens with its kind. Other findings, such as a table's second version, change what was sent."""


def _changes_hands(old: Played, new: Played) -> bool:
    if old.declarer or new.declarer:
        return old.declarer is not new.declarer and old.lead == new.lead
    return old.ns_score * new.ns_score < 0


def _fits_the_record(played: Played, record: Board | None) -> bool:
    """Whether a declarer corrected by hand has the lead on the left, just as a ruling would have it."""
    return bool(
        record
        and played.lead
        and played.declarer
        and record.deal.holder_of(played.lead) is played.declarer.lho
    )
