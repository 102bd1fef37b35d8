"""What a camera sees: one card at a time, cards laid out in columns, or one still picture."""

from drivers.live.cards import CardCamera
from drivers.live.layouts import LayoutCamera
from drivers.live.still import read_still

__all__ = ["CardCamera", "LayoutCamera", "read_still"]
