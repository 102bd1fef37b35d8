"""Adding, editing, merging and removing members. The latest change can be undone."""

from collections.abc import Iterable, Iterator

from station.bridge import Player
from station.bridge.spelling import name_key, number_key
from station.errors import ConflictError, InputError
from station.scoring.display import counted
from station.store import member_facts as facts
from station.store.club_facts import MEMBERS_STREAM
from station.store.journal import Write
from station.workflows.people.lookup import is_a_number, person_text, player_text
from station.workflows.state.agreement import require_agreement
from station.workflows.state.club import Club, action, tidy
from station.workflows.state.members import Member, MemberList


class Intake:
    """Works out, one player after another, what a list adds to the club's. It replaces nobody."""

    def __init__(self, members: MemberList) -> None:
        self._members = members
        self.entered: dict[int, Player] = {}
        """By id: those who are new or back again, and members who gain a number."""
        self.known: dict[int, Player] = {}
        self._holders: dict[str, Player] = {}
        self._names: set[str] = set()
        self._next_id = members.next_id

    def take(self, player: Player) -> None:
        """Raises `InputError` for a player who has no name, or another's number."""
        player = _tidied(player)
        name, number = name_key(player.name), number_key(player.member_number)
        listed = self._members.numbered(player.member_number)
        holder = listed or self._holders.get(number)
        if holder and name_key(holder.name) != name:
            raise InputError(f"{player.name} has number {player.member_number}, which is {holder.name}'s")
        namesakes = self._members.named(player.name)
        if known := listed or (namesakes[0] if namesakes and not number else None):
            self.known[known.id] = known.player
        elif not holder and (number or name not in self._names):
            unnumbered = [member for member in namesakes if not member.member_number]
            same = unnumbered if len(unnumbered) == 1 else _formerly(self._members, player)
            member_id = next((member.id for member in same if member.id not in self.entered), self._next_id)
            self._next_id = max(self._next_id, member_id + 1)
            self.entered[member_id] = player
            self._names.add(name)
            if number:
                self._holders[number] = player


def _formerly(members: MemberList, player: Player) -> list[Member]:
    former = members.named(player.name, listed=False)
    return [one for one in former if number_key(one.member_number) == number_key(player.member_number)]


def _tidied(player: Player) -> Player:
    number = tidy(player.member_number, "The number", required=False)
    name = tidy(player.name, f"The name for number {number}" if number else "The name")
    if is_a_number(name):
        raise InputError(f"{name} is a number. Give the member's name.")
    return Player(name, number)


def _check_number(members: MemberList, player: Player, own: int | None = None) -> None:
    holder = members.numbered(player.member_number)
    if holder and holder.id != own:
        raise ConflictError(
            f"Number {holder.member_number} is {holder.name}'s. Check it, or edit that member first."
        )


@action
def add_members(club: Club, players: Iterable[Player]) -> Iterator[Write]:
    """Add those of a list who are not yet members. Raises `InputError` as `Intake.take` does."""
    intake = Intake(club.members())
    for player in players:
        intake.take(player)
    if intake.entered:
        yield MEMBERS_STREAM, facts.MembersEntered(members=intake.entered)


@action
def add_member(club: Club, player: Player, agreed: str | None = None) -> Iterator[Write]:
    """Add one member, asking first if another has the name. A guest's sessions become theirs."""
    player, members = _tidied(player), club.members()
    _check_number(members, player)
    if namesakes := members.named(player.name):
        listed = " and ".join(player_text(member.player) for member in namesakes[:3])
        require_agreement(f"The list already has {listed}. Add another person of the same name?", agreed)
    member_id = next((member.id for member in _formerly(members, player)), members.next_id)
    yield MEMBERS_STREAM, facts.MembersEntered(members={member_id: player})


@action
def edit_member(club: Club, member_id: int, player: Player, revised: int | None = None) -> Iterator[Write]:
    """Change a name or number in every session, and put a former member back on the list.

    `revised` is the member's as the page showed it, so that a page left open does not undo a later edit.
    """
    player, members = _tidied(player), club.members()
    member = members.member(member_id)
    if player == member.player and member.listed:
        return
    if revised not in (None, member.revised):
        raise ConflictError(f"Another page has changed this member to {player_text(member.player)}. Reload.")
    _check_number(members, player, member.id)
    yield MEMBERS_STREAM, facts.MembersEntered(members={member.id: player})


@action
def remove_member(club: Club, member_id: int) -> Iterator[Write]:
    if (member := club.members().member(member_id)).listed:
        yield MEMBERS_STREAM, facts.MemberRemoved(member=member.id)


@action
def merge_members(club: Club, member_id: int, into_id: int, agreed: str | None = None) -> Iterator[Write]:
    """Make two entries one. The second keeps its name, and its number if it has one."""
    members = club.members()
    gone, kept = members.member(member_id), members.member(into_id)
    if gone == kept:
        raise InputError("That is the same entry. Choose the other one.")
    merged = Player(kept.name, kept.member_number or gone.member_number)
    _check_number(members, merged, (kept if kept.member_number else gone).id)
    both = " and ".join(person_text(member.person, members) for member in (gone, kept))
    require_agreement(f"{both} will be one member, {player_text(merged)}, in past sessions too.", agreed)
    yield MEMBERS_STREAM, facts.MembersMerged(member=gone.id, into=kept.id)


@action
def identify_guest(club: Club, guest: Player, member_id: int, agreed: str | None = None) -> Iterator[Write]:
    """Give a member the sessions that were played under a guest's name, such as a misspelling."""
    member = club.members().member(member_id)
    require_agreement(
        f"The guest {player_text(guest)} will become {player_text(member.player)} in every session so far.",
        agreed,
    )
    yield MEMBERS_STREAM, facts.GuestIdentified(guest=guest, member=member.id)


@action
def undo_change(club: Club, change: int) -> Iterator[Write]:
    """Undo the latest change to the list, which `change` names by its action."""
    latest = club.members().last_change
    if latest is None or latest.action != change:
        raise ConflictError("The list has been changed since. Reload this page.")
    yield MEMBERS_STREAM, facts.MemberChangeUndone(action=change)


def last_change_text(members: MemberList) -> str:
    """Say what Undo would take back, or "" if there is nothing."""
    match members.last_change and members.last_change.fact:
        case facts.MembersEntered(members=entered) if len(entered) == 1:
            return f"{player_text(*entered.values())} was saved."
        case facts.MembersEntered(members=entered):
            return f"{counted(len(entered), 'member')} were added."
        case facts.MemberRemoved(member=member):
            return f"{members.member(member).name} was removed."
        case facts.MembersMerged(into=member):
            return f"Two entries were merged as {members.member(member).name}."
        case facts.GuestIdentified(guest=guest, member=member):
            return f"The guest {guest.name} became {members.member(member).name}."
    return ""
