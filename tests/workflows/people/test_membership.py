import pytest

from station.bridge import Player
from station.errors import ConflictError, InputError
from station.store.club_facts import MEMBERS_STREAM, MembersListed
from station.store.journal import By
from station.store.session_facts import Exported, PairNamed
from station.workflows.people import attendance, membership
from station.workflows.play.pair_names import name_pairs
from station.workflows.review.publications import published
from station.workflows.state.agreement import AgreementNeededError
from station.workflows.state.members import Person
from tests.support.hall import MITCHELL, Hall

ANN, BO = Player("Ann Lee", "12"), Player("Bo Day")


def played(club, *names):
    hall = Hall(club, MITCHELL)
    hall.do(name_pairs, {1: names})
    return hall


def first_pair(hall):
    return hall.now.people[hall.now.pair(1)]


def store(club, stream, fact):
    club.journal.append(By(), lambda: [(stream, fact)])


def undo(club):
    membership.undo_change(club, By(), club.members().last_change.action)


def test_a_number_that_is_in_use_takes_nobody_off_the_list(club):
    membership.add_members(club, By(), [ANN, BO])
    with pytest.raises(ConflictError, match="Ann"):
        membership.add_member(club, By(), Player("Cy", "012"))
    with pytest.raises(ConflictError, match="Ann"):
        membership.edit_member(club, By(), 2, Player("Bo Day", "12"))
    with pytest.raises(InputError, match="Ann"):
        membership.add_members(club, By(), [Player("Cy", "12")])
    assert club.members().everybody == [Person(ANN, 1), Person(BO, 2)]


def test_a_list_read_again_adds_nobody_twice_and_fills_in_numbers(club):
    membership.add_members(club, By(), [ANN, BO, Player("DAY, Bo")])
    assert membership.add_members(club, By(), [Player("ann lee"), ANN, BO]) == []
    membership.add_members(club, By(), [Player("Bo Day", "7"), Player("Bo Day", "8")])
    assert [(m.id, m.member_number) for m in club.members()] == [(1, "12"), (2, "7"), (3, "8")]


def test_past_sessions_follow_an_edit_and_not_a_namesake_s(club):
    membership.add_member(club, By(), BO)
    with pytest.raises(AgreementNeededError) as question:
        membership.add_member(club, By(), BO, "")
    membership.add_member(club, By(), BO, question.value.token)
    hall = played(club, "Bo Day (#1)", "Bo Day (#2)")
    store(club, hall.now.stream, Exported(what="ranking", as_of=hall.now.seq))
    membership.add_member(club, By(), ANN)
    assert not published(hall.now)["ranking"].stale
    seen = club.members().member(2).revised
    membership.edit_member(club, By(), 2, Player("Bo Night", "5"), seen)
    assert first_pair(hall) == (Person(BO, 1), Person(Player("Bo Night", "5"), 2))
    assert published(hall.now)["ranking"].stale
    with pytest.raises(ConflictError, match="Another page"):
        membership.edit_member(club, By(), 2, Player("Bo Day", "6"), seen)


def test_a_merge_joins_the_sessions_and_can_be_undone(club):
    membership.add_members(club, By(), [ANN, Player("Anne Lee")])
    halls = [played(club, "Ann Lee"), played(club, "Anne Lee")]
    before = [first_pair(hall) for hall in halls]
    membership.merge_members(club, By(), 1, 2)
    kept = Person(Player("Anne Lee", "12"), 2)
    assert ([first_pair(hall) for hall in halls], club.members().everybody) == ([(kept,)] * 2, [kept])
    assert len(attendance.sessions_of(club, club.members().member(1).person)) == 2
    undo(club)
    assert [first_pair(hall) for hall in halls] == before


def test_a_guest_brings_their_sessions_on_joining_or_on_being_identified(club):
    membership.add_member(club, By(), ANN)
    hall = played(club, "bo day", "An Lee")
    assert [guest.player.name for guest, _ in attendance.guests(club)] == ["bo day", "An Lee"]
    membership.add_member(club, By(), BO)
    membership.identify_guest(club, By(), Player("An Lee"), 1)
    assert (first_pair(hall), attendance.guests(club)) == ((Person(BO, 2), Person(ANN, 1)), [])
    assert first_pair(played(club, "An Lee")) == (Person(Player("An Lee")),)


def test_a_guest_with_a_member_s_name_stays_a_guest(club):
    membership.add_member(club, By(), BO)
    hall = played(club, "Bo Day (guest)")
    membership.edit_member(club, By(), 1, Player("Bo Day", "9"))
    assert first_pair(hall) == (Person(BO),)


def test_an_id_is_never_given_to_somebody_else_and_a_returning_member_keeps_theirs(club):
    membership.add_members(club, By(), [ANN])
    hall = played(club, "12")
    membership.remove_member(club, By(), 1)
    membership.add_member(club, By(), Player("Cy", "12"))
    assert first_pair(hall) == (Person(ANN, 1),)
    undo(club)
    membership.add_members(club, By(), [ANN, BO])
    assert club.members().everybody == [Person(ANN, 1), Person(BO, 3)]


def test_names_that_an_older_station_stored_stay_until_their_member_is_edited(club):
    hall, cy = Hall(club, MITCHELL), Player("Cy", "12")
    store(club, hall.now.stream, PairNamed(pair=1, players=(ANN, BO)))
    store(club, MEMBERS_STREAM, MembersListed(added=(ANN, BO)))
    store(club, MEMBERS_STREAM, MembersListed(added=(cy, Player("Bo Day", "7")), removed=(ANN, BO)))
    assert first_pair(hall) == (Person(ANN, 1), Person(BO, 2))
    membership.edit_member(club, By(), 2, Player("Bo Night", "7"))
    membership.add_member(club, By(), BO)
    assert first_pair(hall) == (Person(ANN, 1), Person(Player("Bo Night", "7"), 2))


def test_a_percentage_is_given_only_once_play_has_ended(club):
    hall = played(club, "Ann Lee", "Bo Day")
    hall.play(1, 2)
    (appearance,) = attendance.sessions_of(club, Person(BO))
    assert attendance.result_of(club, appearance) is None
    hall.end()
    assert attendance.result_of(club, appearance) in hall.now.scores.ranking
    assert attendance.result_of(club, appearance).pair == hall.now.pair(1)
