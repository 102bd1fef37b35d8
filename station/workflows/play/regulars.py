"""Regular sessions, such as "Tuesday pairs", each of which starts as it was last time.

Nothing is set up for one. What it remembers is read from its own sessions, so a change made on the night is
there next week, and a session that was discarded counts for nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from station.bridge import EventKind, Method
from station.errors import InputError, NotFoundError
from station.movement import Movement
from station.registry.trays import Box
from station.scoring import BoardScoring, MatchOptions, ScoringOptions, preset_options
from station.scoring.handicaps import HandicapSource
from station.scoring.victory_points import CONTINUOUS, DISCRETE, NO_VPS
from station.store.journal import Write
from station.store.regular_facts import RegularNamed, StartedAsRegular, regular_stream
from station.store.session_facts import Described, session_stream
from station.workflows.play import movements, setup, timer
from station.workflows.play.conditions import opening_conditions, opening_links
from station.workflows.play.movements import MovementChoice, MovementOffer
from station.workflows.play.swiss.setup import SwissChoice, opening
from station.workflows.play.teams_movements import teams_movement, teams_offer
from station.workflows.state.club import Club, action, tidy
from station.workflows.state.headings import SessionHeading
from station.workflows.state.session import Session

_MOVEMENTS_TRIED = 5
"""Each means opening a past session."""


@dataclass(frozen=True)
class Regular:
    id: int
    name: str
    held: tuple[tuple[SessionHeading, StartedAsRegular], ...]
    """Its sessions, the newest first. There is at least one."""

    @property
    def last(self) -> SessionHeading:
        return self.held[0][0]

    @property
    def choices(self) -> StartedAsRegular:
        return self.held[0][1]


def regulars(club: Club) -> list[Regular]:
    """List the regular sessions that the club holds, by name."""
    started = {record.subject: record.fact for record in club.journal.latest_of_each(StartedAsRegular)}
    sessions = [(heading, started[heading.id]) for heading in club.sessions() if heading.id in started]
    found = [
        Regular(named.subject, named.fact.name, held)
        for named in club.journal.latest_of_each(RegularNamed)
        if named.fact.offered and (held := tuple(one for one in sessions if one[1].regular == named.subject))
    ]
    return sorted(found, key=lambda each: each.name.casefold())


def regular(club: Club, regular_id: int) -> Regular:
    if found := next((each for each in regulars(club) if each.id == regular_id), None):
        return found
    raise NotFoundError("That is no longer a regular session. Press Start a session on the home page.")


def earlier_sessions(club: Club, session: Session) -> list[SessionHeading]:
    """List the sessions whose players are likely to be this one's, the newest first.

    They are those of its regular session, or failing that those of its name, or failing that all.
    """
    own, namings = session.latest(StartedAsRegular), club.namings()
    others = [
        h for h in club.sessions() if h.id != session.id and h.date <= session.date and namings.get(h.id)
    ]
    same = {h.id for each in regulars(club) if own and each.id == own.regular for h, _ in each.held}
    return [h for h in others if h.id in same] or [h for h in others if h.title == session.title] or others


def with_usual_first(
    club: Club, usual: Regular, offers: Sequence[MovementOffer], pairs: int, boards: int, box: Box | None
) -> list[MovementOffer]:
    """Put first the movement last played by so many pairs, or else one played with a pair more or fewer."""
    alike = [
        (heading, started)
        for heading, started in usual.held
        if started.pairs is not None
        and abs(started.pairs - pairs) <= 1
        and (started.boards, started.one_winner) == (boards, usual.choices.one_winner)
    ]
    for heading, started in sorted(alike, key=lambda held: held[1].pairs != pairs)[:_MOVEMENTS_TRIED]:
        movement = _as_played(club, heading, started)
        if movement is None or (box and set(movement.boards) - set(box.trays)):
            continue
        outline = movements.outline(movement)
        if started.pairs == pairs:
            same = [offer for offer in offers if offer.recipe == started.recipe]
            same = same or [MovementOffer(started.recipe, movement.name, outline)]
        else:
            same = [o for o in offers if (o.name, o.details[: len(outline)]) == (movement.name, outline)]
        if same:
            return [replace(same[0], usual=True), *(offer for offer in offers if offer != same[0])]
    return list(offers)


def usual_teams_first(
    club: Club, usual: Regular, offers: Sequence[MovementOffer], teams: int, boards: int, boxes: Sequence[Box]
) -> list[MovementOffer]:
    """Put first the movement last started by so many teams."""
    recipe = next((s.recipe for _, s in usual.held if (s.pairs, s.boards) == (2 * teams, boards)), "")
    try:
        same = teams_offer(recipe, teams_movement(club, MovementChoice(recipe)), boxes)
    except InputError:
        return list(offers)  # There is none, or it was in a movement file that has been replaced.
    return [replace(same, usual=True), *(offer for offer in offers if offer != same)]


def _as_played(club: Club, heading: SessionHeading, started: StartedAsRegular) -> Movement | None:
    """Build a session's first movement again, unless the director changed it for another."""
    try:
        movement = movements.first_movement(club, MovementChoice(started.recipe, started.pairs)).movement
    except InputError:
        return None  # It was left until later, or was in a movement file that has been replaced.
    session = club.session(heading.id)
    schedule = session.schedules.get(session.sections[0])
    return movement if schedule and schedule.plan.name == movement.name else None


