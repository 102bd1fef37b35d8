"""Naming teams, awarding a match, and changing line-ups and who plays whom at teams.

A match is played at two tables, so a change must leave each match whole or take it away whole.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from string import ascii_uppercase

from station.bridge import EventKind, Pair, Team
from station.errors import ConflictError, InputError, NotFoundError
from station.movement import Movement, name_all, name_boards
from station.movement.matches import matches_of, segments_of, team_number, teams_faults
from station.movement.schedule import Schedule
from station.scoring.display import counted
from station.store import session_facts as facts
from station.store.fact import Fact
from station.store.match_facts import MatchAwarded, TeamNamed
from station.workflows.play.movement_facts import movement_facts
from station.workflows.play.movements import MovementChoice
from station.workflows.play.teams_movements import teams_movement
from station.workflows.state.actions import session_action
from station.workflows.state.agreement import require_agreement
from station.workflows.state.club import Club, tidy
from station.workflows.state.session import Session

_MOST_VPS = 100
_PRINT_AGAIN = "Print the table cards and travellers again afterwards."


def team_numbered(session: Session, number: str) -> Team:
    if team := next((team for team in session.fixtures.teams if team.number == number), None):
        return team
    raise NotFoundError(f"{session.title} has no team {number[:20]}.")


@session_action
def name_team(club: Club, session: Session, number: str, name: str) -> Iterator[Fact]:
    name = tidy(name, "The team's name", required=False)
    if name != team_numbered(session, number).name:
        yield TeamNamed(team=number, name=name)


@session_action
def award_match(
    club: Club, session: Session, round: int, home: str, away: str, vps: tuple[Fraction, Fraction]
) -> Iterator[Fact]:
    """Give both sides of a match their victory points, as for a forfeit. Its lines are kept."""
    if (round, home, away) not in {(m.round, m.home.label, m.away.label) for m in session.fixtures.matches}:
        raise NotFoundError(f"{session.title} has no such match.")
    if not session.scores.matches or not session.scores.matches.ledger.by_vps:
        raise ConflictError("This session has no victory points. Give an award on each board, such as 60/40.")
    if not all(0 <= each <= _MOST_VPS for each in vps):
        raise InputError(f"Each side gets 0 to {_MOST_VPS} victory points.")
    yield MatchAwarded(round=round, home=home, away=away, vps=vps)


@session_action
def team_leaves(
    club: Club, session: Session, number: str, after_round: int, *, agreed: str | None = None
) -> Iterator[Fact]:
    """Take a team out of the later rounds. Its opponents get a bye for each match that it cannot finish."""
    team, schedule = team_numbered(session, number), _schedule(session)
    present = [pair for pair in team.pairs if pair in schedule.present]
    if not present:
        raise ConflictError(f"Team {team.label} have already left. To change the round, undo that first.")
    if not 0 <= after_round < schedule.movement.rounds:
        raise InputError(f"A team can leave after round 0 to {schedule.movement.rounds - 1}.")
    made: list[Fact] = [facts.PairLeft(pair=session.pair_ids[p], after_round=after_round) for p in present]
    after = session.supposing(made)
    if not after.fixtures.matches:
        raise ConflictError("That would leave no match to score. Award the match, or discard the session.")
    said = [f"Team {team.label} leave after round {after_round}. The matches that they finished still count."]
    if not after_round:
        said = [
            f"Team {team.label} play no round at all. A movement for fewer teams would spare the sit-outs."
        ]
    if byes := [bye.contestant for bye in after.fixtures.byes if bye not in session.fixtures.byes]:
        labels = (one.label for one in sorted(set(byes), key=lambda one: one.order))
        share = session.options.matches.bye_percent
        said.append(f"A bye, worth {share}% of a match, goes to {name_all('team', labels)}.")
    require_agreement("\n".join([*said, _PRINT_AGAIN]), agreed)
    yield from made


@session_action
def change_line_up(
    club: Club, session: Session, pair_id: int, from_round: int, *, new: bool
) -> Iterator[Fact]:
    """Give a team's N-S or E-W seats to this pair from a round on, or with `new` to a further partnership."""
    pair, plan = session.pair(pair_id), _schedule(session).plan
    team = team_numbered(session, team_number(pair))
    if not 1 < from_round <= plan.rounds:
        raise InputError(
            f"A line-up can change from round 2 to {plan.rounds}. For round 1, change the names."
        )
    alike = {each for each in team.pairs if each.side is pair.side}
    if alike & set(_schedule(session).left):
        raise ConflictError(f"Team {team.label} have left.")
    if new:
        further = (Pair(team.number + letter, pair.side, pair.section) for letter in ascii_uppercase[1:])
        if (unused := next((each for each in further if each not in alike), None)) is None:
            raise ConflictError(f"Team {team.label} have had as many partnerships as the station can number.")
        pair = unused
    whole = plan.continued_by(plan.with_pairs(lambda each: pair if each in alike else each), from_round)
    for line in session.lines.values():
        if (line.round or 0) >= from_round and (alike - {pair}) & {line.ns, line.ew}:
            raise ConflictError(
                f"Those seats have a result in round {line.round} already. Choose a later round."
            )
    if whole != plan:
        yield from movement_facts(session, "", whole, from_round, becomes={})


