"""Read results files as the sessions of one competition: several files, or one that holds them all."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from station.bridge import Results
from station.errors import InputError
from station.formats.choices import NO_CHOICES, Choices
from station.formats.csv import traveller_sheet
from station.formats.csv.rows import SheetRow
from station.formats.csv.sheet import Sheet
from station.formats.csv.traveller_rows import board_title
from station.formats.results.pbn_sessions import cut_at_sessions
from station.formats.results.usebio_sessions import StatedRules, cut_into_sessions
from station.formats.results_files import pbn_in, read_with_options, traveller_sheet_in
from station.formats.values import as_integer, at, quoted, squeezed
from station.scoring import ScoringOptions
from station.scoring.competition import CompetitionRules
from station.scoring.entrants import Attendance
from station.scoring.summary import SessionSummary

_SESSION_TAG = re.compile(
    rb"<\0?(?:\w{1,20}:)?" + rb"\0?".join(bytes([c]) for c in b"SESSION") + rb"\0?[\s>]", re.I
)
"""In UTF-16 too. Counting these spares parsing the usual file twice."""


@dataclass(frozen=True, slots=True)
class FileSession:
    name: str
    """The file's, with the session's if it holds several."""
    results: Results
    options: ScoringOptions


@dataclass(frozen=True, slots=True)
class SessionsFile:
    title: str
    sessions: tuple[FileSession, ...]
    stated: StatedRules = field(default_factory=StatedRules)

    def settled(self, summaries: Sequence[SessionSummary]) -> dict[Attendance, Attendance | None]:
        """Say who continues which entry, if the station wrote the file. `summaries` are of its sessions."""
        first = _first_attendances(summaries)
        return {
            Attendance(session.key, each.key): None
            if (entry := first[each.pair.number]).session == session.key
            else entry
            for session in (summaries if self.stated.is_stated else ())
            for each in session.performances
        }

    def rules(self, summaries: Sequence[SessionSummary]) -> CompetitionRules:
        stated, first = self.stated, _first_attendances(summaries)
        return CompetitionRules(
            stated.combine,
            {
                each.key: stated.weights[count]
                for count, each in enumerate(summaries, 1)
                if count in stated.weights
            },
            {first[entry]: amount for entry, amount in stated.carry_overs.items() if entry in first},
            stated.split_down_to,
            tuple(tuple(first[entry] for entry in lot if entry in first) for lot in stated.lots.values()),
        )


def _first_attendances(summaries: Sequence[SessionSummary]) -> dict[str, Attendance]:
    return {
        each.pair.number: Attendance(session.key, each.key)
        for session in reversed(summaries)
        for each in session.performances
    }


def read_sessions(data: bytes, name: str, choices: Choices = NO_CHOICES) -> SessionsFile:
    """Read every session of a file, which for most is one. Raises `InputError` as `read_results` does."""
    if several := several_sessions(data, name, choices):
        return several
    results, options = read_with_options(data, name, choices)
    return SessionsFile(results.title, (FileSession(name, results, options),))


def several_sessions(data: bytes, name: str, choices: Choices = NO_CHOICES) -> SessionsFile | None:
    """Read USEBIO with several SESSION elements, joined PBN files, or a sheet whose Session column differs.

    Return None for any other file.
    """
    if len(_SESSION_TAG.findall(data)) > 1:
        with at(name):
            cut = cut_into_sessions(data, choices.alphabet)
        if cut:
            named = {f"{name}, {part}": alone for part, alone in cut.sessions.items()}
            return SessionsFile(cut.title, _read_each(named), cut.rules)
    try:
        texts = cut_at_sessions(pbn := pbn_in(data, choices))
        sheet = None if pbn else traveller_sheet_in(data, choices)
    except InputError:
        return None  # Reading it as one session says what is wrong.
    if len(texts) > 1 and not choices.event:
        named = {f"{name}, session {count}": text.encode() for count, text in enumerate(texts, 1)}
        return SessionsFile("", _read_each(named))
    with at(name):
        parts = _by_session(sheet) if sheet and "session" in sheet.roles else {}
    return SessionsFile("", tuple(_sheet_sessions(name, parts))) if len(parts) > 1 else None


def _read_each(files: Mapping[str, bytes]) -> tuple[FileSession, ...]:
    return tuple(FileSession(name, *read_with_options(data, name)) for name, data in files.items())


def _by_session(sheet: Sheet) -> dict[str, Sheet]:
    """Part the rows. A session may be written once for the rows under it. A board's title is in all."""
    column = sheet.roles.index("session")
    written = {row.line: label for row in sheet.rows if (label := _label(row, column))}
    odd = [line for line, label in written.items() if not label.isdecimal()]
    if 0 < len(odd) < len(written) / 2:
        raise InputError(
            f"line {odd[0]}: the session is {quoted(written[odd[0]])}, where others have a number"
        )
    labelled: list[tuple[str | None, SheetRow]] = []
    label = next(iter(written.values()), "")
    for row in sheet.rows:
        label = written.get(row.line, label)
        labelled.append((None if board_title(row) else label, row))
    labels, roles = dict.fromkeys(written.values()), tuple(role * (role != "session") for role in sheet.roles)
    return {
        label: replace(sheet, roles=roles, rows=[row for its, row in labelled if its in (label, None)])
        for label in (labels if odd else sorted(labels, key=int))
    }


def _label(row: SheetRow, column: int) -> str:
    """Return the session that a row names, with ``01`` and ``1.0`` as ``1``. A row of totals names none."""
    text = row.cell(column)
    if len(row.cells) < 2 or board_title(row) or squeezed(text) in ("", "TOTAL", "TOTALS", "SUM", "SESSION"):
        return ""
    return text if (number := as_integer(text)) is None else str(number)


def _sheet_sessions(name: str, parts: Mapping[str, Sheet]) -> Iterator[FileSession]:
    for label, sheet in parts.items():
        part = f"session {label[:40]}" if label.isdecimal() else label[:40]
        with at(f"{name}, {part}"):
            draft = traveller_sheet.read_event(sheet)
            results = draft.results()
        title = ", ".join(filter(None, (results.title, part)))
        yield FileSession(
            f"{name}, {part}", replace(results, title=title), ScoringOptions(method=draft.method)
        )
