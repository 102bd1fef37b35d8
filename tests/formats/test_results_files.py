"""The real events, and reading back what is written."""

import csv
import json
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from station.bridge import Fine, Method, NotPlayed, Pair, Player, Results, Side, TravellerLine, table_score
from station.formats.deal_files import read_deals
from station.formats.results_files import (
    RESULT_FORMATS,
    read_results,
    read_with_options,
    write_ranking,
    write_results,
)
from station.scoring import PRESETS, score
from tests.support.reference import shared, shared_files
from tests.support.sample_files import OUTCOMES, session

AWKWARD = ("=1+1", '@a,"b";c', "<&]]>?>", "{[\\", "'x - y", "-", "#", "007", "Łódź ♠", "% PBN", '[Deal "')


def lines_of(results):
    return Counter(replace(line, id=0) for line in results.lines)


def written_and_read(results, format, options=None):
    scores = score(results, options)
    data = write_results(results, scores, format)
    again, its_options = read_with_options(data, "ours")
    assert score(again, its_options).ranking == scores.ranking
    assert lines_of(again) == lines_of(results)
    return again


@pytest.mark.parametrize("path", shared_files("events/files/*"))
def test_a_real_event_gives_its_published_lines_and_survives_being_written(path):
    results = read_results(path.read_bytes(), path.name)
    assert results.warnings == ()
    assert [line.id for line in results.lines] == list(range(1, len(results.lines) + 1))
    if (published := shared("events/published") / f"{path.stem}.json").exists():
        event = json.loads(published.read_text("utf-8"))
        assert (results.method, len(results.boards)) == (event["method"], len(event["deals"]))
        assert Counter(
            (
                ln.board,
                ln.ns.number,
                ln.ew.number,
                0 if ln.outcome == NotPlayed() else table_score(ln.outcome),
            )
            for ln in results.lines
        ) == Counter(
            (
                ln["board"],
                ln["ns"],
                ln["ew"],
                ln["score_ns"] if isinstance(ln["score_ns"], int | float) else None,
            )
            for ln in event["lines"]
            if ln["score_ns"] != "bye"
        )
    for format in RESULT_FORMATS if len(results.lines) < 200 else ():
        assert written_and_read(results, format).players == results.players


@pytest.mark.parametrize("format", RESULT_FORMATS)
@pytest.mark.parametrize("method", Method)
def test_a_whole_session_reads_back(format, method):
    results = replace(session(), method=method)
    again = written_and_read(results, format, replace(PRESETS["acbl"], method=method, one_ranking=True))
    assert replace(again, lines=()) == replace(
        results, lines=(), boards={} if format == "csv" else results.boards
    )


@pytest.mark.parametrize("format", RESULT_FORMATS)
def test_a_session_without_results_reads_back(format):
    assert written_and_read(Results(()), format).lines == ()


@st.composite
def events(draw):
    sections = st.sampled_from(draw(st.sampled_from([[""], ["A"], ["A", "B"], ["", "B"]])))
    sides = st.sampled_from(draw(st.sampled_from([[None], list(Side), [None, *Side]])))
    numbers = st.sampled_from(["1", "2", "3", "10", "1NS", "A 1", "0", "=1"])
    pairs = draw(st.lists(st.builds(Pair, numbers, sides, sections), min_size=2, max_size=6, unique=True))
    small = st.integers(1, 3)
    lines = [
        TravellerLine(
            draw(small),
            *draw(st.permutations(pairs))[:2],
            draw(st.sampled_from(OUTCOMES)),
            section=draw(sections),
            round=draw(st.none() | small),
            copy=draw(small),
            group=draw(small) - 1,
        )
        for _ in range(draw(st.integers(1, 8)))
    ]
    return Results(tuple(lines), fines=(Fine(pairs[0], Fraction(10, 3)),))


@pytest.mark.parametrize("format", RESULT_FORMATS)
@settings(max_examples=50)
@given(results=events())
def test_pairs_read_back_however_they_are_numbered_and_wherever_they_sit(format, results):
    assert written_and_read(results, format).fines == results.fines


@pytest.mark.parametrize("format", RESULT_FORMATS)
@pytest.mark.parametrize("text", AWKWARD)
def test_what_people_type_stays_text(format, text):
    results, pair = session(), Pair("1", Side.NS)
    fines = (Fine(pair, Fraction(10), text),)
    named = {**results.players, pair: (Player(f"\x07{text}\n", text), Player(text))}
    again = written_and_read(replace(results, players=named, title=text, club=text, fines=fines), format)
    assert again.players[pair] == (Player(text, text), Player(text))
    assert (again.title, again.club, again.fines) == (text, text, fines)


def test_no_cell_of_a_spreadsheet_is_a_formula():
    results = session()
    results = replace(
        results, players=dict.fromkeys(results.players, (Player("=1+1", "@2"), Player("\t-1+A1")))
    )
    for data in (write_results(results, score(results), "csv"), write_ranking(results, score(results))):
        rows = list(csv.DictReader(data.decode("utf-8-sig").splitlines()))
        typed = {cell for row in rows for key, cell in row.items() if key.endswith((" 1", " 2"))}
        assert typed == {"'=1+1", "'@2", "'-1+A1", ""}


def test_the_ranking_has_places_and_member_numbers():
    scores = score(session())
    rows = list(csv.DictReader(write_ranking(session(), scores).decode("utf-8-sig").splitlines()))
    assert [(int(row["Place"]), row["Pair"], row["Direction"], row["Member 1"]) for row in rows] == [
        (one.place, one.pair.number, one.pair.side, session().players[one.pair][0].member_number)
        for one in scores.ranking
    ]


def test_a_note_that_was_removed_is_missed():
    lines = write_results(session(), score(session()), "pbn").splitlines(keepends=True)
    again = read_results(b"".join(line for line in lines if b"slow play" not in line), "ours")
    assert "notes have been removed" in again.warnings[0]


def test_other_programs_see_ordinary_usebio_on_the_full_scale():
    data = write_results(session(), score(session(), PRESETS["acbl"]), "usebio")
    root = ElementTree.fromstring(data)
    assert [pair.text for pair in root.iter("PAIR_NUMBER")] == ["1NS", "2NS", "3NS", "1EW", "2EW", "3EW"]
    assert root.findtext(".//NATIONAL_ID_NUMBER") == "001"
    assert float(root.findtext(".//NS_MATCH_POINTS")) == pytest.approx(
        2 * score(session(), PRESETS["acbl"]).lines[0].points_ns, abs=0.005
    )
    assert root.find(".//TRAVELLER_LINE[SCORE='A6040']").find("CONTRACT") is None
    assert read_deals(data, "ours").boards == tuple(session().boards.values())


def test_usebio_has_ebuscores_order():
    theirs = shared("events/files/ebuscore-2025.xml").read_bytes()
    results = read_results(theirs, "theirs")
    ours = ElementTree.fromstring(write_results(results, score(results), "usebio"))
    for tag in ("EVENT", "SESSION", "SECTION", "PAIR", "PLAYER", "TRAVELLER_LINE", "HAND"):
        order, written = (
            list(dict.fromkeys(child.tag for child in next(root.iter(tag))))
            for root in (ElementTree.fromstring(theirs), ours)
        )
        assert [name for name in written if name != "TOTAL_SCORE"] == [
            name for name in order if name in written
        ]


def test_endplay_reads_the_hands_of_our_travellers():
    pbn = pytest.importorskip("endplay.parsers.pbn")
    theirs = pbn.loads(write_results(session(), score(session()), "pbn").decode())
    assert [board.board_num for board in theirs] == [1, 2, 3, 4, 5, 6]
