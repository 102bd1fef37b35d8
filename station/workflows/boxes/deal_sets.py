"""Sets of deals, which wait to be dealt into a box."""

import datetime
import itertools
import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from station.bridge import SEATS, Board, Card, Deal, Markings, Scan, Seat, Vulnerability
from station.errors import ConflictError, InputError, NotFoundError
from station.formats.deal_files import write_deals
from station.movement import name_boards, spans
from station.store import club_facts as facts
from station.store.journal import By, Record, Write
from station.workflows.boxes.boxes import check_numbers
from station.workflows.boxes.trays import note_reveal
from station.workflows.play.setup import check_set
from station.workflows.state.club import Club, DealSet, action, tidy
from station.workflows.state.secrecy import TICKET_LIFE

RECENT_SETS = 12
"""How many sets a short list offers."""

_FORMATS_WITH_GAPS = ("pbn", "lin", "bhg")


def random_boards(numbers: Collection[int], source: random.Random | None = None) -> list[Board]:
    """Deal boards at random: from the operating system's randomness, unless a source is given."""
    check_numbers(numbers)
    return [Board.standard(number, Deal.shuffled(source)) for number in numbers]


@action
def make_set(
    club: Club, name: str, boards: Sequence[Board], source: str = "", warnings: Sequence[str] = ()
) -> Iterator[Write]:
    """Store a set of deals. `source` names the file that it came from, and `warnings` are that file's."""
    yield facts.set_stream(club.next_id(facts.SetMade)), set_fact(name, boards, source, warnings)


def set_called(club: Club, name: str) -> DealSet:
    """Return the newest set of this name, or else the one with this number. Raises `NotFoundError`."""
    wanted, sets = " ".join(name.split()).casefold(), club.deal_sets()
    by_name = (deal_set for deal_set in sets if deal_set.name.casefold() == wanted)
    by_number = (deal_set for deal_set in sets if str(deal_set.id) == wanted)
    if found := next(itertools.chain(by_name, by_number), None):
        return found
    raise NotFoundError(f"There is no set of deals called {name[:60]}. 'station sets' lists them.")


def set_fact(name: str, boards: Sequence[Board], source: str, warnings: Sequence[str] = ()) -> facts.SetMade:
    check_set(boards, source)
    return facts.SetMade(
        name=tidy(name, "The set's name"),
        boards=tuple(sorted(boards, key=lambda board: board.number)),
        source=source[-200:],
        warnings=tuple(warnings),
    )


@action
def put_set_away(club: Club, set_id: int, *, away: bool = True) -> Iterator[Write]:
    """Take a set off the lists, or bring it back."""
    stream = facts.set_stream(club.deal_set(set_id).id)
    if (stream in club.streams_put_away()) != away:
        yield stream, facts.PutAway(away=away)


def gaps(numbers: Collection[int]) -> list[int]:
    """Return the numbers between the lowest and the highest that are not among these."""
    return [number for number in range(min(numbers), max(numbers)) if number not in numbers]


def chosen_boards(deal_set: DealSet, numbers: Collection[int]) -> list[Board]:
    """Return these boards of a set, or all if none is named. Raises `InputError` if it lacks one."""
    if absent := set(numbers).difference(deal_set.numbers):
        raise InputError(f"The set {deal_set.name} has no {name_boards(absent)}.")
    return [board for board in deal_set.boards if board.number in numbers or not numbers]


def deal_file(boards: Sequence[Board], format: str, *, blind: bool, title: str) -> bytes:
    """Write boards as a deal file. Raises `InputError`, saying which would do, if it cannot skip boards."""
    numbers = [board.number for board in boards]
    if (absent := gaps(numbers)) and format not in _FORMATS_WITH_GAPS:
        first = spans(range(numbers[0], absent[0]))
        raise InputError(
            f"A {format[:20].upper()} file cannot skip {name_boards(absent)}. Choose boards that follow "
            f"each other, such as {first}, or save it as PBN."
        )
    return write_deals(boards, format, blind=blind, title=title)


