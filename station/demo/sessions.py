"""The demonstration's two sessions. Everything in them goes through the workflows that a director uses."""

import datetime
import random
import uuid
from collections.abc import Iterable
from dataclasses import replace

from drivers.dealer import Dealer, Dealt
from drivers.pictures import decode_picture
from drivers.simulated.operator import SimulatedOperator
from drivers.simulated.scenes import board_picture
from firmware_bridge.simulator import Simulator
from station.bridge import Board, Deal, Played, Scan, describe
from station.card_reader import reader_for
from station.decks import load_deck
from station.demo.play import play
from station.errors import StationError
from station.movement import MovementKind, Plan, Seating, build
from station.registry.trays import Origin
from station.scoring import ScoringOptions
from station.store.journal import By
from station.store.session_facts import Described, Phase
from station.workflows.boxes import checks, deal_sets, trays
from station.workflows.boxes.boxes import add_box
from station.workflows.play import pair_names, setup, table_entry, timer
from station.workflows.state.club import Club

TURNED_BOARD, TURNED_FROM_ROUND = 10, 4
_MISTYPED = (2, 5)
"""The round and table at which a declarer is entered on the wrong side."""

_PICTURES_TRIED = 5


def last_week(club: Club) -> int:
    """Play a Howell with a half table, on boards that were shuffled by hand and recorded by camera."""
    luck = random.Random(1)
    box = add_box(club, By(), "Blue", range(1, 25))[0].subject
    for board in deal_sets.random_boards(range(1, 22), luck):
        trays.record_tray(club, By(), box, board.number, _photograph(board.deal, luck))
    session = _start(club, Plan(MovementKind.HOWELL, 4, 3, missing="8"), box, days_ago=7)
    for seating in club.session(session).movement("").seatings:
        enter_played(club, session, seating, (club.session(session).boards[n] for n in seating.boards), luck)
    setup.set_phase(club, By(), session, Phase.PROVISIONAL)
    setup.set_phase(club, By(), session, Phase.FINAL)
    return session


def tonight(club: Club) -> int:
    """Play a share and relay into its fifth round, with one declarer mistyped and one board turned.

    One table has played the turned board, and the next is about to, so it can still be saved.
    """
    luck = random.Random(2)
    box = add_box(club, By(), "Red", range(1, 25))[0].subject
    deal_set = deal_sets.make_set(club, By(), "Tonight's deals", deal_sets.random_boards(range(1, 25), luck))[
        0
    ].subject
    _deal_by_machine(club, box, deal_set)
    deal_sets.make_set(club, By(), "Next week's deals", deal_sets.random_boards(range(1, 25)))
    session = _start(club, Plan(MovementKind.RELAY, 6, 4), box, days_ago=0)
    dealt = club.session(session).boards
    for number in (1, TURNED_BOARD):
        checks.check_tray(club, By(), box, number, _photograph(dealt[number].deal, luck))
    turned = replace(dealt[TURNED_BOARD], deal=dealt[TURNED_BOARD].deal.turned(1))
    for seating in club.session(session).movement("").seatings:
        as_they_lie = {**dealt, TURNED_BOARD: turned} if seating.round >= TURNED_FROM_ROUND else dealt
        finished = {5: (seating.table + 1) % 4, 6: 0}.get(seating.round, len(seating.boards))
        played = [as_they_lie[number] for number in seating.boards[:finished]]
        enter_played(
            club, session, seating, played, luck, mistyped=(seating.round, seating.table) == _MISTYPED
        )
    timer.start_round(club, By(), session, 5)
    return session


def _start(club: Club, plan: Plan, box: int, *, days_ago: int) -> int:
    date = datetime.date.today() - datetime.timedelta(days=days_ago)
    described = Described(title=f"{date:%A} pairs (simulated)", date=date, club="Demonstration club")
    session = setup.start_session(club, By(), described, ScoringOptions(), build(plan), [box])[0].subject
    name_everybody(club, session)
    return session


def name_everybody(club: Club, session: int) -> None:
    names = {pair: [f"Player {2 * pair - 1}", f"Player {2 * pair}"] for pair in club.session(session).roster}
    pair_names.name_pairs(club, By(), session, names)


def _photograph(deal: Deal, luck: random.Random) -> Scan:
    """Draw the board as a webcam would see it, and read that. As in life, a poor picture is taken again."""
    table = load_deck()
    for _ in range(_PICTURES_TRIED):
        hands = {seat: luck.sample(cards, 13) for seat, cards in deal.scan().names().items()}
        picture = board_picture(hands, table, "webcam", luck.randrange(2**16))
        reading = reader_for(table).read(decode_picture(picture.jpeg()))
        if reading.complete and reading.hands:
            return Scan.from_names(reading.hands)
    raise StationError("The demonstration's pictures could not be read. `station doctor` may say why.")


def _deal_by_machine(club: Club, box: int, deal_set: int) -> None:
    table = load_deck()
    with Simulator(table.modules, attended=False) as machine, Dealer(machine.url, table) as dealer:
        for board in club.deal_set(deal_set).boards:
            outcome = dealer.deal(
                uuid.uuid4().hex, board.deal.scan().names(), operator=SimulatedOperator(machine)
            )
            if not isinstance(outcome, Dealt):
                raise StationError(
                    f"The simulated machine did not deal board {board.number}: {outcome.reason}"
                )
            trays.record_tray(club, By(), box, board.number, board.deal.scan(), Origin.MACHINE)


def enter_played(
    club: Club,
    session: int,
    seating: Seating,
    played: Iterable[Board],
    luck: random.Random,
    *,
    mistyped: bool = False,
) -> None:
    """Play boards at one table and send the results in. With `mistyped`, the first has the wrong declarer."""
    for board in played if seating.is_played else ():
        outcome = play(board, luck)
        text = describe(outcome)
        if isinstance(outcome, Played) and outcome.declarer and outcome.lead:
            declarer, mistyped = outcome.declarer.lho if mistyped else outcome.declarer, False
            text = f"{describe(replace(outcome, declarer=declarer))} {outcome.lead}"
        sent = table_entry.TableResult("", seating.table, seating.round, board.number, text)
        table_entry.enter_at_table(club, By(f"table {seating.table}"), session, sent)
