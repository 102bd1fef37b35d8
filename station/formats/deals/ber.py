"""BER, for Bernasconi: 52 digits a board, each the holder of one card."""

from collections.abc import Sequence

from station.bridge import SEATS, Board, Deal
from station.errors import InputError
from station.formats.deals.hands import DealFile, deal_of_holders
from station.formats.deals.records import read_records, unspaced

_DIGITS = b"1234"


def read(text: str, first: int) -> DealFile:
    return read_records(unspaced(text), 52, first, _decode)


def write(boards: Sequence[Board]) -> bytes:
    return bytes(_DIGITS[SEATS.index(holder)] for board in boards for holder in board.deal.holders)


def _decode(record: bytes) -> Deal:
    if record.strip(_DIGITS):
        raise InputError("a card's holder is not one of the digits 1 to 4")
    return deal_of_holders([SEATS[_DIGITS.index(digit)] for digit in record])
