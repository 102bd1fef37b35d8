"""A link that can be opened again, and the names of the cards that it speaks of."""

from collections.abc import Mapping

from drivers.readers.barcode.table import CodeTable
from firmware_bridge.codec import modules_mark
from firmware_bridge.link import Link, ProtocolError, Timing


class Connection:
    def __init__(self, port: str, baud: int, timing: Timing, table: CodeTable) -> None:
        self.timing = timing
        self._port, self._baud, self._table = port, baud, table
        self._link: Link | None = None
        self._serial: str | None = None

    def link(self) -> Link:
        """Return the open link, or reconnect to the same machine. Raises `LinkError` or `ProtocolError`."""
        if self._link is None:
            link = Link(self._port, self._baud, self.timing)
            if self._serial not in (None, link.identity.serial):
                link.close()
                raise ProtocolError("another machine has taken its place, and knows nothing of this job")
            self._link, self._serial = link, link.identity.serial
        return self._link

    def drop(self) -> None:
        if self._link is not None:
            self._link.close()
            self._link = None

    def marks(self) -> Mapping[str, str]:
        """Return the machine's word for each card."""
        by_name = self.link().identity.marks == "names"
        return {card: card if by_name else modules_mark(code) for card, code in self._table.modules.items()}
