"""Which movements suit so many teams and about so many boards. Drawbacks are priced as in `suggest`."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass

from station.errors import InputError
from station.movement.matches import by_pair, matches_of, segments_of, teams_of
from station.movement.model import Movement
from station.movement.teams import TeamsKind, TeamsPlan, build_teams, suits
from station.movement.wording import name_boards

MIN_TEAMS, MAX_TEAMS = 2, 30
_MIN_BOARDS, _MAX_BOARDS = 6, 64
_USUAL_BOX = 36
_USUAL_SEGMENT = 10
_LARGEST_ROUND_ROBIN = 10
_MOST_SUGGESTIONS = 5


@dataclass(frozen=True, slots=True)
class TeamsSuggestion:
    plan: TeamsPlan
    movement: Movement
    lacking: tuple[int, ...]
    """Boards that it needs and the box does not have."""

    @property
    def description(self) -> str:
        """One line, such as ``7-team American Whist: 24 of 28 boards, 6 matches of 4, all play all``."""
        lacks = [f"the box lacks {name_boards(self.lacking)}"] if self.lacking else []
        return f"{self.movement.name}: {', '.join([*teams_outline(self.movement), *lacks])}"


def teams_outline(movement: Movement) -> tuple[str, ...]:
    """Describe a teams movement in a few phrases."""
    teams = teams_of(movement.pairs)
    own = [m for m in matches_of(segments_of(movement, by_pair(teams))) if teams[0] in m.contestants]
    played, sharing = sum(len(match.boards) for match in own), _sharing(movement)
    unmet = len(teams) - 1 - len({match.opponent_of(teams[0]) for match in own})
    length, per_round = max((len(match.boards) for match in own), default=0), movement.boards_per_round
    phrases = (
        f"{played} of {len(movement.boards)} boards" if played < len(movement.boards) else f"{played} boards",
        f"{len(own)} matches of {length}" if len(own) > 1 else "one match",
        f"{length // per_round} segments of {per_round}" if length > per_round else "",
        "" if len(teams) == 2 else f"each misses {unmet}" if unmet else "all play all",
        "each sits out a round" if not all(at.is_played for at in movement.seatings) else "",
        f"{sharing} tables share" if sharing else "no sharing",
        f"{movement.copies} copies of the boards" if movement.copies > 1 else "",
    )
    return tuple(filter(None, phrases))


def suggest_teams(
    teams: int,
    boards: int = 24,
    *,
    available_boards: Collection[int] | None = None,
    copies: int | None = None,
) -> list[TeamsSuggestion]:
    """Suggest at least one movement, the best first. Raises `InputError` for a count that is out of range.

    `available_boards` and `copies` say what the club has, where that is known. What needs more comes last.
    """
    if not MIN_TEAMS <= teams <= MAX_TEAMS:
        raise InputError(f"movements are suggested for {MIN_TEAMS} to {MAX_TEAMS} teams, not {teams}")
    if not _MIN_BOARDS <= boards <= _MAX_BOARDS:
        raise InputError(f"movements are suggested for {_MIN_BOARDS} to {_MAX_BOARDS} boards, not {boards}")
    box = range(1, _USUAL_BOX + 1) if available_boards is None else available_boards
    priced = []
    for plan, movement in _candidates(teams, boards):
        lacking = tuple(board for board in movement.boards if board not in box)
        price = _price(plan, movement, boards) + 25 * bool(lacking)
        price += 25 * (movement.copies > (copies or movement.copies))
        priced.append((price, TeamsSuggestion(plan, movement, () if available_boards is None else lacking)))
    return [each for _, each in sorted(priced, key=lambda item: item[0])[:_MOST_SUGGESTIONS]]


def _candidates(teams: int, boards: int) -> Iterator[tuple[TeamsPlan, Movement]]:
    """Yield each movement that comes near the wanted number of boards."""
    for kind in (kind for kind in TeamsKind if suits(kind, teams)):
        if (kind is TeamsKind.HEAD_TO_HEAD) != (teams == 2):
            continue
        if kind is TeamsKind.ROUND_ROBIN and teams > _LARGEST_ROUND_ROBIN:
            continue
        for rounds in range(1 if teams == 2 else 2, max(5, teams + 1)):
            playing = rounds - (kind is TeamsKind.ROUND_ROBIN and teams % 2)
            for per_round in {max(1, boards // playing), -(-boards // playing)}:
                plan = TeamsPlan(kind, teams, per_round, rounds)
                with suppress(InputError):  # It cannot be cut to that length, or no box holds it.
                    yield plan, build_teams(plan)


def _sharing(movement: Movement) -> int:
    """The most tables that share boards in any one round."""
    rounds = (movement.in_round(round) for round in range(1, movement.rounds + 1))
    return max(sum(bool(movement.sharing_with(at)) for at in seatings) for seatings in rounds)


def _price(plan: TeamsPlan, movement: Movement, boards: int) -> float:
    per_round = plan.boards_per_round
    matches = sum(at.is_played for at in movement.at_table(1))
    price = 0.6 * abs(matches * per_round - boards)
    if plan.kind is TeamsKind.HEAD_TO_HEAD:
        return price + 0.2 * abs(per_round - _USUAL_SEGMENT) + movement.rounds % 2
    price += {1: 40.0, 2: 1.5}.get(per_round, 0.0)
    price += 16 * (1 - matches / (plan.teams - 1))  # A team's place should not depend on whom it missed.
    price += 1.2 * per_round * (movement.rounds - matches)
    # Long rounds make sharing easy. Whole matches, compared as they end, are worth a little of it.
    price += _sharing(movement) * (2.0 if per_round < 3 else 1.5 / per_round)
    return price + 3 * (movement.copies - 1) - 0.5 * (plan.kind is TeamsKind.ROUND_ROBIN)
