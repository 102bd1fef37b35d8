"""A scored event, arranged for reading. The printed sheets and the results page both show this."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from station.bridge import Method, Pair, Results, Side
from station.print.match_report import MatchReport
from station.print.wording import contract_text, lead_text, pair_text, phrases, score_text
from station.scoring import (
    OPTION_WORDING,
    Rule,
    ScoredLine,
    Scores,
    SitOuts,
    Standing,
    percentage_text,
    points_text,
)
from station.scoring.display import date_text

_FIELDS = {Side.NS: "North-South", Side.EW: "East-West", None: "Ranking"}
_USUAL_RULES = (Rule.MATCHPOINTS, Rule.BUTLER, Rule.CROSS_IMPS, Rule.NOT_PLAYED)


@dataclass(frozen=True, slots=True)
class Entry:
    """One line of a scorecard: a traveller line as one of its pairs sees it."""

    board: int
    sat: Side
    opponents: Pair
    contract: str
    lead: str
    score: str
    points: str
    percentage: str
    note: str


@dataclass(frozen=True, slots=True)
class Group:
    """The lines of one board that were compared with each other, N-S's best first."""

    caption: str
    lines: list[ScoredLine]
    usual_rules: str

    def note(self, scored: ScoredLine) -> str:
        """Name the rules that gave a line's figures, unless the caption already does."""
        return "" if _rules(scored) == self.usual_rules else _rules(scored)

    def workings(self) -> list[tuple[str, str]]:
        """List each different explanation of a figure, with the pairs that it applies to."""
        pairs: defaultdict[tuple[Side, str], list[str]] = defaultdict(list)
        for side, lines in ((Side.NS, self.lines), (Side.EW, self.lines[::-1])):
            for scored in lines:
                pairs[side, scored.explain(side)].append(pair_text(scored.line.pair(side), side))
        return [(f"{side.label} {', '.join(names)}", working) for (side, working), names in pairs.items()]


