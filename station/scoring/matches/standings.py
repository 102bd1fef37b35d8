"""The ranking of teams, or of the pairs in a Swiss."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from station.bridge import Contestant
from station.scoring.display import place_text
from station.scoring.matches.scored import MatchSide, ScoredMatch
from station.scoring.matches.ties import play_record
from station.scoring.places import best_first, places
from station.scoring.ties import TieSplit, split_ties, tests_of_play


@dataclass(frozen=True, slots=True)
class MatchStanding:
    contestant: Contestant
    place: int
    tied: bool
    total: Fraction
    """From its matches and byes, with its carry-over and less its fines."""
    played: int
    """Its matches that have a score, finished or not."""
    wins: int
    draws: int
    net: Fraction
    boards: int
    """Those on which it has a score, or the length of each match that is known only by its totals."""
    fines: Fraction
    carry_over: Fraction
    opponents: tuple[Contestant, ...]
    """In every match that it is down to play, by round."""
    split: TieSplit[Contestant] | None = None
    """How its tie was decided, if ties are split."""

    @property
    def split_by(self) -> str:
        """The step that decided its tie, in words."""
        return self.split.step.label if self.split and self.split.step else ""

    @property
    def place_label(self) -> str:
        return place_text(self.place, self.tied)


@dataclass(frozen=True, slots=True)
class Ledger:
    """Everything that a ranking of contestants is added up from."""

    contestants: Sequence[Contestant]
    matches: Sequence[ScoredMatch]
    byes: Sequence[tuple[int, Contestant, Fraction]]
    """Each a round, a contestant and its score."""
    fines: Mapping[Contestant, Fraction]
    carry_overs: Mapping[Contestant, Fraction]
    by_vps: bool
    by_net: bool
    """Without victory points, whether it is the net that counts, or the points won."""
    split_ties: bool

    def until(self, round: int) -> "Ledger":
        """Keep only the matches and byes that end by this round."""
        matches = [each for each in self.matches if max(each.match.rounds) <= round]
        return replace(self, matches=matches, byes=[bye for bye in self.byes if bye[0] <= round])

    def worth(self, side: MatchSide) -> Fraction:
        """Return what one side of a match adds to its total."""
        if self.by_vps:
            return side.vps or Fraction()
        return side.net if self.by_net else side.points

    def ranking(self) -> tuple[MatchStanding, ...]:
        played: dict[Contestant, list[ScoredMatch]] = {one: [] for one in self.contestants}
        for each in self.matches:
            for one in each.match.contestants:
                played.setdefault(one, []).append(each)
        rows = best_first((self._unplaced(one, its) for one, its in played.items()), lambda row: row.total)
        placed = places([row.total for row in rows], [None] * len(rows))
        rows = [replace(row, place=place, tied=tied) for row, (place, tied) in zip(rows, placed, strict=True)]
        return self._with_ties_split(rows, played) if self.split_ties else tuple(rows)

    def _unplaced(self, one: Contestant, matches: Sequence[ScoredMatch]) -> MatchStanding:
        started = [each for each in matches if each.started]
        sides = [each.sides(one) for each in started]
        leads = [self.worth(own) - self.worth(other) for own, other in sides]
        fines, carry_over = self.fines.get(one, Fraction()), self.carry_overs.get(one, Fraction())
        byes = sum(score for _, contestant, score in self.byes if contestant == one)
        return MatchStanding(
            one,
            place=0,
            tied=False,
            total=sum(self.worth(own) for own, _ in sides) + byes + carry_over - fines,
            played=len(started),
            wins=sum(lead > 0 for lead in leads),
            draws=leads.count(Fraction()),
            net=sum((own.net for own, _ in sides), Fraction()),
            boards=sum(map(_boards_scored, started)),
            fines=fines,
            carry_over=carry_over,
            opponents=tuple(each.match.opponent_of(one) for each in matches),
        )

    def _with_ties_split(
        self, rows: Sequence[MatchStanding], played: Mapping[Contestant, Sequence[ScoredMatch]]
    ) -> tuple[MatchStanding, ...]:
        by_contestant = {row.contestant: row for row in rows}
        records = {one: play_record(one, its, self.worth) for one, its in played.items()}
        tests = tests_of_play(records, {row.contestant: row.total for row in rows})
        placed, splits = split_ties([(row.contestant, row.place) for row in rows], tests, len(rows))
        last_split = {one: split for split in splits for one in split.tied}
        return tuple(
            replace(by_contestant[one], place=place, tied=tied, split=last_split.get(one))
            for one, (place, tied) in placed.items()
        )


def _boards_scored(scored: ScoredMatch) -> int:
    if scored.from_totals:
        return scored.match.length or len(scored.match.boards)
    return sum(board.home is not None for board in scored.boards)
