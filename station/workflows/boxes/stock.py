"""Every tray of a box at a glance: what it holds, its last check, and what is amiss before play."""

from dataclasses import dataclass

from station.movement import name_all
from station.registry.trays import Tray, undeclared_twins
from station.scoring.display import date_text
from station.verify.scans import VerdictKind, compare
from station.workflows.boxes.checks import recorded_deal, session_of, sessions_that_played
from station.workflows.state.club import Club
from station.workflows.state.secrecy import director_has_yet_to_play


@dataclass(frozen=True)
class TrayState:
    tray: Tray
    check: str
    """``passed``, ``failed``, ``incomplete``, or empty if it has not been checked since it was filled."""
    verdict: str
    """What the last check found. It names no card."""
    cautions: tuple[str, ...]


def tray_states(club: Club, box_id: int) -> list[TrayState]:
    box, names = club.box(box_id), club.box_names()
    tonight = [use.box for session in club.sessions_in_play() for use in session.boxes]
    twins: dict[int, list[str]] = {}
    for pair in undeclared_twins(club.boxes(), tonight):
        for tray, other in (pair, pair[::-1]):
            if tray.box == box_id:
                twins.setdefault(tray.number, []).append(f"{other.number} of {names[other.box]}")
    return [_state(club, tray, twins.get(tray.number, [])) for tray in box.trays.values()]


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
