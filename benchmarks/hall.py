"""A session in sections that is ready to be played, and the results that its tables will send."""

import datetime
import random
import string
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from benchmarks.station_process import Caller
from station.bridge import Outcome, Pair, Played, describe
from station.demo.play import play
from station.movement import Movement
from station.scoring import ScoringOptions
from station.store.journal import By
from station.store.session_facts import Described, LineEntered
from station.store.table_facts import ResultSent
from station.web.access import Access, TableLink
from station.workflows.boxes import deal_sets, trays
from station.workflows.boxes.boxes import add_box
from station.workflows.play import pair_names, setup
from station.workflows.state.club import Club
from station.workflows.state.session import Session


@dataclass(frozen=True)
class Result:
    link: str
    """The path of the table's page."""
    round: int
    board: int
    ns: Pair
    outcome: Outcome

    def send(self, phone: Caller) -> None:
        lead = self.outcome.lead if isinstance(self.outcome, Played) else None
        body = {"round": self.round, "board": self.board, "result": f"{describe(self.outcome)} {lead or ''}"}
        phone.post(f"{self.link}/results", body, key=f"{self.round}-{self.board}")


def start_session(club: Club, movement: Movement, sections: int) -> list[list[Result]]:
    """Start session 1 from box 1, with all sections on the same deals. Gives each table's results."""
    luck = random.Random(1)
    box = add_box(club, By(), "Red", movement.boards)[0].subject
    deals = deal_sets.make_set(club, By(), "Tonight", deal_sets.random_boards(movement.boards, luck))[
        0
    ].subject
    trays.declare_dealt(club, By(), box, deals)
    described = Described(title="Pairs", date=datetime.date.today())
    setup.start_session(club, By(), described, ScoringOptions(), movement, [box])
    for letter in string.ascii_uppercase[1:sections]:
        setup.choose_movement(club, By(), 1, letter, movement)
    names = {pair: [f"Player {2 * pair - 1}", f"Player {2 * pair}"] for pair in club.session(1).roster}
    pair_names.name_pairs(club, By(), 1, names)

    session, access = club.session(1), Access(club.journal, lan=False)
    tables: dict[str, list[Result]] = {}
    for section, seated in session.movements.items():
        for at in seated.seatings:
            link = f"/table/{access.table_token(TableLink(1, section, at.table))}"
            if at.ns and at.ew:
                results = (Result(link, at.round, n, at.ns, play(session.boards[n], luck)) for n in at.boards)
                tables.setdefault(link, []).extend(results)
    return list(tables.values())


@dataclass(frozen=True)
class Audit:
    lost: int
    """Acknowledged, but absent or altered."""
    extra: int
    """Stored twice, or never sent."""


def audit(session: Session, acknowledged: Iterable[Result], in_doubt: Iterable[Result] = ()) -> Audit:
    """Hold a session's facts against what was sent. A result whose answer never came may be there or not."""
    entered = session.every(LineEntered)
    stored = Counter((session.roster[f.ns], f.round or 0, f.board, f.outcome) for f in entered)
    sure, maybe = (
        Counter((sent.ns, sent.round, sent.board, sent.outcome) for sent in results)
        for results in (acknowledged, in_doubt)
    )
    return Audit((sure - stored).total(), (stored - sure - maybe).total() + len(session.every(ResultSent)))
