"""Changes to the club's list of members, in the stream ``members``.

A member's id never changes. `MembersListed` has no ids, so its members count from 1 in the order added.
"""

from station.store.fact import Fact
from station.store.values import StoredPlayer


class MembersEntered(Fact):
    """These members, by id, are on the list under these names and numbers: new, edited or back again."""

    kind = "members.entered"
    members: dict[int, StoredPlayer]


class MemberRemoved(Fact):
    kind = "members.removed"
    member: int


class MembersMerged(Fact):
    """Two entries were one person, who keeps the id `into`."""

    kind = "members.merged"
    member: int
    into: int


class GuestIdentified(Fact):
    """The guest who has played under this name was this member."""

    kind = "members.guest_identified"
    guest: StoredPlayer
    member: int


class MemberChangeUndone(Fact):
    kind = "members.undone"
    action: int
