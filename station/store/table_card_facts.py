"""The facts of the club's lasting table cards."""

from station.store.fact import Fact

TABLE_CARDS_STREAM = "table-cards"


class CardEditionSet(Fact):
    """From now on only this edition of a table's card works. Every card starts at edition 1."""

    kind = "table_card.edition"
    section: str
    table: int
    edition: int


class CardsPrinted(Fact):
    kind = "table_card.printed"
    address: str
    """The station's address in the hall, as the cards carry it."""
    section: str
    tables: tuple[int, ...]
