"""The JSON API. The examples of docs/api.md cover a session's ordinary course."""

import doctest
from pathlib import Path

import pytest

from station.store.journal import By
from station.workflows.boxes import checks
from station.workflows.boxes.boxes import add_box
from tests.support.lan_station import open_hall
from tests.support.server import PHONE, visiting

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "api.md"
SESSION = "/api/v1/evenings/1"

# Scripts depend on these. Add to them freely, and take nothing away.
PROMISED = {
    "Board": "board dealer vulnerability recorded hands",
    "Box": "id name copy_of trays",
    "Change": "action at who reason steps undone undoable",
    "Changed": "action",
    "Entered": "line action",
    "Evening": "id title date phase method sections pairs boards lines awaited",
    "Finding": "id kind boards message sure probability lines evidence rulings checker",
    "Line": "id board section ns ew round table result",
    "Movement": "name tables rounds seatings",
    "NamedPair": "pair section direction names",
    "Result": "text contract declarer tricks lead score_ns points_ns points_ew",
    "Ruling": "id summary",
    "Seating": "round table ns ew boards",
    "Tray": "board dealer vulnerability recorded origin since check cautions",
}


@pytest.fixture
def hall(tmp_path):
    with open_hall(tmp_path) as hall:
        yield hall


def reveal(hall, **asked):
    return hall.director.post(f"{SESSION}/reveals", json=asked).json()


def test_the_manuals_examples(hall):
    names = {"address": hall.url, "code": hall.console.access.code}
    examples = doctest.DocTestParser().get_doctest(MANUAL.read_text("utf-8"), names, "api.md", None, 0)
    failed, tried = doctest.DocTestRunner(verbose=False).run(examples, clear_globs=False)
    examples.globs["api"].close()
    assert (failed, tried > 20) == (0, True)


def test_the_ranking_is_that_of_the_score_command(hall, cli, tmp_path):
    hall.start()
    for at in hall.session.movement("").seatings:
        for board in at.boards:
            hall.send(at.table, at.round, board, f"2HN {at.round * board % 5 + 6}").raise_for_status()
    hall.director.put(f"{SESSION}/phase", json={"phase": "provisional"})
    (tmp_path / "session.xml").write_bytes(hall.director.get("/evenings/1/documents/usebio").content)
    scored = cli("score", tmp_path / "session.xml", "--json").json
    del scored["lines"]
    assert len(scored["ranking"]) == 6
    assert hall.director.get(f"{SESSION}/ranking").json() == scored


def test_starting_a_session_twice_with_one_key_starts_one(hall):
    box = add_box(hall.club, By(), "Red", range(1, 22))[0].subject
    movement = {"kind": "howell", "tables": 4, "boards_per_round": 3, "missing": "8"}
    new = {"title": "Pairs", "date": "2025-03-04", "method": "butler", "movement": movement, "boxes": [box]}
    one, two = (
        hall.director.post("/api/v1/evenings", json=new, headers={"Idempotency-Key": "k"}) for _ in "12"
    )
    assert (one.status_code, one.json()) == (201, two.json())
    assert (one.json()["method"], len(one.json()["pairs"]), hall.session.boxes[0].box) == ("butler", 7, box)
    listed = hall.director.get("/api/v1/evenings").json()
    assert listed == [{"id": 1, "title": "Pairs", "date": "2025-03-04", "phase": "in play"}]


@pytest.mark.parametrize("field", ["tables", "boards_per_round", "rounds"])
def test_a_movement_out_of_range_is_refused(hall, field):
    for value in (-1, 0, 10**30):
        movement = {"kind": "mitchell", "tables": 5, "boards_per_round": 2, field: value}
        reply = hall.director.post("/api/v1/evenings", json={"title": "Pairs", "movement": movement})
        assert reply.status_code == 422
    assert hall.club.sessions() == []


def test_a_ticket_opens_only_what_was_asked_for(hall):
    hall.start(deals=1)
    hall.send(1, 1, 1, "4SN= DK")
    hall.send(1, 1, 2, "4SN= DQ")

    def seen(ticket):
        lines, dealt = (
            hall.director.get(f"{SESSION}/{part}", params=ticket).json() for part in ("lines", "boards")
        )
        results = [line["result"] and (line["result"]["score_ns"], line["result"]["lead"]) for line in lines]
        return results, {board["board"]: board["hands"] for board in dealt if board["hands"]}

    assert seen({}) == seen({"ticket": 1}) == ([None, None], {})
    assert seen(reveal(hall)) == ([(420, None), (620, None)], {})
    hands = hall.session.boards[2].deal.scan().names()
    assert seen(reveal(hall, board=2, cards=True)) == ([None, (620, "DQ")], {2: hands})