@session_action
def change_teams_movement(
    club: Club, session: Session, choice: MovementChoice, from_round: int = 1, *, agreed: str | None = None
) -> Iterator[Fact]:
    """Follow another movement from a round on. Each team keeps its number, its names and its results."""
    movement = teams_movement(club, choice)
    if session.kind is EventKind.TEAMS and not session.schedules:
        yield from movement_facts(session, "", movement, becomes={})
        return
    played = _schedule(session).movement
    if not 1 <= from_round <= min(movement.rounds, played.rounds + 1):
        raise InputError(f"The {movement.name} cannot take over from round {from_round}. Choose another.")
    if movement != played:
        yield from _changed(session, movement, from_round, f"The {movement.name} is played", agreed)


@session_action
def drop_last_matches(club: Club, session: Session, *, agreed: str | None = None) -> Iterator[Fact]:
    """Shorten the session by the matches that would start last, with the rounds that would finish them."""
    plan = _schedule(session).plan
    dropped = last_matches(session)
    if not dropped:
        raise ConflictError(f"The {plan.name} cannot be shortened without leaving matches half played.")
    kept = {old: new for new, old in enumerate(sorted({*range(1, plan.rounds + 1)} - {*dropped}), 1)}
    shorter = Movement(
        plan.name,
        tuple(replace(at, round=kept[at.round]) for at in plan.seatings if at.round in kept),
        tuple(replace(relay, round=kept[relay.round]) for relay in plan.relays if relay.round in kept),
    )
    said = f"The session has {counted(len(kept), 'round')}, without {name_all('round', dropped)},"
    yield from _changed(session, shorter, dropped[0], said, agreed)


def last_matches(session: Session) -> list[int]:
    """List the fewest rounds whose dropping leaves every other match whole, or none if there are no such."""
    plan = session.schedules[""].plan
    segments = segments_of(plan, session.results.contestants_by_pair())
    rounds = {max(segment.rounds[0] for segment in segments)}
    while (linked := {r for each in segments if rounds & {*each.rounds} for r in each.rounds}) != rounds:
        rounds = linked
    takes_turns = not all(at.is_played for at in plan.seatings)
    return [] if takes_turns or len(rounds) == plan.rounds else sorted(rounds)


def _schedule(session: Session) -> Schedule:
    if session.kind is not EventKind.TEAMS:
        raise ConflictError(f"That is for teams that follow a movement, and this is {session.kind.label}.")
    session.movement("")  # Refuses if there is none.
    return session.schedules[session.section("")]


def _changed(
    session: Session, plan: Movement, from_round: int, said: str, agreed: str | None
) -> Iterator[Fact]:
    """Yield a change of plan, unless it would break a match or take away one that has a result."""
    whole = _schedule(session).plan.continued_by(plan, from_round)
    if faults := [*teams_faults(whole), *whole.faults()]:
        raise ConflictError(f"That change cannot be made from round {from_round}: {faults[0]}.")
    made = list(movement_facts(session, "", whole, from_round, becomes={}))
    after = session.supposing(made)
    now, before = after.movement(""), session.movement("")
    unplanned = [
        line.board
        for line in session.lines.values()
        if before.meeting(line.board, line.ns, line.ew) and not now.meeting(line.board, line.ns, line.ew)
    ]
    if unplanned:
        raise ConflictError(
            f"That would take away matches that have results, on {name_boards(unplanned)}. "
            "Remove those results first, or let the matches be finished."
        )
    matches = counted(len(matches_of(after.fixtures.segments)), "match", "matches")
    effect = f"{said} from round {from_round}. That makes {matches} in all, and every result is kept."
    require_agreement(f"{effect}\n{_PRINT_AGAIN}", agreed)
    yield from made