@dataclass(frozen=True)
class SessionReport:
    results: Results
    scores: Scores

    @property
    def title(self) -> str:
        return self.results.title or "Results"

    @property
    def occasion(self) -> str:
        """The club and the date, as far as they are known."""
        date = self.results.date
        return phrases(self.results.club, date and date_text(date, weekday=True))

    @cached_property
    def matches(self) -> MatchReport | None:
        """The ranking that counts at teams and in a Swiss, where the rest of this compares the pairs."""
        return MatchReport(self.results, self.scores) if self.scores.matches else None

    @property
    def method(self) -> str:
        if self.matches:
            return self.matches.method
        return OPTION_WORDING["method"].choices[self.scores.options.method].label

    @property
    def at_matchpoints(self) -> bool:
        return self.scores.options.method is Method.MATCHPOINTS

    @property
    def unit(self) -> str:
        return "Points" if self.at_matchpoints else "IMPs"

    @cached_property
    def has_sections(self) -> bool:
        return len({standing.pair.section for standing in self.scores.ranking}) > 1

    @cached_property
    def has_leads(self) -> bool:
        return any(lead_text(scored.line.outcome) for scored in self.scores.lines)

    @property
    def masterpoint_unit(self) -> str:
        """What the awards are called. It is empty if nobody has one."""
        awarded = self.scores.masterpoints
        return awarded.scale.unit if awarded and awarded.points and not self.matches else ""

    def masterpoints(self, standing: Standing) -> str:
        return points_text(self.scores.masterpoints_of(standing.pair))

    def points(self, points: Fraction | None) -> str:
        return points_text(points, signed=not self.at_matchpoints)

    def total(self, standing: Standing) -> str:
        return points_text(standing.total, signed=not self.at_matchpoints, trim=False)

    def percentage(self, standing: Standing) -> str:
        return percentage_text(standing.percentage)

    def fields(self) -> dict[str, list[Standing]]:
        """Return the ranking's lists, by heading."""
        if self.matches:
            compared = len(self.results.teams) > 2 and self.scores.ranking
            return {"The pairs, compared across the field": list(self.scores.ranking)} if compared else {}
        return {_FIELDS[side]: standings for side, standings in self.scores.fields().items()}

    def footnotes(self) -> list[str]:
        """List the notes that explain the totals."""
        if self.matches:
            return self.matches.footnotes()
        notes = []
        boards = {standing.boards for standing in self.scores.ranking}
        if len(boards) > 1 and self.scores.options.sit_outs is not SitOuts.UNSCALED:
            notes.append("The total of a pair that played fewer boards is scaled up.")
        notes += [
            f"Pair {each.pair.label}: {self._fined(each)}." for each in self.scores.ranking if each.fines
        ]
        if awarded := self.scores.masterpoints:
            if awarded.points:
                notes.append(f"{awarded.scale.unit} are for each player, on the {awarded.scale.label}.")
            notes += awarded.withheld
        if self.scores.unranked:
            notes.append(f"No results yet for: {', '.join(pair.label for pair in self.scores.unranked)}.")
        return notes

    def standings_by_pair(self) -> list[Standing]:
        return sorted(self.scores.ranking, key=lambda standing: standing.pair.order)

    def summary(self, standing: Standing) -> str:
        """Sum up a pair's result, such as ``Place 2 of 7 N-S · 55.20% · 132.48 points``."""
        field = (
            f"{len(self.scores.fields()[standing.field])} {standing.field.label if standing.field else ''}"
        )
        return phrases(
            f"Place {standing.place_label} of {field.strip()}",
            self.at_matchpoints and f"{self.percentage(standing)}%",
            self._amount(self.total(standing)),
            self._scaling(standing),
            standing.fines and self._fined(standing),
            self.masterpoints(standing) and f"{self.masterpoints(standing)} {self.masterpoint_unit} each",
        )

    def scorecard(self, pair: Pair) -> list[Entry]:
        return [self._entry(scored, side) for scored, side in self._played[pair]]

    def travellers(self) -> dict[int, list[Group]]:
        """Return every board that has a result or a hand record, in order."""
        boards: dict[int, dict[tuple[str, int], list[ScoredLine]]] = {n: {} for n in self.results.boards}
        for scored in self.scores.lines:
            line = scored.line
            section = line.section if self.scores.options.separate_sections else ""
            boards.setdefault(line.board, {}).setdefault((section, line.group), []).append(scored)
        return {
            number: [_group(*key, groups[key], number in self._fouled) for key in sorted(groups)]
            for number, groups in sorted(boards.items())
        }

    def _amount(self, figure: str) -> str:
        return f"{figure} {'points' if self.at_matchpoints else 'IMPs'}"

    def _fined(self, standing: Standing) -> str:
        change = "deducted" if standing.fines > 0 else "added"
        return f"{self._amount(points_text(abs(standing.fines)))} {change}"

    def _scaling(self, standing: Standing) -> str:
        won = sum(scored.points(side) or 0 for scored, side in self._played[standing.pair])
        if won == standing.total + standing.fines:
            return ""
        return f"scaled from {self.points(Fraction(won))} on {standing.boards} boards"

    def _entry(self, scored: ScoredLine, side: Side) -> Entry:
        line = scored.line
        return Entry(
            board=line.board,
            sat=side,
            opponents=line.pair(side.other),
            contract=contract_text(line.outcome, side),
            lead=lead_text(line.outcome),
            score=score_text(line.outcome, side),
            points=self.points(scored.points(side)),
            percentage=percentage_text(scored.percentage(side), 0),
            note=", ".join(filter(None, ("Fouled" * (line.board in self._fouled), _rule(scored, side)))),
        )

    @cached_property
    def _fouled(self) -> set[int]:
        groups = {(scored.line.board, scored.line.group) for scored in self.scores.lines}
        return {board for board, group in groups if group}

    @cached_property
    def _played(self) -> dict[Pair, list[tuple[ScoredLine, Side]]]:
        return defaultdict(list, self.scores.scorecards())


def _group(section: str, group: int, lines: list[ScoredLine], fouled: bool) -> Group:
    datum = next((scored.datum for scored in lines if scored.datum is not None), None)
    [(usual_rules, _)] = Counter(map(_rules, lines)).most_common(1)
    caption = phrases(
        section and f"Section {section}",
        fouled
        and (f"Fouled board: group {group}, other cards" if group else "Fouled board: the recorded deal"),
        datum is not None and f"Datum {datum:+} for N-S",
        usual_rules and f"Rule: {usual_rules}",
    )
    best_first = sorted(lines, key=lambda each: (each.ns is None, -(each.points_ns or 0), each.line.ns.order))
    return Group(caption, best_first, usual_rules)


def _rule(scored: ScoredLine, side: Side) -> str:
    """Name the rule that gave a figure, unless it is simply the event's method."""
    return "" if scored.rule(side) in _USUAL_RULES else scored.rule(side).label


def _rules(scored: ScoredLine) -> str:
    return " / ".join(dict.fromkeys(filter(None, (_rule(scored, side) for side in Side))))
