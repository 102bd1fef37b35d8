"""Who is in a Swiss: withdrawals, late entries, and pairs that cannot move."""

from collections.abc import Iterator

from station.bridge import Pair, Side
from station.errors import ConflictError, InputError
from station.movement import name_boards
from station.store import session_facts as facts
from station.store.fact import Fact
from station.store.swiss_facts import ChairKept, ContestantJoined
from station.workflows.play.pairs import Roster
from station.workflows.play.swiss import draws
from station.workflows.play.swiss.event import Swiss, swiss_of
from station.workflows.play.swiss.setup import MOST_PAIRS
from station.workflows.state.actions import session_action
from station.workflows.state.agreement import require_agreement
from station.workflows.state.club import Club, Done
from station.workflows.state.session import Session


def withdrawal_facts(
    club: Club, session: Session, contestant: str, after_round: int, *, agreed: str | None = None
) -> Iterator[Fact]:
    """Take a contestant out of the rounds after `after_round`. A draw that is released is not made again."""
    swiss = swiss_of(session)
    swiss.check_known([contestant])
    who, rounds = swiss.named(contestant).capitalize(), swiss.movement.rounds
    if contestant in swiss.withdrawn:
        raise ConflictError(f"{who} have already left. To change the round, undo that first.")
    if not 0 <= after_round < rounds:
        raise InputError(f"A {swiss.noun} can leave after round 0 to {rounds - 1}.")
    pairs = swiss.layout.entrants[contestant]
    made = [facts.PairLeft(pair=session.pair_ids[pair], after_round=after_round) for pair in pairs]
    after = swiss_of(session.supposing(made))
    if len(after.field(rounds)) < 2 or not any(at.is_played for at in after.movement.seatings):
        raise ConflictError("That would leave nobody to play. End play, or discard the session.")
    theirs = [line for line in session.lines.values() if {line.ns, line.ew}.intersection(pairs)]
    if later := [line for line in theirs if (line.round or 0) > after_round]:
        raise ConflictError(
            f"{who} have results in round {later[-1].round}, on {name_boards(line.board for line in later)}. "
            "Let them leave after that round, and give awards for the boards that they miss."
        )
    who = f"{who} ({names})" if (names := swiss.names(contestant)) else who
    said = [
        f"{who} leave after round {after_round}, and keep their score."
        if after_round
        else f"{who} do not play."
    ]
    for round, (was, now) in enumerate(zip(swiss.draws, after.draws, strict=False), 1):
        if idle := [one for one in now.sit_outs if one not in was.sit_outs]:
            said.append(
                f"Round {round} has been released, so {swiss.named(*idle)} sit out unless you change it."
            )
    if any(
        contestant in draw.triangle and not draw.carried for draw in swiss.draws[max(0, after_round - 1) :]
    ):
        said.append("Their matches in the triangle cannot be finished, and count as sit-outs for the others.")
    require_agreement("\n".join(said), agreed)
    yield from made


withdraw = session_action(withdrawal_facts)


def entry_facts(
    club: Club, session: Session, from_round: int, *, returning: str | None = None, agreed: str | None = None
) -> Iterator[Fact]:
    """Enter a new contestant from a round, or one that had left. In a released round it meets the sit-out."""
    swiss = swiss_of(session)
    drawn, rounds = swiss.movement.drawn, swiss.movement.rounds
    if not drawn <= from_round <= rounds:
        raise InputError(f"A {swiss.noun} can now join from round {drawn} to {rounds}.")
    number = _returning(swiss, returning, from_round) if returning else _next_number(swiss)
    roster = Roster(session)
    sides = (Side.NS, Side.EW) if swiss.layout.teams else (None,)
    ids = tuple(roster.id_of(Pair(number, side)) for side in sides)
    made = [*roster.facts(), ContestantJoined(number=number, pairs=ids)]
    made += [facts.PairArrived(pair=pair_id, from_round=from_round) for pair_id in ids]
    missed = " They score nothing for a round that they missed." * (from_round > 1)
    said = [f"{swiss.named(number).capitalize()} play from round {from_round}.{missed}"]
    if from_round == drawn:
        joined = swiss_of(session.supposing(made))
        draw = draws.checked(joined, drawn, draws.as_released(joined, drawn))
        made += draws.draw_facts(joined, drawn, draw, by_hand=False)
        opponents = [one for match in draw.matches if number in match for one in match if one != number]
        if opponents:
            said.append(f"In round {drawn} they meet {swiss.named(*opponents)}, who were sitting out.")
        elif number in draw.sit_outs:
            said.append(f"Nobody is free to play them in round {drawn}, so they sit out.")
        draws.refuse_to_strand(session, session.supposing(made))
    require_agreement("\n".join(said), agreed)
    yield from made


join = session_action(entry_facts)


def who_joined(made: Done) -> str:
    return next(record.fact.number for record in made if isinstance(record.fact, ContestantJoined))


def _next_number(swiss: Swiss) -> str:
    if len(swiss.layout.contestant_of) >= MOST_PAIRS:
        raise ConflictError(f"A Swiss has at most {MOST_PAIRS} pairs.")
    # An entry that was undone may have been given names, which a newcomer must not inherit.
    return str(1 + max(int(pair.number) for pair in (*swiss.layout.contestant_of, *swiss.session.names)))


def _returning(swiss: Swiss, contestant: str, from_round: int) -> str:
    swiss.check_known([contestant])
    who = swiss.named(contestant).capitalize()
    if contestant not in swiss.withdrawn:
        raise ConflictError(f"{who} have not left.")
    if from_round <= swiss.withdrawn[contestant]:
        raise InputError(f"{who} left after round {swiss.withdrawn[contestant]}. Choose a later round.")
    return contestant


@session_action
def keep_still(club: Club, session: Session, contestant: str, still: bool) -> Iterator[Fact]:
    """Keep a pair for every later draw in the seat that it was last given, or let it move again."""
    swiss = swiss_of(session)
    swiss.check_known([contestant])
    if swiss.layout.teams:
        raise ConflictError(
            "At teams every North-South pair stays put. Seat a pair that cannot move North-South."
        )
    if still == (contestant in swiss.layout.still):
        return
    (pair,) = swiss.layout.entrants[contestant]
    chair = swiss.movement.seat(pair, swiss.movement.drawn) if still else None
    if still and chair is None:
        raise ConflictError(
            f"Pair {contestant} have no seat in round {swiss.movement.drawn}. Draw them first."
        )
    for other, (table, _) in swiss.layout.still.items():
        if chair and chair[0] == table and other not in swiss.withdrawn:
            raise ConflictError(
                f"Pair {other} already stay at table {table}. Change the draw so that the two are apart, "
                "and then try again."
            )
    yield ChairKept(pair=session.pair_ids[pair], chair=chair)
