"""What the desk's tests share: deals, packs, pictures, and a job with somebody at it."""

import random
import re
from functools import cache

from drivers.simulated.scenes import board_picture
from drivers.simulated.tables import table_picture
from drivers.source import interpret
from station.bridge import DECK, SEATS, Deal
from station.decks import load_deck
from station.store.club_facts import CardsRevealed, tray_stream
from station.store.journal import By
from station.workflows.boxes import deal_sets
from station.workflows.desk.scan.pictures import Photo, SeenCard
from tests.support.hall import deals

TABLE = load_deck()
A_CARD = re.compile(r"[♠♥♦♣]|\b[SHDC](?:[AKQJT2-9]|10)\b")


def deal(board):
    return deals()[board].deal


def pack(seed=0):
    """The names of a shuffled pack."""
    return [card.name for card in random.Random(seed).sample(DECK, 52)]


def make_set(club, count=3, name="Friday"):
    return deal_sets.make_set(club, By(), name, list(deals().values())[:count])[0].subject


def held(club, box="Red"):
    return {number: tray.deal for number, tray in club.box_named(box).trays.items()}


def reveals(club, board, box=1):
    records = club.journal.read(tray_stream(box, board))
    return [record.fact.what for record in records if isinstance(record.fact, CardsRevealed)]


def hands_of(dealt):
    return dealt.pbn()[2:].split()


def cards_of(dealt):
    return [card.name for seat in SEATS for card in dealt.hand(seat)]


@cache
def picture(dealt, seats="NESW", label=None, kind="webcam"):
    names = dealt.scan().names()
    return board_picture({seat: names[seat] for seat in seats}, TABLE, kind, 1, label)


def begun(job):
    job.begin()
    return job


def tell(job, *texts):
    """Type or scan each text, and give the last news."""
    for text in texts:
        job.see(interpret(text))
    return job.view().news


def words(job):
    return [choice.word for choice in job.view().scene.choices]


def on_screen(view):
    labels = (choice.label for choice in view.scene.choices)
    return " ".join((view.scene.title, view.scene.prompt, view.news.message, *view.news.details, *labels))


def photo_of(shown, hidden=(), **more):
    """What the reader would make of a deal laid round the table, or of a list of four hands or of one."""
    hands = shown.scan().pockets if isinstance(shown, Deal) else shown
    seats = SEATS if len(hands) == 4 else [None]
    cards = [SeenCard(card, seat) for seat, hand in zip(seats, hands, strict=True) for card in hand]
    visible = tuple(one for one in cards if one.card not in hidden)
    return Photo("photo.jpg", visible, len(seats), round_table=len(seats) == 4, by_faces=True, **more)


@cache
def table_photo(dealt, hidden=()):
    """A rendered JPEG of an ordinary pack, fanned round the table."""
    names = [card.name for card in hidden]
    return table_picture(dealt.scan().names(), 1, "fan", hidden=names, size=(2000, 1500)).jpeg()
