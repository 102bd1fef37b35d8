"""Collects the places in the scenes where the detector sees an index and there is none."""

import cv2
import numpy as np
import torch
from torch import nn

from drivers.readers.faces.poses import Array, corrections, heights
from drivers.readers.faces.signals import detector_input, peaks
from scripts.train_faces.album import HIDDEN, Album
from scripts.train_faces.networks import as_batch
from scripts.train_faces.scenes import POSE, SHOWING


def false_finds(detector: nn.Module, album: Album) -> Array:
    """Return a row for each: the scene's number and the pose."""
    rows = []
    for number, (picture, labels) in enumerate(zip(album.pictures, album.labels, strict=True)):
        # Each scene is searched at one size, often too large for its indices: pips then look most like them.
        shrink = 2 if number % 4 else 1
        small = cv2.resize(picture, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
        with torch.no_grad():
            answer = detector(as_batch(detector_input(small)[None]))[0].numpy()
        poses, odds = peaks(answer, -3.2)
        poses = poses[np.argsort(-odds)[:60]]
        poses[:, :4] *= shrink
        poses[:, :2] += (shrink - 1) / 2
        rows += [(number, *pose) for pose in poses[~fits_any(poses, labels)]]
    return np.array(rows)


def fits_any(poses: Array, labels: Array) -> Array:
    """Say of each pose whether it is near enough to some index's for the classifier to correct it."""
    true = labels[labels[:, SHOWING] > HIDDEN, POSE]
    if not len(true) or not len(poses):
        return np.zeros(len(poses), bool)
    each, against = np.repeat(poses, len(true), axis=0), np.tile(true, (len(poses), 1))
    moves, growth = corrections(each, against), heights(against) / heights(each)
    upright = (1 - moves[:, 3]) > 0.7 * growth
    close = (np.hypot(moves[:, 0], moves[:, 1]) < 0.3) & upright & (growth > 0.6) & (growth < 1.55)
    return np.asarray(close.reshape(len(poses), -1).any(axis=1))
