"""Write data/club and what it opens to. It runs only at commit 58c7eca."""

import itertools
import json
import random
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import cv2

from drivers.cardcode.table import CodeTable
from drivers.simulated.scenes import board_picture
from station.bridge import SEATS, Deal, Scan, Seat
from station.decks import load_deck, save_deck
from station.movement import Plan, build
from station.registry.labels import tray_label
from station.registry.misplay import MisplayKind
from station.settings import save_settings
from station.store import backups
from station.store.journal import By
from station.verify.findings import Kind
from station.web.access import Access, TableLink
from station.workflows import boards, checks, entry, rulings, setup
from station.workflows.club import Club
from station.workflows.importing import ResultsFile, merge_results
from tests.released import test_club as pins
from tests.released.serving import DATA, api, served
from tests.verify.evenings import careful_play
from tests.workflows.hall import Hall, text_of

SEVEN, RELAY = build(Plan("mitchell", 7, 1)), build(Plan("relay", 4, 2))
FIVE = build(Plan("mitchell", 5, 1))
WEB = build(Plan("web", 6, 1, rounds=4))


class Scene(Hall):
    def __init__(self, club, seed):
        self.club, self.rng, self.seed = club, random.Random(seed), seed
        self.deals, self.others = self.shuffled(), self.shuffled()

    def shuffled(self):
        return {b.number: b for b in boards.random_boards(range(1, 9), self.rng)}

    def box(self, count, deals=None, name=None, **more):
        name = name or f"Box {len(self.club.boxes()) + 1}"
        box = boards.add_box(self.club, By(), name, range(1, count + 1), **more)[0].subject
        self.fill(box, count, deals or self.deals)
        return box

    def fill(self, box, count, deals):
        name = f"Set {len(self.club.deal_sets()) + 1}"
        made = boards.make_set(self.club, By(), name, list(deals.values())[:count])[0].subject
        boards.declare_dealt(self.club, By(), box, made)

    def start(self, movement, boxes=(), records=False):
        Hall.__init__(self, self.club, movement, boxes)
        if records:
            self.do(setup.load_hand_records, [self.deals[n] for n in movement.boards])

    def result(self, board, table=0, held=None):
        return text_of(careful_play(held or self.deals.get(board, self.deals[1]), self.rng))

    def scan(self, box, board, scan, after=None, table=None):
        checks.check_tray(self.club, By(), box, board, scan, occasion=checks.Occasion(after, table))

    def laid(self, board, order):
        hands = [self.deals[board].deal.hand(Seat(seat)) for seat in order]
        return replace(self.deals[board], deal=Deal.from_hands(dict(zip(SEATS, hands, strict=True))))

    def moved(self, board, exchanged):
        hands = {seat: list(self.deals[board].deal.hand(seat)) for seat in SEATS}
        hands[Seat.EAST].append(hands[Seat.WEST].pop())
        if exchanged:
            hands[Seat.WEST].append(hands[Seat.EAST].pop(-2))
        return Scan.from_names({s.value: [card.name for card in hand] for s, hand in hands.items()})


def scans(s):
    box = s.box(7, name="Rosé 2")
    s.start(SEVEN, [box])
    s.play(only=[6])
    s.play(1)
    for board, scan in enumerate((s.laid(1, "WNES"), s.laid(2, "ENSW"), s.laid(3, "ESNW")), 1):
        s.scan(box, board, s.deals[board].deal.scan(), 0)
        s.scan(box, board, scan.deal.scan(), 1)
    for board, exchanged in ((4, True), (5, False)):
        s.scan(box, board, s.deals[board].deal.scan(), 0)
        s.scan(box, board, s.moved(board, exchanged), 1)
    s.scan(box, 6, s.moved(6, True), 0)
    s.scan(box, 6, s.moved(6, True), 7)
    s.scan(box, 7, s.deals[7].deal.scan(), 1, 3)
    return "turned swapped rearranged cards_moved wrong_count hand_record_wrong stray_tray"


def travellers(s):
    s.start(SEVEN, records=True)
    held = {1: s.laid(1, "WNES"), 2: s.laid(2, "ENSW")}
    s.play(only=[1, 2], held=lambda b, at: held[b] if at.round > 2 else None)
    s.play(only=[3], held=lambda b, at: s.others[b])
    s.play(only=[4, 5])
    for board in (4, 5):
        line = s.now.travellers[board][1]
        played = line.outcome
        wrong = replace(played, declarer=played.declarer.lho) if board == 4 else replace(played, tricks=1)
        s.do(entry.correct_line, line.id, entry.Typed(board, line.ns.number, line.ew.number, text_of(wrong)))
    return "turned swapped wrong_deal wrong_declarer unlikely_tricks"


