"""Events to print, and ways to read a PDF back."""

import datetime
import random
from dataclasses import replace
from fractions import Fraction
from itertools import islice

import pypdfium2

from station.bridge import (
    SEATS,
    Board,
    Contract,
    Deal,
    Fine,
    Markings,
    Pair,
    Played,
    Player,
    Results,
    Side,
    Strain,
    TravellerLine,
    Vulnerability,
    parse_outcome,
)
from station.bridge.analysis import Makeable
from station.movement import MovementKind, Plan, build

PAPERS = {"A4": (595, 842), "Letter": (612, 792)}
NAMES = ("Hráč Řž Łę Đặ İğ", "Παίκτης Ένα", "Игрок Ґї Ђћ", "<b>Player</b> &amp; (4) \\ {{ 7*7 }}")
LONG_NAME = "Player-With-A-Very-Long-Name " * 6 + "End"
MAKEABLE = Makeable.from_text("66a56" "66386" "66a57" "65386")  # fmt: skip


def movement(kind="mitchell", tables=5, boards_per_round=2, **options):
    return build(Plan(MovementKind(kind), tables, boards_per_round, **options))


def boards(numbers):
    return {number: Board.standard(number, Deal.shuffled(random.Random(number))) for number in numbers}


def event(*movements, **details):
    """Every board of the movements, played with made-up results by pairs called Player 1 and so on."""
    source, lines = random.Random(1), []
    deals = boards(movements[0].boards)
    for seating in (each for one in movements for each in one.seatings if each.is_played):
        for board in seating.boards:
            declarer, level = source.choice(SEATS), source.randint(1, 4)
            outcome = Played.scored(
                Contract(level, source.choice(list(Strain))),
                declarer,
                level + source.randint(4, 8),
                Markings.for_board(board).vulnerability,
                source.choice(deals[board].deal.hand(declarer.lho)),
            )
            lines.append(TravellerLine(board, seating.ns, seating.ew, outcome, seating.ns.section))
    pairs = [pair for one in movements for pair in one.pairs]
    players = {
        pair: (Player(f"Player {2 * place + 1}"), Player(f"Player {2 * place + 2}"))
        for place, pair in enumerate(pairs)
    }
    occasion = {"title": "Tuesday Pairs", "club": "Example Club", "date": datetime.date(2026, 3, 3)}
    return Results(tuple(lines), players, deals, **occasion | details)


def troubled(results):
    """The same with hard names, a fine, every kind of outcome on board 1, and board 2 fouled."""
    entries = iter(("60/40", "70% 420, 30% -50", "np", "-100 / 420", "p", "450"))
    fouled = [line for line in results.lines if line.board == 2][-2:]
    lines = []
    for line in results.lines:
        if line.board == 1 and (entry := next(entries, None)):
            line = replace(line, outcome=parse_outcome(entry, Markings.for_board(1).vulnerability))
        lines.append(replace(line, group=1) if line in fouled else line)
    first, second, third = results.pairs()[:3]
    names = {first: NAMES[:2], second: NAMES[2:], third: (LONG_NAME, "Player 6")}
    players = {**results.players, **{pair: tuple(map(Player, both)) for pair, both in names.items()}}
    return replace(results, lines=tuple(lines), players=players, fines=(Fine(first, Fraction(25)),))


def two_sections(tables, boards_per_round, rounds, **details):
    plan = movement("mitchell", tables, boards_per_round, rounds=rounds)
    return event(plan.in_section("A"), plan.in_section("B"), **details)


def three_tables(**details):
    """One board, whose N-S scores are +420, +170 and -50, so that its figures can be checked by eye."""
    lines = (
        TravellerLine(1, Pair(ns, Side.NS), Pair(ew, Side.EW), parse_outcome(entry, Vulnerability.NONE))
        for ns, ew, entry in (("1", "4", "2SN+2 DK"), ("2", "5", "4SN="), ("3", "6", "4SS-1"))
    )
    return Results(tuple(lines), {Pair("2", Side.NS): (Player("Player 3"), Player("Player 4"))}, **details)


def pages(pdf):
    """Each page's text, with every run of spaces and line ends as one space."""
    return [" ".join(page.get_textpage().get_text_range().split()) for page in pypdfium2.PdfDocument(pdf)]


def picture(pdf, page=0, dots_per_inch=100):
    return pypdfium2.PdfDocument(pdf)[page].render(dots_per_inch / 72).to_pil()


def assert_well_set(pdf, paper, first_pages=None):
    """The pages are of this size, and no text lies in the margin or on top of other text."""
    for page in islice(pypdfium2.PdfDocument(pdf), first_pages):
        width, height = page.get_size()
        assert (round(width), round(height)) == PAPERS[paper]
        texts = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_TEXT])
        above = []
        for left, bottom, right, top in sorted((text.get_bounds() for text in texts), key=lambda at: -at[3]):
            assert min(left, bottom, width - right, height - top) > 24
            above = [other for other in above if other[1] < top - 1]
            assert not [other for other in above if other[0] < right - 1 and left < other[2] - 1]
            above.append((left, bottom, right, top))
