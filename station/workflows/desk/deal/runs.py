"""A dealing run as it is stored.

Each board is written down twice: before its first card, when its tray becomes unknown, and after its last.
Whatever happens in between, the boards still to deal are those without the second entry, and no tray is
believed to hold a deal that it may not.
"""

import json
import uuid
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from station.bridge import Card, Deal, Scan
from station.errors import ConflictError, InputError, NotFoundError
from station.movement import name_boards
from station.registry.trays import Origin
from station.store import club_facts as facts
from station.store.fact import Fact
from station.store.journal import By, Record, Write
from station.workflows.boxes import trays
from station.workflows.boxes.boxes import box_called, copy_facts, make_room
from station.workflows.boxes.deal_sets import chosen_boards
from station.workflows.state.club import Club, DealSet, action
from station.workflows.state.session import Session

_RECENT_RUNS = 12


@dataclass(frozen=True)
class DealingOrder:
    """What to deal, and into which boxes. A box that does not exist yet is made."""

    deal_set: int
    boxes: Sequence[str]
    """By name. Those after the first are declared its copies."""
    boards: Sequence[int] = ()
    """By default, all of the set."""
    even_in_play: bool = False


@dataclass(frozen=True)
class RunTray:
    box: int
    board: int


@dataclass(frozen=True)
class DealingRun:
    id: int
    deal_set: DealSet
    boxes: Mapping[int, str]
    waiting: tuple[RunTray, ...]
    """The trays still to be dealt, box by box. The one begun last comes first: its cards are out."""
    overwritten: tuple[RunTray, ...]
    """The trays that were dealt, and now hold something else. While the run is unfinished they wait too."""
    size: int
    begun: frozenset[RunTray]
    """The waiting trays whose dealing was interrupted."""
    by_machine: bool
    """Whether the last board that was begun was given to a machine."""

    @property
    def dealt(self) -> int:
        return self.size - len(self.waiting)

    @property
    def name(self) -> str:
        return f"{self.deal_set.name} into {' and '.join(self.boxes.values())}"

    @cached_property
    def deals(self) -> dict[int, Deal]:
        return {board.number: board.deal for board in self.deal_set.boards}

    def name_trays(self, slots: Collection[RunTray]) -> str:
        """Such as ``boards 1-3 of Red and board 2 of Blue``."""
        by_box = {name: [slot.board for slot in slots if slot.box == box] for box, name in self.boxes.items()}
        return " and ".join(f"{name_boards(boards)} of {name}" for name, boards in by_box.items() if boards)

    def title(self, slot: RunTray) -> str:
        return f"Board {slot.board} of {self.boxes[slot.box]}"


def load_run(club: Club, run_id: int) -> DealingRun:
    planned = club.journal.latest(facts.run_stream(run_id), facts.RunPlanned)
    if planned is None:
        raise NotFoundError(f"There is no dealing run {run_id}.")
    plan, records = planned.fact, club.journal.read(planned.stream)
    deal_set = club.deal_set(plan.deal_set)
    deals = {board.number: board.deal for board in deal_set.boards}
    last: dict[RunTray, Record[Fact]] = {
        RunTray(record.fact.box, record.fact.board): record
        for record in records
        if isinstance(record.fact, facts.DealingBegun | facts.DealingEnded)
    }
    boxes = {box_id: club.box(box_id) for box_id in plan.boxes}
    # A box may have lost trays since the run was planned.
    slots = [
        RunTray(box.id, n) for box in boxes.values() for n in plan.boards if n in box.trays and n in deals
    ]
    abandoned = club.journal.latest(planned.stream, facts.RunAbandoned)
    undealt = [
        s for s in slots if not (abandoned or _was_dealt(club, s, deals[s.board], last.get(s, planned)))
    ]
    dealt = [] if abandoned else [slot for slot in slots if slot not in undealt]
    overwritten = [slot for slot in dealt if boxes[slot.box].trays[slot.board].deal != deals[slot.board]]
    waiting = [*overwritten, *undealt] if undealt else []
    newest = club.journal.latest(planned.stream, facts.DealingBegun)
    waiting.sort(key=lambda slot: not newest or slot != RunTray(newest.fact.box, newest.fact.board))
    return DealingRun(
        run_id,
        deal_set,
        boxes={box.id: box.name for box in boxes.values()},
        waiting=tuple(waiting),
        overwritten=tuple(overwritten),
        size=len(slots),
        begun=frozenset(undealt).intersection(last),
        by_machine=bool(newest and newest.fact.token),
    )


