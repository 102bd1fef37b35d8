"""Table cards that a club prints once: which of them still work, and which session each opens."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from station.errors import ConflictError
from station.store.journal import Journal, Write
from station.store.table_card_facts import TABLE_CARDS_STREAM, CardEditionSet, CardsPrinted
from station.workflows.state.agreement import require_agreement
from station.workflows.state.club import Club, action
from station.workflows.state.session import Session

_ABANDONED_AFTER = datetime.timedelta(hours=12)


@dataclass(frozen=True)
class CardStock:
    """What is known of the cards, by section and table."""

    editions: dict[tuple[str, int], int] = field(default_factory=dict)
    addresses: dict[tuple[str, int], str] = field(default_factory=dict)
    """The address on each card that has been printed, or "" if its replacement has not been."""

    def edition(self, section: str, table: int) -> int:
        return self.editions.get((section, table), 1)

    def outdated_by(self, address: str | None) -> bool:
        """Say whether any card was printed with another address than today's."""
        return bool(address and set(self.addresses.values()) - {address, ""})


def card_stock(journal: Journal) -> CardStock:
    stock = CardStock()
    printed: dict[tuple[str, int, int], str] = {}
    for record in journal.read(TABLE_CARDS_STREAM):
        match record.fact:
            case CardEditionSet(section=section, table=table, edition=edition):
                stock.editions[section, table] = edition
                stock.addresses[section, table] = printed.get((section, table, edition), "")
            case CardsPrinted(section=section, tables=tables, address=address):
                for table in tables:
                    stock.addresses[section, table] = address
                    printed[section, table, stock.edition(section, table)] = address
    return stock


@action
def note_printed(club: Club, address: str, section: str, tables: Sequence[int]) -> Iterator[Write]:
    yield TABLE_CARDS_STREAM, CardsPrinted(address=address, section=section, tables=tuple(tables))


@action
def withdraw(club: Club, section: str, table: int, agreed: str | None = None) -> Iterator[Write]:
    """Stop a table's card, and the pages opened from it, from working. A new one can then be printed."""
    require_agreement(
        f"The card for table {section}{table} will stop working, and so will every phone that has scanned "
        "it. You will need to print a new one. Results already received are kept.",
        agreed,
    )
    edition = card_stock(club.journal).edition(section, table) + 1
    yield TABLE_CARDS_STREAM, CardEditionSet(section=section, table=table, edition=edition)


@action
def reinstate(club: Club, section: str, table: int) -> Iterator[Write]:
    """Undo a withdrawal whose replacement has not been printed."""
    stock = card_stock(club.journal)
    if stock.addresses.get((section, table)) != "" or stock.edition(section, table) == 1:
        raise ConflictError(f"Table {section}{table} has a card in use, so there is nothing to undo.")
    edition = stock.edition(section, table) - 1
    yield TABLE_CARDS_STREAM, CardEditionSet(section=section, table=table, edition=edition)


def sessions_at_table(club: Club, section: str, table: int) -> list[Session]:
    """Return the sessions being played that use this table.

    One that was left in play on an earlier day is passed over, so that it cannot take tonight's results.
    """
    now = datetime.datetime.now().astimezone()
    return [
        session
        for session in club.sessions_in_play()
        if (session.date == now.date() or now - session.records[-1].at.astimezone() < _ABANDONED_AFTER)
        and (movement := session.movements.get(session.section(section)))
        and table <= movement.tables
    ]
