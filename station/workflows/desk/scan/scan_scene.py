"""What the screen shows of a job that goes through a box."""

from station.workflows.desk.equipment import Means
from station.workflows.desk.scan import scan_wording as wording
from station.workflows.desk.scan.scan_state import ScanStage, ScanState
from station.workflows.desk.scan.scans import summary
from station.workflows.desk.scan.worksheet import Worksheet
from station.workflows.desk.view import Choice, Scene

CARD_BY_CARD = (Means.SCANNER, Means.KEYBOARD)


def scene_of(state: ScanState, means: Means, choices: tuple[Choice, ...]) -> Scene:
    """Show the board in hand, or the summary once the box's last board is done."""
    home = state.home
    if state.stage is ScanStage.FINISHED:
        lines = summary(state.reports.values())
        return Scene(f"Box {home.box}", "That was its last board.", choices, summary=lines)
    cards = state.alone(state.board.glimpse) if state.board.glimpse else state.cards
    in_turn = means in CARD_BY_CARD or (cards.size > 0 and not all(cards.scan.pockets))
    is_next = state.last and not cards.size and not state.board.picked
    return Scene(
        f"Next: board {home.board} of {home.box}" if is_next else str(home),
        f"Now {cards.seat.label}'s cards." if in_turn else wording.prompt(state.board, means),
        choices,
        cards.counts if cards.size or in_turn or means is Means.CAMERA else {},
        cards.seat if in_turn else None,
        worksheet=Worksheet(state.cards) if state.board.shown and state.cards.size else None,
    )


def closing_scene(state: ScanState) -> Scene:
    """Show the summary of a job that is over."""
    unused = len(state.question.waiting) + bool(state.question.photo) if state.question else 0
    prompt = f"{unused} of the pictures {'was' if unused == 1 else 'were'} not used." if unused else ""
    return Scene(f"Box {state.home.box}", prompt, summary=summary(state.reports.values()))
