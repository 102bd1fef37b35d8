"""Files that wait to be accepted. They are held in memory only, so a restart forgets them."""

import secrets
import threading
from contextlib import suppress
from dataclasses import dataclass, replace

from station.errors import ConflictError, InputError, NotFoundError, StationError
from station.formats.csv.sheet import Sheet
from station.formats.text import ALPHABETS, spellings
from station.store.journal import By
from station.workflows.play.remembered_choices import remember, remembered_choices
from station.workflows.state.club import Club
from station.workflows.uploads.preview import ChosenFile, Preview, Purpose, Stored

_MOST_WAITING = 4


@dataclass(frozen=True)
class FileView:
    """A file as its present choices read it."""

    sheet: Sheet | None
    spellings: dict[str, str]
    """Some of its words in each alphabet, if that is in doubt."""
    preview: Preview | None
    refusal: str = ""


@dataclass
class Upload:
    id: str
    purpose: Purpose
    file: ChosenFile
    came_from: str
    goes_to: str
    """Where the person is sent once it is stored. ``{}`` stands for `Stored.subject`."""
    revision: int = 0
    """Counts the changes of choice, so that only what was shown can be accepted."""
    stored: Stored | None = None

    def sheet(self) -> Sheet | None:
        with suppress(InputError):  # The preview gives the same refusal, with the file's name.
            return self.purpose.sheet(self.file)
        return None

    def view(self, club: Club) -> FileView:
        letters = spellings(self.file.data) if self.purpose.sheet_kind else {}
        try:
            return FileView(self.sheet(), letters, self.purpose.preview(club, self.file))
        except StationError as error:
            return FileView(self.sheet(), letters, None, str(error))


class Uploads:
    """The last few files that were chosen. Safe to share between threads."""

    def __init__(self, club: Club) -> None:
        self._club = club
        self._waiting: dict[str, Upload] = {}
        self._lock = threading.RLock()

    def add(self, purpose: Purpose, data: bytes, name: str, came_from: str, goes_to: str) -> Upload:
        """Hold a file for its preview. Raises `StationError` if no choice could make it readable."""
        choices = remembered_choices(self._club)
        if choices.alphabet and choices.alphabet not in spellings(data):
            choices = replace(choices, alphabet="")
        upload = Upload(secrets.token_hex(8), purpose, ChosenFile(data, name, choices), came_from, goes_to)
        has_columns = (sheet := upload.sheet()) and sheet.width
        if not (has_columns or (purpose.sheet_kind and spellings(data))):
            purpose.preview(self._club, upload.file)
        with self._lock:
            self._waiting = dict([*self._waiting.items(), (upload.id, upload)][-_MOST_WAITING:])
        return upload

    def get(self, upload_id: str) -> Upload:
        if upload := self._waiting.get(upload_id):
            return upload
        raise NotFoundError("That file is no longer waiting to be checked. Choose it again.")

    def choose(
        self, upload_id: str, alphabet: str, worksheet: str, headings_line: int, roles: dict[int, str]
    ) -> None:
        """Change how a file is read. Another worksheet or row of headings starts the columns afresh."""
        if alphabet not in ALPHABETS:
            raise InputError("Choose one of the alphabets that are listed.")
        with self._lock:
            upload = self.get(upload_id)
            sheet, kind = upload.sheet(), upload.purpose.sheet_kind
            choices = replace(upload.file.choices, alphabet=alphabet)
            if sheet and kind:
                columns = tuple(roles.get(column, "") for column in range(len(sheet.roles)))
                if not set(columns) <= {"", *kind.roles, *sheet.roles}:
                    raise InputError("Name each column from the list above it.")
                if worksheet not in ("", sheet.worksheet):
                    choices = replace(choices, worksheet=worksheet, headings_line=None, columns=None)
                elif headings_line != (sheet.headings.line if sheet.headings else 0):
                    choices = replace(choices, headings_line=headings_line, columns=None)
                elif columns != sheet.roles:
                    choices = replace(choices, columns=columns)
            upload.file = replace(upload.file, choices=choices)
            upload.revision += 1

    def accept(self, upload_id: str, by: By, revision: int, *, sure: bool) -> Stored:
        """Store a file as it was shown, and remember the choices. Accepting it again stores nothing more."""
        with self._lock:
            upload = self.get(upload_id)
            if upload.stored:
                return upload.stored
            if revision != upload.revision:
                raise ConflictError(
                    "The choices have changed since this was shown. Look again, and then accept."
                )
            preview = upload.purpose.preview(self._club, upload.file)
            if preview.doubts and not sure:
                raise ConflictError(f"{preview.doubts[0]} To go on, tick that you have checked the file.")
            self._remember(upload)  # First, since a followed file is read again by what is remembered.
            upload.stored = preview.store(by)
            upload.file = replace(upload.file, data=b"")
            return upload.stored

    def _remember(self, upload: Upload) -> None:
        choices, sheet = upload.file.choices, upload.sheet()
        was_named = choices.columns is not None or choices.headings_line is not None
        alphabet = (choices if spellings(upload.file.data) else remembered_choices(self._club)).alphabet
        remember(self._club, alphabet, {sheet.key: sheet.roles} if sheet and was_named else {})