@dataclass(frozen=True)
class StartChoices:
    """What the Start page asks."""

    described: Described
    preset: str
    method: Method
    movement: MovementChoice | None
    boards: int
    one_winner: bool | None = None
    box: int | None = None
    predealt: bool = True
    regular: int | None = None
    """The regular session that it is one of."""
    remember: bool = False
    """Make it the first of a regular session, or one more of the regular session that has its name."""
    kind: EventKind = EventKind.PAIRS
    match_scoring: str = ""
    """A scale of victory points, or point-a-board. Empty for last time's, or else the usual one."""
    swiss: SwissChoice | None = None
    """A Swiss has this in place of a `movement`."""
    handicaps: HandicapSource | None = None
    """None for last time's, or else none."""
    competitions: Sequence[int] = ()
    """Those that it is to count towards."""


@action
def start(club: Club, chosen: StartChoices) -> Iterator[Write]:
    """Start a session, whose id is the first record's subject."""
    name = tidy(chosen.described.title, "The session's name")
    usual = regular(club, chosen.regular) if chosen.regular else None
    if chosen.remember and not usual:
        usual = next((each for each in regulars(club) if each.name.casefold() == name.casefold()), None)
    last = club.session(usual.last.id) if usual else None
    fit = _first_movement(club, chosen)
    movement, rules = fit.movement if fit else None, None
    if chosen.swiss:
        movement, rules = opening(
            chosen.swiss, len(movements.with_copies(club, chosen.box)) if chosen.box else 0
        )
    stream = session_stream(session_id := club.next_id(Described))
    yield from setup.start_facts(
        club,
        chosen.described,
        _options(chosen, last if last and last.kind is chosen.kind else None, movement),
        movement,
        setup.boxes_to_start_with(club, chosen.box, movement),
        predealt=chosen.predealt,
        still=fit.still if fit else (),
        kind=chosen.kind,
    )
    if rules:
        yield stream, rules
    if not chosen.kind.has_matches:
        conditions = opening_conditions(club, session_id, chosen.described.date, last, chosen.handicaps)
        yield from ((stream, fact) for fact in conditions)
    yield from opening_links(club, session_id, chosen.competitions)
    if not (usual or chosen.remember):
        return
    regular_id, choice = usual.id if usual else club.next_id(RegularNamed), chosen.movement
    if not usual:
        yield regular_stream(regular_id), RegularNamed(name=name)
    started = StartedAsRegular(
        regular=regular_id,
        boards=chosen.boards,
        one_winner=chosen.one_winner,
        ew_from_one=bool(choice and choice.ew_from_one),
        pairs=len(movement.pairs) if movement else None,
        recipe=choice.recipe if choice else "",
        seconds_a_board=timer.seconds_a_board(last) if last else None,
    )
    yield stream, started


def _first_movement(club: Club, chosen: StartChoices) -> movements.Fitted | None:
    if chosen.movement and chosen.kind is EventKind.TEAMS:
        return movements.Fitted(teams_movement(club, chosen.movement), [], {})
    return movements.first_movement(club, chosen.movement) if chosen.movement else None


def _options(chosen: StartChoices, last: Session | None, movement: Movement | None) -> ScoringOptions:
    """Choose the scoring. At teams, the method is only that by which the pairs are compared."""
    method = Method.CROSS_IMPS if chosen.kind.has_teams else chosen.method
    same = last and (last.options.method is method or chosen.kind.has_teams)
    options = last.options if last and same else preset_options(chosen.preset, method)
    if not chosen.kind.has_matches:
        return options
    matches = last.options.matches if last else MatchOptions(vps=_usual_scale(chosen.preset, movement))
    if chosen.match_scoring == BoardScoring.POINT_A_BOARD:
        matches = replace(matches, board_scoring=BoardScoring.POINT_A_BOARD)
    elif chosen.match_scoring:
        matches = replace(matches, board_scoring=BoardScoring.IMPS, vps=chosen.match_scoring)
    return replace(options, matches=matches)


def _usual_scale(preset: str, movement: Movement | None) -> str:
    if movement and movement.tables == 2 and not movement.swiss:
        return NO_VPS  # Two teams are ranked by their IMPs.
    return DISCRETE if preset == "ebu" else CONTINUOUS


@action
def retire(club: Club, regular_id: int) -> Iterator[Write]:
    """Stop offering a regular session. Its past sessions stay."""
    yield regular_stream(regular_id), RegularNamed(name=regular(club, regular_id).name, offered=False)
