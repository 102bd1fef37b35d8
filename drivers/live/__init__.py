"""What a camera sees over many frames: one card at a time, hands laid out, or a deck being taught."""

from drivers.live.cards import CardCamera
from drivers.live.layouts import LayoutCamera

__all__ = ["CardCamera", "LayoutCamera"]
