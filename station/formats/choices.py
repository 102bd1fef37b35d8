"""What a person has said about a file that does not say it itself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from station.bridge import EventKind


@dataclass(frozen=True)
class Choices:
    """Whatever is left at its default, the reader works out."""

    alphabet: str = ""
    """One of `text.ALPHABETS`, for text that is not Unicode."""
    worksheet: str = ""
    headings_line: int | None = None
    """The line of a sheet that holds its headings, or 0 if it has none."""
    columns: tuple[str, ...] | None = None
    """The role of each of a sheet's columns. An empty role leaves the column out."""
    remembered: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The roles that were given to earlier sheets, by `Sheet.key`."""
    event: EventKind | None = None
    """What kind of event the lines are of. At teams a pair's number is then taken for its team's."""


NO_CHOICES = Choices()
