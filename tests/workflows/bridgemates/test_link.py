import datetime
from dataclasses import replace
from pathlib import Path

import pytest
from bridgemate_dataconnector.dto import ResultDTO

from drivers.bridgemate.simulator import LinkFaults
from drivers.errors import DeviceError
from station.bridge import Player
from station.demo.bridgemates import players_at
from station.errors import ConflictError, StorageError
from station.movement import Movement, Plan, build
from station.store import backups
from station.store.bridgemate_facts import BridgematesSet
from station.store.journal import By
from station.workflows.bridgemates import link
from station.workflows.bridgemates.mirror import QueueLog
from station.workflows.people import membership
from station.workflows.play import entry, pair_names, setup
from station.workflows.state.agreement import AgreementNeededError
from station.workflows.state.club import Club
from tests.support.bridgemates import Bridgemates
from tests.support.hall import MITCHELL, Hall, deals, dealt_box
from tests.support.polling import wait_until


def test_a_session_starts_with_its_movement_names_and_hands_and_is_played_to_the_end(club, stand_in):
    membership.add_members(club, By(), [Player("Player 1", "000123"), Player("Player 99", "99")])
    hall = Hall(club, build(Plan("howell", 4, 2, missing="8")), [dealt_box(club)])
    hall.name_everybody()
    mates, software = Bridgemates(hall, stand_in).start(pin="4321"), stand_in.software
    played = [at for at in hall.now.movement("").seatings if at.is_played]
    assert {
        (at.table, at.round, at.board): (r.pair_ns, r.pair_ew) for at, r in software.boards().items()
    } == {
        (at.table, at.round, board): (int(at.ns.number), int(at.ew.number))
        for at in played
        for board in at.boards
    }
    assert sorted(software.players) == ["000123", "99"]
    seated = {seat.player_number or f"{seat.first_name} {seat.last_name}" for seat in software.seats.values()}
    assert seated == {"000123", *(f"Player {n}" for n in range(2, 15))}
    north = deals()[14].deal.pbn()[2:].split()[0]
    hands = software.hands[1, 14]
    assert f"{hands.north_spades}.{hands.north_hearts}.{hands.north_diamonds}.{hands.north_clubs}" == north
    assert (software.settings_2["A"].bm2_pi_ncode, software.settings_3["A"].bm3_pi_ncode) == ("4321", "4321")
    assert not software.settings_2["A"].bm2_view_hand_record
    assert not mates.play().alerts
    assert (len(mates.lines), hall.now.awaited, software.unacknowledged) == (2 * len(played), 0, 0)


def test_names_hands_and_settings_that_come_later_are_sent(club, hall, mates):
    hall.do(pair_names.name_pairs, {hall.pair_id("6EW"): ["Player 1", "Player 2"]})
    hall.do(setup.load_hand_records, list(deals().values()))
    mates.link.change_settings(By(), hall.id, BridgematesSet(show_results=True))
    mates.look()
    assert [mates.software.seats["A", 1, direction].last_name for direction in (2, 4)] == ["1", "2"]
    assert (mates.software.settings_2["A"].show_results, len(mates.software.hands)) == (True, 10)
    hall.do(pair_names.name_pairs, {hall.pair_id("6EW"): ["Player 1"]})
    mates.look()
    assert mates.software.seats["A", 1, 4].is_removal


def test_starting_asks_first_and_a_repeated_request_wipes_nothing(hall, stand_in):
    mates, by = Bridgemates(hall, stand_in), By()
    with pytest.raises(AgreementNeededError, match="Every Bridgemate is cleared") as asked:
        mates.start(by, agreed="")
    assert (mates.software.resets, mates.link.state) == (0, None)
    mates.start(by, asked.value.token).key(1, 1, 1, "p")
    mates.start(by, asked.value.token)
    assert (mates.software.resets, len(mates.software.results)) == (1, 1)


def test_starting_again_first_takes_what_is_waiting_and_then_sends_it_back(mates):
    mates.key(1, 1, 1, "4SN=")
    mates.start()
    assert (mates.software.resets, len(mates.lines), mates.held(1, 1, 1).level) == (2, 1, 4)


