"""What is wrong with the cards as they were read, and what to do about it. No message names a card."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from drivers.readers.clues import Candidate, Flaw, Miss
from drivers.readers.hands import Hand
from drivers.readers.reading import SEAT_NAMES, Problem, ProblemKind, Spot, Unread, Witness
from drivers.readers.seats import is_column, upward

_REMEDIES = {
    Flaw.SMALL: "A code{} is too small to read: move the camera closer",
    Flaw.BLURRED: "A code{} is blurred: hold the camera and the cards still, and check the focus",
    Flaw.DARK: "A code{} is too dark to read: give it more light",
    Flaw.GLARE: "A code{} is lost in glare: move the lamp or tilt the camera",
    Flaw.COVERED: "A code{} is covered or marked: uncover it, or turn that card end for end",
    Flaw.TIGHT: "A code{} is hidden where the column is too tight: show 8 mm or more of each card",
    Flaw.CUT_OFF: "A code{} is at the edge of the picture: bring the whole card into view",
    Flaw.DIRECTION: "A code{} could be read either way: show the whole card, against something darker",
    Flaw.DISAGREES: "A code{} differs from the code at the card's other end: check both for glare and marks",
    Flaw.UNKNOWN: "A code{} is not one of this deck's: choose another deck, or teach the station this one",
    Flaw.UNCLEAR_INDEX: "A card{} could not be read: show its whole rank and suit, in focus and out of glare",
    Flaw.CONTRADICTED: "A card{} reads two ways: check its corners for glare and marks, and the deck chosen",
}
_SPARE_CORNER = "Besides the 13 cards{}, one corner could not be read: see that it is not a fourteenth card"
_NUMBERS = {1: "one", 2: "two", 3: "three"}
_TIGHT_MM = 6.5
_DARK = 60
"""A picture whose brightest parts are below this grey level is too dark."""


@dataclass(frozen=True)
class LaidOut:
    """The cards of one picture, as they were put into hands."""

    hands: Mapping[str | None, Hand]
    """By seat, and in order. A picture of one hand has it under None."""
    others: Sequence[Candidate]
    size: tuple[int, int]
    """The picture's width and height."""

    @property
    def cards(self) -> list[Candidate]:
        return [card for hand in self.hands.values() for card in hand] + list(self.others)


def nothing_found(by: frozenset[Witness], brightness: float) -> Problem:
    """Advise on a picture with no sign of a card, whose brightest parts are at this grey level."""
    if Witness.FACES in by:
        lack, remedy = "No cards", "lay them face up with their corners showing"
    elif Witness.CODES in by:
        lack, remedy = "No card codes", "show bar-coded cards face up"
    else:
        lack, remedy = "No card labels", "show labelled cards face up"
    if brightness < _DARK:
        return Problem(
            ProblemKind.NO_CARDS, f"{lack} were found, and the picture is dark: give it more light."
        )
    return Problem(ProblemKind.NO_CARDS, f"{lack} were found: {remedy}, in focus, and closer to the camera.")


def no_hands(cards: int, hands: int) -> Problem:
    """Advise on cards that could not be given seats, though they lie in this many hands."""
    if hands == 4:
        advice = (
            "it is not clear whose each hand is: have one hand at the top of the picture and the others "
            "round the table, or lay them in four columns"
        )
    elif hands:
        advice = f"only {_NUMBERS[hands]} of the four hands can be seen: bring them all into the picture"
    else:
        advice = (
            "the hands cannot be told apart: lay them round the table or in four columns, with the cards "
            "of each overlapping and a gap between hands"
        )
    return Problem(ProblemKind.NO_HANDS, f"{cards} cards were read, but {advice}.")


