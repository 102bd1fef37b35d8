"""The three networks, the loop that trains them, and their export for OpenCV."""

import logging
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from drivers.readers.faces import signals
from drivers.readers.faces.poses import Array

log = logging.getLogger(__name__)


def _layer(planes_in: int, planes_out: int, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(planes_in, planes_out, 3, stride, dilation, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(planes_out), nn.ReLU(inplace=True))


class _Residual(nn.Module):  # type: ignore[misc]  # PyTorch is not installed where types are checked.
    def __init__(self, planes: int) -> None:
        super().__init__()
        self.layer = _layer(planes, planes)

    def forward(self, planes: Tensor) -> Tensor:
        return planes + self.layer(planes)


def new_detector() -> nn.Sequential:
    """Make the network that finds indices. For speed, most of it works at an eighth of full size."""
    head = nn.Conv2d(64, 4 * signals.DETECTOR_ANSWERS, 1)
    with torch.no_grad():
        head.bias[:4] = -4  # Few cells hold an index.
    trunk = [_layer(3, 16, 2), _layer(16, 32, 2), _layer(32, 64, 2), *(_Residual(64) for _ in range(3))]
    return nn.Sequential(*trunk, head)


def new_classifier() -> nn.Sequential:
    """Make the network that names the index in an upright patch."""
    trunk = [
        _layer(3, 24, 2),
        _Residual(24),
        _layer(24, 48, 2),
        _Residual(48),
        _layer(48, 96, 2),
        _Residual(96),
    ]
    hidden = [nn.Flatten(), nn.Linear(96 * 6 * 4, 192, bias=False), nn.BatchNorm1d(192), nn.ReLU()]
    return nn.Sequential(*trunk, *hidden, nn.Linear(192, signals.SIGN.stop))


def new_suit_reader() -> nn.Sequential:
    """Make the network that names the suit sign alone, seen closer than the classifier sees it."""
    trunk = [_layer(3, 16, 2), _layer(16, 24), _layer(24, 48, 2), _Residual(48), _layer(48, 64, 2)]
    hidden = [nn.Flatten(), nn.Linear(64 * 4 * 4, 64, bias=False), nn.BatchNorm1d(64), nn.ReLU()]
    return nn.Sequential(*trunk, *hidden, nn.Linear(64, len(signals.SUITS)))


def train(network: nn.Module, loss_of_batch: Callable[[], Tensor], steps: int, rate: float) -> None:
    """Train with a learning rate that rises briefly and then falls to nothing."""
    network.to(memory_format=torch.channels_last).train()
    optimiser = torch.optim.AdamW(
        network.parameters(), rate, betas=(0.9, 0.98), weight_decay=0.05, fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 100, 1, 1.4 * (1 - step / steps))
    )
    total = 0.0
    for step in range(1, steps + 1):
        loss = loss_of_batch()
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5)
        optimiser.step()
        schedule.step()
        total += loss.item()
        if step % 250 == 0:
            log.info("step %d of %d: loss %.3f, %.0f s", step, steps, total / 250, time.process_time())
            total = 0
    network.eval()


def as_batch(planes: Array) -> Tensor:
    return torch.from_numpy(planes).contiguous(memory_format=torch.channels_last)


def export(network: nn.Module, size: tuple[int, int], free_axes: dict[int, str], path: Path) -> None:
    """Write ONNX in the older form, which is the one that OpenCV reads."""
    torch.onnx.export(
        network.eval(),
        (torch.zeros(1, 3, *size),),
        path,
        input_names=["planes"],
        output_names=["answer"],
        dynamic_axes={"planes": free_axes},
        opset_version=13,
        dynamo=False,
    )
