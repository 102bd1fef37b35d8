"""Table cards to laminate. They name no session and no movement, since the table's phone tells both."""

from collections.abc import Iterable
from dataclasses import dataclass

from station.print.document import GREEN, MUTED, Pdf, Rectangle


@dataclass(frozen=True)
class LastingCard:
    label: str
    link: str
    spare_link: str
    """The same link by the computer's name, for when its address has changed."""


def lasting_cards(cards: Iterable[LastingCard], club: str = "", paper: str = "A4") -> bytes:
    """Make a PDF with a page for each card. The two codes lie far apart, so that a phone sees only one."""
    document = Pdf("Lasting table cards", paper)
    for card in cards:
        name, number, code, caption, _, spare = document.page().rows(4, 15, 40, 9, 15, 17)
        document.phrase(name, club, 20, "centre", colour=MUTED)
        document.text(number, f"Table {card.label}", 84, "centre", bold=True, colour=GREEN)
        side = code.height - 50
        document.qr_code(Rectangle(code.left + (code.width - side) / 2, code.top + 25, side, side), card.link)
        first, second = caption.rows(3, 2)
        document.text(first, "Join the club's Wi-Fi, then scan this code", 24, "centre", bold=True)
        document.text(second, "Scan it afresh at every session.", 17, "centre", colour=MUTED)
        words, corner = spare.columns(spare.width - spare.height, spare.height)
        document.text(words.inset(14), "Does it not open? Scan this spare code.", 17, "right", colour=MUTED)
        document.qr_code(corner.inset(10, 10), card.spare_link)
    return document.finish()
