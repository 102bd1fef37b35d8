"""What a job says about the cards in hand. No card is named unless the cards are being shown."""

from station.bridge import SEATS, Seat
from station.workflows.boxes.trays import one_card_short
from station.workflows.desk.equipment import Means
from station.workflows.desk.scan.partial_scan import PartialScan
from station.workflows.desk.scan.pictures import Photo
from station.workflows.desk.scan.scan_state import BoardInHand
from station.workflows.desk.scan.worksheet import MOST_OFFERED
from station.workflows.desk.view import Mood, News

_LAYING_OUT = {
    Means.PICTURE: "Photograph the four hands face up, with {}'s at the top of the picture.",
    Means.CAMERA: "Lay the four hands out face up, with {}'s at the top of the picture.",
}
_SIDES = ("top", "right", "bottom", "left")


def prompt(board: BoardInHand, means: Means) -> str:
    """Say how to lay a board out, or which of its hands to spread."""
    cards = board.cards
    if not cards.size:
        return "" if board.glimpse else _LAYING_OUT.get(means, "").format(cards.top.label)
    if not cards.short_seats or board.shown or cards.photo is None:
        return ""
    *others, last = (f"{seat.label}'s" for seat in cards.short_seats)
    hands = f"{', '.join(others)} and {last} hands" if others else f"{last} hand"
    again = ", and photograph the board again" if means is Means.PICTURE else ""
    return f"Spread {hands} until every corner shows{again}."


def sides(cards: PartialScan) -> dict[Seat, str]:
    """Return the side of the picture at which each hand lies."""
    return {cards.top.turned(place): side for place, side in enumerate(_SIDES)}


def north_note(cards: PartialScan) -> tuple[str, ...]:
    side = sides(cards)[SEATS[0]]
    return (f"North is the hand at the {side} of the picture.",) if cards.round_table else ()


def tally(cards: PartialScan) -> News:
    return News(cards.tally(), Mood.CALM if set(cards.counts.values()) <= {0, 13} else Mood.WARN)


def after_picture(cards: PartialScan, photo: Photo) -> News:
    if photo.hands == 1 and len(photo.cards) == 13:
        return News(cards.shortfall(), tally(cards).mood)
    # The reader's advice is about this picture alone, with North at its top.
    if photo.hands == 1 or (cards.top is Seat.NORTH and cards.size <= len(photo.cards)):
        return News(cards.shortfall(), Mood.WARN, photo.advice, picture=photo.marked)
    return News(cards.shortfall(), Mood.WARN)


def after_correction(board: BoardInHand) -> News:
    cards, missing = board.cards, board.cards.scan.missing
    if not (board.shown and 0 < len(missing) <= MOST_OFFERED):
        return News(cards.shortfall(), Mood.WARN)
    if short := one_card_short(cards.scan):
        return News(f"Look in {short[0].label}'s hand. Is the {short[1].label} there?", Mood.WARN)
    return News(cards.shortfall(), Mood.WARN, (f"Not seen: {' '.join(card.label for card in missing)}",))
