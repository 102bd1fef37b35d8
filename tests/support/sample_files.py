"""Small files and events for the tests of every format."""

import datetime
import random
from fractions import Fraction

from station.bridge import (
    AVERAGE_MINUS,
    AVERAGE_PLUS,
    Adjusted,
    Artificial,
    Assigned,
    Board,
    Card,
    Contract,
    Deal,
    Fine,
    Markings,
    NotPlayed,
    Pair,
    PassedOut,
    Played,
    Player,
    Results,
    Seat,
    Side,
    TravellerLine,
    Vulnerability,
)


def boards(*numbers):
    """A board's deal depends on its number alone."""
    return tuple(Board.standard(number, Deal.shuffled(random.Random(number))) for number in numbers)


def played(contract, declarer, tricks, ns_score, lead=None):
    return Played(ns_score, Contract.parse(contract), Seat(declarer), tricks, lead and Card.parse(lead))


WEIGHTED = Assigned(((Fraction(1, 3), 620), (Fraction(2, 3), -100)))
OUTCOMES = (
    played("4S", "N", 10, 420, "DT"),
    played("3NTX", "E", 7, 300),
    played("1C", "W", 7, -7000),
    Played(-140),
    PassedOut(),
    NotPlayed(),
    Adjusted(AVERAGE_PLUS, AVERAGE_MINUS),
    Adjusted(Artificial(Fraction(100)), Artificial(Fraction(125, 2))),
    Adjusted(WEIGHTED, WEIGHTED),
    Adjusted(Assigned.single(-100), Assigned.single(620)),
    Adjusted(AVERAGE_MINUS, Assigned.single(0)),
    Adjusted(Assigned.single(170), Assigned.single(170)),
)


def session():
    """A three-table Mitchell, with each direction numbered from 1, in which everything happens."""
    ns, ew = ([Pair(str(number), side) for number in (1, 2, 3)] for side in Side)
    seatings = [(table, round_) for round_ in range(3) for table in range(3)]
    lines = [
        TravellerLine(
            board=2 * ((table + round_) % 3) + extra + 1,
            ns=ns[table],
            ew=ew[(table - round_) % 3],
            outcome=OUTCOMES[(2 * count + extra) % len(OUTCOMES)],
            table=table + 1,
            round=round_ + 1,
            group=int(count == 8),
            id=2 * count + extra + 1,
        )
        for count, (table, round_) in enumerate(seatings)
        for extra in (0, 1)
    ]
    return Results(
        tuple(lines),
        players={
            pair: (Player(f"Playér {2 * n + 1}", f"00{n + 1}"), Player(f"Player {2 * n + 2}"))
            for n, pair in enumerate(ns + ew)
        },
        boards={board.number: board for board in boards(1, 2, 3, 4, 5)},
        markings={6: Markings(Seat.SOUTH, Vulnerability.ALL)},
        fines=(Fine(ew[1], Fraction(25), "slow play"),),
        title="Monday pairs",
        date=datetime.date(2026, 3, 2),
        club="Example Club",
        club_number="0042",
    )


def summary(results):
    """Each line as ``(board, ns, ew, outcome)``, with the pairs as their labels."""
    return [(line.board, line.ns.label, line.ew.label, line.outcome) for line in results.lines]
