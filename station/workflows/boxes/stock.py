"""Every tray of a box at a glance: what it holds, its last check, and what is amiss before play."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from station.movement import name_all, name_boards
from station.registry.trays import Box, Tray, compare_copies, undeclared_twins
from station.scoring.display import date_text
from station.verify.scans import VerdictKind, compare
from station.workflows.boxes.checks import recorded_deal, session_of, sessions_that_played
from station.workflows.state.club import Club, DealSet
from station.workflows.state.secrecy import director_has_yet_to_play


@dataclass(frozen=True)
class TrayState:
    tray: Tray
    check: str
    """``passed``, ``failed``, ``incomplete``, or empty if it has not been checked since it was filled."""
    verdict: str
    """What the last check found. It names no card."""
    cautions: tuple[str, ...]
    set_name: str = ""
    """The set that it was dealt from, if any."""


def tray_states(club: Club, box_id: int) -> list[TrayState]:
    box, names = club.box(box_id), club.box_names()
    sets = {set_id: club.deal_set(set_id) for set_id in {t.deal_set for t in box.trays.values()} if set_id}
    typed = {deal_set.id for deal_set in sets.values() if deal_set.typed}
    tonight = [use.box for session in club.sessions_in_play() for use in session.boxes]
    twins: dict[int, list[str]] = {}
    for pair in undeclared_twins([b for b in club.boxes() if b.id == box_id or not b.put_away], tonight):
        if pair[0].deal_set == pair[1].deal_set and pair[0].deal_set in typed:
            continue  # A teacher has copied the board on purpose.
        for tray, other in (pair, pair[::-1]):
            if tray.box == box_id:
                twins.setdefault(tray.number, []).append(f"{other.number} of {names[other.box]}")
    return [
        replace(_state(club, tray, twins.get(tray.number, [])), set_name=_set_name(tray, sets))
        for tray in box.trays.values()
    ]


def _set_name(tray: Tray, sets: Mapping[int, DealSet]) -> str:
    if tray.deal is None or tray.deal_set is None:
        return ""
    deal_set = sets[tray.deal_set]
    return deal_set.name if _holds(tray, deal_set) else f"{deal_set.name}, before it was edited"


def _holds(tray: Tray, deal_set: DealSet) -> bool:
    return any((board.number, board.deal) == (tray.number, tray.deal) for board in deal_set.boards)


def mixed_sets(club: Club, box: Box, numbers: Collection[int] = ()) -> str:
    """Say which sets a box holds, on these boards or on all, if there is more than one. Otherwise ""."""
    dealt = [t for t in box.trays.values() if t.deal and t.deal_set and (t.number in numbers or not numbers)]
    commonest = Counter(tray.deal_set for tray in dealt if tray.deal_set).most_common()
    if len(commonest) < 2:
        return ""
    sets = {set_id: club.deal_set(set_id) for set_id, _ in commonest}
    held: dict[int, list[int]] = {}
    for tray in dealt:
        # A file that was read twice makes two sets of the same deals, and those are no mix.
        set_id = next((one.id for one in sets.values() if _holds(tray, one)), tray.deal_set or 0)
        held.setdefault(set_id, []).append(tray.number)
    parts = "; ".join(f"{name_boards(boards)} from {sets[set_id].name}" for set_id, boards in held.items())
    return f"The box {box.name} holds more than one set: {parts}." if len(held) > 1 else ""


def box_cautions(club: Club, box: Box) -> list[str]:
    """Say what is amiss with a box as a whole: mixed sets, and differences from the box that it copies."""
    cautions = [mixed_sets(club, box)]
    if box.copy_of:
        original = club.box(box.copy_of)
        if different := compare_copies(box.trays, original.trays)[1]:
            cautions.append(f"It is not a copy of {original.name} on {name_boards(different)}.")
    return list(filter(None, cautions))


def _state(club: Club, tray: Tray, twins: list[str]) -> TrayState:
    session = session_of(club, tray)
    tonight = session.id if session and session.in_play else None
    cautions = [f"The same cards as {name_all('board', twins)}"] if twins else []
    if tray.deal and (played := next(sessions_that_played(club, tray.deal, apart_from=tonight), None)):
        cautions.append(f"Played on {date_text(played.date)}")
    deal = recorded_deal(tray, session)
    if not (tray.last_check and deal):
        return TrayState(tray, "", "", tuple(cautions))
    verdict = compare(tray.last_check.scan, deal)
    check = "failed" if verdict.faulty else "passed" if verdict.kind is VerdictKind.SAME else "incomplete"
    veiled = verdict.faulty and session and director_has_yet_to_play(session, tray.number)
    return TrayState(tray, check, "It needs checking." if veiled else verdict.message, tuple(cautions))
