"""Sets of deals, which wait to be dealt into a box."""

import itertools
import random
from collections.abc import Collection, Iterator, Sequence

from station.bridge import Board, Deal
from station.errors import NotFoundError
from station.store import club_facts as facts
from station.store.journal import Write
from station.workflows.boxes.boxes import check_numbers
from station.workflows.play.setup import check_set
from station.workflows.state.club import Club, DealSet, action, tidy


def random_boards(numbers: Collection[int], source: random.Random | None = None) -> list[Board]:
    """Fresh deals. Unless a source is given they come from the operating system's randomness."""
    check_numbers(numbers)
    return [Board.standard(number, Deal.shuffled(source)) for number in numbers]


@action
def make_set(club: Club, name: str, boards: Sequence[Board], source: str = "") -> Iterator[Write]:
    """Keep a set of deals, to be dealt into a box. `source` names the file that it came from."""
    yield facts.set_stream(club.next_id(facts.SetMade)), set_fact(name, boards, source)


def set_called(club: Club, name: str) -> DealSet:
    """The newest set of this name, or else the one with this number. Raises `NotFoundError`."""
    wanted, sets = " ".join(name.split()).casefold(), club.deal_sets()
    by_name = (deal_set for deal_set in sets if deal_set.name.casefold() == wanted)
    by_number = (deal_set for deal_set in sets if str(deal_set.id) == wanted)
    if found := next(itertools.chain(by_name, by_number), None):
        return found
    raise NotFoundError(f"There is no set of deals called {name[:60]}. 'station sets' lists them.")


def set_fact(name: str, boards: Sequence[Board], source: str) -> facts.SetMade:
    check_set(boards, source)
    in_order = tuple(sorted(boards, key=lambda board: board.number))
    return facts.SetMade(name=tidy(name, "The set's name"), boards=in_order, source=source[-200:])
