"""Preview a file of several sessions, or a list of the players' handicaps and masterpoints."""

from fractions import Fraction

from station.errors import InputError
from station.formats.csv.grades import read_grades
from station.formats.csv.sheet import Sheet
from station.formats.csv.traveller_sheet import TRAVELLERS
from station.formats.results_files import traveller_sheet_in
from station.formats.session_files import read_sessions
from station.formats.values import leaving_out
from station.scoring import points_text
from station.scoring.display import counted, date_text
from station.store.journal import By
from station.workflows.competitions.imports import import_competition, overall_in
from station.workflows.people.grades import grade_members
from station.workflows.people.lookup import identify, player_text
from station.workflows.play.file_identity import session_holding
from station.workflows.state.club import Club
from station.workflows.uploads.preview import ChosenFile, Listing, Preview, Stored


class CompetitionImport:
    verb = "Open the competition"
    sheet_kind = TRAVELLERS

    def sheet(self, file: ChosenFile) -> Sheet | None:
        return traveller_sheet_in(file.data, file.choices)

    def preview(self, club: Club, file: ChosenFile) -> Preview:
        read = read_sessions(file.data, file.name, file.choices)
        if len(read.sessions) == 1:
            raise InputError(
                f"{file.name}: this is one session. Open it under Sessions, and then add it to a competition."
            )
        overall, sessions = overall_in(read), counted(len(read.sessions), "session")
        twins = [twin for each in read.sessions if (twin := session_holding(club, each.results))]

        def store(by: By) -> Stored:
            made = import_competition(club, by, read.title or file.name.rpartition(".")[0] or file.name, read)
            return Stored(f"Read {sessions}.", made[0].subject)

        parts = [
            (x.title, date_text(x.date) if x.date else "", len(x.performances)) for x in overall.sessions
        ]
        entries = sorted((row.competitor.name, len(row.competitor.performances)) for row in overall.ranking)
        return Preview(
            f"A new competition will be made, with {sessions}.",
            store,
            [
                Listing("Sessions", ("Title", "Date", "Teams" if overall.has_teams else "Pairs"), parts),
                Listing("Entries", ("Players", "Sessions"), entries),
            ],
            [f"{each.name}: {warning}" for each in read.sessions for warning in each.results.warnings],
            [f"Some of these results are already in {one.title}, of {date_text(one.date)}." for one in twins],
            twins[0].id if twins else None,
            is_in_play=any(twin.in_play for twin in twins),
        )


class GradeImport:
    verb = "Take the figures"
    sheet_kind = None

    def sheet(self, file: ChosenFile) -> None:
        return None

    def preview(self, club: Club, file: ChosenFile) -> Preview:
        """A blank cell leaves a member's figure as it is."""
        changes: dict[int, dict[str, Fraction | None]] = {}
        warnings: list[str] = []
        for listed in read_grades(file.data, file.name, file.choices):
            figures = {"handicap": listed.handicap, "holding": listed.holding}
            with leaving_out("the row", player_text(listed.player), warnings):
                if (member := identify(listed.player, club.members()).member) is None:
                    raise InputError("not on the list of members")
                if given := {what: figure for what, figure in figures.items() if figure is not None}:
                    changes[member] = {**given}
        members = counted(len(changes), "member")

        def store(by: By) -> Stored:
            grade_members(club, by, changes)
            return Stored(f"Took the figures of {members}.")

        rows = [
            (
                club.members().member(member).name,
                points_text(its.get("handicap"), 3, signed=True),
                points_text(its.get("holding")),
            )
            for member, its in changes.items()
        ]
        listing = Listing("Members", ("Name", "Handicap", "Masterpoints"), rows)
        return Preview(f"The figures of {members} will be taken.", store, [listing], warnings)
