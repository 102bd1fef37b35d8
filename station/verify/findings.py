"""A finding and its kinds, and the other values that verification takes and returns."""

from __future__ import annotations

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from station.bridge import Pair, Remedy, Scan, Seat, TravellerLine
from station.movement import Seating

SURE = 0.9
"""From this probability, a finding goes into the director's inbox."""


@dataclass(frozen=True, slots=True)
class Inspection:
    """A scan of one tray. Those with the same `after_round` are taken in the order given."""

    board: int
    section: str
    copy: int
    scan: Scan = field(repr=False)
    after_round: int
    """The last round that had played this tray when it was scanned, and 0 before play."""


@dataclass(frozen=True, slots=True)
class ResultVersion:
    """One of several accounts of the same play of a board."""

    number: int
    line: TravellerLine = field(repr=False)
    sent_at: datetime.datetime | None = None
    """None for the one that stands."""


class FindingKind(StrEnum):
    """The values are public and go into stored keys, so they never change."""

    # The cards, held against the hand record
    TURNED = "turned"
    SWAPPED = "swapped"
    REARRANGED = "rearranged"
    """A scan shows whole hands in the wrong pockets, neither turned nor simply swapped."""
    CARDS_MOVED = "cards_moved"
    WRONG_COUNT = "wrong_count"
    """A scan shows 14-12, or a card twice (Laws 13 and 14)."""
    HAND_RECORD_WRONG = "hand_record_wrong"
    """A scan shows cards that differ from the record, and every table played them so."""
    WRONG_DEAL = "wrong_deal"
    WRONG_DEAL_FILE = "wrong_deal_file"
    SHIFTED_SET = "shifted_set"
    NOT_REDEALT = "not_redealt"
    """The cards are those of an earlier session (Law 6D2)."""

    # Single lines
    WRONG_DECLARER = "wrong_declarer"
    WRONG_BOARD = "wrong_board"
    WRONG_SCORE = "wrong_score"
    WRONG_VULNERABILITY = "wrong_vulnerability"
    """The whole traveller is scored at another vulnerability, so the tray may be marked so (Law 2)."""
    UNLIKELY_TRICKS = "unlikely_tricks"
    WRONG_COLUMN = "wrong_column"
    """A score stands alone on its side, and would be the field's usual result on the other."""
    BOTH_SIDES_MAKE = "both_sides_make"
    """Each side made a high contract in one strain."""
    NOT_PLAYED = "not_played"
    DISPUTED = "disputed"
    NOT_COUNTED = "not_counted"
    """A table's result came after the result was final or for a dropped round, or its line has gone."""

    # The results, held against the movement
    WRONG_WAY = "wrong_way"
    SAME_WAY = "same_way"
    """At teams, team-mates held the same cards at both tables, or are about to."""
    MISSED_ARROW_SWITCH = "missed_arrow_switch"
    WRONG_OPPONENTS = "wrong_opponents"
    WRONG_BOARDS = "wrong_boards"
    WRONG_BOARD_NUMBER = "wrong_board_number"
    WRONG_PAIR_NUMBER = "wrong_pair_number"
    PLAYED_TWICE = "played_twice"
    MOVEMENT_CHANGED = "movement_changed"
    """Nobody erred, but the new movement brings a pair to a board that it played in the old."""
    STRAY_TRAY = "stray_tray"

    # The boxes
    ALREADY_PLAYED = "already_played"
    TWINS = "twins"
    COPIES_DIFFER = "copies_differ"
    BOARDS_LACKING = "boards_lacking"
    MIXED_SETS = "mixed_sets"

    NEEDS_CHECKING = "needs_checking"
    """Stands in for any finding on a board that the director has yet to play."""


