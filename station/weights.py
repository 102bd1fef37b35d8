"""The verifier's shipped weights. ``scripts/fit_weights.py`` makes the file."""

import json
from functools import cache

from station.resources import shipped
from station.verify.model import Weights


@cache
def load_weights() -> Weights:
    text = shipped("config", "verify-weights.json").read_text(encoding="utf-8")
    return Weights.of(json.loads(text)["weights"])
