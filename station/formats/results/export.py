"""Prepare an event for writing: how each pair is spelt, and the notes that make it read back exactly."""

from collections import Counter
from collections.abc import Callable, Iterator

from station.bridge import Adjusted, Assigned, Pair, Player, Results, Side, TravellerLine
from station.formats.results.conditions import condition_notes, pair_grades
from station.formats.results.draft import MOST_PLAYERS, is_nobody
from station.formats.results.field import Entrant, Field, Meeting
from station.formats.results.match_notes import match_notes
from station.formats.results.notes import Note
from station.formats.results.outcomes import award_text
from station.formats.text import one_line
from station.scoring import Scores, ScoringOptions

_Place = tuple[str, Side | None]
"""A section and a direction in which a pair is found."""

_STYLES: tuple[Callable[[Pair], str], ...] = (
    lambda pair: pair.number,
    lambda pair: f"{pair.number}{pair.side or ''}",
    lambda pair: f"{pair.section}{pair.number}{pair.side or ''}",
)


class Export:
    """An event with its pairs spelt as one format needs.

    `by_direction` says whether the format lets N-S 3 and E-W 3 both be spelt 3, and `lists_pairs` whether it
    has a list of the pairs apart from the travellers.
    """

    def __init__(self, results: Results, scores: Scores, *, by_direction: bool, lists_pairs: bool) -> None:
        self.results, self.scores = results, scores
        self.standings = {standing.pair: standing for standing in scores.ranking}
        self.pairs = results.pairs()
        self.grades = pair_grades(results.conditions, scores)
        self._listed = self.pairs if lists_pairs else []
        self._places: dict[Pair, set[_Place]] = {pair: set() for pair in self.pairs}
        for pair in self._listed:
            self._places[pair].add((pair.section, pair.side))
        for line in results.lines:
            for side in Side:
                self._places[line.pair(side)].add((line.section, side))
        if results.kind.has_matches:
            # A pair may sit anywhere, and be in a match before it has a line.
            self._places = {pair: {("", None)} for pair in {*self.pairs, *results.contestants_by_pair()}}
            self.pairs = sorted(self._places, key=lambda pair: pair.order)
        self.spellings = self._spell(by_direction)

    @property
    def winners(self) -> int:
        return 2 if any(pair.side for pair in self.pairs) else 1

    def players(self, pair: Pair) -> list[Player]:
        listed = self.results.players.get(pair, ())[:MOST_PLAYERS]
        return [Player(one_line(player.name), one_line(player.member_number)) for player in listed]

    @property
    def most_players(self) -> int:
        return max((len(self.players(pair)) for pair in self.pairs), default=0)

    def notes(self, *extra: Note, lists_teams: bool = False, **event: str) -> list[Note]:
        """Return the notes that every format needs, with this format's `extra` ones.

        A format that `lists_teams` has its own place for their names and their reserves.
        """
        meetings = Counter((line.board, line.ns, line.ew) for line in self.results.lines)
        usual = ScoringOptions().as_dict()
        chosen = {
            key: str(value) for key, value in self.scores.options.as_dict().items() if value != usual.get(key)
        }
        fines = [
            {
                "note": "fine",
                **_identity(fine.pair),
                "amount": str(fine.amount),
                "reason": one_line(fine.reason),
            }
            for fine in self.results.fines
        ]
        conditions = [
            note | (_identity(pair) if pair else {})
            for note, pair in condition_notes(self.results.conditions)
        ]
        who = self._pair_notes()
        if self.results.kind.has_matches:
            who = match_notes(self.results, self.spellings, with_names=not lists_teams)
        others = [{"note": "options", **chosen}, *fines, *conditions, *who, *extra]
        about = {
            "note": "event",
            "notes": str(1 + len(others)),
            "method": self.scores.options.method.value,
            "winners": str(self.winners),
            "replays": "yes" if len(meetings) < len(self.results.lines) else "",
        }
        return [about | {key: one_line(value) for key, value in event.items()}, *others]

    def _spell(self, by_direction: bool) -> dict[Pair, str]:
        """Choose the plainest spelling by which no two pairs can be confused."""
        for style in _STYLES:
            spellings = {pair: one_line(style(pair)) for pair in self.pairs}
            uses = Counter(
                use
                for pair, places in self._places.items()
                for use in {(spellings[pair], at, side if by_direction else None) for at, side in places}
            )
            if max(uses.values(), default=1) == 1 and not any(map(is_nobody, spellings.values())):
                return spellings
        return {pair: str(count) for count, pair in enumerate(self.pairs, 1)}

    def _pair_notes(self) -> Iterator[Note]:
        """Yield a note wherever a reader would otherwise take a pair for another."""
        spelt = self.spellings
        reader = Field(
            [
                Meeting(ln.section, ln.board, spelt[ln.ns], spelt[ln.ew], ln.round)
                for ln in self.results.lines
            ],
            [Entrant(spelt[pair], pair.section, pair.side) for pair in self._listed],
            self.winners,
        )
        for pair, places in self._places.items():
            for section, side in sorted(places, key=str):
                if reader.pair(section, spelt[pair], side) != pair:
                    found = {"written": spelt[pair], "in": section, "sitting": side or ""}
                    yield {"note": "pair", **found, **_identity(pair)}


def particulars(line: TravellerLine) -> dict[str, str]:
    """Return what a line holds besides its pairs and its table result. What is usual or unknown is empty."""
    adjusted = line.outcome if isinstance(line.outcome, Adjusted) else None
    return {
        "table": str(line.table or ""),
        "round": str(line.round or ""),
        "copy": "" if line.copy == 1 else str(line.copy),
        "group": str(line.group or ""),
        "ns_award": award_text(adjusted.ns) if adjusted else "",
        "ew_award": award_text(adjusted.ew) if adjusted else "",
    }


def likeliest_score(award: Assigned) -> int:
    """Return a weighted score's likeliest part, for programs that know no weighted scores."""
    return max(award.parts, key=lambda part: part[0])[1]


def _identity(pair: Pair) -> dict[str, str]:
    return {"number": pair.number, "side": pair.side or "", "section": pair.section}
