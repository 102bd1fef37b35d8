"""A new director's first night, in the browser alone: from an empty station to a published result.

Six tables play a share and relay with a half table. A board is turned in round 3, a declarer is entered
on the wrong side, and a table plays the set that should have rested on the relay.
"""

import random
from dataclasses import replace

import httpx
import pypdfium2
from playwright.sync_api import expect

from drivers.simulated.scenes import board_picture
from drivers.simulated.video import dealing_frames, write_video
from firmware_bridge.simulator import Simulator
from station.bridge import DECK, Adjusted, Board, Deal, Scan
from station.decks import load_deck
from station.demo.play import play
from station.formats.deal_files import write_deals
from station.formats.results_files import read_results
from station.scoring import percentage_text, score
from station.web.console import Console
from tests.support.director import Director, as_typed
from tests.support.server import PHONE, serving, visiting
from tests.web.test_table_phone import tap

DEALS = random.Random(8)
BOARDS = {number: Board.standard(number, Deal.shuffled(DEALS)) for number in range(1, 19)}
TURNED, TURNED_IN = 8, 3
MISTYPED = (2, 4, 17)
"""The round, table and board."""
WRONG_SET = (4, 3)
"""The round and table."""


def test_a_first_night(browser, tmp_path):
    table = load_deck()
    pack = random.Random(1).sample([card.name for card in DECK], 52)
    video = write_video(tmp_path / "pack.avi", dealing_frames(pack, table))
    with (
        Simulator(table.modules) as machine,
        Console.open(tmp_path / "data", lan=True) as console,
        serving(console) as url,
        visiting(browser, url) as page,
    ):
        director = Director(page)
        page.goto(f"/sign-in#{console.access.code}")
        director.sees("Welcome")
        deal_the_box(director, video, machine)
        assert [Scan.from_names(hands).deal() for hands in machine.boards] == [
            board.deal for board in list(BOARDS.values())[1:]
        ]

        director.start_session(11, "6-table share and relay", boards=18, box=1)
        director.sees("Relay")
        director.open("Publish")
        links = {n: director.link(f"Table {n}").get_attribute("href") for n in range(1, 7)}
        room = Room(console, url, links)
        with visiting(browser, url, PHONE) as phone:
            phone.goto(links[1])
            tap(phone, "Board 1 ", "Passed out", "Yes: hand the phone to East", "I agree")
            director.open("Room")
            director.sees("1 ✓")

        room.play(1, 2, 3)
        director.sees("Round 4")
        director.open("Findings")
        # Board 17 has lain in the relay since its odd line, so it may as well have been turned.
        expect(director.finding("Board 17")).to_contain_text("Either the declarer is wrong")

        director.open("Enter")
        wrong = room.movement.seating(*WRONG_SET)
        for board in room.movement.relays_in(wrong.round)[0].boards:
            director.type_line(board, wrong.ns.number, wrong.ew.number, as_typed(room.result(board, wrong)))
        room.play(4)
        director.open("Findings")
        expect(director.finding("wrong boards played")).to_contain_text("11 E-W")
        director.button("Accept", director.finding("wrong boards played")).click()
        expect(director.finding("wrong boards played")).to_have_count(0)

        restore_the_turned_board(director, room)
        room.play(5, 6)
        expect(director.finding("Board 17")).not_to_contain_text("Either the declarer is wrong")
        director.button("Accept", director.finding("Board 17: wrong declarer")).click()
        director.is_told("The ruling is made")
        director.end_play()
        director.sees("3 results have not been entered")
        director.open("Enter")
        for _ in wrong.boards:
            director.type_result("np")
        director.open("Findings")
        for board in wrong.boards:
            unplayed = director.finding(f"Board {board}: not played")
            director.button("Dismiss", unplayed).click()
            expect(unplayed).to_have_count(0)
        director.sees("Nothing needs your attention")

        session = console.club.session(1)
        assert {line.round for line in session.travellers[TURNED] if line.group} == {3, 4}
        (mended,) = (line.outcome for line in session.travellers[MISTYPED[2]] if line.round == MISTYPED[0])
        assert (mended.declarer.side, mended.ns_score) == (room.meant.declarer.side, room.meant.ns_score)
        awarded = [line for line in session.lines.values() if isinstance(line.outcome, Adjusted)]
        assert {line.board for line in awarded} == {1, 2, 3}
        publish(director)


