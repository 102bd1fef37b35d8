import datetime

import pytest

from station.scoring import ScoringOptions
from station.settings import save_settings
from station.store import backups
from station.store.journal import By
from station.store.session_facts import Described, Phase
from station.workflows.play import setup
from station.workflows.services.auto_backups import Safekeeper
from station.workflows.state.club import Club
from tests.support.polling import wait_until
from tests.support.small_clubs import say


@pytest.fixture
def club(tmp_path):
    with Club.open(tmp_path) as club:
        yield club


def is_safe(club):
    return backups.newest_backup_holds(club.journal.folder)[0] == club.journal.head()


def test_changes_are_backed_up_as_time_passes_and_a_quiet_spell_adds_nothing(club, tmp_path):
    with Safekeeper(club, every=0.01):
        for word in "ab":
            say(club.journal, word)
            wait_until(lambda: is_safe(club))
    Safekeeper(club).look()
    assert len(backups.backups(tmp_path)) == 2


def test_a_change_to_the_settings_alone_is_backed_up_once(club, tmp_path):
    say(club.journal, "a")
    for name in ("Acol", "Acol", "Stayman"):
        save_settings({"club": {"name": name}}, tmp_path / "config")
        Safekeeper(club, tmp_path / "config").look()
    assert len(backups.backups(tmp_path)) == 2


def test_the_start_and_end_of_a_session_are_backed_up_at_once(club):
    with Safekeeper(club):
        setup.start_session(
            club, By(), Described(title="Pairs", date=datetime.date.today()), ScoringOptions()
        )
        wait_until(lambda: is_safe(club))
        setup.set_phase(club, By(), 1, Phase.PROVISIONAL)
        wait_until(lambda: is_safe(club))


def test_what_a_crash_left_is_backed_up_on_starting_and_the_rest_on_stopping(club):
    say(club.journal, "before the crash")
    with Safekeeper(club):
        wait_until(lambda: is_safe(club))
        say(club.journal, "last")
    assert is_safe(club)


def test_a_failure_is_reported_and_tried_again_while_entry_goes_on(club, tmp_path):
    (tmp_path / "backups").write_text("in the way")
    with Safekeeper(club, every=0.01) as keeper:
        say(club.journal, "a")
        wait_until(lambda: keeper.problem.startswith("The automatic backup failed."))
        say(club.journal, "b")
        (tmp_path / "backups").unlink()
        wait_until(lambda: is_safe(club) and not keeper.problem)
