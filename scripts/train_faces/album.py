"""The rendered scenes, kept on disk: they are rendered once and cropped many times."""

import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from drivers.readers.faces.poses import Array
from scripts.train_faces.scenes import SIZE, Materials, render_scene

log = logging.getLogger(__name__)

LEGIBLE, HIDDEN = 0.55, 0.25
"""An index showing more than the first must be found, one showing less than the second must not."""


@dataclass(frozen=True)
class Album:
    pictures: list[Array]
    labels: list[Array]
    heights: list[float]
    """About how tall each picture's indices are."""


def render_album(seeds: range, materials: Materials, folder: Path) -> Album:
    """Render a scene for each seed, unless the folder already has them."""
    stem = folder / f"scenes-{seeds.start}-{seeds.stop}"
    if not stem.with_suffix(".npz").exists():
        shape = (len(seeds), SIZE, SIZE, 3)
        pictures = np.lib.format.open_memmap(stem.with_suffix(".npy"), "w+", np.uint8, shape)
        labels, heights = [], []
        for number, seed in enumerate(seeds):
            pictures[number], found, height = render_scene(seed, materials)
            labels.append(found)
            heights.append(height)
            if number % 500 == 0:
                log.info("scene %d of %d", number, len(seeds))
        pictures.flush()
        ends = np.cumsum([len(found) for found in labels])
        np.savez(stem.with_suffix(".npz"), labels=np.concatenate(labels), ends=ends, heights=heights)
    with np.load(stem.with_suffix(".npz")) as kept:
        return Album(
            list(np.asarray(np.load(stem.with_suffix(".npy"), mmap_mode="r"))),
            np.split(kept["labels"].astype(float), kept["ends"][:-1]),
            kept["heights"].tolist(),
        )
