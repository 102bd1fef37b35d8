"""A table's picture between its reading and its sending. Pure: no device, clock or store.

A draft is made from the picture alone and never from the hand record, so the table may be shown all of it.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from statistics import fmean

from station.bridge import SEATS, Scan, Seat
from station.errors import InputError
from station.workflows.desk.scan.corrections import corrected
from station.workflows.desk.scan.partial_scan import PartialScan
from station.workflows.desk.scan.pictures import Photo, Snapshot
from station.workflows.desk.scan.worksheet import MOST_OFFERED
from station.workflows.pictures.tasks import PictureTask

_CARDS_OF_ONE_HAND = range(10, 15)
_AGAIN = "Spread the cards so that every corner shows, avoid glare, and take it again."


@dataclass(frozen=True)
class PictureDraft:
    task: PictureTask
    cards: PartialScan
    north_known: bool
    """False until the table has tapped North's hand. A phone held flat cannot tell which way is up."""

    @staticmethod
    def of(task: PictureTask, photo: Photo) -> PictureDraft:
        """Raises `InputError`, saying what to do, if too little of what the task wants was read."""
        count = len({one.card for one in photo.cards})
        if photo.hands == 4:
            if count < 52 - MOST_OFFERED:
                raise InputError(f"Only {count} cards could be read. {_AGAIN}")
            return PictureDraft(task, PartialScan().with_photo(photo), north_known=not photo.round_table)
        if task.seat and count in _CARDS_OF_ONE_HAND:
            hand = tuple(replace(one, seat=task.seat) for one in photo.cards)
            return PictureDraft(task, PartialScan(hand), north_known=True)
        if count < _CARDS_OF_ONE_HAND.start:
            raise InputError(f"{'Too few' if count else 'No'} cards could be read. {_AGAIN}")
        if task.seat:
            raise InputError(f"Show only {task.seat.label}'s hand, and take it again.")
        raise InputError("Four hands could not be told apart. Leave a gap between them, and take it again.")

    @property
    def is_one_hand(self) -> bool:
        return sum(map(bool, self.cards.counts.values())) == 1

    @property
    def can_be_sent(self) -> bool:
        """A check may be sent with a card missing, since the board may really lack one."""
        return self.north_known and (self.cards.complete or not self.task.for_record)

    def to_send(self) -> tuple[Scan, Scan]:
        """Return all the cards, and those that the station read. Raises `InputError` if it is too soon."""
        if not self.can_be_sent:
            raise InputError("Tap North's cards, and place those that are missing, before you send it.")
        return self.cards.scan, self.cards.read_scan

    @property
    def picture(self) -> Snapshot:
        return self.cards.pictures[0]

    @property
    def middles(self) -> dict[Seat, tuple[int, int]]:
        """Where each hand lies in the picture."""
        spots = {s: [p.spot for one in self.cards.cards if one.seat is s for p in one.pins] for s in SEATS}
        return {
            seat: (round(fmean(spot.x for spot in its)), round(fmean(spot.y for spot in its)))
            for seat, its in spots.items()
            if its
        }

    def with_correction(self, correction: str) -> PictureDraft:
        """Make one of the desk's corrections. Raises `InputError`."""
        cards = replace(corrected(self.cards, correction), before=None)
        if not cards.pictures:
            raise InputError("That would leave no card of the picture. Take it again.")
        return PictureDraft(self.task, cards, self.north_known or correction.casefold().startswith("north"))
