"""The scoring options in a director's words, for a settings form."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from station.bridge import Method
from station.scoring.options import (
    AwardImps,
    CrossImps,
    Datum,
    DatumRounding,
    Scale,
    ShortBoards,
    SitOuts,
    SmallGroups,
)


@dataclass(frozen=True, slots=True)
class Wording:
    label: str
    help: str


@dataclass(frozen=True, slots=True)
class OptionWording:
    label: str
    help: str
    choices: Mapping[str, Wording] = field(default_factory=dict)
    """By enum member, or its value. Empty for a flag or a count."""
    methods: tuple[Method, ...] = tuple(Method)
    """The methods at which the option has any effect."""


PRESET_LABELS: Mapping[str, str] = {
    "default": "Common practice",
    "ebu": "English Bridge Union",
    "acbl": "American Contract Bridge League",
}

OPTION_WORDING: Mapping[str, OptionWording] = {
    "method": OptionWording(
        "Scoring method",
        "How the results on a board are compared.",
        {
            Method.MATCHPOINTS: Wording("Matchpoints", "Points for each pair beaten, by whatever margin."),
            Method.BUTLER: Wording("Butler", "IMPs against the board's average score, the datum."),
            Method.CROSS_IMPS: Wording("Cross-IMPs", "IMPs against every other result on the board."),
        },
    ),
    "scale": OptionWording(
        "Matchpoint scale",
        "Percentages and places are the same on either scale.",
        {
            Scale.TWO: Wording("2, 1, 0", "Two for each pair beaten and one for a tie."),
            Scale.ONE: Wording(
                "1, ½, 0", "One for each pair beaten and a half for a tie, as in North America."
            ),
        },
        (Method.MATCHPOINTS,),
    ),
    "short_boards": OptionWording(
        "Boards with fewer results",
        "How a board that lacks some results is brought up to the full top.",
        {
            ShortBoards.NEUBERG: Wording("Neuberg", "The missing results are taken to resemble the others."),
            ShortBoards.FACTORED: Wording("Straight factoring", "The best result still gets a full top."),
            ShortBoards.HAND: Wording("Hand method", "Each missing result counts as a tie with everyone."),
        },
        (Method.MATCHPOINTS,),
    ),
    "small_groups": OptionWording(
        "Small groups on a fouled board",
        "When a group has too few results to compare fairly, and gets 50% to 70% instead. "
        "At IMPs only a lone result is affected: it gets average plus.",
        {
            SmallGroups.EBU: Wording(
                "EBU", "A lone result, or two or three that are at most a third of the board."
            ),
            SmallGroups.ACBL: Wording(
                "ACBL", "One or two results, or three unless that is the largest group."
            ),
            SmallGroups.WBF: Wording("WBF", "Any group of up to three results."),
            SmallGroups.NONE: Wording("Never", "Every group is scored as a board with fewer results."),
        },
    ),
    "session_average": OptionWording(
        "Averages follow the session",
        "Average plus rises, and average minus falls, to what the pair scored on its other boards.",
    ),
    "award_imps": OptionWording(
        "IMPs for average plus",
        "Average minus loses as many.",
        {
            AwardImps.THREE: Wording("3 IMPs", "As Law 12C2 has it."),
            AwardImps.TWO: Wording("2 IMPs", "A smaller award, since pairs events swing less than teams."),
            AwardImps.ONE_AND_A_HALF: Wording("1½ IMPs", "As in events scored by Magic Contest and Ruter."),
            AwardImps.ONE: Wording("1 IMP", "For an organiser whose regulations say so."),
        },
        (Method.BUTLER, Method.CROSS_IMPS),
    ),
    "butler_datum": OptionWording(
        "Butler datum",
        "Which scores are left out of the average. They still earn their IMPs.",
        {
            Datum.DROP_SCORES: Wording("Drop a number of scores", "The same number from each end."),
            Datum.DROP_FIVE_PER_CENT: Wording("Drop 5%", "A twentieth from each end, to the nearest score."),
            Datum.MEDIAN: Wording("Median", "All but the middle score, or the middle two."),
        },
        (Method.BUTLER,),
    ),
    "butler_drop": OptionWording(
        "Scores dropped at each end",
        "Used when the datum drops a number of scores. At least one score is always kept.",
        methods=(Method.BUTLER,),
    ),
    "butler_rounding": OptionWording(
        "Rounding of the datum",
        "The datum is a multiple of 10. This settles an average that ends in 5.",
        {
            DatumRounding.AWAY_FROM_ZERO: Wording("Away from zero", "425 becomes 430, and 435 becomes 440."),
            DatumRounding.TO_EVEN: Wording("To the even ten", "425 becomes 420, and 435 becomes 440."),
        },
        (Method.BUTLER,),
    ),
    "cross_imps": OptionWording(
        "Cross-IMP figure",
        "What is done with the sum of a pair's IMPs against the other tables.",
        {
            CrossImps.PER_COMPARISON: Wording("Per comparison", "Divided by the number of other results."),
            CrossImps.PER_RESULT: Wording(
                "Per result", "Divided by the number of results, the pair's own too."
            ),
            CrossImps.FACTORED_AVERAGE: Wording(
                "Per comparison, with Neuberg", "Scaled to a full board before dividing, as on RealBridge."
            ),
            CrossImps.TOTAL: Wording("Total", "Left as it is, as in Magic Contest."),
            CrossImps.FACTORED_TOTAL: Wording("Factored total", "Scaled to a full board's comparisons."),
        },
        (Method.CROSS_IMPS,),
    ),
    "sit_outs": OptionWording(
        "Totals of pairs with fewer boards",
        "Scaling a total gives the pair its own average on the boards that it missed.",
        {
            SitOuts.MOST_PLAYED: Wording(
                "Scale to the most played", "To the most boards that any pair played."
            ),
            SitOuts.ALL_BOARDS: Wording("Scale to all boards", "To the number of boards in play."),
            SitOuts.UNSCALED: Wording("Do not scale", "Matchpoints are still ranked by percentage."),
        },
    ),
    "separate_sections": OptionWording(
        "Score each section by itself",
        "Otherwise a result is compared with those of every section.",
    ),
    "one_ranking": OptionWording(
        "Rank N-S and E-W together",
        "Gives one list even where the movement has two winners.",
    ),
}
