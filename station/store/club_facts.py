"""The facts that outlive a session: boxes, their trays, sets of deals, and the club's members."""

from collections.abc import Iterable

from station.bridge import Deal
from station.registry.trays import Origin
from station.store.fact import Fact
from station.store.values import StoredBoard, StoredDeal, StoredMarkings, StoredPlayer, StoredScan

MEMBERS_STREAM = "members"


def box_stream(box: int) -> str:
    return f"box/{box}"


def tray_stream(box: int, board: int) -> str:
    return f"tray/{box}/{board}"


def set_stream(deal_set: int) -> str:
    return f"set/{deal_set}"


def run_stream(run: int) -> str:
    return f"run/{run}"


class BoxDescribed(Fact):
    kind = "box.described"
    name: str
    boards: tuple[int, ...]
    copy_of: int | None = None
    """The box whose deals this one is meant to duplicate."""


class TrayFilled(Fact):
    """What a tray holds from now on."""

    kind = "tray.filled"
    deal: StoredDeal | None
    """None if that is not known: it was shuffled at the table, or dealing it was interrupted."""
    origin: Origin
    deal_set: int | None = None
    scan: StoredScan | None = None
    """What was read, where a person placed the rest of the deal's cards."""
    undoes: int | None = None
    """The number of the filling that this takes back. The other fields repeat the one before that."""

    def mentions(self) -> Iterable[Deal]:
        return (self.deal,) if self.deal else ()


class TrayChecked(Fact):
    kind = "tray.checked"
    scan: StoredScan
    origin: Origin
    read: StoredScan | None = None
    """What was read, where a person placed the rest of the scan's cards."""
    undoes: int | None = None
    """The number of the check that this takes back. Its own scan is empty."""


class TrayMarked(Fact):
    kind = "tray.marked"
    markings: StoredMarkings | None
    """None goes back to what Law 2 gives the board's number."""


class SetMade(Fact):
    """A set's deals. A later one in the same stream is an edit."""

    kind = "set.made"
    name: str
    boards: tuple[StoredBoard, ...]
    source: str
    """The file that it came from, or "" for a set that was made here."""
    warnings: tuple[str, ...] = ()
    """What was wrong with that file."""
    typed: bool = False
    """Every hand was typed, so the set is no secret."""


class PutAway(Fact):
    """A box or a set is no longer offered, or is offered again."""

    kind = "shelf.put_away"
    away: bool


class RunPlanned(Fact):
    """These boards of a set are to be dealt into each of these boxes."""

    kind = "run.planned"
    deal_set: int
    boxes: tuple[int, ...]
    boards: tuple[int, ...]


class DealingBegun(Fact):
    kind = "run.dealing_begun"
    box: int
    board: int
    token: str
    """The machine's name for the job, or "" for a board dealt by hand."""


class DealingEnded(Fact):
    kind = "run.dealing_ended"
    box: int
    board: int
    trouble: str = ""
    """Why the board was not dealt, or "" if it was."""


class RunAbandoned(Fact):
    kind = "run.abandoned"


class CardsRevealed(Fact):
    """Somebody asked for a set's or a tray's cards, on screen, on paper or in a file."""

    kind = "cards.revealed"
    what: str


class MembersListed(Fact):
    kind = "members.listed"
    added: tuple[StoredPlayer, ...] = ()
    removed: tuple[StoredPlayer, ...] = ()