def advise(laid: LaidOut, misses: Sequence[Miss]) -> tuple[tuple[Unread, ...], tuple[Problem, ...]]:
    """Return the places that were not read, and everything that there is to mend."""
    homes = {miss: _hand_at(laid, miss) for miss in misses}
    missed = [(miss, None) for miss in misses if miss.convincing and homes[miss] is None]
    unread: list[tuple[Miss, str | None]] = list(missed)
    problems: list[Problem] = []
    for seat, hand in laid.hands.items():
        own = _missed_in(hand, [miss for miss in misses if homes[miss] is hand], _room(laid, hand))
        unread += [(miss, seat) for miss in own]
        if len(hand) != 13:
            problems.append(_miscount(laid, seat, len(own)))
    problems += _repeats(laid)
    if laid.hands:
        message = "A card lies apart from the hands, or between two of them: put it with its hand."
        problems += [Problem(ProblemKind.STRAY, message, card.clues[0].spot) for card in laid.others]
    for miss, seat in unread:
        spare = seat and len(laid.hands[seat]) == 13 and miss.flaw is Flaw.UNCLEAR_INDEX
        message = (_SPARE_CORNER if spare else _REMEDIES[miss.flaw]).format(_place(laid, seat)) + "."
        problems.append(Problem(ProblemKind.UNREAD, message, miss.spot, seat))
    return tuple(Unread(miss.spot, seat, miss.flaw is Flaw.CONTRADICTED) for miss, seat in unread), tuple(
        problems
    )


def _room(laid: LaidOut, hand: Hand) -> int:
    """How many cards a hand may have that were not read."""
    return max(0, min(13 - len(hand), 52 - len(laid.cards)))


def _hand_at(laid: LaidOut, miss: Miss) -> Hand | None:
    def distance(hand: Hand) -> float:
        return min(abs((miss.centre - clue.centre) / clue.up) for card in hand for clue in card.clues)

    nearest = min(laid.hands.values(), key=distance, default=None)
    return nearest if nearest and distance(nearest) < (70 if miss.convincing else 25) else None


def _missed_in(hand: Hand, misses: Sequence[Miss], room: int) -> list[Miss]:
    """The convincing misses, and as many gaps and fainter signs as would make the hand up to 13."""
    sure = [miss for miss in misses if miss.convincing]
    faint = [miss for miss in misses if not miss.convincing]
    gaps = [
        gap for gap in _gaps(hand) if not any(abs(gap.centre - m.centre) < 1.5 * gap.radius for m in sure)
    ]
    explained = [next((m for m in faint if abs(gap.centre - m.centre) < gap.radius), gap) for gap in gaps]
    indices = [miss for miss in faint if miss.flaw is Flaw.UNCLEAR_INDEX and miss not in explained]
    return sure + (explained + indices)[: max(0, room - len(sure))]


def _code_steps(hand: Hand) -> list[tuple[float, complex, Candidate]]:
    """For a column that was read by its codes: the millimetres between neighbours, and the place halfway."""
    up = upward(hand)
    coded = [one for one in hand if one.clues[0].witness is not Witness.FACES and one.clues[0].faces(up)]
    if len(coded) < max(3, len(hand) - 3) or not is_column(hand):
        return []
    neighbours = ((above, above.clues[0], below.clues[0]) for above, below in pairwise(hand))
    return [
        (abs(((b.middle - a.middle) / up).real), a.centre + (b.middle - a.middle) / 2, card)
        for card, a, b in neighbours
        if card in coded
    ]


def _gaps(hand: Hand) -> list[Miss]:
    """The spaces in a column of codes that are wide enough to hide a card, the widest first."""
    steps = sorted(_code_steps(hand), key=lambda step: -step[0])
    usual = median(step for step, _, _ in steps) if steps else 0
    flaw = Flaw.TIGHT if usual < _TIGHT_MM else Flaw.SMALL if abs(hand[0].up) < 2.25 else Flaw.COVERED
    return [
        Miss(middle, 8 * abs(card.up), flaw, convincing=False)
        for step, middle, card in steps
        if step > 1.55 * usual
    ]


