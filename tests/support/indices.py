"""The indices that a faultless network would find on cards, so that layouts are tested without pictures."""

import math
from dataclasses import dataclass

import numpy as np

from drivers.readers.arrangement import arrange
from drivers.readers.corners import count_faces
from drivers.readers.faces.index import Index, Sighted
from drivers.simulated.spreads import IndexBox
from drivers.simulated.stage import project, shift, turn, zoom
from drivers.simulated.tables import lay_table

SIZE = (4000, 4000)
ABOVE = shift(2000, 2000) @ zoom(3)


@dataclass(frozen=True)
class Corners:
    """Where a pack has its indices, in millimetres."""

    height: float = 15
    four: bool = False
    inset: float = 5

    @property
    def box(self):
        return IndexBox(2, 4, 2 * self.inset - 1, 4.5 + self.height)

    def showing(self, laid):
        """Each uncovered index as its card, its top and its foot."""
        onto = np.linalg.inv([pose.matrix() for _, pose in laid])
        for n, (card, pose) in enumerate(laid):
            for half in (np.eye(3), shift(57, 88) @ turn(180)):
                for x in (self.inset, 57 - self.inset) if self.four else (self.inset,):
                    outline = [(x + dx, y, 1) for y in (4, 4 + self.height) for dx in (0, -2, 2)]
                    points = pose.matrix() @ half @ np.transpose(outline)
                    xs, ys, _ = (onto[n + 1 :] @ points).transpose(1, 0, 2)
                    if not ((xs > 0) & (xs < 57) & (ys > 0) & (ys < 88)).any():
                        yield card, points[:2, 0], points[:2, 3]


def indices_of(laid, corners=Corners(), view=ABOVE, seed=0):
    """The indices in view, with the errors of place, angle and height that the networks make."""
    rng, found = np.random.default_rng(seed), []
    for card, *ends in corners.showing(laid):
        top, foot = (complex(*project(view, tuple(end))) for end in ends)
        centre, up = (top + foot) / 2 + complex(*rng.normal(0, 1, 2)), top - foot
        angle = math.degrees(math.atan2(up.real, -up.imag)) + rng.normal(0, 2.5)
        if 0 < centre.real < SIZE[0] and 0 < centre.imag < SIZE[1]:
            found.append(Index(card, centre.real, centre.imag, angle % 360, abs(up) * rng.normal(1, 0.04), 1))
    return found


def reading_of(indices, top="N", mirrored=False):
    return arrange(count_faces(Sighted(tuple(indices), mirrored)), SIZE, top)


def round_the_table(hands, way, seed=0, corners=Corners(), **options):
    laid = lay_table(hands, way, corners.box, np.random.default_rng(seed), **options)
    return [card for hand in laid.values() for card in hand]


def held(reading):
    return reading.hands and {seat: set(hand) for seat, hand in reading.hands.items()}
