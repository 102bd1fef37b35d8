"""A second opinion between spades and clubs, from a network that looks closely at the sign alone.

At the classifier's scale a fat spade is much like a club. The red suits are left to the classifier, which
sees enough of the card to tell a diamond from a half-covered heart.
"""

import numpy as np

from drivers.readers.faces import signals
from drivers.readers.faces.classifier import Looks, glanced
from drivers.readers.faces.networks import BATCH, WEIGHTS, Network
from drivers.readers.faces.poses import SUIT_SIGN, Array
from drivers.readers.faces.pyramid import ColourPyramid

_SPADES, _CLUBS = signals.SUITS.index("S"), signals.SUITS.index("C")
_ITS_SHARE = 0.7
"""Of the log-odds between the two suits. The rest is the classifier's."""
_PLAIN_LEAD = 5.0
"""A sign whose log-odds are closer than this is looked at several times more."""

_SUIT_READER = Network(WEIGHTS / "suits.onnx", BATCH)


def with_suits_checked(pyramid: ColourPyramid, looks: Looks) -> Looks:
    """Return the looks with both networks' opinion of each spade or club."""
    answers = looks.answers.copy()
    suits = answers[:, signals.SUIT]
    black = np.isin(suits.argmax(axis=1), (_SPADES, _CLUBS))
    if black.any():
        best, lead = suits[black].max(axis=1), suits[black, _SPADES] - suits[black, _CLUBS]
        lead += _ITS_SHARE * (_steady_lead(pyramid, looks.poses[black]) - lead)
        suits[black, _SPADES], suits[black, _CLUBS] = best + lead.clip(max=0), best - lead.clip(min=0)
    return Looks(looks.poses, answers)


def _steady_lead(pyramid: ColourPyramid, poses: Array) -> Array:
    lead = _lead_of_spades(pyramid, poses)
    if (close := np.abs(lead) < _PLAIN_LEAD).any():
        more = _lead_of_spades(pyramid, glanced(poses[close])).reshape(close.sum(), -1)
        lead[close] = np.column_stack([lead[close], more]).mean(axis=1)
    return lead


def _lead_of_spades(pyramid: ColourPyramid, poses: Array) -> Array:
    odds = _SUIT_READER.answer(signals.suit_input(pyramid.patches(poses, SUIT_SIGN)))
    return np.asarray(odds[:, _SPADES] - odds[:, _CLUBS])
