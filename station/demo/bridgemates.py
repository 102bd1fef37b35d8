"""Simulated players, who sit at the stand-in's Bridgemates and play whatever it is given."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from bridgemate_dataconnector.dto import HandrecordDTO

from drivers.bridgemate.simulator import ControlSoftware, TableBoard
from station.bridge import SEATS, Board, Deal, Markings, Outcome, Suit
from station.demo.play import play
from station.store.bridgemate_facts import KeyedAt
from station.workflows.bridgemates.notation import keyed_as, result_message

_RESULT_FIELDS = (
    "level",
    "denomination",
    "stake",
    "declarer_direction",
    "total_tricks",
    "lead_card_suit",
    "lead_card_rank",
)


def key_in(software: ControlSoftware, at: TableBoard, outcome: Outcome, *, switched: bool = False) -> None:
    """Enter an outcome on a table's Bridgemate."""
    message = result_message(software.guid, KeyedAt(*at), keyed_as(outcome, 1, 2, switched=switched))
    software.enter(at, switched=switched, **{name: getattr(message, name) for name in _RESULT_FIELDS})


def due_now(software: ControlSoftware) -> list[TableBoard]:
    """List each table's next board, in the earliest round that is unfinished."""
    with software.lock:
        due = [at for at in software.boards() if at not in software.results]
    return list({at[:2]: at for at in reversed(due) if at.round == due[0].round}.values())


def play_a_board(software: ControlSoftware, luck: random.Random) -> None:
    """Have one table play the hands that were sent for its next board, or shuffle if none were."""
    with software.lock:
        if due := due_now(software):
            at = luck.choice(due)
            hands = next((hands for hands in software.hands.values() if hands.board_number == at.board), None)
            board = Board(at.board, _deal(hands) if hands else Deal.shuffled(), Markings.for_board(at.board))
            key_in(software, at, play(board, luck))


def _deal(hands: HandrecordDTO) -> Deal:
    holdings = (
        ".".join(getattr(hands, f"{seat.name}_{suit.name}".lower()) for suit in Suit) for seat in SEATS
    )
    return Deal.from_pbn(f"N:{' '.join(holdings)}")


@contextmanager
def players_at(software: ControlSoftware, seconds: float, seed: int = 0) -> Iterator[None]:
    """Keep the tables playing, with a result every few seconds."""
    over, luck = threading.Event(), random.Random(seed)

    def run() -> None:
        guid = ""
        while not over.wait(seconds):
            if software.guid == guid:  # A new session's earlier results come a moment after it.
                play_a_board(software, luck)
            guid = software.guid

    (thread := threading.Thread(target=run, name="players", daemon=True)).start()
    try:
        yield
    finally:
        over.set()
        thread.join()
