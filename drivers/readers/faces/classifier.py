"""Looks closely at places that may be indices, and says what is printed at each."""

from dataclasses import dataclass

import numpy as np

from drivers.readers.faces import signals
from drivers.readers.faces.names import BEYOND_DOUBT, chances_of_rank
from drivers.readers.faces.networks import BATCH, WEIGHTS, Network
from drivers.readers.faces.poses import Array, corrected, heights
from drivers.readers.faces.pyramid import ColourPyramid

_HOPELESS = -3.0
"""A place with lower log-odds of being an index gets no second look."""
_SMALL_MOVE = 0.12
_SAME_PLACE = 0.27
"""In index heights. The tightest legible fan has its indices a little further apart than this."""
_GLANCES = np.array(
    [(0.03, 0, 0.04, 0.06, 0), (-0.03, 0, -0.04, 0.06, 0), (0, 0.02, 0, -0.08, 0), (0, -0.02, 0, 0, 0)]
)
"""Small moves of the patch. A true reading survives them, and a lucky one seldom does."""

_CLASSIFIER = Network(WEIGHTS / "classifier.onnx", BATCH)


@dataclass(frozen=True)
class Looks:
    """A pose and the classifier's answer for each of several places."""

    poses: Array
    answers: Array

    def __len__(self) -> int:
        return len(self.poses)

    def __getitem__(self, which: Array) -> "Looks":
        return Looks(self.poses[which], self.answers[which])

    def __add__(self, other: "Looks") -> "Looks":
        return Looks(np.concatenate([self.poses, other.poses]), np.concatenate([self.answers, other.answers]))

    @property
    def odds(self) -> Array:
        """The log-odds that each is an index."""
        return self.answers[:, signals.IS_INDEX]


NO_LOOKS = Looks(np.zeros((0, 5)), np.zeros((0, signals.SIGN.stop)))


def look(pyramid: ColourPyramid, poses: Array, mirrored: bool = False) -> Looks:
    """Classify the patch at each pose, and correct the pose by what the patch shows."""
    if not len(poses):
        return NO_LOOKS
    patches = pyramid.patches(poses)
    answers = _CLASSIFIER.answer(signals.classifier_input(patches[:, :, ::-1] if mirrored else patches))
    moves = (answers[:, signals.MOVE] * signals.MOVE_UNIT).clip(-0.45, 0.45)
    return Looks(corrected(poses, moves * (-1, 1, -1, 1, -1) if mirrored else moves), answers)


def examine(pyramid: ColourPyramid, poses: Array, known: Looks) -> Looks:
    """Add to the known indices those found at some rough poses, looking twice where there is doubt."""
    first = look(pyramid, poses[~overlaps(poses, known.poses[known.odds > 4], 0.12).any(axis=1)])
    first = distinct(first[first.odds > _HOPELESS], 0.08)
    well_placed = np.abs(first.answers[:, signals.MOVE]).max(axis=1) * signals.MOVE_UNIT < _SMALL_MOVE
    settled = well_placed & (chances_of_rank(first.answers) > BEYOND_DOUBT)
    second = look(pyramid, first.poses[~settled])
    return distinct(known + first[settled] + second[second.odds > _HOPELESS / 2], _SAME_PLACE)


def as_neighbours_lie(poses: Array, known: Looks) -> Array:
    """Return the places that gave no index, each turned and sized like a sure index close beside it.

    The detector may take its direction from a pip near the index, and is then too far out to be corrected.
    """
    sure = known.poses[known.odds > 4]
    lost = poses[~overlaps(poses, known.poses, _SAME_PLACE).any(axis=1)]
    if not len(sure) or not len(lost):
        return lost[:0]
    ways = (lost[:, None, :4] - sure[:, :4]) / heights(sure)[:, None]
    apart, astray = np.hypot(ways[..., 0], ways[..., 1]), np.hypot(ways[..., 2], ways[..., 3])
    nearest = np.arange(len(lost)), np.where(astray < 1.45, apart, np.inf).argmin(axis=1)
    worth_it = (apart[nearest] < 3.5) & (astray[nearest] > 0.3) & (astray[nearest] < 1.45)
    return np.asarray(np.column_stack([lost[:, :2], sure[nearest[1], 2:]])[worth_it])


def glance_again(pyramid: ColourPyramid, looks: Looks, mirrored: bool) -> Looks:
    """Return the mean pose and answer for each place, over its own look and several more."""

    def mean(own: Array, others: Array) -> Array:
        total = own + others.reshape(len(own), len(_GLANCES), own.shape[1]).sum(axis=1)
        return np.asarray(total / (len(_GLANCES) + 1))

    more = look(pyramid, glanced(looks.poses), mirrored)
    return Looks(mean(looks.poses, more.poses), mean(looks.answers, more.answers))


def glanced(poses: Array) -> Array:
    """Return several slightly different poses for each."""
    return corrected(np.repeat(poses, len(_GLANCES), axis=0), np.tile(_GLANCES, (len(poses), 1)))


def overlaps(poses: Array, others: Array, reach: float) -> Array:
    """Say of each pose and each other whether their centres are within `reach` of the taller's height."""
    apart = np.linalg.norm(poses[:, None, :2] - others[None, :, :2], axis=2)
    shorter = np.minimum(heights(poses)[:, None], heights(others))
    return np.asarray(
        apart < reach * np.minimum(np.maximum(heights(poses)[:, None], heights(others)), 1.5 * shorter)
    )


def distinct(looks: Looks, reach: float) -> Looks:
    """Keep only the likeliest of the looks at any one place."""
    looks = looks[np.argsort(-looks.odds)]
    same, kept = overlaps(looks.poses, looks.poses, reach), np.ones(len(looks), bool)
    for number in range(len(looks)):
        if kept[number]:
            kept[number + 1 :] &= ~same[number, number + 1 :]
    return looks[kept]
