"""Works out each section's schedule from a session's facts, with its pairs as they are now numbered."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from station.bridge import Pair
from station.movement import Movement
from station.movement.schedule import Schedule
from station.store import session_facts as facts
from station.store.fact import Fact

SEATING_FACTS = (
    facts.MovementChosen,
    facts.MovementChanged,
    facts.PairsNumbered,
    facts.PairLeft,
    facts.PairArrived,
)
"""All that the functions here read."""


def schedule_of(section: str, standing: Sequence[Fact], roster: Mapping[int, Pair]) -> Schedule | None:
    """Apply a section's changes in order. Returns None if it has no movement."""
    schedule, plans = None, iter(plans_of(section, standing, roster))
    for fact in standing:
        match fact:
            case facts.MovementChosen() | facts.MovementChanged() if _is_of(section, fact):
                plan = next(plans)
                from_round = fact.from_round if isinstance(fact, facts.MovementChanged) else 1
                schedule = schedule.with_plan(plan, from_round) if schedule else Schedule(plan, plan)
            case facts.PairLeft() if schedule and roster[fact.pair].section == section:
                schedule = schedule.with_departure(roster[fact.pair], fact.after_round)
            case facts.PairArrived() if schedule and roster[fact.pair].section == section:
                schedule = schedule.with_arrival(roster[fact.pair], fact.from_round)
    return schedule


def plans_of(section: str, made: Sequence[Fact], roster: Mapping[int, Pair]) -> Iterator[Movement]:
    """Yield each movement that these facts give the section. The next numbering names its pairs."""
    for place, fact in enumerate(made):
        if isinstance(fact, facts.MovementChosen | facts.MovementChanged) and _is_of(section, fact):
            numbered = next((f.pairs for f in made[place:] if isinstance(f, facts.PairsNumbered)), {})
            now = ((replace(pair, section=""), roster[pair_id]) for pair_id, pair in numbered.items())
            yield _renumbered(fact.movement, section, tuple(now))


def _is_of(section: str, fact: facts.MovementChosen | facts.MovementChanged) -> bool:
    return (fact.section or "A") == (section or "A")


@lru_cache(maxsize=64)
def _renumbered(movement: Movement, section: str, numbers: tuple[tuple[Pair, Pair], ...]) -> Movement:
    """Renumber a movement. It is cached, so that the next snapshot finds its indexes built."""
    now = dict(numbers)
    return movement.with_pairs(lambda pair: now.get(pair) or replace(pair, section=section))
