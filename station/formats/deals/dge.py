"""DGE: the four hands as DOS would print them, suit signs and all, padded to 128 bytes a board."""

import re
from collections.abc import Sequence

from station.bridge import SEATS, Board, Deal, Suit
from station.errors import InputError
from station.formats.deals.hands import DealFile, hand, whole_deal
from station.formats.deals.records import read_records

_SIGNS = "\x06\x03\x04\x05"
_HAND = re.compile("".join(f"{sign}(.*)" for sign in _SIGNS))
_HAND_LENGTH = 17
LENGTH = 4 * _HAND_LENGTH
_PADDING = bytes(60)


def read(data: bytes, first: int) -> DealFile:
    return read_records(data, LENGTH + len(_PADDING), first, decode)


def write(boards: Sequence[Board]) -> bytes:
    return b"".join(encode(board.deal) + _PADDING for board in boards)


def decode(record: bytes) -> Deal:
    hands = {}
    for place, seat in enumerate(SEATS):
        match = _HAND.fullmatch(record.decode("latin-1"), place * _HAND_LENGTH, (place + 1) * _HAND_LENGTH)
        if not match:
            raise InputError(f"{seat.label}'s hand lacks a suit sign")
        hands[seat] = hand(match.groups())
    return whole_deal(hands)


def encode(deal: Deal) -> bytes:
    runs = (
        sign + deal.holding(seat, suit) for seat in SEATS for sign, suit in zip(_SIGNS, Suit, strict=True)
    )
    return "".join(runs).encode("ascii")
