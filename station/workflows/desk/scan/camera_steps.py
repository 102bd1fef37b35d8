"""Turning a camera's stream of sightings into pictures of boards. Pure: no device, clock or store.

Each step returns the next state, and a picture if one is now to be taken in.
"""

from dataclasses import replace

from drivers.source import HandsSeen
from station.workflows.desk.scan.pictures import Photo, camera_photo
from station.workflows.desk.scan.scan_state import ScanMove, ScanState


def watched(state: ScanState, seen: HandsSeen) -> tuple[ScanState, Photo | None]:
    """Note cards that are still being read, and give their picture once they have settled."""
    if state.last and seen.layout == state.last.board.layout:
        return state, None
    photo = camera_photo(seen)
    if not seen.settled:
        is_a_board = photo.hands == 4 and state.allows(ScanMove.ADD)
        return state.with_board(glimpse=photo) if is_a_board else state, None
    state = state.with_board(glimpse=None)
    if not (question := state.question):
        return state, photo
    if question.photo is None or question.photo.layout == seen.layout:
        return replace(state, question=replace(question, photo=photo)), None
    return state.answered(), photo  # Other cards have been laid out, without that label.


def taken_away(state: ScanState, unless_of: int | None = None) -> tuple[ScanState, Photo | None]:
    """Count a board that was taken away before the camera had finished, so that it keeps its number."""
    glimpse = state.board.glimpse
    if glimpse is None or glimpse.layout == unless_of:
        return state, None
    return state.with_board(glimpse=None), glimpse if 26 < len(glimpse.cards) < 52 else None
