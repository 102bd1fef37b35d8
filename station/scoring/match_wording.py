"""The options for matches, in a director's words."""

from station.bridge import EventKind, Method
from station.scoring.match_options import BoardScoring
from station.scoring.options import ScoringOptions
from station.scoring.victory_points import CONTINUOUS, DISCRETE, NO_VPS, VP_SCALES

_SHORT = {CONTINUOUS: "the WBF continuous scale", DISCRETE: "the WBF discrete scale"}


def scoring_text(kind: EventKind, options: ScoringOptions) -> str:
    """Say how matches are scored, such as ``IMPs to VPs on the WBF discrete scale``."""
    vps = options.matches.vps
    if kind.has_teams and options.matches.board_scoring is BoardScoring.POINT_A_BOARD:
        return "point-a-board"
    at_matchpoints = not kind.has_teams and options.method is Method.MATCHPOINTS
    boards = "matchpoints" if at_matchpoints else "IMPs"
    if vps == NO_VPS:
        return boards
    if vps not in VP_SCALES:
        return f"{boards} to VPs on the club's own scale"
    named = _SHORT.get(vps) or f"the {VP_SCALES[vps].removeprefix('The ').removesuffix(' scale')} scale"
    return f"{boards} to VPs on {'the EBU scale' if at_matchpoints else named}"
