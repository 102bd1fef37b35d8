"""Two weeks of one 13-pair session. The director's keys and taps in the second are counted in the browser."""

import datetime
from collections import Counter
from contextlib import closing

import pypdfium2
from playwright.sync_api import expect

from station.bridge import Player
from station.store.journal import By
from station.store.session_facts import Exported
from station.store.table_card_facts import CardsPrinted
from station.workflows.people.membership import add_members
from station.workflows.play import timer
from tests.support.director import Director
from tests.support.hall import Hall, dealt_box
from tests.support.lan_station import open_hall
from tests.support.server import PHONE, visiting

WORDS = (
    "Álfa Bravo Charlie Delta Écho Foxtrot Golf Hotel India Juliett Kilo Lima Mike November Øscar Papa "
    "Quebec Romeo Sierra Tango Uniform Victor Whiskey Xray Yankee Zulu Amber Beige Coral Denim"
)
MEMBERS = [Player(f"Player {word}", f"00{700 + n}") for n, word in enumerate(WORDS.split())]
GUEST = Player("Visitor One")
FIRST_WEEK = [tuple(MEMBERS[n : n + 2]) for n in range(0, 26, 2)]
# Eleven pairs come again and sit elsewhere, one player has a new partner, and one brings a guest.
SECOND_WEEK = [
    *(FIRST_WEEK[n] for n in (4, 9, 0, 7, 2, 10, 5, 1, 8, 3, 6)),
    (MEMBERS[22], MEMBERS[26]),
    (MEMBERS[27], GUEST),
]

COUNT = """
for (const name of ["keydown", "pointerdown"]) {
  addEventListener(name, (event) => event.isTrusted && counted(name), true);
}
"""


def type_name(page, letters, player):
    """Type until the name is the one offered, and take it."""
    page.keyboard.type(letters)
    expect(page.get_by_role("option", selected=True).filter(has_text=player.name).first).to_be_visible()
    page.keyboard.press("Enter")


def names_in(hall, session):
    return list(hall.club.session(session).players.values())


def first_tuesday(hall, director, phone, cards):
    page = director.page
    page.goto("/")
    director.follow(director.link("Start a session"))
    page.get_by_label("About how many boards").fill("21")
    page.get_by_label("Pairs", exact=True).fill("13")
    page.get_by_label("Name", exact=True).fill("Tuesday pairs")
    page.get_by_label("Date").fill(str(datetime.date.today() - datetime.timedelta(7)))
    page.get_by_label("Scoring").select_option("matchpoints")
    page.get_by_role("combobox", name="Winners").select_option("one")
    director.follow(director.button("Start"))
    session, week = hall.club.session(1), Hall(hall.club, session=1)
    players = dict(zip(session.players, FIRST_WEEK, strict=True))

    # Table 1 gives its numbers on a phone, one of them wrongly. The other tables' phones are only requests.
    phone.goto(cards[1])
    phone.get_by_role("link", name="Give your names").click()
    at = session.movement("").seating(1, 1)
    for seat, player in zip(("North", "South", "East"), (*players[at.ns], players[at.ew][0]), strict=True):
        phone.get_by_label(seat).fill(player.member_number)
    phone.get_by_label("West").fill("999")
    phone.get_by_role("button", name="Send to the director").click()
    expect(phone.get_by_text("The director has the names")).to_be_visible()
    for pair in (pair for pair in players if pair not in at.pairs):
        link = hall.visitor.get(cards[session.movement("").starting_seat(pair)[0]]).headers["location"]
        typed = [" ".join(reversed(player.name.lower().split())) for player in players[pair]]
        hall.visitor.post(f"{link}/names", data={f"pair-{session.pair_ids[pair]}": typed}).raise_for_status()

    director.follow(director.link("13 pairs have sent names for you to accept."))
    director.button("Accept the 12 pairs that raise no query").click()
    director.is_told("Accepted")
    director.sees("No member has number 999")
    page.get_by_label(f"Pair {at.ew.label}, player 1", exact=True).click()
    for player in players[at.ew]:
        type_name(page, player.member_number, player)
    director.is_done()
    assert names_in(hall, 1) == FIRST_WEEK
    week.do(timer.start_round, 1, 20)
    week.play(1, 2)
    week.end()


