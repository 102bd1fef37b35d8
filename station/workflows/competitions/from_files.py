"""Competitions, ladders, handicaps and strata from results files alone, without the club's data."""

import datetime
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from station.bridge import Contestant, Method, Pair, Player, Results
from station.bridge.conditions import EVERY_PLACE, Conditions, StrataBasis
from station.errors import InputError
from station.formats.csv.grades import ListedGrade
from station.formats.session_files import FileSession, SessionsFile
from station.scoring import Scores, score
from station.scoring.competition import Combine, CompetitionRules, Overall, rank_overall
from station.scoring.display import counted
from station.scoring.entrants import DoubtKind, match_entrants
from station.scoring.handicaps import HandicapScheme, months_before
from station.scoring.strata import strata_under, stratum_for
from station.scoring.summary import Measure, Participant, SessionSummary, recognise, summarise


@dataclass(frozen=True)
class AskedConditions:
    """What is to be laid over the conditions that the files have."""

    grades: Sequence[ListedGrade] = ()
    rolling: bool = False
    """Whether handicaps come from the sessions before, a listed one standing in until there are enough."""
    ceilings: Sequence[Fraction] = ()
    basis: StrataBasis = StrataBasis.AVERAGE
    split_ties: bool = False


class FileSeries:
    """Some files' sessions in order, with who is who among their players."""

    def __init__(self, sessions: Sequence[FileSession], asked: AskedConditions) -> None:
        self._asked = asked
        listed = [grade.player for grade in asked.grades]
        self._people = recognise([*(_players(each.results) for each in sessions), listed])
        self._grades = {self._people[grade.player].identity: grade for grade in asked.grades}
        self._form: defaultdict[Hashable, list[tuple[datetime.date | None, Fraction]]] = defaultdict(list)
        self.sessions = []
        """With the conditions that were asked for."""
        for session in sessions:
            self.sessions.append(replace(session, results=self._with_conditions(session)))
            if asked.rolling:
                self._note_form(self._summary(0, session, score(session.results, session.options)))

    def scored(self) -> list[tuple[Results, Scores, SessionSummary]]:
        """Score every session, whose key is its place from 1. Raises `InputError` for an empty one."""
        scored = []
        for key, session in enumerate(self.sessions, 1):
            scores = score(session.results, session.options)
            if not (summary := self._summary(key, session, scores)).performances:
                raise InputError(f"{session.name}: there are no results to rank")
            scored.append((session.results, scores, summary))
        return scored

    def _summary(self, key: int, session: FileSession, scores: Scores) -> SessionSummary:
        results = session.results
        keys = {contestant: count for count, contestant in enumerate(results.contestants(), 1)}
        summary = summarise(key, replace(results, title=results.title or session.name), scores, keys)
        return summary.with_players({key: self._people_of(results, one) for one, key in keys.items()})

    def _people_of(self, results: Results, contestant: Contestant) -> list[Participant]:
        people = (self._people[player] for player in results.players_of(contestant))
        return list({one.identity: one for one in people}.values())

    def _note_form(self, summary: SessionSummary) -> None:
        for performance in summary.performances if summary.measure is Measure.PERCENTAGE else ():
            for one in performance.players:
                self._form[one.identity].append((summary.date, performance.score))

    def _with_conditions(self, session: FileSession) -> Results:
        asked, results, conditions = self._asked, session.results, session.results.conditions
        has_handicaps = asked.rolling or any(grade.handicap is not None for grade in asked.grades)
        if results.kind.has_matches and (has_handicaps or asked.ceilings):
            raise InputError(
                f"{session.name}: handicaps and strata are for ordinary pairs, not {results.kind.label}"
            )
        if not (has_handicaps or asked.ceilings or asked.split_ties):
            return results
        if has_handicaps and session.options.method is not Method.MATCHPOINTS:
            raise InputError(
                f"{session.name}: players' handicaps are percentages, and this is scored by IMPs"
            )
        people = {pair: self._people_of(results, pair) for pair in results.pairs()}
        if has_handicaps:
            handicaps = {pair: self._handicap(its, results.date) for pair, its in people.items()}
            conditions = replace(conditions, handicaps=handicaps)
        if asked.ceilings:
            conditions = self._stratified(conditions, people)
        if asked.split_ties:
            conditions = replace(conditions, split_down_to=EVERY_PLACE)
        return replace(results, conditions=conditions)

    def _handicap(self, people: Sequence[Participant], date: datetime.date | None) -> Fraction:
        scheme, figures = HandicapScheme(), []
        since = months_before(date, scheme.months) if date else datetime.date.min
        for one in people:
            rolling = scheme.rolling(
                [its for when, its in self._form[one.identity] if (when or since) >= since]
            )
            typed = grade.handicap if (grade := self._grades.get(one.identity)) else None
            figures.append((typed if rolling is None else rolling) or Fraction(0))
        return scheme.of_pair(figures)

    def _stratified(self, conditions: Conditions, people: Mapping[Pair, Sequence[Participant]]) -> Conditions:
        asked = self._asked
        holdings = {identity: grade.holding for identity, grade in self._grades.items()}
        if all(holding is None for holding in holdings.values()):
            raise InputError("strata need the players' masterpoints: give a list of them with --grades")
        lowest = {
            pair: stratum_for([holdings.get(one.identity) for one in its], asked.ceilings, asked.basis)
            for pair, its in people.items()
        }
        return replace(
            conditions, strata=strata_under(asked.ceilings), basis=asked.basis, lowest_stratum=lowest
        )


