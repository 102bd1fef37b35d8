"""What is shown of a file before it is stored, and what each kind of import must provide."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from station.formats.choices import Choices
from station.formats.csv.sheet import Sheet, SheetKind
from station.store.journal import By
from station.workflows.state.club import Club


@dataclass(frozen=True)
class ChosenFile:
    data: bytes
    name: str
    choices: Choices


@dataclass(frozen=True)
class Listing:
    """A table of what was understood. It never holds a hand or a lead."""

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]
    shows_results: bool = False


@dataclass(frozen=True)
class Stored:
    message: str
    subject: int = 0
    """The id of the session or the set that was made."""


@dataclass(frozen=True)
class Preview:
    summary: str
    """What accepting will do, in a sentence."""
    store: Callable[[By], Stored]
    listings: Sequence[Listing]
    warnings: Sequence[str] = ()
    doubts: Sequence[str] = ()
    """Reasons to think that this is the wrong file. It is then stored only if a person is sure."""
    twin: int | None = None
    """The session that already holds these results."""
    is_in_play: bool = False
    """Whether the file is of a session still in play, other than the one that it is being read into."""


class Purpose(Protocol):
    """One kind of import."""

    @property
    def verb(self) -> str:
        """The words on the button that accepts, such as "Add the members"."""

    @property
    def sheet_kind(self) -> SheetKind | None:
        """What a spreadsheet would hold, or None if the file has no columns or names to choose."""

    def sheet(self, file: ChosenFile) -> Sheet | None:
        """Return the file as a sheet, if it has columns to name. Raises `InputError`."""

    def preview(self, club: Club, file: ChosenFile) -> Preview:
        """Read the file, storing nothing. Raises `StationError`."""
