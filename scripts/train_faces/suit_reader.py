"""Teaches the suit reader, on sheets of suit signs."""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from drivers.readers.faces.poses import SUIT_SIGN, corrected, cut_patch, patch_maps
from drivers.readers.faces.signals import suit_input
from scripts.train_faces.networks import as_batch, train
from scripts.train_faces.scenes import Materials
from scripts.train_faces.suit_sheets import draw_shapes, render_sheet

_BATCH = 96
_POSE_ERRORS = (0.03, 0.035, 0.06, 0.06, 0.1)
"""About how far out the classifier's corrected poses are."""


def train_suit_reader(network: nn.Module, materials: Materials, steps: int, rng: Generator) -> None:
    shapes = draw_shapes(steps // 4, materials.sign_fonts, rng)
    sheets = [render_sheet(shapes, materials.fonts, rng) for _ in range(steps // 6)]

    def loss_of_batch() -> Tensor:
        drawn = [sheets[number] for number in rng.integers(len(sheets), size=_BATCH)]
        labels = np.array([rows[rng.integers(len(rows))] for _, rows in drawn])
        maps = patch_maps(corrected(labels[:, :5], rng.normal(0, _POSE_ERRORS, (_BATCH, 5))), SUIT_SIGN)
        patches = np.stack(
            [cut_patch(sheet, to, SUIT_SIGN) for (sheet, _), to in zip(drawn, maps, strict=True)]
        )
        patches[::2] = patches[::2, :, ::-1]
        answer = network(as_batch(suit_input(patches)))
        return functional.cross_entropy(answer, torch.from_numpy(labels[:, 5].astype(np.int64)))

    train(network, loss_of_batch, steps, 4e-3)