def test_the_next_session_first_takes_what_the_last_has_waiting_or_says_that_it_cannot(club, mates):
    mates.key(1, 1, 1, "p")
    mates.software.restart()
    mates.software.can_open, second = False, Hall(club, MITCHELL).id
    with pytest.raises(AgreementNeededError, match="last results of Friday pairs cannot be read"):
        mates.link.start(By(), second, BridgematesSet(), "")
    mates.software.can_open = True
    mates.key(1, 1, 2, "p")
    mates.link.start(By(), second, BridgematesSet())
    assert (len(mates.lines), mates.software.results, mates.link.of(mates.hall.id)) == (2, {}, None)


def test_simulated_players_finish_a_session_that_runs_by_itself(club, stand_in):
    hall = Hall(club, build(Plan("mitchell", 3, 1)), [dealt_box(club)])
    with players_at(stand_in.software, 0.01), Bridgemates(hall, stand_in).start().link:
        wait_until(lambda: not hall.now.awaited)
    leads = [line for line in hall.now.lines.values() if getattr(line.outcome, "lead", None)]
    fitting = [x for x in leads if deals()[x.board].deal.holder_of(x.outcome.lead) is x.outcome.declarer.lho]
    assert len(fitting) >= 7


def test_an_item_of_the_wrong_type_shows_as_a_failure(mates):
    mates.software.queue(ResultDTO(mates.software.guid, "A", 1, 1, 1, level="four"))
    assert "cannot deal with what they sent" in mates.look().alerts[0]


def test_with_nothing_there_starting_says_so_and_stores_nothing(hall, stand_in):
    mates, head = Bridgemates(hall, stand_in), hall.club.journal.head()
    stand_in.unplugged = True
    with pytest.raises(DeviceError, match="Check that Control Software 5"):
        mates.start()
    assert (mates.link.state, hall.club.journal.head()) == (None, head)


@pytest.mark.parametrize("fault", ["lose_reply", "lose_request"])
def test_a_reset_that_goes_astray_is_never_sent_again_by_itself(hall, stand_in, monkeypatch, fault):
    mates, reply = Bridgemates(hall, stand_in), stand_in._reply

    def losing_the_reset(request):
        stand_in.faults = LinkFaults(**{fault: '"Command":5,' in request})
        return reply(request)

    monkeypatch.setattr(stand_in, "_reply", losing_the_reset)
    if fault == "lose_reply":
        assert (mates.start().look().down, mates.software.resets) == ("", 1)
    else:
        with pytest.raises(DeviceError):
            mates.start()
        assert "Start the Bridgemates again" in mates.link.state.alerts[0]
        mates.restart_station()
        assert (bool(mates.look().down), mates.software.resets) == (True, 0)


def test_a_link_that_is_down_says_so_and_catches_up(mates):
    mates.stand_in.unplugged = True
    mates.key(1, 1, 1, "p")
    assert "The link to the Bridgemates is down" in mates.look().alerts[0]
    mates.stand_in.unplugged = False
    assert (mates.look().alerts, len(mates.lines)) == ((), 1)


def test_one_lost_request_does_not_show(mates, monkeypatch):
    reply, lost = mates.stand_in._reply, iter([True])
    monkeypatch.setattr(mates.stand_in, "_reply", lambda line: None if next(lost, False) else reply(line))
    mates.key(1, 1, 1, "p")
    assert (mates.look().alerts, len(mates.lines), list(lost)) == ((), 1, [])


def test_control_software_that_stays_closed_is_a_link_that_is_down(mates):
    mates.software.is_open = mates.software.can_open = False
    assert "Control Software is closed" in mates.look().alerts[0]


def test_another_programs_event_is_left_alone(mates):
    mates.software.guid = "F" * 32
    assert "another event" in mates.look().down
    assert (mates.software.guid, mates.software.resets) == ("F" * 32, 1)


