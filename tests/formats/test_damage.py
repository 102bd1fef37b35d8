"""Every reader, fed damaged input, gives a result or one clear line."""

import os
import random
import re

import pytest

from station.errors import InputError
from station.formats.bridgemate.bws import read_seatings
from station.formats.csv.players import read_players
from station.formats.deal_files import DEAL_FORMATS, read_deals, write_deals
from station.formats.results_files import RESULT_FORMATS, read_results, read_with_options, write_results
from station.limits import MAX_BOARDS, MAX_FILE_BYTES, MAX_LINE_LENGTH, MAX_LINES
from station.scoring import score
from tests.support.reference import shared
from tests.support.sample_files import boards, session

ROUNDS = int(os.environ.get("STATION_FUZZ_ROUNDS", "60"))
SPLINTERS = (
    *(b"", b"\x00", b"\xff\xfe", b"\n", b"\n\n", b"9" * 5000, b"0% 0"),
    *r'" \ { [ ] | , ; < & % # - -1 0 14 1e999 nan 1/0 101% A = N md| ² ٣ ß \ud800'.encode().split(),
)
TYPED = (
    b"Title\nBoard;NS;EW;Contract;By;Result;Lead;Score;Vul\n"
    b"1;1;2;4Sx;N;1;D10;690;-\n;3;4;3NTW-1;;;;50\nBoard 2\n;1;2;60/40"
)
LISTS = (
    b"Pair,Dir,First name,Surname,EBU no\n1,NS,Player,One,007\n",
    b"1;EW;Player One;12;Player Two;0034\n" * 2,
)


def damaged(data, seed):
    """A few cuts, repeats, flipped bytes and wrong values."""
    chance = random.Random(seed)
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(data) + 1)
        end = start + chance.choice((0, 1, 1, 3, 40, 400))
        if word := chance.random() < 0.5 and re.compile(rb"(?<=[>\" ,;|=])[\w.%+-]+").search(data, start):
            start, end = word.span()
        patch = chance.choice((*SPLINTERS, chance.randbytes(end - start), data[start:end] * 2))
        data = data[:start] + patch + (data[end:] if chance.random() < 0.95 else b"")
    return data


def refusals(read, files):
    """Fail unless each file is read, or refused in one short line that names it. Count the refusals."""
    messages = []
    for data in files:
        try:
            read(data, "the-file")
        except InputError as error:
            messages.append(str(error))
    assert [text for text in messages if not re.fullmatch("the-file: .{5,400}", text)] == []
    return len(messages)


def read_and_publish(data, name):
    results, options = read_with_options(data, name)
    scores = score(results, options)
    format = list(RESULT_FORMATS)[len(data) % 3]
    try:
        again = read_results(write_results(results, scores, format), "ours")
    except InputError as error:
        pytest.fail(f"what was read cannot be read back: {error}")
    assert score(again, scores.options).ranking == scores.ranking


@pytest.mark.parametrize("format", DEAL_FORMATS)
def test_deal_files(format):
    data = write_deals(boards(1, 2, 3), format)
    assert refusals(read_deals, (damaged(data, seed) for seed in range(2 * ROUNDS)))


@pytest.mark.parametrize("format", [*RESULT_FORMATS, "typed"])
def test_results_files(format):
    data = TYPED if format == "typed" else write_results(session(), score(session()), format)
    assert not refusals(read_and_publish, [data])
    assert refusals(read_and_publish, (damaged(data, seed) for seed in range(ROUNDS)))


@pytest.mark.parametrize("data", LISTS)
def test_player_lists(data):
    assert refusals(read_players, (damaged(data, seed) for seed in range(2 * ROUNDS)))


@pytest.mark.parametrize("read", [read_deals, read_results, read_players, read_seatings])
def test_noise(read):
    noise = [b"".join(random.Random(seed).choices(SPLINTERS, k=seed % 12)) for seed in range(ROUNDS)]
    assert refusals(read, noise)


@pytest.mark.parametrize(
    ("read", "opening", "repeated", "times"),
    [
        (read_results, b"<USEBIO>", b"<a/>", 1_000_001),
        (read_results, b"Board,NS,EW,Score\n", b"1,1,2,50\n", 2 * MAX_LINES - 9),
        (read_deals, b"% PBN", b"\n", 2 * MAX_LINES + 1),
        (read_deals, b"", b'[Deal ""]\n', 3 * MAX_BOARDS),
        (read_deals, b"", b"md||", 3 * MAX_BOARDS),
        (read_players, b"", b"x", MAX_LINE_LENGTH + 1),
        (read_deals, b"", b"\x06", MAX_FILE_BYTES + 1),
    ],
)
def test_past_a_limit_the_refusal_names_it(read, opening, repeated, times):
    with pytest.raises(InputError, match=r"than the limit of \d"):
        read(opening + repeated * times, "the-file")


def test_bridgemate_databases():
    data = shared("bridgemate/12tables1section.bws").read_bytes()

    def overwritten(seed):
        chance, copy = random.Random(seed), bytearray(data)
        for _ in range(40):
            copy[chance.randrange(20, len(copy))] = chance.randrange(256)
        return bytes(copy)

    assert refusals(read_results, map(overwritten, range(ROUNDS // 4)))