def _miscount(laid: LaidOut, seat: str | None, unread: int) -> Problem:
    hand = laid.hands[seat]
    count = f"{SEAT_NAMES[seat] if seat else 'The hand'} has {len(hand)} card{'s' * (len(hand) > 1)}"
    if len(hand) > 13:
        message = f"{count}: look for one that belongs to another hand."
        return Problem(ProblemKind.LONG_HAND, message, _round(hand), seat)
    lacking = _room(laid, hand) - unread
    if lacking > 0:
        return Problem(
            ProblemKind.SHORT_HAND, f"{count}: {_why_short(laid, hand, lacking)}.", _round(hand), seat
        )
    if unread:
        return Problem(ProblemKind.SHORT_HAND, f"{count} that could be read.", None, seat)
    return Problem(ProblemKind.SHORT_HAND, f"{count}.", _round(hand), seat)


def _why_short(laid: LaidOut, hand: Hand, lacking: int) -> str:
    some = f"{_NUMBERS.get(lacking, lacking)} {'is' if lacking == 1 else 'are'} probably"
    if steps := _code_steps(hand):
        if min(step for step, _, _ in steps) < _TIGHT_MM:
            return "the column is too tight, so show 8 mm or more of each card"
        if not _runs_out(laid, hand):
            return "look for one that is missing, or hidden under another"
    hidden = "hidden under another card" if is_column(hand) or _is_dummy(hand) else "hidden in the fan"
    if lacking > 3 and not (_runs_out(laid, hand) and len(laid.hands) == 4):
        return "show all 13, with every corner uncovered and inside the picture"
    if lacking > 3:
        return "the rest are probably out of the picture. Move the camera back"
    if not _runs_out(laid, hand):
        return f"{some} {hidden}. Spread the hand until every corner shows"
    return f"{some} {hidden}, or out of the picture. Spread the hand, and leave room round it"


def _is_dummy(hand: Hand) -> bool:
    """Whether most cards lie above or below one of their own suit."""
    ways = [[one.way_to(other) for other in hand if other.card[0] == one.card[0]] for one in hand]
    stacked = sum(any(0.1 < abs(way.imag) < 0.6 and abs(way.real) < 0.15 for way in own) for own in ways)
    return stacked > len(hand) / 2


def _runs_out(laid: LaidOut, hand: Hand) -> bool:
    """Whether the next card at either end of a hand could have its corner beyond the picture."""
    width, height = laid.size
    ends = (card.clues[0] for card in (hand[0], hand[-1]))
    return any(
        min(end.centre.real, end.centre.imag, width - end.centre.real, height - end.centre.imag)
        < end.radius + 14 * abs(end.up)
        for end in ends
    )


def _round(hand: Hand) -> Spot:
    """A circle round the corners at which a hand was read."""
    clues = [card.clues[0] for card in hand]
    xs, ys = [clue.centre.real for clue in clues], [clue.centre.imag for clue in clues]
    middle = complex(min(xs) + max(xs), min(ys) + max(ys)) / 2
    return Spot(
        middle.real, middle.imag, max(abs(clue.centre - middle) + 1.5 * clue.radius for clue in clues)
    )


def _place(laid: LaidOut, seat: str | None) -> str:
    if seat is None:
        return ""
    return f" in {SEAT_NAMES[seat]}'s {'column' if is_column(laid.hands[seat]) else 'hand'}"


def _repeats(laid: LaidOut) -> Iterator[Problem]:
    counts = Counter(one.card for one in laid.cards)
    for seat, cards in [*laid.hands.items(), (None, laid.others)]:
        for one in cards:
            if (count := counts[one.card]) > 1:
                times = "twice" if count == 2 else f"{count} times"
                message = f"A card{_place(laid, seat)} is in the picture {times}."
                yield Problem(ProblemKind.REPEATED, message, one.clues[0].spot, seat)
