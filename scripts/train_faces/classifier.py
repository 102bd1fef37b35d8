"""Teaches the classifier, on patches of true indices and of the detector's mistakes.

Whatever it gets wrong is shown to it more often, which matters most for the false patches: nearly all are
easy, and the few that are not, such as one pip below another, would otherwise be read as cards.
"""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from drivers.readers.faces import signals
from drivers.readers.faces.poses import Array, corrected, corrections, cut_patch, patch_maps
from scripts.train_faces import scenes
from scripts.train_faces.album import HIDDEN, LEGIBLE, Album
from scripts.train_faces.networks import as_batch, train

_TRUE, _FALSE = 72, 24
"""How many patches of each kind are in a batch."""


class _Pool:
    """Examples, drawn more often the worse they were last answered. Column 0 is the scene's number."""

    def __init__(self, rows: Array, floor: float, ceiling: float, rng: Generator) -> None:
        self.rows = rows
        self._floor, self._ceiling, self._rng = floor, ceiling, rng
        self._weights = np.full(len(rows), (floor * ceiling) ** 0.5)
        self._queue = np.zeros(0, int)
        self._drawn = self._queue

    def draw(self, count: int) -> Array:
        if len(self._queue) < count:
            self._queue = self._rng.choice(len(self.rows), 100 * count, p=self._weights / self._weights.sum())
        self._drawn, self._queue = self._queue[:count], self._queue[count:]
        return self.rows[self._drawn]

    def mark(self, losses: Tensor) -> None:
        """Take note of how the examples last drawn were answered."""
        weights = np.minimum(self._floor + losses.detach().numpy(), self._ceiling)
        self._weights[self._drawn] = np.maximum(weights, 0.4 * self._weights[self._drawn])


def train_classifier(network: nn.Module, album: Album, false: Array, steps: int, rng: Generator) -> None:
    rows = np.concatenate(
        [np.insert(labels, 0, number, axis=1) for number, labels in enumerate(album.labels)]
    )
    rows = rows[(rows[:, 1 + scenes.SHOWING] > HIDDEN) & (np.hypot(rows[:, 3], rows[:, 4]) > 12)]
    true_pool, false_pool = _Pool(rows, 0.25, 0.6, rng), _Pool(false, 0.01, 1, rng)

    def loss_of_batch() -> Tensor:
        drawn = true_pool.draw(_TRUE)
        labels, mistakes = drawn[:, 1:], false_pool.draw(_FALSE)
        true = labels[:, scenes.POSE]
        poses = np.concatenate([_misplaced(true, rng), _nudged(mistakes[:, 1:], 0.35, rng)])
        numbers = np.concatenate([drawn[:, 0], mistakes[:, 0]]).astype(int)
        patches = np.stack(
            [
                cut_patch(album.pictures[number], to)
                for number, to in zip(numbers, patch_maps(poses), strict=True)
            ]
        )
        moves = corrections(poses[:_TRUE], true)
        mirrored = rng.random(len(patches)) < 0.12
        patches[mirrored] = patches[mirrored, :, ::-1]
        moves[mirrored[:_TRUE]] *= (-1, 1, -1, 1, -1)
        answer = network(as_batch(_retinted(signals.classifier_input(patches), rng)))
        naming, placing = _true_losses(answer[:_TRUE], labels, moves, mirrored[:_TRUE])
        believing = functional.softplus(answer[_TRUE:, signals.IS_INDEX])
        true_pool.mark(naming)
        false_pool.mark(believing)
        return (naming.sum() + placing.sum() + 2 * believing.sum()) / len(patches)

    train(network, loss_of_batch, steps, 3e-3)


def _nudged(poses: Array, spread: Array | float, rng: Generator) -> Array:
    moves = rng.normal(0, (0.07, 0.07, 0.17, 0.11, 0.1), poses.shape).clip(-0.4, 0.4)
    return corrected(poses, moves * spread)


def _misplaced(true: Array, rng: Generator) -> Array:
    """Return poses as wrong as the detector's, or as nearly right as those of a second look."""
    first_look = rng.random((len(true), 1)) < 0.4
    poses = _nudged(true, np.where(first_look, 1, 0.35), rng)
    poses[first_look[:, 0], 4] = 0
    return poses


def _retinted(planes: Array, rng: Generator) -> Array:
    gains = np.exp(rng.normal(0, 0.1, (len(planes), 1, 1, 1)) + rng.normal(0, 0.04, (len(planes), 3, 1, 1)))
    tinted: Array = planes * gains.astype(np.float32)
    return tinted


def _true_losses(answer: Tensor, labels: Array, moves: Array, mirrored: Array) -> tuple[Tensor, Tensor]:
    """Return each patch's loss for what it is called, and for its pose and handedness.

    A half-covered index keeps its true name, so that the network learns to doubt what is ambiguous.
    A mirrored rank is not asked for: the reader turns such a patch back before it names it.
    """
    sign, suit = torch.from_numpy(labels[:, [scenes.SIGN, scenes.SUIT]].astype(np.int64)).T
    flipped, legible = (
        torch.from_numpy(mirrored).float(),
        torch.from_numpy(labels[:, scenes.SHOWING] > LEGIBLE),
    )
    naming = (
        functional.cross_entropy(answer[:, signals.SIGN], sign, reduction="none") * (1 - flipped)
        + functional.cross_entropy(answer[:, signals.SUIT], suit, reduction="none")
        + functional.softplus(-answer[:, signals.IS_INDEX]) * legible
    )
    wanted = torch.from_numpy(moves / signals.MOVE_UNIT).float()
    errors = functional.smooth_l1_loss(answer[:, signals.MOVE], wanted, reduction="none", beta=0.3)
    handed = functional.binary_cross_entropy_with_logits(
        answer[:, signals.IS_MIRRORED], flipped, reduction="none"
    )
    return naming, 0.3 * (errors * torch.tensor((1, 1, 1, 1, 0.4))).sum(dim=1) + 0.5 * handed