def _was_dealt(club: Club, slot: RunTray, deal: Deal, last: Record[Fact]) -> bool:
    """Whether a tray's dealing ended well, or it has since been recorded as holding its deal."""
    if isinstance(last.fact, facts.DealingEnded) and not last.fact.trouble:
        return True
    since = club.journal.read(facts.tray_stream(slot.box, slot.board), after=last.seq)
    filled = {record.seq: record.fact for record in since if isinstance(record.fact, facts.TrayFilled)}
    undone = {fact.undoes for fact in filled.values()}
    return any(fact.deal == deal and seq not in undone and not fact.undoes for seq, fact in filled.items())


def unfinished_runs(club: Club) -> list[DealingRun]:
    """Return the recent runs that have boards left to deal, the newest first."""
    recent = reversed(club.journal.latest_of_each(facts.RunPlanned, limit=_RECENT_RUNS))
    open_runs = (planned for planned in recent if not _is_closed(club, planned))
    return [run for planned in open_runs if (run := load_run(club, planned.subject)).waiting]


def resume_run(club: Club, run_id: int) -> DealingRun:
    """Return a run to carry on with. Raises `ConflictError` if nothing is left, or that is now in play."""
    run = load_run(club, run_id)
    if not run.waiting:
        raise ConflictError(f"Nothing is left to deal of {run.name}.")
    planned = club.journal.read(facts.run_stream(run_id))[0]
    later = (session for session in club.sessions_in_play() if session.records[0].seq > planned.seq)
    _refuse_boards_in_play(later, run.waiting, "End play first.")
    return run


def latest_unfinished(club: Club, boxes: Collection[str]) -> DealingRun:
    """Return the newest unfinished run that deals into all of these boxes."""
    wanted = {box_called(club, name).id for name in boxes}
    if run := next((run for run in unfinished_runs(club) if wanted.issubset(run.boxes)), None):
        return run
    raise NotFoundError("There is no unfinished dealing to resume.")


def _is_closed(club: Club, planned: Record[facts.RunPlanned]) -> bool:
    """Whether a run was given up or dealt to its end, which can be told without reading its set."""
    dealt: dict[RunTray, bool] = {}
    for fact in (record.fact for record in club.journal.read(planned.stream)):
        if isinstance(fact, facts.RunAbandoned):
            return True
        if isinstance(fact, facts.DealingBegun | facts.DealingEnded):
            dealt[RunTray(fact.box, fact.board)] = isinstance(fact, facts.DealingEnded) and not fact.trouble
    return sum(dealt.values()) == len(planned.fact.boxes) * len(planned.fact.boards)


@action
def plan_run(club: Club, order: DealingOrder) -> Iterator[Write]:
    """Start a run, giving up any unfinished one into the same trays. The last fact names the new run."""
    deal_set = club.deal_set(order.deal_set)
    numbers = [board.number for board in chosen_boards(deal_set, order.boards)]
    names = {" ".join(name.split()).casefold(): name for name in order.boxes}.values()
    if not names:
        raise InputError("Choose a box to deal into.")
    boxes, writes = make_room(club, dict.fromkeys(names, numbers))
    slots = {RunTray(box.id, number) for box in boxes.values() for number in numbers}
    if not order.even_in_play:
        _refuse_boards_in_play(club.sessions_in_play(), slots, "End play first, or say to deal them even so.")
    yield from writes
    yield from copy_facts(*boxes.values())
    for earlier in unfinished_runs(club):
        if slots.intersection(earlier.waiting):
            yield facts.run_stream(earlier.id), facts.RunAbandoned()
    ids = tuple(box.id for box in boxes.values())
    planned = facts.RunPlanned(deal_set=deal_set.id, boxes=ids, boards=tuple(numbers))
    yield facts.run_stream(club.next_id(facts.RunPlanned)), planned


