import pytest

from station.formats.bridgemate.bws import read_seatings
from tests.support.match_files import bws, meetings, scored

# Three teams, two boards a round: table, round, N-S, E-W, and the first board.
WHIST = [(1, 1, 1, 3, 1), (2, 1, 2, 1, 3), (3, 1, 3, 2, 5), (1, 2, 1, 2, 3), (2, 2, 2, 3, 5), (3, 2, 3, 1, 1)]
CONTRACTS = ["4 S", "2 S", "2 S", "2 S", "2 S", "3 S"]


def whist(ew_from=0, section=1):
    return [
        (section, table, round, ns, ew + ew_from, first, contract)
        for (table, round, ns, ew, first), contract in zip(WHIST, CONTRACTS, strict=True)
    ]


@pytest.mark.parametrize(("scoring", "ew_from"), [(4, 0), (4, 3), (4, 100), (None, 0)])
def test_multiple_teams_however_east_west_are_numbered(scoring, ew_from):
    data = bws(whist(ew_from), scoring)
    results, matches = scored(data)
    assert meetings(matches) == [(1, "1", "3", 7, 0), (1, "2", "1", 0, 0), (1, "3", "2", 0, 0)]
    assert (matches.problems, results.warnings) == ((), ())
    assert {pair for row in read_seatings(data, "teams.bws") for pair in (row.ns, row.ew)} == set(
        results.pairs()
    )


def test_a_match_that_is_under_way_is_known_at_its_full_length():
    _, matches = scored(bws(whist(), 4))
    assert (matches.matches[0].match.boards, matches.matches[0].complete) == ((1, 2), False)


def test_sections_with_teams_of_their_own():
    _, matches = scored(bws(whist() + whist(section=2), 4))
    assert [each[1:4] for each in meetings(matches) if each[3]] == [("A1", "A3", 7), ("B1", "B3", 7)]


@pytest.mark.parametrize(
    "numbers", [(1, 2, 2, 1, 3, 4, 4, 3), (1, 2, 1, 2, 1, 2, 1, 2), (9, 8, 7, 6, 5, 4, 3, 2)]
)
def test_a_section_for_each_room(numbers):
    places = [(1, 1, "4 S"), (2, 1, "3 S"), (1, 2, "3 S"), (2, 2, "4 S")]
    seats = zip(places, numbers[::2], numbers[1::2], strict=True)
    rows = [(section, table, 1, ns, ew, 1, contract) for (section, table, contract), ns, ew in seats]
    _, matches = scored(bws(rows, 4))
    assert (meetings(matches), matches.problems) == ([(1, "1", "2", 7, 0), (1, "3", "4", 0, 7)], ())


def test_the_two_tables_of_a_head_to_head_with_four_pair_numbers():
    _, matches = scored(bws([(1, 1, 1, 1, 2, 1, "4 S"), (1, 2, 1, 3, 4, 1, "3 S")], 4))
    assert (len(matches.ranking), [each[3:] for each in meetings(matches)], matches.unit) == (
        2,
        [(7, 0)],
        "IMPs",
    )
