"""Matchpoints, IMPs and rankings. Points are exact fractions until they are displayed."""

from station.scoring.changes import PlaceChange, place_changes
from station.scoring.display import percentage_text, place_text, points_text, rounded
from station.scoring.event import ScoredLine, Scores, score
from station.scoring.imps import imps
from station.scoring.marks import Mark, Rule
from station.scoring.options import (
    PRESETS,
    AwardImps,
    CrossImps,
    Datum,
    DatumRounding,
    Scale,
    ScoringOptions,
    ShortBoards,
    SitOuts,
    SmallGroups,
    fines_carry_over,
    preset_options,
)
from station.scoring.ranking import Standing
from station.scoring.wording import OPTION_WORDING, PRESET_LABELS, OptionWording, Wording

__all__ = [
    "OPTION_WORDING",
    "PRESETS",
    "PRESET_LABELS",
    "AwardImps",
    "CrossImps",
    "Datum",
    "DatumRounding",
    "Mark",
    "OptionWording",
    "PlaceChange",
    "Rule",
    "Scale",
    "ScoredLine",
    "Scores",
    "ScoringOptions",
    "ShortBoards",
    "SitOuts",
    "SmallGroups",
    "Standing",
    "Wording",
    "fines_carry_over",
    "imps",
    "percentage_text",
    "place_changes",
    "place_text",
    "points_text",
    "preset_options",
    "rounded",
    "score",
]