_TITLES = {
    FindingKind.TURNED: "Hands turned",
    FindingKind.SWAPPED: "Two hands swapped",
    FindingKind.REARRANGED: "Hands in the wrong pockets",
    FindingKind.WRONG_COUNT: "Wrong number of cards",
    FindingKind.WRONG_WAY: "Pairs sat the wrong way",
    FindingKind.SAME_WAY: "Team-mates sitting the same way",
    FindingKind.WRONG_BOARDS: "Wrong boards played",
    FindingKind.WRONG_BOARD: "Result under the wrong board",
    FindingKind.WRONG_COLUMN: "Score in the wrong column",
    FindingKind.BOTH_SIDES_MAKE: "Both sides made it",
    FindingKind.MIXED_SETS: "Two sets in one box",
    FindingKind.NOT_COUNTED: "A result that does not count yet",
    FindingKind.DISPUTED: "Two versions of a result",
    FindingKind.ALREADY_PLAYED: "Deals already played",
    FindingKind.TWINS: "One deal in two trays",
    FindingKind.COPIES_DIFFER: "The copies differ",
    FindingKind.BOARDS_LACKING: "Boards missing from the box",
}
"""The headings that differ from the kind's own name."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """Something for the director to rule on. Fields that do not apply to its kind are None or empty."""

    key: str
    """Made in `keys`. It is stored when the finding is accepted or dismissed."""
    kind: FindingKind
    boards: tuple[int, ...] = ()
    """The boards whose play it says something about. Empty if it is about the whole session or a box."""
    section: str = ""
    copy: int = 1
    message: str
    """Gives away no card and no contract."""
    evidence: tuple[str, ...] | None = field(default=(), repr=False)
    """Sentences that may name cards. None while they are withheld from the viewer."""
    evidence_names_cards: bool = True
    """False if the evidence gives results alone."""
    versions: tuple[ResultVersion, ...] = ()
    """The results that the evidence compares, oldest first. They are withheld with it."""
    probability: float | None = None
    """None for a plain fact."""
    sure: bool = True
    """True for the director's inbox, and False for "worth a look"."""
    line_ids: tuple[int, ...] = ()
    """The lines that are probably affected."""
    ask_line_ids: tuple[int, ...] = ()
    """The lines that may or may not be: their tables are the ones to ask."""
    remedies: tuple[Remedy, ...] = field(default=(), repr=False)
    """The rulings proposed, the likeliest first. Empty where the evidence supports no particular change."""

    round: int | None = None
    table: int | None = None
    """With `round`, where a mishap of the movement happened."""
    affected: tuple[Pair, ...] = ()
    """The pairs that lose boards by it, and have no award yet."""

    from_round: int | None = None
    """The likeliest first affected round."""
    round_range: tuple[int, int] | None = None
    """The earliest and latest that the first affected round can well be."""
    to_round: int | None = None
    """The last affected round, if the board was restored."""
    quarter_turns: int | None = None
    """1 means that North's cards lay in East's pocket."""
    seats: tuple[Seat, Seat] | None = None
    """The two hands that changed pockets."""
    fouled: bool = False
    """Tables that should be compared played different cards (Law 87). A layout that all shared is no foul."""
    needs_restoring: bool = False
    """The tray is still wrong, or may be, so it should be scanned before it is played again."""
    undecided: bool = False
    """The line is the latest on its board, so it could as well be the first sign of a foul."""

    suggested_declarer: Seat | None = None
    suggested_board: int | None = None
    """The board whose deal the line, or the whole traveller, fits."""
    expected_ns_score: int | None = None
    shift: int | None = None
    """Board n holds the deal recorded for board n + shift."""

    # Filled in by the workflows
    next_play: Seating | None = None
    """Where the tray is played next, if looking at it before then could still save a result."""
    whereabouts: str = ""
    """Where a tray that should be scanned is now."""
    box_to_check: int | None = None
    checker: Pair | None = None
    """A pair that could look at a board that the director has yet to play."""

    @property
    def boards_concerned(self) -> tuple[int, ...]:
        """The boards whose play it tells of: its own, and any to which a ruling would move a result."""
        if self.kind is FindingKind.SAME_WAY and self.probability is None:
            return ()  # It says only who sat where.
        moved = (line.board for remedy in self.remedies for line in remedy.lines)
        return tuple(sorted({*self.boards, *moved})) if self.boards else ()

    @property
    def title(self) -> str:
        title = _TITLES.get(self.kind, self.kind.replace("_", " ").capitalize())
        other_story = "a wrong declarer" if self.kind is FindingKind.TURNED else "a fouled board"
        return f"{title}, or {other_story}" if self.undecided else title

    @property
    def pressing(self) -> bool:
        """Whether it needs the director's attention: it is sure, or a result can still be saved."""
        return self.sure or self.next_play is not None

    @property
    def board(self) -> int | None:
        """The board, if the finding is about exactly one."""
        return self.boards[0] if len(self.boards) == 1 else None

    @property
    def remedy(self) -> Remedy | None:
        """The likeliest ruling."""
        return self.remedies[0] if self.remedies else None


def offered(*remedies: Remedy | None) -> tuple[Remedy, ...]:
    """Return those of the remedies that exist, for `Finding.remedies`."""
    return tuple(remedy for remedy in remedies if remedy)


@dataclass(frozen=True, slots=True)
class NotChecked:
    """Lines that could not be held against the deal."""

    board: int
    line_ids: tuple[int, ...]
    reason: str


class CheckKind(StrEnum):
    SCORES = "scores"
    """Each score is possible, and is that of its contract."""
    CONTRACTS = "contracts"
    """Declarers, contracts and tricks suit the deal."""
    LEADS = "leads"
    """The opening leads suit the deal."""
    SCAN = "scan"
    """The latest scan of each tray matches the record."""


@dataclass(frozen=True, slots=True)
class BoardChecks:
    """Every `CheckKind` is in exactly one of the three."""

    passed: tuple[CheckKind, ...]
    failed: tuple[CheckKind, ...]
    not_made: Mapping[CheckKind, str]
    """Each with the reason."""
    fouled: bool = False
    """Some of its tables played other cards, whether or not that has been ruled on or put right."""


@dataclass(frozen=True, slots=True)
class Verification:
    findings: tuple[Finding, ...]
    """The sure ones first, then by board."""
    not_checked: tuple[NotChecked, ...]
    checks: Mapping[int, BoardChecks]
    """For every board that has a line, a hand record or a scan."""
