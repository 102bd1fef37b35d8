"""Teaches the detector, on small crops of the scenes at many sizes."""

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from drivers.readers.faces.poses import Array, heights
from drivers.readers.faces.signals import CELL, USUAL_HEIGHT, detector_input
from scripts.train_faces.album import HIDDEN, LEGIBLE, Album
from scripts.train_faces.networks import as_batch, train
from scripts.train_faces.scenes import SHOWING, SIZE

_CROP, _BATCH = 112, 16
_SMALLEST, _LARGEST = 12, 42
_CELLS = np.stack(np.meshgrid(*[np.arange(_CROP // CELL) * CELL + (CELL - 1) / 2] * 2), axis=2).reshape(-1, 2)


def train_detector(network: nn.Module, album: Album, steps: int, rng: Generator) -> None:
    def loss_of_batch() -> Tensor:
        crops = [_crop(album, rng) for _ in range(_BATCH)]
        answer = network(as_batch(np.stack([detector_input(picture) for picture, _ in crops])))
        wanted = torch.from_numpy(np.stack([_wanted(labels) for _, labels in crops]))
        return _loss(functional.pixel_shuffle(answer, 2).flatten(2), wanted)

    train(network, loss_of_batch, steps, 6e-3)


def _crop(album: Album, rng: Generator) -> tuple[Array, Array]:
    """Cut a crop, most often with an index in it, and move the scene's labels to match."""
    number = rng.integers(len(album.pictures))
    labels, height = album.labels[number].copy(), album.heights[number]
    shown = (
        np.exp(rng.uniform(np.log(14), np.log(37))) if rng.random() < 0.88 else height * rng.uniform(0.3, 1.5)
    )
    side = round(np.clip(_CROP * height / shown, _CROP / 1.6, SIZE))
    centre = rng.uniform(0, SIZE, 2)
    if len(labels) and rng.random() < 0.7:
        centre = labels[rng.integers(len(labels)), :2] + rng.uniform(-0.35, 0.35, 2) * side
    left, top = (centre - side / 2).clip(0, SIZE - side).astype(int)
    method = cv2.INTER_AREA if side > 1.4 * _CROP else cv2.INTER_LINEAR
    picture = cv2.resize(
        album.pictures[number][top : top + side, left : left + side], (_CROP, _CROP), None, 0, 0, method
    )
    labels[:, :2] = (labels[:, :2] - (left, top) + 0.5) * _CROP / side - 0.5
    labels[:, 2:4] *= _CROP / side
    for _ in range(rng.integers(4)):
        picture = cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE)
        labels[:, :4] = labels[:, [1, 0, 3, 2]] * (-1, 1, -1, 1) + (_CROP - 1, 0, 0, 0)
    if rng.random() < 0.12:
        picture = cv2.flip(picture, 1)
        labels[:, :4] = labels[:, :4] * (-1, 1, -1, 1) + (_CROP - 1, 0, 0, 0)
    return picture, labels


def _wanted(labels: Array) -> Array:
    """Return for each cell the six answers wanted, and whether it is to be marked at all."""
    wanted = np.zeros((7, len(_CELLS)), np.float32)
    wanted[6] = 1
    tall, inset = heights(labels), np.minimum(labels[:, :2], _CROP - 1 - labels[:, :2]).min(axis=1)
    near = (labels[:, SHOWING] > HIDDEN) & (inset > -6) & (tall < 1.4 * _LARGEST) & (tall > 0.7 * _SMALLEST)
    if not near.any():
        return wanted
    labels, tall, inset = labels[near], tall[near], inset[near]
    due = (labels[:, SHOWING] > LEGIBLE) & (tall > _SMALLEST) & (tall < _LARGEST) & (inset > 0.2 * tall)
    offsets = labels[None, :, :2] - _CELLS[:, None]
    closeness = np.exp(-(offsets**2).sum(axis=2) / (2 * (1.4 + 0.05 * tall) ** 2))
    nearest, cells = closeness.argmax(axis=1), np.arange(len(_CELLS))
    best = closeness[cells, nearest]
    wanted[0] = np.minimum(1, 1.4 * best) * due[nearest]
    wanted[1:3] = offsets[cells, nearest].T / CELL
    wanted[3:5] = (labels[:, 2:4] / tall[:, None])[nearest].T
    wanted[5] = np.log(tall / USUAL_HEIGHT)[nearest]
    wanted[6] = due[nearest] | (best < 0.03)
    return wanted


def _loss(answer: Tensor, wanted: Tensor) -> Tensor:
    heat, marked = wanted[:, 0], wanted[:, 6]
    surprise = functional.binary_cross_entropy_with_logits(answer[:, 0], heat, reduction="none")
    emphasis = (0.15 + (answer[:, 0].detach().sigmoid() - heat).abs()) * marked
    errors = functional.smooth_l1_loss(answer[:, 1:], wanted[:, 1:6], reduction="none", beta=0.1)
    pose = (errors * torch.tensor((0.3, 0.3, 1, 1, 1.5))[:, None]).sum(dim=1)
    return (1.5 * (surprise * emphasis).sum() + (pose * heat).sum()) / (heat.sum() + 10)
