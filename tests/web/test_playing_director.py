"""What a director who is playing can learn: nothing about a board that is neither played nor asked for.

The twins differ on some boards that the director has yet to play, in their cards, their results and all that
has been found and ruled about them. Every board has one line, so the rankings agree.
"""

import random
import re
from contextlib import contextmanager
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from station.bridge import Seat
from station.demo.play import play
from station.store.journal import By
from station.store.session_facts import BoardsPinned, Revealed
from station.workflows.boxes import checks
from station.workflows.play import entry, pairs, setup
from station.workflows.review import history, rulings
from station.workflows.state import secrecy
from station.workflows.state.secrecy import Sight
from tests.support.director import Director
from tests.support.hall import deals, text_of
from tests.support.lan_station import open_hall
from tests.support.routes import calls, look, one_a_route
from tests.support.server import visiting
from tests.support.twins import ASKING, differing, plain, reading

BOARDS = range(1, 7)


def play_round_one(hall, odd=()):
    """The director plays boards 1-2. Boards 3 to 6 each meet a mishap, and those that are `odd` another."""
    club = hall.club
    hall.start(deals=1)
    movement = hall.session.movement("")
    pairs.seat_director(club, By(), 1, hall.session.pair_ids[movement.seating(1, 1).ns])
    setup.load_hand_records(club, By(), 1, [deals(2 if n in odd and n != 5 else 1)[n] for n in BOARDS])
    for at in movement.in_round(1):
        for board in at.boards:
            result = text_of(play(hall.session.boards[board], random.Random(board)))
            hall.send(at.table, 1, board, "p" if board == 3 in odd else result).raise_for_status()

    line = hall.session.travellers[4][0]
    typed = entry.Typed(4, line.ns.number, line.ew.number, "p" if 4 in odd else "")
    by = By(reason="Passed out" if 4 in odd else "Fouled")
    entry.correct_line(club, by, 1, line.id, typed, group=None if 4 in odd else 1)

    checks.check_tray(club, By(), 1, 5, hall.session.boards[5].deal.turned(2 if 5 in odd else 1).scan())
    hall.send(3, 1, 5, "7CXXN-9" if 5 in odd else "p").raise_for_status()

    hall.send(3, 1, 6, "p").raise_for_status()
    (dispute,) = (
        f for f in rulings.open_findings(club, hall.session) if (f.kind, f.boards) == ("disputed", (6,))
    )
    if 6 in odd:
        rulings.accept(club, By(), 1, rulings.reference(dispute, dispute.remedies[0]))
    else:
        rulings.dismiss(club, By(), 1, rulings.reference(dispute))


@contextmanager
def twin_halls(folder, odd):
    with open_hall(folder / "one") as one, open_hall(folder / "two") as two:
        two.console.access.code = one.console.access.code
        play_round_one(one)
        play_round_one(two, odd)
        even_out((one, two))
        yield one, two


def even_out(twins):
    """Give both as many facts. A ruling takes more than a dismissal, but no cards depend on the count."""
    heads = [hall.club.journal.head() for hall in twins]
    for hall, head in zip(twins, heads, strict=True) if len(set(heads)) > 1 else ():
        padding = [(hall.session.stream, BoardsPinned())] * (max(heads) - head + 1)
        hall.club.journal.append(By(), padding.copy)


def with_ticket(twins, boards, *, cards):
    (ticket,) = {secrecy.reveal(hall.club, By(), 1, boards, cards=cards)[0].seq for hall in twins}

    values = {"show": ticket, "ticket": ticket, "board": 3}
    return lambda call: replace(call, query={name: values.get(name, v) for name, v in call.query.items()})


@pytest.mark.parametrize("odd", [(3, 4, 5, 6), (3, 6)])
def test_no_route_tells_of_a_board_that_is_unplayed_whatever_other_boards_are_open(tmp_path, odd):
    with twin_halls(tmp_path, odd) as twins:
        others = with_ticket(twins, [board for board in BOARDS if board not in odd], cards=True)
        assert differing(twins, "director", reading, adapt=others) <= ASKING

        def on_a_session(call):
            return reading(call) and re.search(r"/(findings|history|lines|boards/{board})$", call.route)

        opened = differing(twins, "director", on_a_session, adapt=with_ticket(twins, odd, cards=False))
        assert {"/evenings/{evening_id}/findings", "/api/v1/evenings/{evening_id}/lines"} <= opened


def changes_to_try(hall, boards):
    """Every route that changes a session, aimed at each of the boards, their lines and their history."""
    session = hall.session
    lines = [line for board in boards for line in session.travellers[board]]
    aims = [
        {"board": line.board, "ns": line.ns.number, "ew": line.ew.number, "line": line.id, "line_id": line.id}
        | {"result": result, "group": group, "seen": None, "vulnerability": "None" if group else "All"}
        for line in lines
        for result, group in (("p", None), ("", 1))
    ]
    aims += [{"action": change.action} for change in history.history(session) if change.undoable]
    for call in one_a_route(calls(hall)):
        if not reading(call) and "{evening_id}" in call.route:
            parts = {part: getattr(call, part) for part in ("path", "form", "json")}
            aimed = (
                replace(
                    call, **{part: {k: aim.get(k, v) for k, v in had.items()} for part, had in parts.items()}
                )
                for aim in aims
            )
            yield from {str(each): each for each in aimed}.values()


