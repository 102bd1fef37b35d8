"""How the game's values are spelt inside stored facts.

The spellings are written out here, and not derived from the classes, so that renaming something in the
code cannot change the stored format.
"""

from collections.abc import Callable
from fractions import Fraction
from types import UnionType
from typing import Annotated, Any

from pydantic import GetPydanticSchema
from pydantic_core import core_schema

from station.bridge import (
    Adjusted,
    Artificial,
    Assigned,
    Award,
    Board,
    Card,
    Contract,
    Deal,
    Markings,
    NotPlayed,
    Outcome,
    Pair,
    PassedOut,
    Played,
    Player,
    Scan,
    Seat,
    Side,
    Vulnerability,
)
from station.movement import Movement, Relay, Seating


def _spelt(kind: type | UnionType, write: Callable[[Any], Any], read: Callable[[Any], Any]) -> object:
    def validate(value: object) -> object:
        try:
            return value if isinstance(value, kind) else read(value)
        except (TypeError, LookupError, AttributeError, ArithmeticError) as error:
            raise ValueError(error) from error

    serializer = core_schema.plain_serializer_function_ser_schema(write)
    schema = core_schema.no_info_plain_validator_function(validate, serialization=serializer)
    return GetPydanticSchema(lambda _type, _handler: schema)


def _write_markings(markings: Markings) -> list[str]:
    return [markings.dealer.value, markings.vulnerability.value]


def _read_markings(stored: list[str]) -> Markings:
    return Markings(Seat(stored[0]), Vulnerability(stored[1]))


def _write_board(board: Board) -> list[Any]:
    return [board.number, board.deal.pbn(), *_write_markings(board.markings)]


def _read_board(stored: list[Any]) -> Board:
    return Board(stored[0], Deal.from_pbn(stored[1]), _read_markings(stored[2:]))


def _write_pair(pair: Pair | None) -> list[Any] | None:
    return [pair.number, pair.side, pair.section] if pair else None


def _read_pair(stored: list[Any] | None) -> Pair | None:
    return Pair(stored[0], stored[1] and Side(stored[1]), stored[2]) if stored else None


def _write_award(award: Award) -> object:
    if isinstance(award, Artificial):
        return {"percent": str(award.percent)}
    return {"scores": [[str(weight), ns_score] for weight, ns_score in award.parts]}


def _read_award(stored: dict[str, Any]) -> Award:
    if "percent" in stored:
        return Artificial(Fraction(stored["percent"]))
    return Assigned(tuple((Fraction(weight), ns_score) for weight, ns_score in stored["scores"]))


def _write_outcome(outcome: Outcome) -> dict[str, object]:
    match outcome:
        case Played():
            return {
                "is": "played",
                "ns_score": outcome.ns_score,
                "contract": outcome.contract and str(outcome.contract),
                "declarer": outcome.declarer,
                "tricks": outcome.tricks,
                "lead": outcome.lead and outcome.lead.name,
            } | ({"side": outcome.side} if outcome.side else {})
        case PassedOut():
            return {"is": "passed out"}
        case NotPlayed():
            return {"is": "not played"}
        case Adjusted():
            return {"is": "adjusted", "ns": _write_award(outcome.ns), "ew": _write_award(outcome.ew)}


def _read_outcome(stored: dict[str, Any]) -> Outcome:
    if stored["is"] == "played":
        return Played(
            stored["ns_score"],
            stored["contract"] and Contract.parse(stored["contract"]),
            stored["declarer"] and Seat(stored["declarer"]),
            stored["tricks"],
            stored["lead"] and Card.parse(stored["lead"]),
            Side(stored["side"]) if "side" in stored else None,
        )
    if stored["is"] == "adjusted":
        return Adjusted(_read_award(stored["ns"]), _read_award(stored["ew"]))
    plain: dict[str, Outcome] = {"passed out": PassedOut(), "not played": NotPlayed()}
    return plain[stored["is"]]


def _write_movement(movement: Movement) -> dict[str, object]:
    return {
        "name": movement.name,
        "seatings": [
            [s.round, s.table, _write_pair(s.ns), _write_pair(s.ew), s.boards, s.copy]
            for s in movement.seatings
        ],
        "relays": [[relay.round, relay.boards, relay.after_table, relay.copy] for relay in movement.relays],
    } | ({"swiss": True} if movement.swiss else {})


def _read_movement(stored: dict[str, Any]) -> Movement:
    seatings = tuple(
        Seating(round_, table, _read_pair(ns), _read_pair(ew), tuple(boards), copy)
        for round_, table, ns, ew, boards, copy in stored["seatings"]
    )
    relays = tuple(
        Relay(round_, tuple(boards), after, copy) for round_, boards, after, copy in stored["relays"]
    )
    return Movement(stored["name"], seatings, relays, stored.get("swiss", False))


StoredBoard = Annotated[Board, _spelt(Board, _write_board, _read_board)]
StoredDeal = Annotated[Deal, _spelt(Deal, Deal.pbn, Deal.from_pbn)]
StoredFraction = Annotated[Fraction, _spelt(Fraction, str, Fraction)]
StoredMarkings = Annotated[Markings, _spelt(Markings, _write_markings, _read_markings)]
StoredMovement = Annotated[Movement, _spelt(Movement, _write_movement, _read_movement)]
StoredOutcome = Annotated[Outcome, _spelt(Outcome, _write_outcome, _read_outcome)]
StoredPair = Annotated[Pair, _spelt(Pair, _write_pair, _read_pair)]
StoredPlayer = Annotated[Player, _spelt(Player, lambda p: [p.name, p.member_number], lambda p: Player(*p))]
StoredScan = Annotated[Scan, _spelt(Scan, Scan.names, Scan.from_names)]
