"""What verification is given besides the results, and what it gives back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from station.bridge import Remedy, Scan, Seat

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


class FindingKind(StrEnum):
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
    WRONG_DECLARER = "wrong_declarer"
    WRONG_BOARD = "wrong_board"
    WRONG_SCORE = "wrong_score"
    WRONG_VULNERABILITY = "wrong_vulnerability"
    """The whole traveller is scored at another vulnerability, so the tray may be marked so (Law 2)."""
    UNLIKELY_TRICKS = "unlikely_tricks"


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """Something for the director to rule on. Fields that do not apply to its kind are None or empty."""

    key: str
    """Stays the same as more results arrive, so that a dismissal lasts. It names no card."""
    kind: FindingKind
    board: int | None
    """None for a finding about the whole session."""
    section: str = ""
    copy: int = 1
    message: str
    """Gives away no card and no contract."""
    evidence: tuple[str, ...] = field(default=(), repr=False)
    """Sentences that may name cards."""
    probability: float
    sure: bool
    """True for the director's inbox, and False for "worth a look"."""
    line_ids: tuple[int, ...] = ()
    """The lines that are probably affected."""
    ask_line_ids: tuple[int, ...] = ()
    """The lines that may or may not be: their tables are the ones to ask."""
    remedy: Remedy | None = field(default=None, repr=False)
    """None where the evidence supports no particular change."""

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
    """As far as is known the tray is still wrong, so it should be scanned before it is played again."""

    suggested_declarer: Seat | None = None
    suggested_board: int | None = None
    """The board whose deal the line, or the whole traveller, fits."""
    expected_ns_score: int | None = None
    shift: int | None = None
    """Board n holds the deal recorded for board n + shift."""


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


@dataclass(frozen=True, slots=True)
class Verification:
    findings: tuple[Finding, ...]
    """The sure ones first, then by board."""
    not_checked: tuple[NotChecked, ...]
    checks: Mapping[int, BoardChecks]
    """For every board that has a line, a hand record or a scan."""