def spread(s):
    s.start(SEVEN, records=True)
    s.do(setup.choose_movement, "B", FIVE)
    held = lambda b, at: s.laid(b, "WNES") if at.round > 3 else None  # noqa: E731
    s.play(1, 2, 3, 4, 5, only=[1], held=held, section="A")
    s.play(only=[2], held=lambda b, at: s.laid(b, "WNES") if at.round > 2 else None, section="B")
    for notice in s.open("turned")[:1]:
        s.accept(notice)
    s.play(only=[1], held=held, section="A")
    return "turned"


def exchanged(s):
    s.start(RELAY, records=True)
    s.play(but=[2], only=[3, 4])
    for board, other in ((3, 4), (4, 3)):
        s.type(other, 2, 6, s.result(board))
    return "wrong_board"


def scores(s):
    s.start(None)
    rows = [
        f"{board},1,{board + 1},{result},{score}"
        for board, (result, score) in enumerate(
            [
                ("4S,N,10", 430),
                ("3NTX,W,7", 50),
                ("1CXX,S,8", 10),
                ("2H,E,7", 20),
                ("5D,E,12", 20),
                (",,", 10),
            ],
            1,
        )
    ]
    rows += [f"8,{ns},{ns + 10},4S,N,10,620" for ns in (1, 2, 3)]
    text = "\n".join(["Board,NS,EW,Contract,Declarer,Tricks,NS score", *rows])
    (DATA / "club" / "scores.csv").write_text(text + "\n")
    s.do(merge_results, ResultsFile.read(text.encode(), "scores.csv"))
    return "wrong_score wrong_vulnerability"


def shifted(s):
    s.start(SEVEN, records=True)
    s.play(1, 2, held=lambda b, at: replace(s.deals[b], deal=s.deals[b + 1].deal))
    return "shifted_set"


def wrong_file(s):
    s.start(FIVE, records=True)
    s.play(1, 2, held=lambda b, at: s.others[b])
    return "wrong_deal_file"


def not_redealt(s):
    box = s.box(5)
    s.start(FIVE, [box])
    s.play(1)
    s.end(final=True)
    s.fill(box, 5, s.others)
    s.start(FIVE, [box])
    s.scan(box, 3, s.deals[3].deal.scan())
    return "not_redealt"


def played_before(s):
    box = s.box(4)
    s.start(FIVE, [box])
    s.play(1, only=[1, 2])
    s.end(final=True)
    s.box(2)
    s.start(FIVE, [box])
    return "already_played twins boards_lacking"


def copies(s):
    first, second = s.box(WEB.boards[-1]), s.box(2, s.others)
    s.start(WEB, [first, second])
    s.scan(second, 1, s.laid(1, "WNES").deal.scan(), 0)
    return "copies_differ boards_lacking"


def seating(s):
    movement = build(Plan("relay", 4, 2, one_winner=True))
    s.start(movement)
    for at in (movement.seating(1, 1), min(movement.arrow_switched, key=lambda at: at.table)):
        s.type(at.boards[0], at.ew.number, at.ns.number, "110")
    at = movement.seating(1, 2)
    s.send(1, 2, at.boards[0], "110")
    s.send(1, 2, at.boards[0], "140")
    return "wrong_way missed_arrow_switch disputed"


SIX = build(Plan("relay", 6, 2))


def wrong_set(s):
    s.start(SIX)
    s.play(1, only=[5, 9])
    for board in (9, 10):
        s.type(board, 3, 8, "110")
    s.send(3, 3, 9, "140")
    return "wrong_boards played_twice"


def wrong_table(s):
    s.start(SIX)
    for board in (9, 10):
        s.type(board, 2, "3NS", "110")
    return "wrong_opponents"


def slips(s):
    s.start(SIX)
    s.type(3, 2, 8, "110")
    s.type(8, 2, 8, "110")
    return "wrong_board_number"


def mistyped_pair(s):
    s.start(SIX)
    other = SIX.of_board(3)[-1]
    s.type(3, 2, other.ew.number, "110")
    s.type(3, other.ns.number, other.ew.number, "110")
    return "wrong_pair_number"