def test_the_second_tuesday_takes_a_few_keys_and_taps_and_no_printing(browser, tmp_path):
    with (
        open_hall(tmp_path) as hall,
        visiting(browser, hall.url, expected=[409, 422]) as page,
        visiting(browser, hall.url, PHONE) as phone,
    ):
        club, director, counts = hall.club, Director(page), Counter()
        page.context.add_cookies(
            [{"name": n, "value": v, "url": hall.url} for n, v in hall.director.cookies.items()]
        )
        page.expose_function("counted", lambda name: counts.update([name]))
        page.add_init_script(COUNT)
        add_members(club, By(), MEMBERS)
        with closing(
            pypdfium2.PdfDocument(hall.director.get("/table-cards/print?last_table=7").content)
        ) as pdf:
            cards = {n: f"/card/{hall.console.access.card_token('A', n)}" for n in range(1, len(pdf) + 1)}
        dealt_box(club)
        first_tuesday(hall, director, phone, cards)
        blue = dealt_box(club, "Blue", seed=2)

        page.goto("/")
        counts.clear()
        director.follow(director.link("Start Tuesday pairs"))
        expect(page.get_by_label("Pairs", exact=True)).to_be_focused()
        page.keyboard.type("13")
        director.sees("As before")
        with page.expect_navigation():
            page.keyboard.press("Enter")
        for pair in SECOND_WEEK[:11]:
            page.get_by_role("checkbox", name=" & ".join(player.name for player in pair)).click()
        page.locator(".pair-row.next").get_by_role("combobox").first.click()
        type_name(page, "whi", MEMBERS[22])
        expect(page.get_by_role("option", name="usual partner")).to_contain_text(MEMBERS[23].name)
        type_name(page, "amb", MEMBERS[26])
        type_name(page, "bei", MEMBERS[27])
        page.keyboard.type(f"{GUEST.name}\n")
        director.sees(f"Guest: {GUEST.name}")
        director.is_done()
        director.open("Room")
        director.button("Start round 1").click()
        director.sees("Start round 2")

        first, second = club.session(1), club.session(2)
        assert dict(counts) == {"keydown": 27, "pointerdown": 15}  # As in docs/figures.md.
        assert names_in(hall, 2) == SECOND_WEEK
        assert (second.movements, second.options) == (first.movements, first.options)
        assert ([use.box for use in second.boxes], timer.round_seconds(second)) == ([blue], 20 * 60)
        assert (len(club.journal.every(CardsPrinted)), club.journal.every(Exported)) == (1, [])
        phone.goto(cards[1])
        expect(phone.locator("[data-screen=round]")).to_contain_text(SECOND_WEEK[0][0].name)
        assert len(club.members()) == len(MEMBERS)

        page.goto("/members")
        director.follow(director.link(MEMBERS[0].name))
        expect(page.get_by_role("row").filter(has_text="Tuesday pairs")).to_contain_text(["In play", "%"])


def test_slips_on_the_pairs_page(browser, tmp_path):
    with open_hall(tmp_path, lan=False) as hall, visiting(browser, hall.url, expected=[409, 422]) as page:
        director = Director(page)
        add_members(hall.club, By(), MEMBERS)
        hall.start(name=lambda number: MEMBERS[number - 1].name)
        hall.start(name=lambda number: "")
        page.goto("/evenings/2/pairs")
        fields = page.locator(".pair-row").get_by_role("combobox")

        # Typed without waiting: a player, Enter for the usual partner, and the next pair.
        fields.first.click()
        page.keyboard.type("alfa\n\nech\n\n")
        expect(fields.nth(3)).to_have_value("Player Foxtrot (00705)")
        director.is_done()
        assert names_in(hall, 2)[:2] == [FIRST_WEEK[0], FIRST_WEEK[2]]

        fields.nth(4).click()
        page.keyboard.type("4321")
        page.keyboard.press("Tab")
        director.sees("No member has number 4321")
        for answer, expected in (("Cancel", ""), ("Go on", "Player Bravo (00701)")):
            fields.nth(4).fill("")
            type_name(page, "bravo", MEMBERS[1])
            director.agree(answer)
            director.is_done()
            expect(fields.nth(4)).to_have_value(expected)
        expect(fields.nth(1)).to_have_value("")
        assert names_in(hall, 2)[:3] == [(MEMBERS[0],), FIRST_WEEK[2], (MEMBERS[1],)]

        page.get_by_role("checkbox", name="Player Écho").uncheck()
        director.button("Tick the rest, in this order").click()
        director.is_done()
        assert [names_in(hall, 2)[n] for n in (1, 3, 4, 5)] == FIRST_WEEK[1:5]

        page.goto("/members/2")
        page.get_by_label("The same person as").click()
        type_name(page, "zul", MEMBERS[25])
        director.button("Merge").click()
        with page.expect_navigation():
            director.agree("Merge")
        assert names_in(hall, 1)[0] == (MEMBERS[0], MEMBERS[25])
        director.open("Members")
        director.button("Undo").click()
        director.agree("Undo")
        director.is_told("Undone")
        assert names_in(hall, 1)[0] == FIRST_WEEK[0]
