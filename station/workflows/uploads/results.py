"""Preview a results file: as a new session, to be merged into one, or to be followed during play."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from station.bridge import describe, table_score
from station.bridge.results import partnership
from station.formats.csv.sheet import Sheet
from station.formats.csv.traveller_sheet import TRAVELLERS
from station.formats.results_files import traveller_sheet_in
from station.movement import name_boards
from station.scoring import score
from station.scoring.display import counted, date_text
from station.scoring.match_wording import scoring_text
from station.store.journal import By
from station.workflows.play import imports
from station.workflows.play.file_identity import session_holding, signs_of_another_session
from station.workflows.play.followed_results import as_section
from station.workflows.play.imports import ResultsFile
from station.workflows.services.file_watcher import Follower
from station.workflows.state.club import Club
from station.workflows.uploads.preview import ChosenFile, Listing, Preview, Stored


class _ResultsImport:
    sheet_kind = TRAVELLERS

    def sheet(self, file: ChosenFile) -> Sheet | None:
        return traveller_sheet_in(file.data, file.choices)

    def _read(self, file: ChosenFile) -> ResultsFile:
        return ResultsFile.read(file.data, file.name, file.choices)


class SessionImport(_ResultsImport):
    verb = "Open the session"

    def preview(self, club: Club, file: ChosenFile) -> Preview:
        read = self._read(file)
        results, twin = read.results, session_holding(club, read.results)
        lines = counted(len(results.lines), "result")
        if results.matches and not results.lines:
            lines = counted(len(results.matches), "match", "matches")
        contestants = counted(len(results.contestants()), "team" if results.kind.has_teams else "pair")

        def store(by: By) -> Stored:
            return Stored(f"Read {lines}.", imports.import_session(club, by, read)[0].subject)

        return Preview(
            f"A new session will be made, with {lines} and {contestants}.",
            store,
            _listings(read),
            _warnings(read),
            [f"These results are already in {twin.title}, of {date_text(twin.date)}."] if twin else [],
            twin.id if twin else None,
            is_in_play=twin.in_play if twin else bool(read.movements),
        )


@dataclass(frozen=True)
class MergeImport(_ResultsImport):
    session: int

    verb = "Take the results"

    def preview(self, club: Club, file: ChosenFile) -> Preview:
        session, read = club.session(self.session), self._read(file)
        return Preview(
            imports.effect(imports.merged_facts(session, read)),
            lambda by: Stored(self._store(club, by, read)),
            _listings(read),
            read.results.warnings,
            signs_of_another_session(club, session, read.results),
        )

    def _store(self, club: Club, by: By, read: ResultsFile) -> str:
        by = replace(by, reason=f"Read from {read.name}")
        return imports.summary(imports.merge_results(club, by, self.session, read))


@dataclass(frozen=True)
class FollowImport(MergeImport):
    follower: Follower
    path: Path
    section: str

    verb = "Follow the file"

    def _read(self, file: ChosenFile) -> ResultsFile:
        read = super()._read(file)
        if self.section:
            return as_section(read, self.section)
        return replace(read, keeps_its_letter=bool(self.follower.of(self.session)))

    def _store(self, club: Club, by: By, read: ResultsFile) -> str:
        return self.follower.follow(self.session, self.path, self.section)


def _warnings(read: ResultsFile) -> tuple[str, ...]:
    matches = score(read.results, read.options).matches if read.results.kind.has_matches else None
    return (*read.results.warnings, *(matches.problems if matches else ()))


def _listings(read: ResultsFile) -> list[Listing]:
    results, kind = read.results, read.results.kind
    about = {
        "Title": results.title,
        "Date": results.date and date_text(results.date),
        "Event": kind.has_matches and kind.label,
        "Scored by": scoring_text(kind, read.options) if kind.has_matches else results.method.value,
        "Results for": results.lines and name_boards(results.travellers()),
        "Hand records for": results.boards and name_boards(results.boards),
    }
    given = {label: value for label, value in about.items() if value}
    played = Counter(pair for line in results.lines for pair in (line.ns, line.ew))
    pairs = [(pair.label, results.names(pair), played[pair]) for pair in results.pairs()]
    lines = [
        (line.board, line.ns.label, line.ew.label, describe(line.outcome), table_score(line.outcome) or "")
        for line in results.lines
    ]
    teams = [(team.label, team.name, partnership(results.players_of(team))) for team in results.teams]
    return [
        Listing("The session", list(given), [list(given.values())]),
        *([Listing("Teams", ("Team", "Name", "Players"), teams)] if teams else []),
        Listing("Pairs", ("Pair", "Names", "Results"), pairs),
        Listing("Results", ("Board", "N-S", "E-W", "Result", "N-S score"), lines, shows_results=True),
    ]