def whole_room(s):
    s.start(FIVE)
    for at in FIVE.in_round(1)[:3]:
        s.type(at.boards[0], f"{at.ew.number}EW", f"{at.ns.number}NS", "110")
    return "wrong_way"


def changed(s):
    s.start(SIX)
    s.do(setup.choose_movement, "", build(Plan("skip", 6, 2)))
    for at in SIX.in_round(1):
        s.type(at.boards[0], at.ns.number, at.ew.number, "110")
    return "movement_changed"


def no_table_entries(s):
    s.start(FIVE)
    return ""


def seed_for(scene, first):
    for seed in range(first, first + 25):
        with tempfile.TemporaryDirectory() as scratch, Club.open(Path(scratch)) as club:
            s = Scene(club, seed)
            wanted, found = set(scene(s).split()), {n.kind for n in rulings.open_notices(club, s.now)}
            if wanted <= found:
                return seed
    sys.exit(f"{scene.__name__}: {found}")


def main():
    out, folder = DATA / "club", Path(tempfile.mkdtemp())
    (out / "config").mkdir(parents=True, exist_ok=True)
    scenes = [
        no_table_entries,
        scores,
        scans,
        travellers,
        spread,
        exchanged,
        shifted,
        wrong_file,
        not_redealt,
    ]
    scenes += [
        played_before,
        copies,
        seating,
        wrong_set,
        wrong_table,
        slips,
        mistyped_pair,
        whole_room,
        changed,
    ]
    dismissed = {}
    with Club.open(folder / "data") as club:
        for scene, first in zip(scenes, itertools.count(100, 100)):
            s = Scene(club, seed_for(scene, first))
            scene(s)
            if scene is scans:
                labelled = s.deals[7]
            while found := rulings.open_notices(club, s.now):
                note = {"kind": found[0].kind, "key": found[0].key, "action": s.dismiss(found[0])}
                dismissed.setdefault(s.id, []).append(note)
                print(s.id, note)
        link = Access(club.journal, lan=True).table_token(TableLink(1, "", 2))
    kinds = {note["kind"] for notes in dismissed.values() for note in notes}
    assert kinds == {
        *Kind,
        *MisplayKind,
        "disputed",
        "already_played",
        "twins",
        "copies_differ",
        "boards_lacking",
    }

    usual = load_deck().modules
    save_deck("Other maker", CodeTable({**usual, "SA": usual["C2"], "C2": usual["SA"]}), out / "config")
    club = {"name": "Café Club", "number": "0042", "paper": "Letter", "preset": "acbl"}
    camera = {"source": "absent.avi", "width": 1280, "height": 720, "deck": "Other maker"}
    ports = {"dealer": {"port": "", "baud": 57600}, "scanner": {"port": "", "baud": 4800}}
    save_settings({"club": club, "camera": camera, **ports}, out / "config")
    label = tray_label("Rosé 2", 7)
    deck = load_deck("Other maker", out / "config")
    image = board_picture(labelled.deal.scan().names(), deck, "webcam", 2, label).image
    cv2.imwrite(
        str(out / "labelled.jpg"), cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), [cv2.IMWRITE_JPEG_QUALITY, 50]
    )

    with served(folder, **pins.stand_in_for_mdbtools(folder)) as client:
        evening = api(client, "POST", "/evenings", {"title": "Bridgemates"})["id"]
        tables = (out / "bridgemate.txt").read_text()
        pins.send_bridgemate(client, evening, tables.rpartition("ReceivedData:4")[0])
        api(client, "PATCH", f"/evenings/{evening}/lines/1", {"result": "4SN-1"})
        pins.send_bridgemate(client, evening, tables)
        opens_to = {each["id"]: pins.opened(client, each["id"]) for each in api(client, "GET", "/evenings")}
    (out / "station.sqlite3").unlink(missing_ok=True)
    backups.back_up(folder / "data", out / "station.sqlite3")
    notes = {"link": f"/table/{link}", "label": label, "bridgemate": evening, "dismissed": dismissed}
    text = json.dumps(notes | {"evenings": opens_to}, indent=1, ensure_ascii=False)
    (out / "notes.json").write_text(f"{text}\n", encoding="utf-8")
    shutil.rmtree(folder)


main()