def deal_the_box(director, video, machine):
    page = director.page
    director.open("Settings")
    page.get_by_label("Camera").fill(str(video))
    page.get_by_label("Dealing machine's port").fill(machine.url)
    director.button("Save").last.click()
    director.is_told("Saved")
    director.open("Boxes")
    page.get_by_label("Name of the box").fill("Red")
    director.follow(director.button("Add the box"))
    director.open("Boxes")
    page.get_by_text("Read a set from a deal file").click()
    director.upload("Deal file", "monday.pbn", write_deals(BOARDS.values(), "pbn"))
    director.accept_file("Read", "Keep the set")
    for boards, way, dealt in (("1", "Webcam", "1 of 1"), ("2-18", "Dealing machine", "17 of 17")):
        page.goto("/sets/1")
        director.follow(director.link("Deal into Red"))
        page.get_by_placeholder("All of them").fill(boards)
        director.follow(page.get_by_role("button", name=way))
        if way == "Webcam":  # The job stays open, so that the last card can be undone.
            page.get_by_role("button", name="Finish").click(timeout=120_000)
        expect(director.link("Back to the box")).to_be_visible(timeout=120_000)
        director.sees(dealt)


def restore_the_turned_board(director, room):
    finding = director.finding(f"Board {TURNED}: hands turned")
    expect(finding).to_contain_text(f"from round {TURNED_IN}")
    director.follow(finding.get_by_role("link", name="Scan the board"))
    for verdict in ("turned", "matches"):
        picture = board_picture(room.held[TURNED].deal.scan().names(), load_deck(), "phone")
        if verdict == "matches":
            director.page.goto(f"/boxes/1/check?board={TURNED}")
        with director.page.expect_navigation():
            director.upload("Photograph the board", "board.jpg", picture.jpeg())
        director.sees(verdict)
        room.held[TURNED] = BOARDS[TURNED]
    director.page.goto("/evenings/1/findings")
    director.button("Accept", finding).click()
    expect(finding).to_have_count(0)


def publish(director):
    on_screen = director.ranking()
    director.open("Publish")
    ranking = score(read_results(director.save("USEBIO"), "upload.xml")).ranking
    assert {s.pair.number: (s.place_label, percentage_text(s.percentage)) for s in ranking} == on_screen
    assert b"Fouled board" in director.save("Results page")
    for name in ("Table cards", "Blank travellers", "Hand records", "Ranking", "Scorecards"):
        pdf = director.page.request.get(director.link(name).get_attribute("href")).body()
        assert " pairs" in pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_range(), name


class Room:
    """The players: they play what the trays hold, and send it from their tables' links."""

    def __init__(self, console, url, links):
        self.movement = console.club.session(1).movement("")
        self.held = dict(BOARDS)
        self._url, self._links = url, links
        self._played = {(pair, 1) for pair in self.movement.seating(1, 1).pairs}

    def result(self, board, seating):
        self._played |= {(pair, board) for pair in seating.pairs}
        return play(self.held[board], random.Random(f"{board} {seating.round} {seating.table}"))

    def play(self, *rounds):
        with httpx.Client(base_url=self._url, trust_env=False, timeout=30) as phones:
            for round in rounds:
                if round == TURNED_IN:
                    self.held[TURNED] = replace(BOARDS[TURNED], deal=BOARDS[TURNED].deal.turned(1))
                for at in self.movement.in_round(round):
                    for board in at.boards if at.is_played and (round, at.table) != WRONG_SET else ():
                        if not self._played & {(pair, board) for pair in at.pairs}:
                            self._send(phones, at, board)

    def _send(self, phones, at, board):
        outcome = self.result(board, at)
        if (at.round, at.table, board) == MISTYPED:
            self.meant, outcome = outcome, replace(outcome, declarer=outcome.declarer.lho)
        sent = {"round": at.round, "board": board, "result": as_typed(outcome)}
        phones.post(f"{self._links[at.table]}/results", json=sent).raise_for_status()
