"""What the Laws leave to regulation, and so what real scoring programs differ on.

`station.scoring.wording` says what each option and each choice means.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from typing import Any

from station.bridge import Method
from station.errors import InputError
from station.scoring.match_options import MatchOptions

_MOST_DROPPED = 99


class Scale(StrEnum):
    TWO = "two"
    ONE = "one"

    @property
    def divisor(self) -> int:
        """The number by which a figure on the 2-1-0 scale is divided to reach this scale."""
        return 1 if self is Scale.TWO else 2


class ShortBoards(StrEnum):
    NEUBERG = "neuberg"
    FACTORED = "factored"
    HAND = "hand"


class SmallGroups(StrEnum):
    EBU = "ebu"
    ACBL = "acbl"
    WBF = "wbf"
    NONE = "none"


class AwardImps(StrEnum):
    """The value is the number of IMPs."""

    THREE = "3"
    TWO = "2"
    ONE_AND_A_HALF = "1.5"
    ONE = "1"


class Datum(StrEnum):
    DROP_SCORES = "drop-scores"
    DROP_FIVE_PER_CENT = "drop-five-per-cent"
    MEDIAN = "median"


class DatumRounding(StrEnum):
    AWAY_FROM_ZERO = "away-from-zero"
    TO_EVEN = "to-even"


class CrossImps(StrEnum):
    PER_COMPARISON = "per-comparison"
    PER_RESULT = "per-result"
    FACTORED_AVERAGE = "factored-average"
    TOTAL = "total"
    FACTORED_TOTAL = "factored-total"


class SitOuts(StrEnum):
    MOST_PLAYED = "most-played"
    ALL_BOARDS = "all-boards"
    UNSCALED = "unscaled"


@dataclass(frozen=True, slots=True)
class ScoringOptions:
    """How an event is scored. Every option is an enum, a flag, a count or text, to be stored as JSON."""

    method: Method = Method.MATCHPOINTS
    scale: Scale = Scale.TWO
    short_boards: ShortBoards = ShortBoards.NEUBERG
    small_groups: SmallGroups = SmallGroups.EBU
    session_average: bool = True
    award_imps: AwardImps = AwardImps.THREE
    butler_datum: Datum = Datum.DROP_SCORES
    butler_drop: int = 1
    butler_rounding: DatumRounding = DatumRounding.AWAY_FROM_ZERO
    cross_imps: CrossImps = CrossImps.PER_COMPARISON
    sit_outs: SitOuts = SitOuts.MOST_PLAYED
    separate_sections: bool = False
    one_ranking: bool = False
    matches: MatchOptions = field(default_factory=MatchOptions)
    """For teams and Swiss."""

    def __post_init__(self) -> None:
        if not 0 <= self.butler_drop <= _MOST_DROPPED:
            raise InputError(
                f"the scoring option butler_drop is 0 to {_MOST_DROPPED}, not {self.butler_drop}"
            )

    def as_dict(self) -> dict[str, str | bool | int]:
        """Return plain values by field name, which `from_dict` reads back.

        The options for matches stand among the rest, and only where they are not the defaults.
        """
        for_matches = _values(self.matches).items() - _values(MatchOptions()).items()
        values = _values(self) | dict(sorted(for_matches))
        return {name: value.value if isinstance(value, StrEnum) else value for name, value in values.items()}

    @staticmethod
    def from_dict(values: Mapping[str, object]) -> ScoringOptions:
        """Read stored values, or a form's text. An option left out keeps its default.

        Raises `InputError`, naming the option, if a name or a value is unknown.
        """
        defaults = _values(ScoringOptions()) | _values(MatchOptions())
        for name in values:
            if name not in defaults:
                raise InputError(f"there is no scoring option {name[:40]!r}")
        read = {name: _read(name, value, defaults[name]) for name, value in values.items()}
        for_matches = {name: read.pop(name) for name in _values(MatchOptions()) if name in read}
        return ScoringOptions(**read, matches=MatchOptions(**for_matches))


def _values(options: ScoringOptions | MatchOptions) -> dict[str, Any]:
    return {each.name: getattr(options, each.name) for each in fields(options) if each.name != "matches"}


_FLAGS = {"true": True, "on": True, "yes": True, "1": True}
_FLAGS |= {"false": False, "off": False, "no": False, "0": False}


def _read(name: str, value: object, default: object) -> Any:
    text = str(value).strip().lower()
    choices: Mapping[str, object]
    if isinstance(default, StrEnum):
        choices = {choice.value: choice for choice in type(default)}
        expected = "one of " + ", ".join(choices)
    elif isinstance(default, str):
        return text
    elif isinstance(default, bool):
        choices, expected = _FLAGS, "true or false"
    else:
        most = _MOST_DROPPED if name == "butler_drop" else 100
        choices, expected = {str(count): count for count in range(most + 1)}, f"0 to {most}"
    if text not in choices:
        raise InputError(f"the scoring option {name} is {expected}, not {text[:40]!r}")
    return choices[text]


PRESETS: Mapping[str, ScoringOptions] = {
    "default": ScoringOptions(),
    "ebu": ScoringOptions(award_imps=AwardImps.TWO, cross_imps=CrossImps.PER_RESULT),
    "acbl": ScoringOptions(
        scale=Scale.ONE,
        small_groups=SmallGroups.ACBL,
        butler_datum=Datum.DROP_FIVE_PER_CENT,
        butler_rounding=DatumRounding.TO_EVEN,
    ),
}


def preset_options(name: str, method: Method) -> ScoringOptions:
    """Return a federation's options for a method, on which a preset has no view. Raises `InputError`."""
    if name not in PRESETS:
        raise InputError(f"There is no preset {name[:20]!r}. The choices are {', '.join(PRESETS)}.")
    return replace(PRESETS[name], method=method)


def fines_carry_over(old: Method, new: Method) -> bool:
    """Whether a fine keeps its meaning: it is a percentage of a top at matchpoints, and otherwise IMPs."""
    return (old is Method.MATCHPOINTS) == (new is Method.MATCHPOINTS)