def test_a_correction_keeps_what_it_leaves_out(hall):
    hall.start()
    hall.send(1, 1, 1, "4SN= DK", switched=True)
    assert hall.director.patch(f"{SESSION}/lines/1", json={}).json() == {"action": None}
    hall.director.patch(f"{SESSION}/lines/1", json={"board": 2}).raise_for_status()
    line = hall.session.line(1)
    assert (line.board, line.ns.number, line.outcome.ns_score, line.outcome.lead.name) == (2, "4", 620, "DK")


def test_accepting_undoing_and_dismissing_a_finding(hall):
    hall.start()
    hall.send(1, 1, 1, "4SN=")
    hall.send(1, 1, 1, "4SN+1")
    api = hall.director
    (finding,) = api.get(f"{SESSION}/findings").json()
    assert (finding["kind"], finding["lines"], finding["evidence"]) == ("disputed", [1], None)
    assert api.get(f"{SESSION}/findings", params=reveal(hall, cards=True)).json()[0]["evidence"]

    accept = f"{SESSION}/rulings/{finding['rulings'][0]['id']}/accept"
    action = api.post(accept).json()["action"]
    assert hall.session.line(1).outcome.ns_score == 450
    assert api.post(accept).status_code == 409
    api.post(f"{SESSION}/history/{action}/undo").raise_for_status()
    assert hall.session.line(1).outcome.ns_score == 420

    api.post(f"{SESSION}/findings/{finding['id']}/dismiss", json={"reason": "Asked them"}).raise_for_status()
    assert api.get(f"{SESSION}/findings").json() == []
    assert api.get(f"{SESSION}/history").json()[0]["reason"] == "Asked them"


def test_a_box_gives_the_state_of_its_trays(hall):
    hall.start(deals=1, dealt=[1, 2])
    checks.check_tray(hall.club, By(), 1, 1, hall.session.boards[1].deal.scan())
    assert hall.director.get("/api/v1/boxes").json() == [{"id": 1, "name": "Club pairs"}]
    trays = hall.director.get("/api/v1/boxes/1").json()["trays"][:3]
    assert [(tray["recorded"], tray["origin"], tray["check"]) for tray in trays] == [
        (True, "file", "passed"),
        (True, "file", None),
        (False, None, None),
    ]


def test_every_refusal_is_one_sentence(hall):
    hall.start()
    api, line = hall.director, {"board": 1, "ns": "1", "ew": "4", "result": "p"}
    as_json = {"Content-Type": "application/json"}
    api.post(f"{SESSION}/lines", json=line)
    refusals = [
        (401, hall.visitor.get(SESSION, headers={"Authorization": "Bearer guess"})),
        (404, api.get("/api/v1/evenings/2")),
        (404, api.get("/api/v1/nothing")),
        (405, api.delete(SESSION)),
        (409, api.post(f"{SESSION}/lines", json=line)),
        (422, api.post(f"{SESSION}/lines", json=line | {"reslut": "p"})),
        (422, api.post(f"{SESSION}/lines", json=line | {"board": 2, "result": "421"})),
        (422, api.post(f"{SESSION}/lines", json=line, headers={"Idempotency-Key": "k" * 101})),
        (422, api.post(f"{SESSION}/lines", content="{", headers=as_json)),
        (400, api.post(f"{SESSION}/lines", content="[" * 50_000, headers=as_json)),
        (413, api.post(f"{SESSION}/lines", content="[" * 100_000, headers=as_json)),
    ]
    assert [(reply.status_code, list(reply.json())) for _, reply in refusals] == [
        (status, ["error"]) for status, _ in refusals
    ]


def test_the_description_is_typed_and_keeps_its_promises(hall):
    described = hall.director.get("/api/v1/openapi.json").json()
    for path, operations in described["paths"].items():
        assert path.startswith("/api/v1/")
        for operation in operations.values():
            for reply in operation["responses"].values():
                assert "$ref" in str(reply["content"]["application/json"]["schema"]), path
    shapes = described["components"]["schemas"]
    for name, fields in PROMISED.items():
        assert set(fields.split()) <= set(shapes[name]["required"]), name


def test_the_reference_page_shows_every_route_without_the_internet(browser, tmp_path):
    with open_hall(tmp_path, lan=False) as hall, visiting(browser, hall.url, PHONE) as page:
        page.goto("/api/v1/docs")
        paths = hall.director.get("/api/v1/openapi.json").json()["paths"]
        routes = {f"{method.upper()} {path}" for path, operations in paths.items() for method in operations}
        assert routes <= set(page.locator("h3").all_inner_texts())
        targets = "[...document.querySelectorAll('main a[href^=\"#\"]')].map((a) => a.hash)"
        assert page.evaluate(f"{targets}.filter((hash) => !document.querySelector(hash))") == []
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
