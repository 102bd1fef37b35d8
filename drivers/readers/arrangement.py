"""From the cards that the witnesses agree on to a `Reading`."""

import cmath
import math

from drivers.readers.advice import LaidOut, advise, no_hands
from drivers.readers.clues import Candidate, Testimony
from drivers.readers.hands import Hand, group_cards
from drivers.readers.reading import Arrangement, PlacedCard, ProblemKind, Reading
from drivers.readers.seats import in_order, seat_hands


def arrange(found: Testimony, size: tuple[int, int], top: str = "N") -> Reading:
    """Put the cards into hands, and say what is wrong. `size` is the picture's width and height."""
    mirrored, grouping = bool(found.mirrored), group_cards(found.cards)
    arrangement = Arrangement.LOOSE
    hands: dict[str | None, Hand] = {}
    if len(grouping.hands) == 1 and not grouping.strays:
        arrangement, hands = Arrangement.ONE_HAND, {None: grouping.hands[0]}
    elif len(grouping.hands) == 4 and not found.objection:
        arrangement, seated = seat_hands(grouping.hands, top, mirrored)
        hands.update(seated.items())
    ordered = {seat: in_order(hand, mirrored) for seat, hand in hands.items()}
    laid = LaidOut(ordered, grouping.strays if hands else found.cards, size)
    unread, problems = advise(laid, found.misses)
    if (
        not hands
        and found.objection
        and (len(found.cards) > 1 or found.objection.kind is ProblemKind.TIGHT_CROP)
    ):
        problems = (found.objection, *problems)
    elif not hands and len(found.cards) > 1:
        problems = (no_hands(len(found.cards), len(grouping.hands)), *problems)
    placed = [
        _placed(card, seat) for seat, cards in [*ordered.items(), (None, laid.others)] for card in cards
    ]
    return Reading(tuple(placed), arrangement, unread, problems, (), mirrored, found.mirror_known)


def _placed(card: Candidate, seat: str | None) -> PlacedCard:
    up = card.clues[0].up
    return PlacedCard(
        card=card.card,
        spots=tuple(clue.spot for clue in card.clues),
        angle=math.degrees(cmath.phase(up * 1j)) % 360,
        pixels_per_mm=abs(up),
        by=frozenset(clue.witness for clue in card.clues),
        seat=seat,
    )
