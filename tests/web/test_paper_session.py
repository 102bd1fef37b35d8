"""Six and a half tables, a playing director, paper travellers, and a correction the next day."""

import random
from dataclasses import replace

from playwright.sync_api import expect

from station.bridge import Board, Deal, Results, Seat, TravellerLine
from station.demo.play import play
from station.formats.deal_files import write_deals
from station.formats.results_files import read_results
from station.scoring import percentage_text, score
from station.web.console import Console
from tests.support.director import Director, as_typed
from tests.support.server import serving, visiting

MEMBERS = "Members' list\r\n\r\nName;Number\r\nPlayer One;0012345\r\nPlayér <b>Two</b>;0067890\r\n".encode(
    "cp1252"
)
TURNED = 2


def places(results):
    return {s.pair.number: (s.place_label, percentage_text(s.percentage)) for s in score(results).ranking}


def test_a_paper_session_and_a_correction_the_next_day(browser, tmp_path):
    luck = random.Random(11)
    boards = {n: Board.standard(n, Deal.shuffled(luck)) for n in range(1, 15)}

    with (
        Console.open(tmp_path) as console,
        serving(console) as url,
        visiting(browser, url, expected=[422]) as page,
    ):
        director = Director(page)
        page.goto("/members")
        director.upload("A list of members", "members.csv", MEMBERS)
        director.accept_file("Read the list", "Add the members")
        director.sees("Playér <b>Two</b>")

        director.start_session(13, "7-table Mitchell", boards=14)
        director.sees("Sit-out")
        director.sees("Table 1 deals boards 1-2")
        director.open("Set-up")
        page.get_by_text("Load hand records from a deal file").click()
        director.upload("Deal file", "tonight.dlm", write_deals(boards.values(), "dlm"))
        director.accept_file("Load", "Load the hand records")
        director.sees("There are hand records for boards 1-14")

        director.open("Pairs")
        page.get_by_label("Pair 3 N-S, player 1").fill("player one")
        page.get_by_label("Pair 3 N-S, player 2").fill("0067890")
        page.get_by_label("The director's pair").focus()
        director.is_done()
        page.get_by_label("The director's pair").select_option(index=3)
        director.is_told("keep your unplayed boards from you")

        # The first traveller is typed during play. A score that cannot be is flagged, and not taken.
        movement = console.club.session(1).movement("")
        lines = [
            TravellerLine(n, at.ns, at.ew, play(board, luck))
            for n, board in boards.items()
            for at in movement.of_board(n)
            if at.is_played
        ]
        director.open("Enter")
        director.type("425")
        expect(page.locator("#preview")).to_contain_text("N-S cannot score 425")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("N-S cannot score 425")
        director.type_result("4sn+1")
        director.sees("4♠ N +1: N-S 450")
        director.button("Undo").click()
        expect(page.get_by_label("Result", exact=True)).to_have_value("4sn+1")
        director.type_result(as_typed(lines[0].outcome))

        # Board 2 is turned after round 1. The director has yet to play it, and is told only to check it.
        early = [line for line in lines if line.board == TURNED][:4]
        turned = replace(boards[TURNED], deal=boards[TURNED].deal.turned(1))
        for place, line in enumerate(early):
            if place:
                lines[lines.index(line)] = line = replace(line, outcome=play(turned, luck))
            director.type_line(TURNED, line.ns.number, line.ew.number, as_typed(line.outcome))
        director.open("Findings")
        director.sees("Board 2 needs checking, and you have yet to play it")
        director.sees("Ask pair 1 N-S")
        director.does_not_see("turned")
        director.button("I am the checker: show me").click()
        with page.expect_navigation():
            director.agree("I am the checker: show me")
        director.sees("hands turned")
        director.open("Findings")
        director.does_not_see("turned")

        # The rest are typed after play, with the pairs and boards following by themselves.
        director.end_play()
        director.sees("results have not been entered")
        director.open("Enter")
        typed = {(line.board, line.ns) for line in console.club.session(1).lines.values()}
        for line in lines:
            if (line.board, line.ns) not in typed:
                director.type_result(as_typed(line.outcome))
        director.sees("Every result is in")
        assert director.ranking() == places(Results(tuple(lines)))

        director.open("Findings")
        expect(director.finding("Board 2: hands turned")).to_contain_text("from round")
        director.button("Accept", director.finding("Board 2: hands turned")).click()
        director.is_told("The ruling is made")
        lines = [
            replace(line, group=1) if line.board == TURNED and line in lines[7:10] else line for line in lines
        ]
        assert director.ranking() == places(Results(tuple(lines)))

        director.open("Publish")
        uploaded = read_results(director.save("USEBIO"), "upload.xml")
        assert places(uploaded) == places(Results(tuple(lines)))
        assert [player.member_number for player in uploaded.players[movement.pair_named("3")]] == [
            "0012345",
            "0067890",
        ]
        director.sees("Given out")
        director.button("Make the result final").click()
        with page.expect_navigation():
            director.agree("Make the result final")

    with (
        Console.open(tmp_path) as console,
        serving(console) as url,
        visiting(browser, url, expected=[409]) as page,
    ):
        director = Director(page)
        page.goto("/evenings/1/results")
        before = director.ranking()
        director.follow(director.link("Board 1"))
        expect(page.get_by_role("group", name="North")).to_contain_text(
            f"{boards[1].deal.points(Seat.NORTH)} points"
        )
        director.button("Open").first.click()
        page.locator(":popover-open").get_by_label("Result or award").fill("7ntxx e =")
        director.button("Save").click()
        page.get_by_role("dialog").get_by_role("textbox").fill("Both pairs agree")
        director.agree("Save")
        director.is_told("Corrected.")
        lines[0] = replace(lines[0], outcome=replace(lines[0].outcome, ns_score=-2280))
        assert director.ranking() == places(Results(tuple(lines))) != before

        director.open("History")
        director.sees("became 7NTxx E =")
        director.sees("Reason: Both pairs agree")
        director.open("Publish")
        director.sees("Stale: changed since")
