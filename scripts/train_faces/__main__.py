"""Render the scenes, and train the reader's three networks on them: python -m scripts.train_faces FOLDER.

Each stage keeps its result in FOLDER, and is not done again if that is there.
"""

import argparse
import logging
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn

from drivers.readers.faces.networks import WEIGHTS
from drivers.readers.faces.poses import SUIT_SIGN, WHOLE_INDEX
from scripts.train_faces.album import render_album
from scripts.train_faces.classifier import train_classifier
from scripts.train_faces.detector import train_detector
from scripts.train_faces.materials import fetch_materials
from scripts.train_faces.mining import false_finds
from scripts.train_faces.networks import export, new_classifier, new_detector, new_suit_reader
from scripts.train_faces.scenes import Materials
from scripts.train_faces.suit_reader import train_suit_reader


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the fonts, the scenes and each stage's result")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scenes", type=int, default=8000)
    parser.add_argument("--detector-steps", type=int, default=5000)
    parser.add_argument("--classifier-steps", type=int, default=10_000)
    parser.add_argument("--suit-steps", type=int, default=8000)
    parser.add_argument("--suits-only", action="store_true", help="leave the detector and the classifier")
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="where the ONNX files go")
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    cv2.setNumThreads(1)
    torch.set_num_threads(1)  # A second thread would change the order of sums, and so the weights.
    torch.set_flush_denormal(True)
    materials = fetch_materials(options.folder / "materials")
    if not options.suits_only:
        _train_on_scenes(materials, options)
    _train_on_suit_signs(materials, options)


def _train_on_scenes(materials: Materials, options: argparse.Namespace) -> None:
    torch.manual_seed(options.seed)
    folder, first = options.folder, options.seed * 1_000_000
    detector, classifier = new_detector(), new_classifier()
    album = render_album(range(first, first + options.scenes), materials, folder)

    rng = np.random.default_rng([options.seed, 1])
    _stage(
        detector, folder / "detector.pt", lambda: train_detector(detector, album, options.detector_steps, rng)
    )
    export(detector, (64, 64), {2: "rows", 3: "columns"}, options.out / "detector.onnx")

    if not (folder / "false.npy").exists():
        np.save(folder / "false.npy", false_finds(detector, album))
    false, rng = np.load(folder / "false.npy"), np.random.default_rng([options.seed, 2])
    _stage(
        classifier,
        folder / "classifier.pt",
        lambda: train_classifier(classifier, album, false, options.classifier_steps, rng),
    )
    export(
        classifier, (WHOLE_INDEX.height, WHOLE_INDEX.width), {0: "patches"}, options.out / "classifier.onnx"
    )


def _train_on_suit_signs(materials: Materials, options: argparse.Namespace) -> None:
    torch.manual_seed(options.seed)
    network, rng = new_suit_reader(), np.random.default_rng([options.seed, 3])
    _stage(
        network,
        options.folder / "suits.pt",
        lambda: train_suit_reader(network, materials, options.suit_steps, rng),
    )
    export(network, (SUIT_SIGN.height, SUIT_SIGN.width), {0: "patches"}, options.out / "suits.onnx")


def _stage(network: nn.Module, kept: Path, teach: Callable[[], None]) -> None:
    if not kept.exists():
        teach()
        torch.save(network.state_dict(), kept)
    network.load_state_dict(torch.load(kept))
    network.to(memory_format=torch.channels_last).eval()


if __name__ == "__main__":
    main()
