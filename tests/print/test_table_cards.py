import re

import cv2
import numpy as np
import pytest

from station.bridge import Side
from station.print.table_cards import table_cards
from tests.support.print_samples import LONG_NAME, PAPERS, assert_well_set, movement, pages, picture


def test_a_mitchell_card_gives_each_round_and_the_move():
    cards = pages(table_cards(movement("mitchell", 5, 5), "B", {}, "Tuesday Pairs"))
    assert len(cards) == 5
    assert cards[0].startswith("Table 1 Section B Tuesday Pairs")
    assert "N-S stay here E-W go to table 2, E-W Boards go to table 5" in cards[0]
    assert "1 1 6 1-5 2 1 10 6-10" in cards[0]
    assert "Scan" not in cards[0]


def test_sharing_and_the_relay():
    cards = pages(table_cards(movement("relay", 6, 4)))
    assert cards[0].count("Share with table 6.") == cards[5].count("Share with table 1.") == 6
    assert "Boards go to the relay between tables 3 and 4" in cards[3]


def test_a_skip_an_arrow_switch_and_a_sit_out_are_on_their_rounds():
    plan = movement("skip", 8, 3, one_winner=True, arrow_switches=(7,), rounds=7, missing="16")
    card = pages(table_cards(plan))[0]
    assert "2 1 – 4-6 Sit out." in card
    assert "4 1 14 10-12 Then skip: pair 14 go to table 3, E-W." in card
    assert (
        "Then pair 1 stay here, and sit E-W; pair 11 go to table 2, N-S. 7 10 1 19-21 Arrow switch." in card
    )


@pytest.mark.parametrize(
    "plan",
    [
        movement("howell", 4),
        movement("three-quarter-howell", 7, rounds=9),
        movement("hesitation", 6),
        movement("rover", 7),
        movement("web", 12, rounds=9),
        movement("skip", 10, one_winner=True, missing="3"),
    ],
    ids=lambda plan: plan.name,
)
def test_a_pair_that_obeys_the_cards_is_always_in_the_right_seat(plan):
    cards = dict(enumerate(pages(table_cards(plan)), 1))
    move = r"(?:go to table (\d+), |stay here(?:, and sit )?)([NE]-[SW](?! go| stay))?"
    for pair in plan.pairs:
        for round in range(1, plan.rounds):
            table, side = plan.seat(pair, round)
            panel, lines = cards[table].split("Round N-S E-W Boards")
            seating = plan.seating(round, table)
            ns, ew = (each.number if each else "–" for each in (seating.ns, seating.ew))
            line = re.search(rf" {round} {ns} {ew} (?:(?! {round + 1} [\d–]+ [\d–]+ ).)*", lines)[0]
            told = re.search(rf"pair {pair.number} {move}", line) or re.search(f"{side.label} {move}", panel)
            obeyed = int(told[1] or table), Side(told[2].replace("-", "")) if told[2] else side
            assert obeyed == plan.seat(pair, round + 1)


def test_each_table_gets_its_own_qr_code():
    links = {table: f"http://127.0.0.1:8000/table/{table}/{'k3y' * 11}" for table in (1, 3)}
    pdf = table_cards(movement("mitchell", 3), "", links)
    corners = (np.array(picture(pdf, page, 150).convert("L"))[:400, -400:] for page in range(3))
    assert [cv2.QRCodeDetector().detectAndDecode(corner)[0] for corner in corners] == [links[1], "", links[3]]


@pytest.mark.parametrize("paper", PAPERS)
def test_twenty_seven_rounds_fit_one_page(paper):
    pdf = table_cards(movement("mitchell", 27, 1, one_winner=True), "A", {1: "x"}, LONG_NAME, paper)
    assert len(pages(pdf)) == 27
    assert_well_set(pdf, paper, first_pages=2)


def test_figures_are_never_cut_short():
    assert "1 1 4 101-105 " in pages(table_cards(movement("mitchell", 3, 5, first_board=101, missing="5")))[0]


def test_sixty_tables_with_copies_of_the_boards():
    cards = pages(table_cards(movement("web", 60, 2, rounds=13)))
    assert [card.split()[1] for card in cards] == [str(table) for table in range(1, 61)]
    assert "(copy 1)" in cards[0]
    assert "(copy 1)" not in cards[-1]
