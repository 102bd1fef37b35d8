"""Another scorer's Bridgemate file, with simulated play."""

import random

from station.bridge import SEATS, Suit
from station.demo.play import play
from station.movement import Plan, build
from tests.support.access_files import access_file

MOVEMENT = build(Plan("mitchell", 7, 2))


def database(boards, rounds, *, date="2026-03-06", held=lambda board, round: board, hands=False):
    """The file after some rounds. `held` gives the board as a table found it."""
    seatings = [(at, _seat(at)) for at in MOVEMENT.seatings]
    lines = [
        (at, seat, number, play(held(boards[number], at.round), random.Random(100 * at.round + number)))
        for at, seat in seatings
        if at.round <= rounds
        for number in at.boards
    ]
    tables = {
        "Section": [{"ID": "1", "LETTER": "A", "TABLES": "7"}],
        "RoundData": [
            seat | {"NSPAIR": at.ns.number, "EWPAIR": at.ew.number, "CUSTOMBOARDS": str(at.boards)}
            for at, seat in seatings
        ],
        "ReceivedData": [
            seat
            | {"ID": str(count), "BOARD": str(number), "PAIRNS": at.ns.number, "PAIREW": at.ew.number}
            | {"DATELOG": date, **_result(outcome)}
            for count, (at, seat, number, outcome) in enumerate(lines, 1)
        ],
        "HandRecord": [_hands(board) for board in boards.values()] if hands else [],
    }
    return access_file(tables)


def _seat(at):
    return {"SECTION": "1", "TABLE": str(at.table), "ROUND": str(at.round)}


def _result(outcome):
    if not getattr(outcome, "contract", None):
        return {"CONTRACT": "PASS"}
    over = outcome.tricks - outcome.contract.level - 6
    return {
        "CONTRACT": str(outcome.contract),
        "NSEW": outcome.declarer.value,
        "RESULT": f"{over:+}" if over else "=",
        "LEADCARD": outcome.lead.name,
    }


def _hands(board):
    cells = {s.name + suit.name: "".join(board.deal.holding(s, suit)) for s in SEATS for suit in Suit}
    return {"BOARD": str(board.number), **cells}


def read_stand_ins(monkeypatch):
    """The files are real databases, so there is nothing to patch."""