def test_no_reply_to_a_change_tells_of_a_board_that_is_unplayed(tmp_path):
    """The director's guess, a passed-out board or a scoring group, is right in one twin only."""
    with twin_halls(tmp_path, (3, 4, 5, 6)) as twins:
        telling, taken, director = [], set(), twins[0].session.pair_ids[twins[0].session.director]
        for call in sorted(changes_to_try(twins[0], (3, 4)), key=lambda call: "undo" in call.route):
            head = twins[0].club.journal.head()
            one, two = (plain(hall, look(hall, hall.director, call)) for hall in twins)
            telling += [] if one == two else [(str(call), one.text, two.text)]
            taken |= {call.route} if one.status < 300 else set()
            for hall in twins:
                if hall.session.described.discarded:
                    hall.director.post("/evenings/1/bring-back").raise_for_status()
                for action in {record.action for record in hall.session.records if record.seq > head}:
                    hall.director.post(f"/api/v1/evenings/1/history/{action}/undo", json={"reason": "A slip"})
                pairs.seat_director(hall.club, By(), 1, director)
                assert Sight(hall.session).unplayed([3, 4, 5, 6]) == [3, 4, 5, 6], call
            even_out(twins)
        assert telling == []
        assert {
            "/evenings/{evening_id}/lines/{line}",
            "/api/v1/evenings/{evening_id}/lines/{line_id}",
        } <= taken


@pytest.fixture
def hall(tmp_path):
    with open_hall(tmp_path) as hall:
        play_round_one(hall)
        yield hall


@contextmanager
def signed_in(browser, hall):
    with visiting(browser, hall.url, expected=(401,)) as page:
        page.goto(f"/sign-in#{hall.console.access.code}")
        page.wait_for_url(f"{hall.url}/")
        yield page


def show_the_cards(page):
    page.goto("/evenings/1/boards/1")
    director = Director(page)
    director.button("Show the cards").click()
    with page.expect_navigation():
        director.agree("Show the cards")
    expect(hand(page)).to_be_visible()


def hand(page):
    return page.get_by_role("group", name=Seat.NORTH.label)


def is_hidden(page):
    expect(Director(page).button("Show the cards")).to_be_visible(timeout=15_000)
    expect(hand(page)).to_have_count(0)


def test_the_cards_go_with_hide_again_back_sign_out_and_time(browser, hall):
    with signed_in(browser, hall) as page:
        show_the_cards(page)
        address = page.url
        Director(page).button("Hide again").click()
        is_hidden(page)
        page.goto(address)
        is_hidden(page)

        show_the_cards(page)
        Director(page).open("Room")
        page.go_back()
        is_hidden(page)

        page.clock.install()
        show_the_cards(page)
        page.clock.fast_forward("10:05")
        is_hidden(page)

        show_the_cards(page)
        address = page.url
        page.request.post("/sign-out")
        page.wait_for_url("**/sign-in")
        assert "points</small>" not in hall.director.get(address).text


def test_each_button_asks_for_no_more_than_it_needs(browser, hall):
    def asked():
        last = hall.session.standing(Revealed)[-1].action
        return [(r.fact.board, r.fact.cards) for r in hall.session.standing(Revealed) if r.action == last]

    hall.send(1, 1, 2, "7CXXN-9").raise_for_status()
    with signed_in(browser, hall) as page:
        director = Director(page)
        for path in (f"results/{hall.session.pair_ids[hall.session.director]}", "history"):
            page.goto(f"/evenings/1/{path}")
            director.follow(director.button("Show the results"))
            assert asked() == [(1, False), (2, False)]

        page.goto("/evenings/1/findings")
        director.follow(director.button("Show the results"))
        assert asked() == [(2, False)]
        director.sees("7♣xx")

        director.button("I am the checker: show me").click()
        expect(page.get_by_role("dialog")).to_contain_text("yet to play board 5")
        with page.expect_navigation():
            director.agree("I am the checker: show me")
        assert asked() == [(5, False)]

        page.goto("/evenings/1/boards/3")
        director.button("Show the results").click()
        expect(page.get_by_role("dialog")).to_contain_text("yet to play board 3")


def test_a_checker_for_two_boards_opens_those_two(hall):
    at = hall.session.movement("").seating(1, 2)
    for board in (5, 6):
        entry.enter_line(hall.club, By(), 1, entry.Typed(board, at.ns.number, at.ew.number, "p"))
    forms = re.findall(r"<form[^>]*/reveal.*?</form>", hall.director.get("/evenings/1/findings").text, re.S)
    boards = [re.findall(r'name="board" value="(\d+)"', form) for form in forms]
    assert ["5", "6"] in boards
    assert [] not in boards
