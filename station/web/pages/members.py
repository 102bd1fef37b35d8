"""The club's members and guests, and each player's page."""

from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import AfterValidator, Field

from station.bridge import Player
from station.errors import InputError
from station.limits import MAX_NAME_LENGTH
from station.web.console import TheClub, TheDirector
from station.web.forms import FormModel, Posted, Whole
from station.web.replies import done, page
from station.workflows.people import attendance, membership
from station.workflows.people.completion import Completion, complete, matching_people
from station.workflows.people.lookup import find_person
from station.workflows.state.club import Club
from station.workflows.state.members import Person

router = APIRouter(prefix="/members")

_MOST_LISTED = 300
_MOST_GUESTS = 50
_SESSIONS_A_PAGE = 20
"""Each has to be opened and scored."""

Typed = Annotated[str, AfterValidator(lambda text: text[:MAX_NAME_LENGTH])]


@router.get("")
def members_page(request: Request, club: TheClub, find: Typed = "") -> Response:
    members, guests, find = club.members(), dict(attendance.guests(club)), find.strip()
    found = list(matching_people(members.everybody, find))
    found_guests = list(matching_people(guests, find))
    return page(
        request,
        "members.html",
        members=members,
        find=find,
        listed=found[:_MOST_LISTED],
        found=len(found),
        guests={guest: guests[guest] for guest in found_guests[:_MOST_GUESTS]},
        found_guests=len(found_guests),
        last_change=membership.last_change_text(members),
    )


@router.get("/completions")
def completions(club: TheClub, typed: Typed = "") -> list[Completion]:
    return complete(club.members(), typed)


class MemberForm(FormModel):
    name: str = ""
    member_number: str = ""
    agreed: str = ""

    @property
    def player(self) -> Player:
        return Player(self.name, self.member_number)


@router.post("")
def add_member(club: TheClub, by: TheDirector, form: Posted[MemberForm]) -> Response:
    membership.add_member(club, by, form.player, form.agreed)
    return done(f"{form.name.strip()} is a member.")


class MemberChangeForm(FormModel):
    change: Whole


@router.post("/undo")
def undo_change(club: TheClub, by: TheDirector, form: Posted[MemberChangeForm]) -> Response:
    membership.undo_change(club, by, form.change)
    return done("Undone.")


class SamePersonForm(MemberForm):
    same_as: str = Field(title="The other member")

    def other(self, club: Club) -> int:
        if member := find_person(self.same_as, club.members()).member:
            return member
        raise InputError("No member has that name. Type the start of it, and choose from the list.")


@router.get("/guest")
def guest_page(
    request: Request, club: TheClub, name: Typed = "", member_number: Typed = "", skip: Whole = 0
) -> Response:
    return _player_page(request, club, Person(Player(name, member_number)), skip)


@router.post("/guest")
def identify_guest(club: TheClub, by: TheDirector, form: Posted[SamePersonForm]) -> Response:
    member = form.other(club)
    membership.identify_guest(club, by, form.player, member, form.agreed)
    return done("The guest's sessions are now this member's.", go=f"/members/{member}")


@router.post("/guest/join")
def admit_guest(club: TheClub, by: TheDirector, form: Posted[MemberForm]) -> Response:
    membership.add_member(club, by, form.player, form.agreed)
    return done(f"{form.name.strip()} is a member.", go="/members")


@router.get("/{member_id:int}")
def member_page(request: Request, club: TheClub, member_id: int, skip: Whole = 0) -> Response:
    return _player_page(request, club, club.members().member(member_id).person, skip)


def _player_page(request: Request, club: Club, person: Person, skip: int) -> Response:
    played = attendance.sessions_of(club, person)
    return page(
        request,
        "player.html",
        person=person,
        member=club.members().get(person.member or 0),
        total=len(played),
        rows=[(each, attendance.result_of(club, each)) for each in played[skip : skip + _SESSIONS_A_PAGE]],
        partners=attendance.partners(person, played),
        newer=max(0, skip - _SESSIONS_A_PAGE) if skip else None,
        older=skip + _SESSIONS_A_PAGE if skip + _SESSIONS_A_PAGE < len(played) else None,
    )


class MemberEditForm(MemberForm):
    revised: Whole


@router.post("/{member_id:int}")
def edit_member(club: TheClub, by: TheDirector, member_id: int, form: Posted[MemberEditForm]) -> Response:
    made = membership.edit_member(club, by, member_id, form.player, form.revised)
    return done("Saved, in past sessions too." if made else "Nothing was different.")


@router.post("/{member_id:int}/merge")
def merge_members(club: TheClub, by: TheDirector, member_id: int, form: Posted[SamePersonForm]) -> Response:
    kept = form.other(club)
    membership.merge_members(club, by, member_id, kept, form.agreed)
    return done("Merged. This can be undone under Members.", go=f"/members/{kept}")


@router.post("/{member_id:int}/remove")
def remove_member(club: TheClub, by: TheDirector, member_id: int) -> Response:
    membership.remove_member(club, by, member_id)
    return done("Removed from the list. Past sessions keep the name.", go="/members")
