"""Keep a preview from giving away the results and leads of a session in play."""

import re

_MASK = "•••"
_HARMLESS_ROLES = ("ns_names", "ew_names", "section")
_OF_PLAY = re.compile(
    r"""(?<!\w)'[^']*'  # A cell, quoted.
    | \b[1-7](?:NT|[SHDC♠♥♦♣])X{0,2}(?!\w)
    | (?<!\w)[-+][0-9]+ | (?<=scores\ )[0-9]+ | [0-9]+(?=\ for\ E-W|\ tricks)""",
    re.VERBOSE,
)


def masked_cell(cell: str, role: str) -> str:
    """Hide a traveller's cell, unless it is a name or a number small enough to be a board's or a pair's."""
    is_small = re.fullmatch("[0-9]{1,2}", cell) and role not in (
        "tricks",
        "result",
        "score",
        "ns_score",
        "ew_score",
    )
    return cell if not cell or is_small or role in _HARMLESS_ROLES else _MASK


def masked_message(message: str) -> str:
    """Hide the contracts, scores and cells that a warning quotes, and leave its place and its cause."""
    cause, mark, advice = message.partition(": write ")
    return _OF_PLAY.sub(_MASK, cause) + mark + advice
