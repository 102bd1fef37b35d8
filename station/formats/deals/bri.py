"""BRI: North's, East's and South's cards as two-digit numbers, padded to 128 bytes a board."""

from collections.abc import Sequence

from station.bridge import DECK, SEATS, Board, Deal
from station.errors import InputError
from station.formats.deals.hands import DealFile, whole_deal
from station.formats.deals.records import read_records

DIGITS = 78
_PADDING = b" " * 32 + bytes(18)
_CARDS = {b"%02d" % (card.index + 1): card for card in DECK}


def read(data: bytes, first: int) -> DealFile:
    return read_records(data, DIGITS + len(_PADDING), first, decode)


def write(boards: Sequence[Board]) -> bytes:
    return b"".join(encode(board.deal) + _PADDING for board in boards)


def decode(record: bytes) -> Deal:
    try:
        cards = [_CARDS[record[start : start + 2]] for start in range(0, DIGITS, 2)]
    except KeyError:
        raise InputError("a card's number is not one of 01 to 52") from None
    return whole_deal({seat: cards[13 * place : 13 * place + 13] for place, seat in enumerate(SEATS[:3])})


def encode(deal: Deal) -> bytes:
    return b"".join(b"%02d" % (card.index + 1) for seat in SEATS[:3] for card in deal.hand(seat))
