"""A Swiss session as it stands: its rules, its contestants, the rounds that are drawn, and who leads."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from station.bridge import Pair, Side
from station.errors import ConflictError, InputError
from station.movement import Movement, name_all
from station.movement.schedule import Schedule
from station.movement.swiss import SwissLayout, draws_in
from station.movement.swiss_draw import Draw
from station.registry.progress import Progress
from station.scoring.matches.scored import ScoredMatch
from station.store.swiss_facts import ChairKept, SwissRulesSet
from station.workflows.state.session import Session


def swiss_of(session: Session) -> "Swiss":
    """Raises `ConflictError` unless the session is a Swiss that is drawn here."""
    rules = session.latest(SwissRulesSet)
    if rules is None:
        raise ConflictError(f"{session.title} was not started as a Swiss, so it has no draw.")
    return Swiss(session, rules)


@dataclass(frozen=True)
class Swiss:
    """Contestants are known by their numbers."""

    session: Session
    rules: SwissRulesSet

    @property
    def schedule(self) -> Schedule:
        return self.session.schedules[self.session.section("")]

    @property
    def movement(self) -> Movement:
        return self.schedule.movement

    @property
    def progress(self) -> Progress:
        return self.session.progress[self.session.section("")]

    @cached_property
    def layout(self) -> SwissLayout:
        roster = self.session.roster
        unseated = (absence.pair for absence in self.schedule.absences)
        entrants: dict[str, tuple[Pair, ...]] = {}
        for pair in sorted(
            {*self.schedule.plan.pairs, *unseated}, key=lambda p: (int(p.number), p.side is Side.EW)
        ):
            entrants[pair.number] = (*entrants.get(pair.number, ()), pair)
        chairs = {roster[fact.pair].number: fact.chair for fact in self.session.every(ChairKept)}
        still = {number: chair for number, chair in chairs.items() if chair and number in entrants}
        return SwissLayout(entrants, self.rules.boards_per_match, self.rules.copies, still)

    @cached_property
    def draws(self) -> list[Draw]:
        """Each released round as it is really played, after any withdrawal."""
        return draws_in(self.movement, self.layout)

    def field(self, round: int) -> list[str]:
        """List the contestants who are there for a round."""
        away = {
            absence.pair
            for absence in self.schedule.absences
            if absence.first <= round and (absence.last is None or round <= absence.last)
        }
        return [number for number, pairs in self.layout.entrants.items() if away.isdisjoint(pairs)]

    @property
    def withdrawn(self) -> dict[str, int]:
        """Each contestant that has left, with its last round."""
        return {pair.number: last for pair, last in self.schedule.left.items()}

    def triangle_due(self, round: int) -> tuple[str, ...]:
        """Return the teams of a triangle that began in the round before, even any that has left since."""
        before = draws_in(self.schedule.plan, self.layout)[round - 2 : round - 1] if round > 1 else []
        return before[0].triangle if before and not before[0].carried else ()

    # Scores

    def has_results(self, round: int) -> bool:
        return any(line.round == round for line in self.progress.lines)

    @cached_property
    def strays(self) -> list[tuple[int, ScoredMatch]]:
        """The matches that were played though not drawn, each with the round whose boards it played."""
        scores = self.session.scores.matches
        planned = {(match.round, *match.contestants) for match in self.session.fixtures.matches}
        return [
            (1 + (min(scored.match.boards) - 1) // self.rules.boards_per_match, scored)
            for scored in (scores.matches if scores else ())
            if scored.boards
            and scored.started
            and (scored.match.round, *scored.match.contestants) not in planned
        ]

    def drawn_on(self, round: int) -> int:
        """Return the last round whose scores count for a round's draw."""
        return max(0, round - 1 - self.rules.arrears)

    def totals(self, after_round: int) -> Mapping[str, Fraction]:
        """Return each contestant's score for a draw, the leader's first.

        A match without a score counts as drawn, and a triangle that is half over counts half. A match counts
        nothing where a sit-out, or one against other opponents, has taken its place.
        """
        if after_round not in self._totals:
            self._totals[after_round] = self._add_up(after_round)
        return self._totals[after_round]

    @cached_property
    def _totals(self) -> dict[int, Mapping[str, Fraction]]:
        return {}

    def _add_up(self, after_round: int) -> Mapping[str, Fraction]:
        scores = self.session.scores.matches
        assert scores is not None
        standings = scores.after(after_round)
        totals = dict.fromkeys(self.layout.entrants, Fraction()) | {
            s.contestant.number: s.total for s in standings
        }
        par = Fraction(10 if scores.unit == "VPs" else 0)
        replaced = {(bye.contestant, bye.round) for bye in self.session.fixtures.byes}
        replaced |= {(one, round) for round, stray in self.strays for one in stray.match.contestants}
        for scored in scores.matches:
            rounds = scored.match.rounds
            share = Fraction(sum(round <= after_round for round in rounds), len(rounds))
            for contestant, vps in zip(
                scored.match.contestants, (scored.vps_home, scored.vps_away), strict=True
            ):
                if share < 1 or (vps is None and (contestant, rounds[-1]) not in replaced):
                    totals[contestant.number] += share * (par if vps is None else vps)
        for bye in set(self.session.fixtures.byes).difference(self.session.results.byes):
            totals[bye.contestant.number] += par * (bye.round <= after_round)
        net = {standing.contestant.number: standing.net for standing in standings}
        return {one: totals[one] for one in sorted(totals, key=lambda one: (-totals[one], -net.get(one, 0)))}

    # Wording

    @property
    def noun(self) -> str:
        return "team" if self.layout.teams else "pair"

    def named(self, *contestants: str) -> str:
        """Write ``team 3`` or ``pairs 3 and 7``."""
        return name_all(self.noun, contestants)

    def names(self, contestant: str) -> str:
        """Return a team's name, or else its players'."""
        results = self.session.results
        called = next((team.name for team in results.teams if team.number == contestant), "")
        return called or ", ".join(filter(None, map(results.names, self.layout.entrants[contestant])))

    def check_known(self, contestants: Iterable[str]) -> None:
        if unknown := [one for one in contestants if one not in self.layout.entrants]:
            raise InputError(f"There is no {self.noun} {unknown[0][:20]!r}.")
