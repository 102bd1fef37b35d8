import datetime

import pytest

from station.scoring import ScoringOptions
from station.store.journal import By
from station.store.session_facts import Described, Phase
from station.workflows.play import setup
from station.workflows.state.headings import SessionHeading, matching

TUESDAYS = [datetime.date(2015, 1, 6) + datetime.timedelta(weeks=week) for week in range(520)]
TITLES = {datetime.date(2019, 3, 5): "Coupe Hélène", datetime.date(2021, 12, 21): "Christmas teams"}
TEN_YEARS = [SessionHeading(n, TITLES.get(day, "Pairs"), day, Phase.FINAL) for n, day in enumerate(TUESDAYS)]


@pytest.mark.parametrize(
    ("query", "dates"),
    [
        ("HELENE", ["2019-03-05"]),
        ("teams christ", ["2021-12-21"]),
        ("5 march 2019", ["2019-03-05"]),
        ("Tuesday, March 5th, 2019", ["2019-03-05"]),
        ("2019-03-05", ["2019-03-05"]),
        ("05/03/2019", ["2019-03-05"]),
        ("12/21/21", ["2021-12-21"]),
        ("pairs mar 2019", ["2019-03-12", "2019-03-19", "2019-03-26"]),
        ("coupe 2020", []),
        ("%' <b>", []),
    ],
)
def test_a_session_is_found_among_ten_years(query, dates):
    assert [str(heading.date) for heading in matching(TEN_YEARS, query)] == dates


def start(club, day):
    described = Described(title="Pairs", date=datetime.date(2025, 3, day))
    return setup.start_session(club, By(), described, ScoringOptions())[0].subject


def test_the_list_is_by_date_and_follows_every_change(club):
    late, early, mistake = (start(club, day) for day in (11, 4, 18))
    assert [heading.id for heading in club.sessions()] == [mistake, late, early]
    setup.discard(club, By(), mistake)
    setup.rename(club, By(), early, "Teams", datetime.date(2025, 3, 5))
    setup.set_phase(club, By(), late, Phase.PROVISIONAL)
    assert [(each.title, each.phase) for each in club.sessions()] == [
        ("Pairs", Phase.PROVISIONAL),
        ("Teams", Phase.IN_PLAY),
    ]
    assert [heading.id for heading in club.sessions(1)] == [late]


def test_no_number_of_sessions_in_play_makes_them_be_read_again(club):
    for day in range(1, 21):
        start(club, day)
    first = club.sessions_in_play()
    assert list(map(id, club.sessions_in_play())) == list(map(id, first))
