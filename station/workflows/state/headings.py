"""Every session's title, date and phase, for listing and finding sessions without opening them."""

import datetime
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from station.scoring.display import date_text
from station.store.journal import Journal, Record
from station.store.session_facts import Described, Phase, PhaseSet

_DATE_IN_DIGITS = re.compile(r"\d+([-/.]\d+){1,2}")


@dataclass(frozen=True)
class SessionHeading:
    id: int
    title: str
    date: datetime.date
    phase: Phase

    def matches(self, word: str) -> bool:
        """Return whether a word from `search_words` is the date, or begins a word of the date or title."""
        if _DATE_IN_DIGITS.fullmatch(word):
            return tuple(map(int, re.findall(r"\d+", word))) in self._dates or word in self.title
        return all(
            any(own == part if part.isdecimal() else own.startswith(part) for own in self._words)
            for part in _parts(word)
        )

    @cached_property
    def _words(self) -> list[str]:
        return _parts(
            " ".join(search_words(f"{self.title} {date_text(self.date, weekday=True)} {self.phase}"))
        )

    @cached_property
    def _dates(self) -> set[tuple[int, ...]]:
        """The date's numbers in each order that people type them."""
        day, month, year = self.date.day, self.date.month, self.date.year
        whole = {order for y in (year, year % 100) for order in ((day, month, y), (month, day, y))}
        return whole | {(year, month, day), (year, month), (month, year), (day, month), (month, day)}


def search_words(text: str) -> list[str]:
    """Split text into words without case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).split()


def _parts(word: str) -> list[str]:
    """Split at punctuation, and spell ``04`` and ``4th`` as ``4``."""
    return [re.sub(r"^0*(\d+)(st|nd|rd|th)?$", r"\1", part) for part in re.findall(r"\w+", word)]


def matching(headings: Iterable[SessionHeading], query: str) -> list[SessionHeading]:
    """Return the sessions that match every word, such as "tuesday march 2019" or "4/3/2019"."""
    words = search_words(query)
    return [heading for heading in headings if all(map(heading.matches, words))]


class Headings:
    """Reads all the headings once, and afterwards only those of sessions that have changed."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        # Replaced whole and never locked, since an action asks for it while it holds the journal's lock.
        self._known: tuple[int, Mapping[str, SessionHeading], list[SessionHeading]] | None = None

    def newest_first(self) -> list[SessionHeading]:
        """List the sessions by date, but for those that were discarded."""
        head, known = self._journal.head(), self._known
        if known and known[0] >= head:
            return known[2]
        headings = self._updated(*known[:2]) if known else self._read_all()
        if known and headings == known[1]:
            listed = known[2]
        else:
            listed = sorted(headings.values(), key=lambda heading: (heading.date, heading.id), reverse=True)
        self._known = head, headings, listed
        return listed

    def _read_all(self) -> dict[str, SessionHeading]:
        phases = {record.stream: record for record in self._journal.latest_of_each(PhaseSet)}
        return {
            record.stream: _heading(record, phases.get(record.stream))
            for record in self._journal.latest_of_each(Described)
            if not record.fact.discarded
        }

    def _updated(self, since: int, old: Mapping[str, SessionHeading]) -> dict[str, SessionHeading]:
        headings = dict(old)
        for stream in self._journal.streams_since(since):
            if any(isinstance(new.fact, Described | PhaseSet) for new in self._journal.read(stream, since)):
                headings.pop(stream, None)
                described = self._journal.latest(stream, Described)
                if described and not described.fact.discarded:
                    headings[stream] = _heading(described, self._journal.latest(stream, PhaseSet))
        return headings


def _heading(described: Record[Described], phase: Record[PhaseSet] | None) -> SessionHeading:
    fact = described.fact
    return SessionHeading(
        described.subject, fact.title, fact.date, phase.fact.phase if phase else Phase.IN_PLAY
    )
