"""A competition's or a ladder's standings, worked out again only when something that it counts has changed.

A session counts once its play has ended. Until then nothing of its results is read, so no standing can give
them away.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from station.print.ranking_lists import Bulletin, ladder_bulletin, overall_bulletin, session_text
from station.scoring.competition import Overall, rank_overall
from station.scoring.display import date_text
from station.scoring.entrants import match_entrants
from station.scoring.ladder import Ladder, rank_ladder
from station.scoring.summary import SessionSummary
from station.store.club_facts import MEMBERS_STREAM
from station.store.competition_facts import competition_stream
from station.store.session_facts import Phase, session_stream
from station.workflows.competitions.definition import Competition, linked_sessions, open_competition
from station.workflows.state.club import Club
from station.workflows.state.headings import SessionHeading
from station.workflows.state.summaries import with_guests_recognised


@dataclass(frozen=True)
class Standings:
    competition: Competition
    linked: Sequence[SessionHeading]
    """The oldest first."""
    summaries: Sequence[SessionSummary]
    """Of those whose play has ended, and that have a result."""

    @cached_property
    def overall(self) -> Overall:
        """A session that is scored unlike the first is left out, and named in `cautions`."""
        alike = [each for each in self.summaries if each.scoring == self.summaries[0].scoring]
        return rank_overall(alike, match_entrants(alike, self.competition.settled), self.competition.rules)

    @cached_property
    def ladder(self) -> Ladder:
        return rank_ladder(self.summaries, self.competition.ladder_rules)

    @cached_property
    def bulletin(self) -> Bulletin:
        return ladder_bulletin(self.ladder) if self.competition.is_ladder else overall_bulletin(self.overall)

    @cached_property
    def cautions(self) -> list[str]:
        """What the director should know before publishing, besides the doubts."""
        found = [
            f"{each.title}, {date_text(each.date)}, is in play, and will count once play has ended."
            for each in self.linked
            if each.phase is Phase.IN_PLAY
        ]
        for each in () if self.competition.is_ladder else self.summaries:
            if each.scoring != (usual := self.summaries[0].scoring):
                found.append(f"{session_text(each)}, is left out: it is {each.scoring}, and not {usual}.")
        return found

    @cached_property
    def is_final(self) -> bool:
        return all(each.phase is Phase.FINAL for each in self.linked)

    @cached_property
    def fingerprint(self) -> str:
        """What changes whenever a name, a place or a figure does."""
        figures: list[object]
        if self.competition.is_ladder:
            figures = [(rung.name, rung.place, rung.played, rung.score) for rung in self.ladder.rungs]
        else:
            figures = [
                (row.competitor.name, row.place, row.score, row.with_handicap, row.strata)
                for row in self.overall.ranking
            ]
        return hashlib.sha256(repr((self.competition.name, figures)).encode()).hexdigest()[:24]


def standings_of(club: Club, competition: Competition) -> Standings:
    linked = linked_sessions(club, competition)
    ended = (club.summaries.of(each.id) for each in linked if each.phase is not Phase.IN_PLAY)
    return Standings(
        competition, linked, with_guests_recognised([each for each in ended if each.performances])
    )


@dataclass(frozen=True)
class _KnownStandings:
    standings: Standings
    head: int
    """The newest fact that there was before they were worked out."""
    sessions: Sequence[SessionHeading]
    streams: frozenset[str]
    """Those that they were read from."""


class StandingsCache:
    """Keeps each competition's standings, so that opening it takes no longer for having more sessions."""

    def __init__(self, club: Club) -> None:
        self._club = club
        self._known: dict[int, _KnownStandings] = {}

    def of(self, competition_id: int) -> Standings:
        club, known = self._club, self._known.get(competition_id)
        head, sessions = club.journal.head(), club.sessions()
        if (
            known
            and known.sessions == sessions
            and known.streams.isdisjoint(club.journal.streams_since(known.head))
        ):
            return known.standings
        standings = standings_of(club, open_competition(club, competition_id))
        ended = (session_stream(each.id) for each in standings.linked if each.phase is not Phase.IN_PLAY)
        streams = frozenset((competition_stream(competition_id), MEMBERS_STREAM, *ended))
        self._known[competition_id] = _KnownStandings(standings, head, sessions, streams)
        return standings
