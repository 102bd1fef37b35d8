import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from station.bridge import Pair, Side
from station.errors import InputError
from station.formats.ebuscore_movements import load_movements, read_movements
from station.movement import Plan, build
from tests.support.reference import shared

MITCHELL = """Café Mitchell, 3 tables
1,3,12,4,3,0
1,1,1,1,3,2,1,2,3
2,2,2,2,1,3,2,3,1
3,3,3,3,2,1,3,1,2
"""
HOWELL = """Four pairs
0,2,18,6,3,0
4,1,1,4,2,2,4,3,3
2,3,1,3,1,2,1,2,3
"""
LIBRARY = f"{MITCHELL}\n{HOWELL}"


def read(text):
    return read_movements(text.encode(), "club.txt")


def test_both_ways_of_numbering_pairs():
    mitchell, howell = read(LIBRARY).movements
    assert mitchell.movement().seatings == build(Plan("mitchell", 3, 4, ew_from_one=True)).seatings
    assert howell.movement().seatings == build(Plan("howell", 2, 6)).seatings
    assert mitchell.movement(8).boards == tuple(range(1, 25))


@pytest.mark.parametrize(("missing", "pair"), [(2, Pair("2", Side.NS)), (5, Pair("2", Side.EW))])
def test_a_missing_pair(missing, pair):
    movement = read(MITCHELL.replace("4,3,0", f"4,3,{missing}")).numbered(1).movement()
    assert len(movement.pairs) == 5
    assert pair not in movement.pairs


def test_numbers_beside_set_0_seat_only_a_pair_that_is_sitting_out():
    text = "Rover\n0,2,4,2,2,0\n1,2,1,3,2,2\n3,3,0,1,2,0\n"
    assert [at.pairs for at in read(text).numbered(1).movement().at_table(2)] == [(Pair("3"),), (Pair("1"),)]


@pytest.mark.parametrize(
    "data",
    [
        LIBRARY.replace("\n", "\r\n").encode("cp1252"),
        LIBRARY.encode("utf-16"),
        LIBRARY.replace("\n", "\n\n").encode(),
        LIBRARY.replace("\n\n", "\n").rstrip().encode(),
        LIBRARY.replace("\n", ",,,\n").encode(),
        LIBRARY.replace(",", ";").replace("; ", ", ").encode(),
        LIBRARY.replace(",", "\t").replace("\t ", ", ").encode(),
        f"Our movements\n\n{LIBRARY}\nThe end\n".encode(),
    ],
)
def test_a_file_as_people_save_it(data):
    assert read_movements(data, "club.txt") == read(LIBRARY)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("2,3,1\n3", "2,3,2\n3", "line 2: pair 2 N-S meets boards 5-8 twice"),
        ("2,2,2,2,1,3", "2,1,2,2,1,3", "line 2: pair 1 E-W is in two places in round 1"),
        ("2,3,1\n3", "2,3\n3", "line 4: 3 rounds need 9 numbers, not 8"),
        ("2,3,1\n3", "2,x,1\n3", "line 4: 'x' is not"),
        ("2,3,1\n3", "2,7,1\n3", "line 4: with two winners at 3 tables there is no pair 7"),
        ("1,3,12", "1,4,12", "line 2: the header promises 4 tables, and 3 follow"),
        ("1,3,12,4,3,0", "1,3,12,4,3", "line 2: a header of five numbers belongs to a teams movement"),
        ("1,3,12,4,3,0", "1,3,12,99,3,0", "line 2: Café Mitchell, 3 tables would need boards up to 297"),
    ],
)
def test_a_faulty_movement_is_explained_and_the_rest_load(old, new, reason):
    library = read(LIBRARY.replace(old, new))
    assert [entry.number for entry in library.movements] == [2]
    assert library.faulty[0].reason.startswith(reason)
    with pytest.raises(InputError, match="cannot be used"):
        library.numbered(1)


@pytest.mark.parametrize("text", ["", "Dear members,\nwe meet on Monday.", "1,2,3\n" * 30_000])
def test_a_file_without_movements_is_refused(text):
    with pytest.raises(InputError, match=r"^club\.txt: "):
        read(text)


@settings(max_examples=200)
@given(
    st.lists(
        st.tuples(st.integers(0, 170), st.integers(0, 9), st.text("0129,\n -x٣²\0", max_size=5)), max_size=3
    )
)
def test_a_damaged_file_gives_sound_movements_or_one_line(edits):
    text = LIBRARY
    for start, length, insert in edits:
        text = text[:start] + insert + text[start + length :]
    try:
        library = read(text)
    except InputError as error:
        refusal = str(error)
    else:
        assert [entry.movement().faults() for entry in library.movements] == [[]] * len(library.movements)
        return
    assert refusal.startswith("club.txt: ")
    assert "\n" not in refusal


def test_the_published_library_loads_but_for_its_one_faulty_movement():
    library = load_movements(shared("movements/PSMovements.txt"))
    assert len(library.movements) == 257
    assert [fault.name for fault in library.faulty] == ["[M13e] Web Skip Mitchell 12 round SPECIAL"]
    web = next(entry for entry in library.movements if entry.name.startswith("[M13e] Web Mitchell 9"))
    assert web.movement().seatings == build(Plan("web", 10, 3, ew_from_one=True)).seatings