def _refuse_boards_in_play(sessions: Iterable[Session], slots: Collection[RunTray], remedy: str) -> None:
    for session in sessions:
        used = {use.box for use in session.boxes}
        if played := {slot.board for slot in slots if slot.box in used and slot.board in session.travellers}:
            raise ConflictError(f"{session.title} is still playing {name_boards(played)}. {remedy}")


@action
def abandon_run(club: Club, run_id: int) -> Iterator[Write]:
    """Give up the boards still to be dealt. A tray that was interrupted stays unknown."""
    if load_run(club, run_id).waiting:
        yield facts.run_stream(run_id), facts.RunAbandoned()


def begin_board(club: Club, run: DealingRun, slot: RunTray, origin: Origin) -> str:
    """Mark a tray's cards as unknown, and return the machine's token for dealing it.

    An interrupted board keeps its token, so that the machine carries on and does not deal a second. It gets
    a new one if the tray has been filled since: what the machine remembers is then no longer in it.
    """
    if origin is Origin.MACHINE and (token := _earlier_token(club, run, slot)):
        return token
    token = uuid.uuid4().hex if origin is Origin.MACHINE else ""
    begun = facts.DealingBegun(box=slot.box, board=slot.board, token=token)
    _note(club, By(), run, slot, begun, facts.TrayFilled(deal=None, origin=origin, deal_set=run.deal_set.id))
    return token


def _earlier_token(club: Club, run: DealingRun, slot: RunTray) -> str:
    filled = club.journal.latest(facts.tray_stream(slot.box, slot.board), facts.TrayFilled)
    for record in club.journal.read(facts.run_stream(run.id)):
        if filled and record.action == filled.action and isinstance(record.fact, facts.DealingBegun):
            return record.fact.token
    return ""


def finish_board(
    club: Club, run: DealingRun, slot: RunTray, origin: Origin, seen: Scan | None = None
) -> None:
    """Record a tray as dealt. `seen` is what was read, where the rest was placed by elimination."""
    filled = facts.TrayFilled(deal=run.deals[slot.board], origin=origin, deal_set=run.deal_set.id, scan=seen)
    _note(club, By(), run, slot, facts.DealingEnded(box=slot.box, board=slot.board), filled)


def keep_cards_dealt(club: Club, run: DealingRun, slot: RunTray, cards: Sequence[Card]) -> None:
    """Note which cards of a board have been dealt by hand, so that a crash does not start it again."""
    noted = [_dealing_of(club, run, slot), [card.name for card in cards]]
    club.journal.keep_note(f"{facts.run_stream(run.id)}/cards", json.dumps(noted))


def cards_dealt(club: Club, run: DealingRun, slot: RunTray) -> tuple[Card, ...]:
    """Return the cards of an interrupted board that were dealt, unless its tray or deal has changed since."""
    dealing, names = json.loads(club.journal.note(f"{facts.run_stream(run.id)}/cards") or '["", []]')
    return tuple(map(Card.parse, names)) if dealing == _dealing_of(club, run, slot) else ()


def _dealing_of(club: Club, run: DealingRun, slot: RunTray) -> str:
    """Identify one attempt at a tray, by the fact that began it and the deal that it is to hold."""
    filled = club.journal.latest(facts.tray_stream(slot.box, slot.board), facts.TrayFilled)
    return f"{filled.seq if filled else 0} {run.deals[slot.board].pbn()}"


def fail_board(club: Club, run: DealingRun, slot: RunTray, trouble: str) -> None:
    _note(club, By(), run, slot, facts.DealingEnded(box=slot.box, board=slot.board, trouble=trouble))


@action
def _note(
    club: Club, run: DealingRun, slot: RunTray, fact: Fact, filled: facts.TrayFilled | None = None
) -> Iterator[Write]:
    yield facts.run_stream(run.id), fact
    if filled:
        yield from trays.fill_facts(club, club.tray(slot.box, slot.board), filled)
