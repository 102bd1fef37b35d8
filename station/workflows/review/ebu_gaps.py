"""What the EBU would miss in a session's USEBIO file."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto

from station.formats.results.usebio_writer import Submission
from station.movement import name_pairs
from station.workflows.state.session import Session

_MOST_NAMED = 12


class Lack(StrEnum):
    CLUB_NUMBER = auto()
    CONTACT = auto()
    CHARGE_CODE = auto()
    PLAYERS = auto()
    MEMBER_NUMBER = auto()
    MALFORMED_NUMBER = auto()
    SHARED_NUMBER = auto()


@dataclass(frozen=True)
class Gap:
    lack: Lack
    text: str


def ebu_gaps(session: Session, submission: Submission) -> list[Gap]:
    """List what the file would lack. Give the session as `under_club` returns it."""
    about_the_session = (
        (Lack.CLUB_NUMBER, session.described.club_number, "The club's EBU number is missing."),
        (
            Lack.CONTACT,
            submission.contact and (submission.email or submission.telephone),
            "The contact needs a name, and a telephone number or an email address.",
        ),
        (Lack.CHARGE_CODE, submission.charge_code, "The session has no charge code."),
    )
    return [*(Gap(lack, text) for lack, given, text in about_the_session if not given), *_of_players(session)]


def _of_players(session: Session) -> Iterator[Gap]:
    ranked = {each.pair: session.players.get(each.pair, ()) for each in session.scores.ranking}
    pairs = sorted(ranked, key=lambda pair: pair.order)
    if short := [pair for pair in pairs if sum(bool(player.name) for player in ranked[pair]) < 2]:
        yield Gap(Lack.PLAYERS, f"Names are missing for {name_pairs(short)}.")

    holders: defaultdict[str, list[str]] = defaultdict(list)
    for pair in pairs:
        for player in filter(lambda player: player.name, ranked[pair]):
            holders[player.member_number.lstrip("0")].append(f"{player.name} (pair {pair.label})")
    if numberless := holders.pop("", None):
        yield Gap(Lack.MEMBER_NUMBER, f"No EBU number, so nothing can be credited: {_listed(numberless)}.")
    odd = [who for number, people in holders.items() if not re.fullmatch("[0-9]+", number) for who in people]
    if odd:
        yield Gap(Lack.MALFORMED_NUMBER, f"An EBU number has only digits. Check: {_listed(odd)}.")
    for number, people in holders.items():
        if len(people) > 1:
            yield Gap(Lack.SHARED_NUMBER, f"The number {number} is used more than once: {_listed(people)}.")


def _listed(people: list[str]) -> str:
    more = len(people) - _MOST_NAMED
    return ", ".join(people[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
