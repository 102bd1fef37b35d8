"""Changes to who plays where during a session: pairs leave and arrive, rounds go, the movement changes.

Each takes effect from a round and leaves the earlier ones alone. Each is one action, which can be undone,
and takes `agreed` as `require_agreement` does.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from station.bridge import EventKind, Pair, Side, TravellerLine
from station.errors import ConflictError, InputError
from station.movement import Movement, name_boards, name_pairs
from station.movement.arrivals import Vacancy, seat_late_pair
from station.movement.pair_numbers import restored
from station.movement.schedule import Schedule
from station.scoring.display import counted
from station.store import session_facts as facts
from station.store.fact import Fact
from station.store.journal import Record
from station.workflows.play.change_effects import effects
from station.workflows.play.movement_facts import kept_still_facts, movement_facts, pairs_of
from station.workflows.play.movements import CONTINUE, MovementChoice, fitted
from station.workflows.play.swiss import draws, entries
from station.workflows.state.actions import session_action
from station.workflows.state.agreement import require_agreement
from station.workflows.state.club import Club, Done
from station.workflows.state.session import Session

_MOST_ARRIVALS = 4
_VACANCIES = {
    Vacancy.HALF_TABLE: "They fill the half table.",
    Vacancy.PAIR_THAT_LEFT: "They take the seats of a pair that has left.",
    Vacancy.EXTRA_TABLE: "They make an extra table, and play whoever the rover displaces.",
    Vacancy.ROVER: "They are a rover: in each round they take the place of a different pair.",
}


def rounds_begun(session: Session, section: str) -> int | None:
    """Return the last round that the timer or a table shows to have begun.

    None if neither does. Paper is typed board by board, so its lines say nothing about the time.
    """
    timer = session.latest(facts.TimerSet)
    sent = (fact.round or 0 for fact in session.entered.values() if session.section(fact.section) == section)
    return max([timer.round if timer else 0, *sent]) or None


def seating_actions(session: Session) -> set[int]:
    """Return the actions that this module has made, whether or not they were undone."""
    return {r.action for r in session.records if isinstance(r.fact, facts.MovementChanged | facts.PairLeft)}


def _agreed(
    session: Session, section: str, said: Sequence[str], made: list[Fact], agreed: str | None
) -> list[Fact]:
    after = session.supposing(made)
    if not any(at.is_played for at in after.movements[section].seatings):
        raise ConflictError(
            "That would leave nobody to play. Choose another movement, or discard the session."
        )
    if agreed is not None:
        require_agreement("\n".join([*said, *effects(session, after, section)]), agreed)
    return made


def _refuse_in_matches(session: Session, what: str) -> None:
    """Refuse a change that would leave a match without one of its tables, or a draw out of step."""
    if session.kind.has_matches:
        instead = "the Draw page" if session.kind.is_swiss else "the changes for teams under Set-up"
        raise ConflictError(f"{what} at {session.kind.label}. Use {instead}.")


def _schedule(session: Session, section: str) -> Schedule:
    session.movement(section)  # Refuses if there is none.
    return session.schedules[section]


@session_action
def leave(
    club: Club, session: Session, pair_id: int, after_round: int, *, agreed: str | None = None
) -> Iterator[Fact]:
    """Take a pair out of the rounds after `after_round`, which is 0 if they never came."""
    pair = session.pair(pair_id)
    if session.is_swiss:
        yield from entries.withdrawal_facts(club, session, pair.number, after_round, agreed=agreed)
        return
    _refuse_in_matches(session, "A pair cannot leave that way")
    schedule = _schedule(session, pair.section)
    if pair not in schedule.present:
        raise ConflictError(f"Pair {pair.label} have already left. To change the round, undo that first.")
    if not 0 <= after_round < schedule.movement.rounds:
        raise InputError(f"A pair can leave after round 0 to {schedule.movement.rounds - 1}.")
    names = session.results.names(pair)
    who = f"Pair {pair.label} ({names})" if names else f"Pair {pair.label}"
    said = [f"{who} leave after round {after_round}. What they have played still counts."]
    if not after_round:
        said = [f"{who} play no round at all."]
    theirs = [line for line in lines_after(session, pair.section, after_round) if pair in (line.ns, line.ew)]
    if theirs:
        boards = name_boards(line.board for line in theirs)
        said.append(f"They have results from a later round, on {boards}. Those stand unless you remove them.")
    yield from _agreed(
        session, pair.section, said, [facts.PairLeft(pair=pair_id, after_round=after_round)], agreed
    )


@session_action
def arrive(
    club: Club,
    session: Session,
    section: str | None,
    from_round: int,
    *,
    returning: int | None = None,
    may_rove: bool = True,
    agreed: str | None = None,
) -> Iterator[Fact]:
    """Seat a new pair from a round on, or give a pair that had left its seats back.

    Without a section, a new pair goes where it ends a sit-out.
    """
    if session.is_swiss:
        back = session.pair(returning).number if returning else None
        yield from entries.entry_facts(club, session, from_round, returning=back, agreed=agreed)
        return
    _refuse_in_matches(session, "A pair cannot join that way")
    if section is None:
        section = session.pair(returning).section if returning else _section_with_room(session, from_round)
    section = session.section(section)
    if returning:
        said, made = _return(session, section, from_round, returning)
    else:
        said, made = arrivals(session, section, from_round, 1, may_rove=may_rove)
    yield from _agreed(session, section, said, made, agreed)


def _section_with_room(session: Session, round: int) -> str:
    def has_room(section: str) -> bool:
        return any(len(at.pairs) == 1 for at in session.movements[section].in_round(round))

    return max(session.movements, key=has_room, default="")


def who_arrived(session: Session, made: Done) -> Pair:
    """Return the pair that an `arrive` action seated."""
    return next(session.pair(r.fact.pair) for r in made if isinstance(r.fact, facts.PairArrived))


def arrivals(
    session: Session, section: str, from_round: int, pairs: int, *, may_rove: bool = True
) -> tuple[list[str], list[Fact]]:
    """Work out the seats of some late pairs. Returns what to tell the director, and the facts."""
    said: list[str] = []
    made: list[Fact] = []
    for _ in range(pairs):
        now = session.supposing(made)
        arrival = seat_late_pair(
            _open_from(now, section, from_round), from_round, _numbers_taken(now, section)
        )
        if arrival.vacancy is Vacancy.ROVER and not may_rove:
            raise ConflictError("There is no empty seat. Add the pair as a rover, or change the movement.")
        seated = list(movement_facts(now, section, arrival.plan, from_round, becomes={}))
        after = now.supposing(seated)
        made += [facts.PairArrived(pair=after.pair_ids[arrival.pair], from_round=from_round), *seated]
        seat = _first_seat(arrival.plan, arrival.pair, from_round)
        said.append(f"The newcomers are pair {arrival.pair.number}, {seat}. {_VACANCIES[arrival.vacancy]}")
    return said, made


def _numbers_taken(session: Session, section: str) -> set[Pair]:
    """Return the pairs whose names, results or absences a newcomer would inherit with their number."""
    schedule = session.schedules[section]
    named = {pair for each in schedule.former for pair in each.plan.pairs if session.names.get(pair)}
    return {*session.players, *named, *(absence.pair for absence in schedule.absences)}


def _return(session: Session, section: str, from_round: int, pair_id: int) -> tuple[list[str], list[Fact]]:
    schedule, pair = _open_from(session, section, from_round), session.pair(pair_id)
    if pair not in schedule.left or not schedule.plan.of_pair(pair):
        raise ConflictError(f"No seat is waiting for pair {pair.label}. Add them as a new pair.")
    if from_round <= schedule.left[pair]:
        raise InputError(f"Pair {pair.label} left after round {schedule.left[pair]}. Choose a later round.")
    said = f"Pair {pair.label} come back {_first_seat(schedule.plan, pair, from_round)}."
    seated = movement_facts(session, section, schedule.plan, from_round, becomes={})
    return [said], [facts.PairArrived(pair=pair_id, from_round=from_round), *seated]


def _open_from(session: Session, section: str, from_round: int) -> Schedule:
    schedule = _schedule(session, section)
    if not 1 <= from_round <= schedule.plan.rounds:
        raise InputError(f"A pair can join from round 1 to {schedule.plan.rounds}.")
    if not schedule.follows_plan_from(from_round):
        raise ConflictError(
            f"The seating was changed from round {schedule.since}. Choose that round or a later one, "
            "or undo that change first."
        )
    return schedule


def _first_seat(plan: Movement, pair: Pair, from_round: int) -> str:
    first = next((at for at in plan.of_pair(pair) if at.round >= from_round and at.boards), None)
    if first is None:
        return f"from round {from_round}"
    return f"from round {first.round}, at table {first.table}, {first.side_of(pair).label}"


def lines_after(session: Session, section: str, round: int) -> list[TravellerLine]:
    section = session.section(section)
    return [line for line in session.lines.values() if line.section == section and (line.round or 0) > round]


@session_action
def drop_rounds(
    club: Club,
    session: Session,
    section: str,
    last_round: int,
    *,
    keep_results: bool = False,
    two_winners: bool = False,
    agreed: str | None = None,
) -> Iterator[Fact]:
    """End after an earlier round. What tables have played since is cancelled, unless it is to be kept.

    With `two_winners`, the directions are ranked apart if no arrow switch is left to compare them.
    """
    if session.kind is EventKind.TEAMS:
        _refuse_in_matches(session, "The last round may finish earlier matches, so it cannot be dropped")
    section = session.section(section)
    schedule = _schedule(session, section)
    shorter, plan = schedule.movement.shortened(last_round), schedule.plan.shortened(last_round)
    if shorter == schedule.movement:
        return
    said, later = [f"The session ends after round {last_round}."], lines_after(session, section, last_round)
    becomes = (
        _by_direction(session, section, shorter, plan) if two_winners and shorter.directions_apart else {}
    )
    if becomes:
        said.append("No arrow switch is left, so North-South and East-West are ranked apart.")
    if later and keep_results:
        said.append(f"That still counts {counted(len(later), 'result')} from later rounds.")
    plan = plan.with_pairs(lambda pair: becomes.get(pair, pair))
    made = list(movement_facts(session, section, plan, last_round + 1, becomes))
    made += [facts.LineCancelled(line=line.id) for line in later if not keep_results]
    yield from _agreed(session, section, said, made, agreed)


@session_action
def rank_directions_apart(club: Club, session: Session, section: str) -> Iterator[Fact]:
    """Give two winners to a one-winner movement whose directions are never compared."""
    _refuse_in_matches(session, "There cannot be two winners")
    section = session.section(section)
    schedule = _schedule(session, section)
    if not schedule.movement.directions_apart:
        raise ConflictError("The pairs do not each keep to one direction, or there are two winners already.")
    becomes = _by_direction(session, section, schedule.movement, schedule.plan)
    plan = schedule.plan.with_pairs(becomes.get)
    yield from movement_facts(session, section, plan, plan.rounds + 1, becomes)


def _by_direction(session: Session, section: str, played: Movement, plan: Movement) -> dict[Pair, Pair]:
    """Put each pair in the field of the direction in which it sits. One that has no seat goes with N-S."""
    sides = {
        pair: at.side_of(pair)
        for at in (*plan.in_round(1), *played.seatings)
        for pair in at.pairs
        if at.boards
    }
    return {
        pair: replace(pair, side=sides.get(pair, Side.NS)) for pair in pairs_of(session, section).values()
    }


@session_action
def change_movement(
    club: Club,
    session: Session,
    section: str,
    choice: MovementChoice,
    from_round: int = 1,
    *,
    agreed: str | None = None,
) -> Iterator[Fact]:
    """Follow another movement from a round on. A section that has none gets its first, with no question."""
    _refuse_in_matches(session, "A movement for pairs cannot be played")
    said, made = changed_to(club, session, section, choice, from_round)
    section = session.section(section)
    yield from (
        _agreed(session, section, said, made, agreed) if made and section in session.schedules else made
    )


def changed_to(
    club: Club, session: Session, section: str, choice: MovementChoice, from_round: int
) -> tuple[list[str], list[Fact]]:
    """Work out a change of movement. Returns what to tell the director, and the facts."""
    ours = session.section(section)
    schedule = session.schedules.get(ours)
    if choice.recipe == CONTINUE:
        more = (choice.pairs or 0) - len(_schedule(session, ours).present)
        if not 0 < more <= _MOST_ARRIVALS:
            raise InputError("The number of pairs has changed. Choose a movement from the list again.")
        return arrivals(session, ours, from_round, more)
    fit = fitted(club, session, ours, choice, from_round)
    if schedule and not 1 <= from_round <= min(fit.movement.rounds, schedule.movement.rounds + 1):
        raise InputError(f"The {fit.movement.name} cannot take over from round {from_round}. Choose another.")
    made = list(movement_facts(session, section, fit.movement, from_round if schedule else None, fit.becomes))
    after = session.supposing(made)
    if schedule and after.roster == session.roster and after.movements[ours] == schedule.movement:
        made = []
    made += kept_still_facts(after, section, fit.still)
    said = [f"The {fit.movement.name} is played from round {from_round}. Every result is kept."]
    if schedule:
        now = after.schedules[ours]
        known = set(fit.becomes.values())
        if newcomers := [pair for pair in now.present if pair not in known]:
            said.append(f"There is a seat for new {name_pairs(newcomers)}.")
        gone = [pair for pair in now.left if now.plan.of_pair(pair)]
        if (unseated := min(len(gone), (choice.pairs or 0) - len(now.present))) > 0:
            told, seated = arrivals(after, ours, from_round, unseated, may_rove=False)
            return said + told, made + seated
        if gone:
            said.append(f"The seat of {name_pairs(gone)}, who left, stays empty until a late pair takes it.")
    return said, made


def undoing_facts(session: Session, records: Sequence[Record[Fact]]) -> Iterator[Fact]:
    """Yield what must go with undoing an action: the numbers that its pairs had before.

    Raises `ConflictError` for a departure whose seat a later change has taken away.
    """
    for record in records:
        if isinstance(record.fact, facts.PairLeft):
            pair = session.roster[record.fact.pair]
            changed_since = any(later.seq > record.seq for later in session.standing(facts.MovementChanged))
            if changed_since and not session.schedules[pair.section].plan.of_pair(pair):
                raise ConflictError(f"Pair {pair.label}'s seat has gone since. Undo that later change first.")
    changes = [record.fact for record in records if isinstance(record.fact, facts.MovementChanged)]
    if changes and session.is_swiss:
        draws.refuse_to_strand(session, session.supposing([facts.Undone(action=records[0].action)]))
    if changes:
        section, before = session.section(changes[0].section), session.before(records[0].seq)
        two_winners = before.movement(section).two_winners
        yield facts.PairsNumbered(pairs=restored(pairs_of(session, section), before.roster, two_winners))