def test_restarts_at_either_end_continue_and_repeat_nothing(hall, mates):
    mates.key(1, 1, 1, "4SN=")
    mates.look()
    hall.do(entry.correct_line, 1, entry.Correction(result="4SN-1"))
    mates.look()
    mates.key(1, 1, 2, "p")
    mates.software.restart()
    mates.restart_station()
    assert not mates.look().down
    mates.software.restart()
    assert not mates.look().down
    assert (len(mates.lines), hall.now.lines[1].outcome.tricks, hall.open("disputed")) == (2, 9, [])
    assert (mates.software.resets, mates.software.is_open) == (1, True)


def test_what_cannot_be_stored_is_not_acknowledged(hall, mates, monkeypatch):
    mates.key(1, 1, 1, "p")
    mates.key(1, 1, 2, "p")
    insert, journal = hall.club.journal._insert, hall.club.journal

    def room_for_one(by, writes):
        if journal.open_commit.records:
            raise StorageError("the disk is full")
        insert(by, writes)

    with monkeypatch.context() as patch:
        patch.setattr(journal, "_insert", room_for_one)
        assert "disk is full" in mates.look().down
    assert (mates.lines, mates.software.unacknowledged) == ([], 2)
    assert (mates.look().down, len(mates.lines)) == ("", 2)


def test_a_restored_backup_fetches_the_results_that_came_after_it(hall, mates, tmp_path):
    mates.play(until_round=1)
    Path(other := tmp_path / "other").mkdir()
    backups.back_up(hall.club.journal.folder, other / "station.sqlite3")
    mates.play(until_round=2)
    with Club.open(other) as club:
        restored = Bridgemates(Hall(club, session=hall.id), mates.stand_in)
        restored.look()
        assert restored.lines == mates.lines


def test_a_stopped_link_reads_nothing_until_the_director_carries_on(hall, mates):
    mates.link.switch(By(), hall.id, on=False)
    mates.key(1, 1, 1, "p")
    mates.restart_station()
    assert (mates.look().on, mates.lines) == (False, [])
    mates.link.switch(By(), hall.id, on=True)
    assert (len(mates.lines), mates.software.resets) == (1, 1)


def test_after_play_the_link_matters_only_until_the_last_results_are_read(hall, mates):
    mates.stand_in.unplugged = True
    mates.key(1, 1, 1, "p")
    hall.end(final=True)
    assert mates.look().alerts
    mates.stand_in.unplugged = False
    assert (mates.look().on, len(hall.open("not_counted"))) == (False, 1)
    mates.software.restart()
    mates.restart_station()
    assert (mates.look().alerts, mates.software.is_open) == ((), False)


def test_last_weeks_session_does_not_open_control_software(mates, monkeypatch):
    monkeypatch.setattr(link, "_RESUMED_WITHIN", datetime.timedelta(0))
    mates.software.restart()
    mates.restart_station()
    assert (mates.look().on, mates.software.is_open) == (False, False)


def test_a_movement_that_bridgemates_cannot_play_is_refused_by_name(club, stand_in):
    gapped = tuple(replace(at, boards=(at.boards[0], at.boards[0] + 10)) for at in MITCHELL.seatings)
    with pytest.raises(ConflictError, match="must follow each other, and table 1 has boards 1"):
        Bridgemates(Hall(club, Movement("Gapped", gapped)), stand_in).start()
    with pytest.raises(ConflictError, match="Choose a movement"):
        Bridgemates(Hall(club, None), stand_in).start()


@pytest.mark.parametrize(
    ("offered", "number", "new"),
    [
        ("bc", 3, ""),
        ("bcd", 4, "d"),
        ("cd", 5, "cd"),
        ("c", 4, "c"),
        ("bcd", 9, "d"),
        ("xy", 2, "xy"),
        ("x", 3, "x"),
    ],
)
def test_repeats_are_told_from_news_whether_or_not_the_numbers_have_gaps(offered, number, new):
    assert QueueLog(list("abc"), 3).new_in(list(offered), number) == list(new)
