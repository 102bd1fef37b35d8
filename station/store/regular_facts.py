"""The facts of regular sessions, such as "Tuesday pairs"."""

from station.store.fact import Fact


def regular_stream(regular: int) -> str:
    return f"regular/{regular}"


class RegularNamed(Fact):
    kind = "regular.named"
    name: str
    offered: bool = True
    """False once the club no longer holds it."""


class StartedAsRegular(Fact):
    """In a session's stream: it is one of a regular session's, and these choices were made at its start."""

    kind = "evening.regular"
    regular: int
    boards: int
    """About how many were asked for."""
    one_winner: bool | None
    ew_from_one: bool
    pairs: int | None
    recipe: str
    """What its movement was built from, or "" if that was left until later."""
    seconds_a_board: float | None
    """The pace of the timer last time, which it starts with."""
