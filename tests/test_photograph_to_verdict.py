"""The main job from end to end: photograph a board, place its hidden cards, and use the hand record."""

import io
import json
import random
from dataclasses import dataclass

import pytest
from playwright.sync_api import expect

from drivers.simulated.tables import table_picture
from drivers.simulated.video import layout_frames, write_video
from station.bridge import Board, Card, Deal, Scan, Seat, describe
from station.demo.play import play
from station.folders import data_folder
from station.formats.deal_files import read_deals
from station.store.journal import By
from station.web.console import Console
from station.workflows.boxes.boxes import add_box
from station.workflows.state.club import Club
from tests.support.desk import A_CARD, deal, table_photo
from tests.support.hall import Hall
from tests.support.reference import shared
from tests.support.server import serving, visiting


@dataclass
class Photographs:
    deal: Deal
    first: bytes
    """Some of its cards are hidden."""
    later: bytes
    verdict: str
    """What the later one shows."""


@pytest.fixture(params=["real", "rendered"])
def photographs(request):
    if request.param == "rendered":
        hidden = deal(1).hand(Seat.EAST)[5], deal(1).hand(Seat.SOUTH)[7]
        return Photographs(deal(1), table_photo(deal(1), hidden), table_photo(deal(1).turned(1)), "turned")
    # The same deal was photographed twice, with the South and West hands exchanged.
    folder = shared("cards/photos")
    truth = json.loads((folder / "truth.json").read_text(encoding="utf-8"))["bidly-deal5-md-sq.jpg"]
    dealt = Scan.from_names(truth["hands"]).deal().swapped(Seat.SOUTH, Seat.WEST)
    first, later = ((folder / f"bidly-deal{number}-md-sq.jpg").read_bytes() for number in (7, 5))
    return Photographs(dealt, first, later, "swapped")


def as_played(dealt, round):
    """Board 1, which a table turned through a quarter after round 3."""
    return Board.standard(1, dealt.turned(round > 3))


def test_in_the_console(browser, photographs):
    def upload(data):
        page.wait_for_load_state()
        page.locator("[capture]").set_input_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": data})

    dealt = photographs.deal
    with Console.open(data_folder()) as console, serving(console) as url, visiting(browser, url) as page:
        club = console.club
        add_box(club, By(), "Red", range(1, 25))
        page.goto("/boxes/1/record")
        upload(photographs.first)
        expect(page.locator("#state")).to_contain_text("until every corner shows")
        assert not A_CARD.search(
            page.locator("#job > :not(.inputs)").evaluate_all("(all) => all.map((e) => e.innerText).join()")
        )
        page.get_by_role("button", name="Place the missing cards myself").click()
        expect(page.locator(".figures .card-tag").nth(45)).to_be_visible()
        picture = page.request.get(page.locator(".figures image").get_attribute("href"))
        assert picture.body().startswith(b"\xff\xd8")

        # A slip with a card that was read, and its mending.
        slipped = dealt.hand(Seat.NORTH)[0]
        for seat, to in ("NE", "EN"):
            page.locator(f'.held [data-card="{slipped} {seat}"]').click()
            page.locator(".card-sheet").get_by_role("button", name=Seat(to).label).click()
        expect(page.locator(f'.held [data-card="{slipped} N"]')).to_be_visible()

        offered = page.locator(".panel .offered button").evaluate_all("(all) => all.map((one) => one.value)")
        hidden = {Card.parse(fix.split()[1]) for fix in offered if "," not in fix}
        assert 1 <= len(hidden) <= 4
        for card in hidden:
            page.locator(f'[value="place {card} {dealt.holder_of(card)}"]').click()
            expect(page.locator(f'.placed[data-card^="{card} "]')).to_be_visible()
        page.get_by_role("button", name="Yes, record board 1").click()
        expect(page.locator("#news")).to_contain_text("Board 1 of Red: Recorded.")
        assert (club.tray(1, 1).deal, club.tray(1, 1).cards_placed) == (dealt, len(hidden | {slipped}))
        assert page.request.get(picture.url).status == 204

        hall = Hall(club, boxes=[1])
        assert hall.now.boards[1].deal == dealt
        hall.play(only=[1], held=lambda _, at: as_played(dealt, at.round))
        hall.end()
        page.goto(f"/evenings/{hall.id}/findings")
        expect(page.get_by_role("heading", name="Board 1: hands turned")).to_be_visible(timeout=9000)

        page.goto("/boxes/1/check")
        upload(photographs.later)
        expect(page.locator("#news")).to_contain_text(photographs.verdict)


def test_on_the_command_line(cli, photographs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dealt = photographs.deal
    (tmp_path / "first.jpg").write_bytes(photographs.first)
    (tmp_path / "later.jpg").write_bytes(photographs.later)
    cli("boxes", "add", "Red")
    run = cli("record", "--box", "Red", "first.jpg")
    assert ("Not recorded" in run.out, A_CARD.search(run.out)) == (True, None)

    (board,) = cli("record", "--box", "Red", "first.jpg", "--missing", "--json").json["boards"]
    hidden = list(map(Card.parse, board["details"][-1].removeprefix("Not seen:").split()))
    assert 1 <= len(hidden) <= 4
    flags = [f"--place={dealt.holder_of(card)}:{card}" for card in hidden]
    assert cli("record", "--box", "Red", "first.jpg", *flags).out == "Board 1 of Red: Recorded.\n"
    with Club.open(data_folder()) as club:
        assert club.tray(1, 1).cards_placed == len(hidden)

    assert cli("boxes", "export", "Red", "red.pbn").status == 0
    assert [board.deal for board in read_deals((tmp_path / "red.pbn").read_bytes(), "").boards] == [dealt]
    (board,) = cli("check", "--box", "Red", "later.jpg", "--json").json["boards"]
    assert board["status"] == photographs.verdict

    outcomes = {round: play(as_played(dealt, round), random.Random(round)) for round in range(1, 7)}
    rows = (f"1,{n},{n},{n + 6},{describe(outcome)},{outcome.lead}" for n, outcome in outcomes.items())
    (tmp_path / "night.csv").write_text("\n".join(("Board,Round,NS,EW,Result,Lead", *rows)), "utf-8")
    (finding,) = cli("verify", "night.csv", "--deals", "red.pbn", "--json").json["findings"]
    assert (finding["kind"], finding["from_round"], finding["quarter_turns"]) == ("turned", 4, 1)


def test_top_says_whose_hand_is_at_the_top(cli, tmp_path):
    (tmp_path / "a.jpg").write_bytes(table_photo(deal(1).turned(1)))
    assert cli("record", "--box", "Red", tmp_path / "a.jpg", "--top", "W").status == 0
    with Club.open(data_folder()) as club:
        assert club.tray(1, 1).deal == deal(1)


def test_an_ordinary_pack_is_recorded_checked_and_corrected_from_a_video(cli, tmp_path, monkeypatch):
    hidden = deal(1).hand(Seat.EAST)[5]
    picture = table_picture(deal(1).scan().names(), 1, "fan", hidden=[hidden.name], size=(1920, 1440))
    video = write_video(tmp_path / "board.avi", layout_frames([picture], 0.5))
    for command, word, status in (("record", "record", "recorded"), ("check", "check", "same")):
        monkeypatch.setattr("sys.stdin", io.StringIO(f"place {hidden} E\n{word}\n"))
        run = cli(command, "--box", "Red", "--video", video, "--json")
        assert [board["status"] for board in run.json["boards"]] == [status], run.err
    with Club.open(data_folder()) as club:
        assert (club.tray(1, 1).deal, club.tray(1, 1).cards_placed) == (deal(1), 1)