def typed_deal(hands: Mapping[Seat, Sequence[Card]]) -> Deal:
    """Return the deal of four hands, or of three and the rest. Raises `InputError`, naming cards."""
    scan = Scan.of(hands)
    if sum(not pocket for pocket in scan.pockets) == 1 and len(scan.missing) == 13:
        scan = Scan.of({seat: scan.hand(seat) or scan.missing for seat in SEATS})
    if not scan.complete:
        raise InputError(f"That is not a deal: {', '.join(scan.faults(name_cards=True))}.")
    return scan.deal()


@action
def type_board(
    club: Club,
    target: int | str,
    numbers: Collection[int],
    deal: Deal,
    dealer: Seat | None = None,
    vulnerability: Vulnerability | None = None,
    *,
    replacing: Collection[int] = (),
) -> Iterator[Write]:
    """Put one deal into these boards of a set, which is given by its id, or by a name if it is new.

    A marking that is not given stays as each board has it. Raises `ConflictError` if a board has another
    deal, unless `replacing` lists it.
    """
    check_numbers(numbers)
    if isinstance(target, str):
        stream = facts.set_stream(club.next_id(facts.SetMade))
        made = facts.SetMade(name=tidy(target, "The set's name"), boards=(), source="", typed=True)
    else:
        stream, made = facts.set_stream(target), _versions(club, target)[-1].fact
    boards = {board.number: board for board in made.boards}
    if taken := [n for n in numbers if n in boards and boards[n].deal != deal and n not in replacing]:
        raise ConflictError(
            f"The set has other cards for {name_boards(taken)}. Choose other boards, or say to replace them."
        )
    for number in numbers:
        usual = boards[number].markings if number in boards else Markings.for_board(number)
        boards[number] = Board(
            number, deal, Markings(dealer or usual.dealer, vulnerability or usual.vulnerability)
        )
    edited = tuple(boards[number] for number in sorted(boards))
    if edited != made.boards:
        yield stream, made.model_copy(update={"boards": edited})


def ask_for_board(club: Club, by: By, set_id: int, number: int) -> int | None:
    """Record a request for a board's hands, and return its ticket. A typed or empty board needs none."""
    deal_set = club.deal_set(set_id)
    check_numbers([number])
    if deal_set.typed or number not in deal_set.numbers:
        return None
    return note_reveal(club, by, facts.set_stream(set_id), _hands_of(number))[0].seq


def shown_board(club: Club, deal_set: DealSet, number: int, ticket: int | None) -> Board | None:
    """Return a board of a set, if its hands were typed or the ticket for them is still fresh."""
    now = datetime.datetime.now(datetime.UTC)
    asked = any(
        record.seq == ticket and abs(now - record.at) < TICKET_LIFE
        for record in club.journal.read(facts.set_stream(deal_set.id))
        if record.fact == facts.CardsRevealed(what=_hands_of(number))
    )
    return next((b for b in deal_set.boards if b.number == number and (deal_set.typed or asked)), None)


def _hands_of(number: int) -> str:
    return f"the hands of board {number}"


def last_edit(club: Club, set_id: int) -> tuple[Record[facts.SetMade], list[int]] | None:
    """Return a set's latest edit and the boards that it changed, or None if it has not been edited."""
    *earlier, latest = _versions(club, set_id)
    if not earlier:
        return None
    changed = set(earlier[-1].fact.boards).symmetric_difference(latest.fact.boards)
    return latest, sorted({board.number for board in changed})


@action
def undo_edit(club: Club, set_id: int, edit: int) -> Iterator[Write]:
    """Bring back a set as it was before the edit with this fact number, which must be its latest."""
    *earlier, latest = _versions(club, set_id)
    if latest.seq != edit or not earlier:
        raise ConflictError("The set has been changed since. Look at it again.")
    yield latest.stream, earlier[-1].fact


def _versions(club: Club, set_id: int) -> list[Record[facts.SetMade]]:
    records: list[Record[Any]] = club.journal.read(facts.set_stream(club.deal_set(set_id).id))
    return [record for record in records if isinstance(record.fact, facts.SetMade)]
