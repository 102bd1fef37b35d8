"""Each past session's summary, scored once and kept in the database until the session changes.

What is kept lacks the pairs' names, since those follow the list of members. They are added on asking.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from typing import TYPE_CHECKING

from pydantic import BaseModel, ConfigDict, ValidationError

from station.bridge import Contestant, Pair, Player, Team
from station.errors import StorageError
from station.scoring.summary import Participant, SessionSummary, identity_of, recognise, summarise
from station.store.session_facts import PairNamed, session_stream
from station.workflows.state.members import MemberList, Person
from station.workflows.state.session import Session

if TYPE_CHECKING:
    from station.workflows.state.club import Club


class _KeptSummary(BaseModel):
    model_config = ConfigDict(defer_build=True)

    scored_by: str
    """The version of the station, since a later one may correct a score."""
    as_of: int
    summary: SessionSummary
    named: dict[int, list[int]]
    """The ids of the pairs whose players make up each contestant."""
    others: dict[int, tuple[Player, ...]]
    """A team's players who are in none of its pairs."""


@dataclass(frozen=True)
class _KnownSummary:
    mark: int
    members: MemberList
    kept: _KeptSummary
    summary: SessionSummary


class Summaries:
    """Safe to share between threads: at worst, two of them score the same session."""

    def __init__(self, club: Club) -> None:
        self._club = club
        self._known: dict[int, _KnownSummary] = {}

    def of(self, session_id: int) -> SessionSummary:
        """Return a session's summary with its players. It tells of results, so ask only after play."""
        club, known = self._club, self._known.get(session_id)
        mark, members = club.journal.mark(session_stream(session_id)), club.members()
        if known and known.mark == mark and known.members is members:
            return known.summary
        kept = (
            known.kept
            if known and known.mark == mark
            else self._stored(session_id) or self._score(session_id)
        )
        namings = club.namings().get(session_id, {})
        people = {
            key: [
                one for pair_id in pair_ids if pair_id in namings for one in members.people(namings[pair_id])
            ]
            for key, pair_ids in kept.named.items()
        }
        for key, others in kept.others.items():
            people[key] += members.listed_at(kept.as_of, others)
        summary = kept.summary.with_players({key: _participants(its, members) for key, its in people.items()})
        self._known[session_id] = _KnownSummary(mark, members, kept, summary)
        return summary

    def _stored(self, session_id: int) -> _KeptSummary | None:
        journal = self._club.journal
        try:
            kept = _KeptSummary.model_validate_json(journal.note(f"summary/{session_id}") or "")
        except ValidationError:
            return None
        is_stale = kept.scored_by != _version() or journal.read(session_stream(session_id), after=kept.as_of)
        return None if is_stale else kept

    def _score(self, session_id: int) -> _KeptSummary:
        kept = _summarised(self._club.session(session_id))
        with suppress(StorageError):  # On a full disk it is only scored again after a restart.
            self._club.journal.keep_note(f"summary/{session_id}", kept.model_dump_json())
        return kept


def _participants(people: Sequence[Person], members: MemberList) -> tuple[Participant, ...]:
    """A member is known by their id, even under another name if the number is theirs."""

    def participant(person: Person) -> Participant:
        holder = None if person.member else members.numbered(person.player.member_number)
        return Participant(
            person.member or (holder and holder.id) or identity_of(person.player), person.player
        )

    return tuple(dict.fromkeys(map(participant, people)))


def _is_guest(one: Participant) -> bool:
    return not isinstance(one.identity, int)


def with_guests_recognised(summaries: Sequence[SessionSummary]) -> list[SessionSummary]:
    """Match those who are not members from session to session, as the players of files are matched."""
    guests = [[one for each in s.performances for one in each.players if _is_guest(one)] for s in summaries]
    known = recognise([one.player for one in its] for its in guests)

    def recognised(summary: SessionSummary) -> SessionSummary:
        return summary.with_players(
            {
                each.key: [known[one.player] if _is_guest(one) else one for one in each.players]
                for each in summary.performances
            }
        )

    return [
        summary if all(known[one.player] == one for one in its) else recognised(summary)
        for summary, its in zip(summaries, guests, strict=True)
    ]


def contestant_keys(session: Session) -> dict[Contestant, int]:
    """Name each contestant by its first pair's id. One that a file lists with no pair is counted from -1."""
    keys = {}
    for count, contestant in enumerate(session.results.contestants(), 1):
        ids = (session.pair_ids[pair] for pair in _pairs_of(contestant) if pair in session.pair_ids)
        keys[contestant] = min(ids, default=-count)
    return keys


def _pairs_of(contestant: Contestant) -> tuple[Pair, ...]:
    return contestant.pairs if isinstance(contestant, Team) else (contestant,)


def _summarised(session: Session) -> _KeptSummary:
    named_as = {session.roster[fact.pair]: fact.pair for fact in session.every(PairNamed)}
    keys = contestant_keys(session)
    return _KeptSummary(
        scored_by=_version(),
        as_of=session.seq,
        summary=summarise(session.id, session.results, session.scores, keys),
        named={key: [named_as[p] for p in _pairs_of(one) if p in named_as] for one, key in keys.items()},
        others={keys[team]: team.others for team in session.results.teams if team.others},
    )


@cache
def _version() -> str:
    try:
        return version("bridge-station")
    except PackageNotFoundError:  # Run from a checkout that was never installed.
        return ""
