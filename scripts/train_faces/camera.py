"""Spoils a clean scene as light, a lens and a phone's software do."""

import cv2
import numpy as np
from numpy.random import Generator

from drivers.simulated.faces import Pixels


def photograph(scene: Pixels, index_height: float, rng: Generator) -> Pixels:
    """Photograph a square scene. The blur grows with the indices' height, so that most can still be read."""
    image = _lit(scene.astype(np.float32), rng)
    softness = max(
        0.3, index_height * (rng.uniform(0.02, 0.045) if rng.random() < 0.25 else rng.uniform(0, 0.02))
    )
    image = cv2.GaussianBlur(image, (0, 0), softness)
    if rng.random() < 0.15:
        image = cv2.filter2D(image, -1, _shake(index_height * rng.uniform(0.04, 0.14), rng))
    if rng.random() < 0.35:
        boost = rng.uniform(0.3, 1.3)
        image = cv2.addWeighted(
            image, 1 + boost, cv2.GaussianBlur(image, (0, 0), rng.uniform(1, 2.5)), -boost, 0
        )
    noise = rng.standard_normal(image.shape[:2], np.float32) * np.float32(min(rng.exponential(2.5), 9))
    image = (image + noise[..., None]).clip(0, 255).astype(np.uint8)
    tones = (255 * (np.arange(256) / 255) ** np.exp(rng.normal(0, 0.2))).astype(np.uint8)
    image = cv2.LUT(image, tones)
    grey = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    saturation = rng.uniform(0.55, 1.25)
    image = cv2.addWeighted(image, saturation, grey, 1 - saturation, 0)
    if rng.random() < 0.25:
        return image
    _, jpeg = cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(40, 96))))
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))


def _lit(image: Pixels, rng: Generator) -> Pixels:
    size = image.shape[1::-1]
    x, y = np.meshgrid(np.linspace(-1, 1, 96), np.linspace(-1, 1, 96))
    light = 1 + rng.normal(0, 0.08) * x + rng.normal(0, 0.08) * y
    for _ in range(rng.choice((0, 0, 1, 2))):
        turn, sharpness = rng.uniform(0, 2 * np.pi), np.exp(rng.uniform(1, 4.5))
        edge = (
            np.cos(turn) * x + np.sin(turn) * y + rng.uniform(-0.6, 0.6) + rng.normal(0, 0.1) * np.sin(5 * x)
        )
        light *= 1 - rng.uniform(0.15, 0.6) * (1 + np.tanh(sharpness * edge)) / 2
    veil = np.full_like(x, rng.exponential(0.04))
    if rng.random() < 0.3:
        across, down, radius = rng.uniform((-1, -1, 0.15), (1, 1, 1.2))
        veil += rng.uniform(0.3, 0.75) * np.exp(-((x - across) ** 2 + (y - down) ** 2) / radius**2)
    veil = veil.clip(0, 0.8)
    tint = np.exp(rng.normal(0, 0.13) * np.array((1, 0, -0.8)) + rng.normal(0, 0.04, 3))
    tint *= rng.uniform(0.3, 0.7) if rng.random() < 0.2 else rng.uniform(0.7, 1.15)
    gain = cv2.resize(((light * (1 - veil))[..., None] * tint).astype(np.float32), size)
    lit: Pixels = image * gain + cv2.resize(((255 * light * veil)[..., None] * tint).astype(np.float32), size)
    return lit


def _shake(length: float, rng: Generator) -> Pixels:
    kernel = np.zeros((21, 21), np.float32)
    turn = rng.uniform(0, np.pi)
    for along in np.linspace(-0.5, 0.5, 24) * min(length, 19):
        kernel[round(10 + along * np.sin(turn)), round(10 + along * np.cos(turn))] += 1 / 24
    return kernel
