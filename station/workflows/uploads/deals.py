"""Preview a deal file, by its boards' numbers and markings and never by its cards."""

from collections.abc import Sequence
from dataclasses import dataclass

from station.bridge import Board
from station.formats.deal_files import DealFile, read_deals
from station.movement import name_boards
from station.scoring.display import counted
from station.store.journal import By
from station.workflows.boxes.deal_sets import make_set
from station.workflows.play import setup
from station.workflows.state.club import Club
from station.workflows.uploads.preview import ChosenFile, Listing, Preview, Stored


@dataclass(frozen=True)
class _DealImport:
    first_board: int | None

    sheet_kind = None

    def sheet(self, file: ChosenFile) -> None:
        return None

    def _read(self, file: ChosenFile) -> DealFile:
        deals = read_deals(file.data, file.name, self.first_board)
        setup.check_set(deals.boards, file.name)
        return deals


@dataclass(frozen=True)
class SetImport(_DealImport):
    verb = "Keep the set"

    def preview(self, club: Club, file: ChosenFile) -> Preview:
        deals = self._read(file)
        numbers = sorted(board.number for board in deals.boards)

        def store(by: By) -> Stored:
            (made,) = make_set(club, by, file.name, deals.boards, file.name, deals.warnings)
            return Stored(f"Read {counted(len(numbers), 'deal')}.", made.subject)

        warnings = [*deals.warnings, *_lacking(range(numbers[0], numbers[-1]), numbers)]
        summary = f"A set of {counted(len(numbers), 'deal')} will be kept, for {name_boards(numbers)}."
        return Preview(summary, store, [_listing(deals.boards)], warnings)


@dataclass(frozen=True)
class HandRecordImport(_DealImport):
    session: int

    verb = "Load the hand records"

    def preview(self, club: Club, file: ChosenFile) -> Preview:
        session, deals = club.session(self.session), self._read(file)
        numbers = sorted(board.number for board in deals.boards)

        def store(by: By) -> Stored:
            setup.load_hand_records(club, by, session.id, deals.boards)
            return Stored(f"Loaded {counted(len(numbers), 'hand record')}.")

        replaced = sorted(
            one.number for one in deals.boards if session.boards.get(one.number, one).deal != one.deal
        )
        return Preview(
            f"The hand records of {name_boards(numbers)} will be loaded.",
            store,
            [_listing(deals.boards)],
            [*deals.warnings, *_lacking(session.board_numbers, numbers)],
            [f"This replaces the session's different deals for {name_boards(replaced)}."] if replaced else [],
        )


def _lacking(wanted: Sequence[int], numbers: Sequence[int]) -> list[str]:
    lacking = sorted(set(wanted) - set(numbers))
    return [f"the file has no deal for {name_boards(lacking)}"] if lacking else []


def _listing(boards: Sequence[Board]) -> Listing:
    rows = [(one.number, one.markings.dealer.label, one.markings.vulnerability.label) for one in boards]
    return Listing("Boards, with their cards hidden", ("Board", "Dealer", "Vulnerable"), rows)
