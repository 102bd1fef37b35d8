"""Putting two witnesses' cards together. Where both read one card they must agree, or it is unread."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from drivers.readers.clues import LENGTH_MM, WIDTH_MM, Candidate, Clue, Flaw, Miss, Testimony
from drivers.readers.reading import Witness

_SAME_CARD = 0.75
"""Card sizes between the middles that two witnesses may give one card, since an index's scale is rough."""
_INDEX_HEIGHTS = (6, 34)
"""Millimetres, allowing for a slanting view."""
_FOREIGN = 3
"""So many contradictions, if they outnumber the agreements, mean that the codes are another maker's."""


def combine(coded: Testimony, faces: Testimony) -> Testimony:
    """Join what codes or labels say to what was read otherwise, and count each card once."""
    faces = _without_false_indices(faces, coded)
    pairs = _same_cards(coded.cards, faces.cards)
    only_coded = [card for card in coded.cards if card not in pairs]
    only_faces = [card for card in faces.cards if card not in pairs.values()]
    only_faces = [card for card in only_faces if not all(_covered(clue, coded.cards) for clue in card.clues)]
    disputes = list(_disputes(only_coded, only_faces))
    if len(disputes) >= max(_FOREIGN, len(pairs) + 1):
        return faces
    disputed = {card for pair in disputes for card in pair}
    cards = [Candidate(card.card, card.clues + face.clues) for card, face in pairs.items()]
    cards += [card for card in only_coded + only_faces if card not in disputed]
    misses = [
        Miss(clue.centre, 1.3 * clue.radius, Flaw.CONTRADICTED, convincing=True)
        for clue in (card.clues[0] for card, _ in disputes)
    ]
    # A card that one witness has read is not missed because the other could not read it.
    by_face = [*only_faces, *(face for _, face in disputes)]
    misses += [miss for miss in coded.misses if not any(_at_code(miss, card) for card in by_face)]
    misses += [miss for miss in faces.misses if not any(_on(miss, card) for card in coded.cards)]
    if len(only_faces) > len(coded.cards):
        misses = [replace(m, convincing=False) if m in coded.misses else m for m in misses]
    mirrored = (
        faces.mirrored if coded.mirrored is None or len(coded.cards) < len(only_faces) else coded.mirrored
    )
    objection = coded.objection if len(only_coded) > len(faces.cards) else faces.objection
    return Testimony(
        tuple(cards), tuple(misses), mirrored, coded.mirror_known or faces.mirror_known, objection
    )


def _without_false_indices(faces: Testimony, coded: Testimony) -> Testimony:
    """Drop the indices that lie on a code or label, or are the wrong size for a card that has one near by.

    Bars beside a pip can pass for a ten, and two pips for a four.
    """
    codes = [clue for card in coded.cards for clue in card.clues]
    unread = [(miss.centre, 0.7 * miss.radius) for miss in coded.misses if miss.convincing]
    if not codes and len(unread) == 1:
        unread = []  # The pack has no codes, and the strokes of an index have passed for one.
    bars = [(code.centre, code.radius * 1.1) for code in codes if code.witness is Witness.CODES]
    labels = [code for code in codes if code.witness is Witness.LABELS]
    bars += [(one.centre + mm * 1j * one.up, 0.8 * one.radius) for one in labels for mm in (-12, -4, 4, 12)]

    def is_index(clue: Clue, card: str) -> bool:
        if clue.witness is not Witness.FACES:
            return True
        beside = [code for code in codes if abs(code.on_card(clue.centre)) < LENGTH_MM]
        sized = not beside or any(
            _INDEX_HEIGHTS[0] < _height(clue, code) < _INDEX_HEIGHTS[1] for code in beside
        )
        suspect = bars + unread if codes or card[1] == "T" else bars
        return sized and all(abs(clue.centre - at) > reach for at, reach in suspect)

    kept = ((one.card, tuple(clue for clue in one.clues if is_index(clue, one.card))) for one in faces.cards)
    return replace(faces, cards=tuple(Candidate(name, clues) for name, clues in kept if clues))


def _same_cards(coded: Sequence[Candidate], faces: Sequence[Candidate]) -> dict[Candidate, Candidate]:
    options = [(abs(one.way_to(face)), one, face) for one in coded for face in faces if one.card == face.card]
    pairs: dict[Candidate, Candidate] = {}
    for distance, one, face in sorted(options, key=lambda option: option[0]):
        # An index in a right-hand corner may have been taken for a left-hand one, which moves the middle.
        near = distance < _SAME_CARD or any(abs(_from_corner(code, face)) < 12 for code in one.clues)
        if near and one not in pairs and face not in pairs.values():
            pairs[one] = face
    return pairs


def _from_corner(code: Clue, face: Candidate) -> complex:
    """Return the millimetres by which a card's indices miss the corners of the card that has this code."""

    def error(index: Clue) -> complex:
        place = code.on_card(index.centre)
        below_end = LENGTH_MM / 2 + (place.imag if index.faces(code.up) else -place.imag)
        return complex(abs(place.real) - (WIDTH_MM / 2 - 5), below_end - 4 - _height(index, code) / 2)

    return min(map(error, face.clues), key=abs)


def _height(index: Clue, code: Clue) -> float:
    """The height of an index in millimetres."""
    return index.radius / 0.6 / abs(code.up)


def _parallel(one: complex, other: complex) -> bool:
    return abs((one / other).imag) < 0.25 * abs(one / other)


def _disputes(
    coded: Sequence[Candidate], faces: Sequence[Candidate]
) -> Iterator[tuple[Candidate, Candidate]]:
    """The pairs with different names that are one physical card."""
    for one in coded:
        errors = {
            face: abs(_from_corner(code, face))
            for code in one.clues
            for face in faces
            if _parallel(code.up, face.up)
        }
        if errors and errors[nearest := min(errors, key=errors.__getitem__)] < 6:
            yield one, nearest


def _covered(clue: Clue, coded: Sequence[Candidate]) -> bool:
    """Whether the end of a card that shows its code lies across this index, so that only part is its own."""
    for code in (code for card in coded for code in card.clues) if clue.witness is Witness.FACES else ():
        place, height = code.on_card(clue.centre), _height(clue, code)
        above_end = -place.imag - LENGTH_MM / 2
        across = abs(place.real) < WIDTH_MM / 2 and clue.faces(code.up) and _parallel(clue.up, code.up)
        if across and -0.25 * height < above_end < 0.35 * height:
            return True
    return False


def _at_code(miss: Miss, card: Candidate) -> bool:
    """Whether an unread code is where this card would have one."""
    places = (clue.on_card(miss.centre) for clue in card.clues)
    return any(
        abs(place.real) < WIDTH_MM / 2 and abs(abs(place.imag) - LENGTH_MM / 2 + 3) < 6 for place in places
    )


def _on(miss: Miss, card: Candidate) -> bool:
    place = card.clues[0].on_card(miss.centre)
    return abs(place.real) < WIDTH_MM / 2 + 2 and abs(place.imag) < LENGTH_MM / 2 + 2