def _players(results: Results) -> Iterator[Player]:
    everybody: list[Contestant] = [*results.pairs(), *results.teams]
    return (player for one in everybody for player in results.players_of(one))


@dataclass(frozen=True)
class AskedRules:
    """What is to be laid over the rules that a file of several sessions states."""

    combine: Combine | None = None
    weights: Sequence[Fraction] = ()
    substitutes: bool = False
    split_ties: bool = False


def overall_of(
    files: Sequence[SessionsFile], summaries: Sequence[SessionSummary], asked: AskedRules
) -> Overall:
    """Rank the files' sessions as one competition. Raises `InputError`."""
    if asked.weights and len(asked.weights) != len(summaries):
        raise InputError(
            f"there are {counted(len(summaries), 'session')}, and {counted(len(asked.weights), 'weight')}"
        )
    if not all(asked.weights):
        raise InputError("a weight cannot be 0: leave that session's file out")
    alone = files[0] if len(files) == 1 else None
    rules = alone.rules(summaries) if alone else CompetitionRules()
    rules = replace(
        rules,
        combine=asked.combine or rules.combine,
        weights={each.key: weight for each, weight in zip(summaries, asked.weights, strict=False)}
        or rules.weights,
        split_down_to=EVERY_PLACE if asked.split_ties else rules.split_down_to,
    )
    settled = alone.settled(summaries) if alone else {}
    entries = match_entrants(summaries, settled, numbers_last=bool(alone), substitutes=asked.substitutes)
    return rank_overall(summaries, entries, rules)


def queries(overall: Overall, names: Sequence[str]) -> Iterator[str]:
    """Yield what should be checked about who is who. `names` are those of the sessions' files."""
    for session, name in zip(overall.sessions, names, strict=True):
        doubts = [doubt for doubt in overall.doubts if doubt.session is session]
        if unnamed := sum(doubt.kind is DoubtKind.BY_NUMBER for doubt in doubts):
            entries = counted(unnamed, "entry is", "entries are")
            yield f"{name}: names are lacking, so {entries} matched by number alone"
        for doubt in doubts:
            if doubt.kind is not DoubtKind.BY_NUMBER:
                yield f"{name}: {doubt.sentence} To join them, add --substitutes"
    if missing := sum(not overall.is_complete(row) for row in overall.ranking):
        yield f"{missing} of {len(overall.ranking)} entries missed a session, and are placed below the rest"
