"""A station that serves the hall, on loopback, and the three kinds of caller."""

import datetime
import random
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import httpx

from station.movement import MovementKind, Plan, build
from station.scoring import ScoringOptions
from station.settings import save_settings
from station.store.journal import By
from station.store.session_facts import Described
from station.web.access import TableLink
from station.web.console import Console
from station.workflows.boxes import deal_sets, trays
from station.workflows.boxes.boxes import add_box
from station.workflows.play import pair_names, setup
from tests.support.server import serving

MITCHELL = Plan(MovementKind.MITCHELL, 3, 2)


@dataclass
class LanStation:
    console: Console
    url: str
    visitor: httpx.Client
    director: httpx.Client

    @property
    def club(self):
        return self.console.club

    @property
    def session(self):
        return self.club.session(1)

    def start(self, plan=MITCHELL, *, deals=None, dealt=None, title="Club pairs", name="Player {}".format):
        """Start a session. `deals` seeds a box of pre-dealt boards: all of them, or those in `dealt`."""
        movement, boxes = build(plan), []
        if deals is not None:
            boxes = [add_box(self.club, By(), title, movement.boards)[0].subject]
            made = deal_sets.random_boards(dealt or movement.boards, random.Random(deals))
            deal_set = deal_sets.make_set(self.club, By(), title, made)[0].subject
            trays.declare_dealt(self.club, By(), boxes[0], deal_set)
        described = Described(title=title, date=datetime.date(2025, 3, 4))
        session = setup.start_session(self.club, By(), described, ScoringOptions(), movement, boxes)[
            0
        ].subject
        names = {pair: [name(2 * pair - 1), name(2 * pair)] for pair in self.club.session(session).roster}
        pair_names.name_pairs(self.club, By(), session, names)
        return session

    def link(self, table, session=1, section=""):
        return f"/table/{self.console.access.table_token(TableLink(session, section, table))}"

    def send(self, table, round, board, result, *, key=None, **more):
        body = {"round": round, "board": board, "result": result, **more}
        headers = {"Idempotency-Key": key} if key else {}
        return self.visitor.post(f"{self.link(table)}/results", json=body, headers=headers)


def unplug(config):
    """Settings by which no page can reach a device of the computer that runs the tests."""
    (config / "station.toml").unlink(missing_ok=True)
    save_settings({"camera": {"source": str(config / "absent.avi")}}, config)


@contextmanager
def open_hall(folder, *, lan=True):
    unplug(folder / "config")
    with ExitStack() as stack:
        console = stack.enter_context(Console.open(folder / "data", folder / "config", lan=lan))
        url = stack.enter_context(serving(console))
        # Plain HTTP needs no certificates, and loading them is slow.
        visitor, director = (
            stack.enter_context(httpx.Client(base_url=url, trust_env=False, verify=False, timeout=30))
            for _ in range(2)
        )
        director.post("/sign-in", data={"code": console.access.code}).raise_for_status()
        yield LanStation(console, url, visitor, director)


@contextmanager
def listening(client, path, **more):
    """An event stream, as an iterator of its messages' fields. Heartbeats are passed over."""

    def messages(lines):
        fields = {}
        for line in lines:
            name, _, value = line.partition(": ")
            if line:
                fields[name] = value
                continue
            if "data" in fields and "event" not in fields:
                yield fields
            fields = {}

    with client.stream("GET", path, **more) as reply:
        reply.raise_for_status()
        yield messages(reply.iter_lines())
