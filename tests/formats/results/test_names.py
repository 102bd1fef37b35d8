import pytest

from station.formats.results.names import split_names


@pytest.mark.parametrize(
    "mark", [" & ", "&", "+", " + ", ", ", " - ", " – ", "-", "/", "; ", " and ", " en "]
)
@pytest.mark.parametrize("names", [["Ann Lee", "Bo Day"], ["Ann-Marie Lee", "Bo Day-Fox"], ["Lee", "Day"]])
def test_partners_are_split_however_they_are_joined(mark, names):
    assert [name.strip() for name in split_names(mark.join(names))] == names


@pytest.mark.parametrize("name", ["Ann Smith-Jones", "Ann-Marie Lee", "Ann Lee"])
def test_a_hyphen_in_one_name_does_not_make_two(name):
    assert split_names(name) == [name]


def test_a_comma_gives_way_to_a_plainer_mark():
    assert split_names("Lee, Ann & Day, Bo") == ["Lee, Ann", "Day, Bo"]
