"""The facts that give a section a movement, and that number its pairs to match."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from station.bridge import Pair
from station.errors import ConflictError, InputError
from station.limits import MAX_BOX_BOARDS
from station.movement import Movement
from station.movement.pair_numbers import after_change, on_first_choice
from station.store import session_facts as facts
from station.store.fact import Fact
from station.workflows.state.session import Session


def pairs_of(session: Session, section: str) -> dict[int, Pair]:
    """Return every pair that a section has had, by internal id."""
    return {pair_id: pair for pair_id, pair in session.roster.items() if pair.section == section}


def new_numbers(
    session: Session, section: str, seated: Movement, *, reseat: bool = False
) -> dict[Pair, Pair]:
    """Say who each of a section's pairs would be under another movement. `reseat` is as in `after_change`."""
    known = list(dict.fromkeys(pairs_of(session, section).values()))
    if schedule := session.schedules.get(section):
        plans = [each.plan for each in (*schedule.former, schedule)]
        return after_change(known, plans, seated, left=schedule.left, reseat=reseat)
    return on_first_choice(
        known, [line for line in session.lines.values() if line.section == section], seated
    )


def movement_facts(
    session: Session,
    section: str,
    movement: Movement,
    from_round: int | None = None,
    becomes: Mapping[Pair, Pair] | None = None,
) -> Iterator[Fact]:
    """Yield a movement and its pairs' numbers. With `from_round` it is a change, which can be undone.

    `becomes` renumbers the pairs, in place of `new_numbers`. A pair that it leaves out keeps its number.
    """
    _check(session, section, movement)
    section = session.section(section)
    seated, stored = movement.in_section(section), movement.in_section("")
    if becomes is None:
        becomes = new_numbers(session, section, seated)
    pairs = {pair_id: becomes.get(pair, pair) for pair_id, pair in pairs_of(session, section).items()}
    newcomers = [pair for pair in seated.pairs if pair not in pairs.values()]
    if from_round is None:
        yield facts.MovementChosen(section=section, movement=stored)
    else:
        yield facts.MovementChanged(section=section, from_round=from_round, movement=stored)
    yield facts.PairsNumbered(pairs=pairs | dict(enumerate(newcomers, len(session.roster) + 1)))


def _check(session: Session, section: str, movement: Movement) -> None:
    if section not in session.sections and not re.fullmatch(r"[A-Z]{0,3}", section):
        raise InputError(f"A section is named by a capital letter, not {section[:20]!r}.")
    if session.is_swiss and not movement.swiss:
        raise ConflictError("A Swiss is seated by its draws, in one section. Change it under Draw.")
    if faults := movement.faults():
        raise InputError(f"The {movement.name} cannot be played: {faults[0]}.")
    if movement.boards[-1] > MAX_BOX_BOARDS:
        raise InputError(
            f"The {movement.name} needs board {movement.boards[-1]}; the limit is {MAX_BOX_BOARDS}."
        )


def kept_still(session: Session, section: str) -> list[Pair]:
    """List the pairs of a section that cannot move and have not left."""
    said = [fact for fact in session.every(facts.PairsKeptStill) if session.section(fact.section) == section]
    pairs = [session.roster[pair_id] for pair_id in said[-1].pairs] if said else []
    return [pair for pair in pairs if pair in session.schedules[section].present]


def kept_still_facts(session: Session, section: str, pairs: Iterable[Pair]) -> Iterator[Fact]:
    """Record who cannot move, if that has changed. `session` must have their movement already."""
    section = session.section(section)
    wanted = [replace(pair, section=section) for pair in pairs]
    if wanted != kept_still(session, section):
        yield facts.PairsKeptStill(section=section, pairs=tuple(session.pair_ids[pair] for pair in wanted))
