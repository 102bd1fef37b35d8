"""Remember how a person said that a file should be read, for the next one like it."""

import json

from station.formats.choices import Choices
from station.workflows.state.club import Club

_NOTE = "file-choices"
_MOST_LAYOUTS = 100


def remembered_choices(club: Club) -> Choices:
    """Return the alphabet that was chosen last, and the columns of each layout that has been named."""
    note = json.loads(club.journal.note(_NOTE) or "{}")
    return Choices(alphabet=note.get("alphabet", ""), remembered=note.get("columns", {}))


def remember(club: Club, alphabet: str, columns: dict[str, tuple[str, ...]]) -> None:
    """Keep an alphabet, and add the roles of some layouts by `Sheet.key`."""
    known = remembered_choices(club)
    if columns or alphabet != known.alphabet:
        older = [(key, roles) for key, roles in known.remembered.items() if key not in columns]
        layouts = dict([*older, *columns.items()][-_MOST_LAYOUTS:])
        club.journal.keep_note(_NOTE, json.dumps({"alphabet": alphabet, "columns": layouts}))
