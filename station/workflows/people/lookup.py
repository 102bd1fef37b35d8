"""Who is meant by what was typed for a player, and what to type for a person."""

import re

from station.bridge import Player
from station.bridge.spelling import begins
from station.errors import InputError
from station.workflows.state.club import tidy
from station.workflows.state.members import MemberList, Person

_NUMBER = r"[A-Za-z]{0,3}[0-9][0-9A-Za-z-]*"
_BEFORE_A_NUMBER = r"[^\W\d]{1,4}\W+(?=\d{3})|(?i:no|nr|n°|number|member)\W+|\W*"
_ONLY_A_NUMBER = re.compile(rf"(?:{_BEFORE_A_NUMBER})(\d[\d\W]*)|({_NUMBER})")
"""Such as ``123456``, ``EBU 123 456``, ``no. 12`` or ``K123456``."""


def player_text(player: Player) -> str:
    return f"{player.name} ({player.member_number})" if player.member_number else player.name


def person_text(person: Person, members: MemberList) -> str:
    """Write a person so that `find_person` finds them, even among namesakes without numbers."""
    name, member = person.player.name, members.get(person.member or 0)
    if member and not member.listed:
        return f"{name} (#{member.id})"
    if person.player.member_number:
        return player_text(person.player)
    namesakes = [other for other in members.named(name) if other != member]
    return f"{name} ({f'#{member.id}' if member else 'guest'})" if namesakes else name


def is_a_number(text: str) -> bool:
    return _ONLY_A_NUMBER.fullmatch(text) is not None


def find_person(text: str, members: MemberList) -> Person:
    """Find a member by number or name, or else make a guest, whose number may follow in brackets.

    Raises `InputError` for a number that is nobody's or somebody else's, and for a name that members share.
    """
    text = tidy(text, "A player's name")
    if member := members.numbered(text):
        return member.person
    if match := _ONLY_A_NUMBER.fullmatch(text):
        return identify(Player("", match[2] or re.sub(r"\D", "", match[1])), members)
    name, tag = (
        bracketed.groups() if (bracketed := re.fullmatch(r"(.+?) ?\(([^()]+)\)", text)) else (text, "")
    )
    if re.fullmatch(r"#[0-9]{1,9}", tag):
        return members.member(int(tag[1:])).person
    if tag.casefold() == "guest":
        return Person(Player(name))
    is_numbered = re.fullmatch(_NUMBER, tag) or members.numbered(tag)
    return identify(Player(name, tag) if is_numbered else _name_beside_number(text, members), members)


def _name_beside_number(text: str, members: MemberList) -> Player:
    """Part ``Ann Lee 123456`` or ``123456 Ann Lee``. A few digits may be in a name: ``Guest 2``."""
    match = re.fullmatch(rf"(?P<before>{_NUMBER})\W+(\D+)|(\D+?)\W+(?P<after>{_NUMBER})", text)
    if not match or members.named(text):
        return Player(text)
    name, number = match[2] or match[3], match["before"] or match["after"]
    return Player(name, number) if members.named(name) or len(number) > 4 else Player(text)


def identify(player: Player, members: MemberList) -> Person:
    """Find the member whom a name and a number mean, if any. Raises `InputError` as `find_person` does."""
    name, number = player.name, player.member_number
    if holder := members.numbered(number):
        if not begins(name, holder.name):
            raise InputError(
                f"Number {number} is {holder.name}'s, not {name}'s. Check it, or correct it under Members."
            )
        return holder.person
    if not name:
        raise InputError(f"No member has number {number}. Check it, or type the player's name.")
    found = [member for member in members.named(name) if not (number and member.member_number)]
    found = [member for member in found if member.name.casefold() == name.casefold()] or found
    if len(found) > 1:
        namesakes = " and ".join(person_text(member.person, members) for member in found[:3])
        raise InputError(f"The club's list has {namesakes}. Which is it?")
    if not found:
        return Person(player)
    return Person(Player(found[0].name, number or found[0].member_number), found[0].id)
