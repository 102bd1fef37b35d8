"""Ordinary packs of cards, made up from a seed: their lettering, pips, courts and colours all vary."""

from drivers.simulated.packs.design import ENGLISH, FRENCH, GERMAN, Pack, random_pack
from drivers.simulated.packs.face import Face, IndexPlace, draw_face

__all__ = ["ENGLISH", "FRENCH", "GERMAN", "Face", "IndexPlace", "Pack", "draw_face", "random_pack"]
