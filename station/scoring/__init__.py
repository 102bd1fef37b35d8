"""Matchpoints, IMPs and rankings. Points are exact fractions until they are displayed."""

from station.scoring.changes import PlaceChange, place_changes
from station.scoring.display import percentage_text, place_text, points_text, rounded
from station.scoring.event import Scores, score
from station.scoring.imps import imps
from station.scoring.marks import Mark, Rule
from station.scoring.match_options import BoardScoring, MatchOptions
from station.scoring.matches.comparisons import BoardComparison, ComparisonState
from station.scoring.matches.event import MatchScores
from station.scoring.matches.scored import ScoredMatch
from station.scoring.matches.standings import MatchStanding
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
from station.scoring.scored_line import ScoredLine
from station.scoring.victory_points import VP_SCALES
from station.scoring.wording import OPTION_WORDING, PRESET_LABELS, OptionWording, Wording

__all__ = [
    "OPTION_WORDING",
    "PRESETS",
    "PRESET_LABELS",
    "VP_SCALES",
    "AwardImps",
    "BoardComparison",
    "BoardScoring",
    "ComparisonState",
    "CrossImps",
    "Datum",
    "DatumRounding",
    "Mark",
    "MatchOptions",
    "MatchScores",
    "MatchStanding",
    "OptionWording",
    "PlaceChange",
    "Rule",
    "Scale",
    "ScoredLine",
    "ScoredMatch",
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
