"""Names given on a table's phone."""

import pytest

from station.bridge import Player
from station.store.journal import By
from station.workflows.people.membership import add_members
from station.workflows.play.table_names import sent_names
from tests.support.lan_station import listening, open_hall

ONE, TWO = Player("Member One", "101"), Player("Member Two", "102")


def unnamed(hall, members=(ONE, TWO)):
    add_members(hall.club, By(), members)
    hall.start(name=lambda number: "")
    return hall


@pytest.fixture
def hall(tmp_path):
    with open_hall(tmp_path) as hall:
        yield unnamed(hall)


def send(hall, table, pair, *texts):
    return hall.visitor.post(f"{hall.link(table)}/names", data={f"pair-{pair}": list(texts)})


def waiting(hall, pair):
    return sent_names(hall.session)[hall.session.pair(pair)]


def accept(hall, *seqs):
    return hall.director.post("/evenings/1/pairs/accept", data={"sent": list(seqs)})


def test_a_phone_is_told_the_same_whoever_is_on_the_list(tmp_path):
    seen = []
    for name, members in (("known", (ONE, TWO)), ("unknown", ())):
        with open_hall(tmp_path / name) as hall:
            link = unnamed(hall, members).link(1)
            replies = [send(hall, 1, 1, "101", "member two"), send(hall, 1, 4, "101", "999")]
            replies += [hall.visitor.get(link + path) for path in ("", "/names", "/names?sent=yes")]
            with listening(hall.visitor, f"{link}/events") as messages:
                view = next(messages)["data"]
            seen.append([view, *((r.status_code, r.text.replace(link, "")) for r in replies)])
    assert seen[0] == seen[1]
    assert "Member" not in str(seen[0])


def test_partners_send_one_at_a_time_and_the_director_accepts_what_was_shown(hall):
    send(hall, 1, 1, "101", "")
    shown = waiting(hall, 1).seq
    send(hall, 1, 1, "", "two member")
    assert accept(hall, shown).status_code == 409
    assert hall.session.names == {}
    accept(hall, waiting(hall, 1).seq).raise_for_status()
    assert (list(hall.session.names.values()), sent_names(hall.session)) == ([(ONE, TWO)], {})


def test_an_unknown_number_stays_a_query_and_never_becomes_a_name(hall):
    send(hall, 1, 1, "101", "999")
    accept(hall, waiting(hall, 1).seq).raise_for_status()
    assert (list(hall.session.names.values()), waiting(hall, 1).is_clear) == ([(ONE,)], False)
    hall.director.post("/evenings/1/pairs/pass-over", data={"sent": waiting(hall, 1).seq})
    assert sent_names(hall.session) == {}


def test_a_player_at_two_tables_or_in_place_of_another_is_not_accepted_with_the_rest(hall):
    hall.director.post("/evenings/1/pairs", data={"pair-3": ["Guest A", "Guest B"]})
    for table, texts in ((1, ("101", "102")), (2, ("member one", "Guest C")), (3, ("Guest D", "Guest B"))):
        send(hall, table, table, *texts)
    send(hall, 1, 4, "Guest E", "Guest F")
    assert [waiting(hall, pair).is_clear for pair in (1, 2, 3, 4)] == [False, False, False, True]


def test_a_table_names_only_its_own_pairs_and_not_without_end(hall):
    assert send(hall, 1, 2, "101").status_code == 409
    assert send(hall, 1, 1, "", " ").status_code == 422
    assert [send(hall, 1, 1, str(n)).status_code for n in range(13)] == [200] * 12 + [429]
