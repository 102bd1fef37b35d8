"""Who is playing: pair numbers, names, and the club's list of members."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from station.bridge import Pair, Player, Side
from station.bridge.results import partnership
from station.errors import ConflictError, InputError
from station.store import session_facts as facts
from station.store.club_facts import MEMBERS_STREAM, MembersListed
from station.store.fact import Fact
from station.store.journal import Write
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club, action, tidy
from station.workflows.state.session import Session


class Roster:
    """Hands out internal ids during one action. Yield `facts()` to record the pairs that were new."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._new: dict[Pair, int] = {}

    def id_of(self, pair: Pair) -> int:
        pair = Pair(pair.number, pair.side, self._session.section(pair.section))
        if pair in self._session.pair_ids:
            return self._session.pair_ids[pair]
        return self._new.setdefault(pair, len(self._session.roster) + len(self._new) + 1)

    def facts(self) -> Iterator[Fact]:
        if self._new:
            yield facts.PairsNumbered(pairs={pair_id: pair for pair, pair_id in self._new.items()})


def find_pair(session: Session, section: str, text: str, seated: Side) -> Pair:
    """Find the pair that somebody means by ``7`` or ``7EW`` in a traveller's N-S or E-W column.

    Until the section has a movement any number will do. Raises `InputError`.
    """
    wanted = _bare(text)
    present = [pair for pair in session.players if pair.section == section]
    found = [pair for pair in present if wanted in _spellings(pair)]
    for pair in found:
        if pair.side in (seated, None) or wanted != pair.number:
            return pair
    movement = session.movements.get(section)
    if movement is None and re.fullmatch(r"[1-9][0-9]{0,2}", wanted):
        return Pair(wanted, seated if all(pair.side for pair in present) else None, section)
    if found:
        return found[0]  # They sat the other way round.
    if not wanted:
        raise InputError(f"Which pair sat {seated.label}?")
    raise InputError(f"There is no pair {text.strip()[:20]!r}{f' in section {section}' if section else ''}.")


def pair_text(pair: Pair, seated: Side) -> str:
    """Return what to type for a pair in one of a traveller's columns, so that `find_pair` finds it."""
    return pair.number if pair.side in (None, seated) else f"{pair.number}{pair.side}"


def _bare(text: str) -> str:
    return "".join(c for c in text if c.isalnum() or c == "*").upper()


def _spellings(pair: Pair) -> set[str]:
    number, side = _bare(pair.number), pair.side or ""
    return {number, number + side, side + number}


def player_text(player: Player) -> str:
    """Write a player as ``Name (number)``, which `find_player` reads."""
    return f"{player.name} ({player.member_number})" if player.member_number else player.name


def find_player(text: str, members: Sequence[Player]) -> Player:
    """Find a member by number or by name, or else make a visitor, whose number may follow in brackets."""
    text = tidy(text, "A player's name", required=False)
    if match := re.fullmatch(r"(.+?) ?\(([A-Za-z]{0,3}[0-9][0-9A-Za-z-]*)\)", text):
        return Player(match[1], match[2])
    found = [
        member
        for member in members
        if text and (text.casefold() == member.name.casefold() or text == member.member_number)
    ]
    if len(found) > 1:
        raise InputError(f"The club's list has {' and '.join(map(player_text, found[:3]))}. Which is it?")
    return found[0] if found else Player(text)


@session_action
def name_pairs(
    club: Club,
    session: Session,
    names: Mapping[int, Sequence[str]],
    were: Mapping[int, Sequence[str]] | None = None,
) -> Iterator[Fact | Write]:
    """Name pairs by internal id. A player who is not yet on the club's list joins it, for next time.

    `were` holds what a page's fields said before. Only those that differ are saved.
    """
    members = club.members()
    named: list[Player] = []
    for pair_id, texts in names.items():
        pair = session.pair(pair_id)
        now = session.names.get(pair, ())
        if were and pair_id in were:
            players = _edited(pair, now, were[pair_id], texts, members)
        else:
            players = tuple(find_player(text, members) for text in texts if text.strip())
        if players != now:
            named += players
            yield facts.PairNamed(pair=pair_id, players=players)
    # A mistyped number must not take a member off the list.
    numbers = {member.member_number for member in members if member.member_number}
    yield from _joining(members, [player for player in named if player.member_number not in numbers])


def _edited(
    pair: Pair, now: Sequence[Player], were: Sequence[str], texts: Sequence[str], members: Sequence[Player]
) -> tuple[Player, ...]:
    """Apply the fields that were changed to the players as they are now, whichever page saved them."""
    players = list(now)
    for place, (was, text) in enumerate(zip(were, texts, strict=False)):
        if was.strip() == text.strip():
            continue
        new = [find_player(text, members)] if text.strip() else []
        old = next((index for index, player in enumerate(players) if _answers_to(player, was)), None)
        if old is not None:
            players[old : old + 1] = new
        elif new and new[0] not in players:
            if was.strip() or len(players) >= len(texts):
                raise ConflictError(
                    f"Pair {pair.label} has been named on another page: {partnership(players) or 'nobody'}. "
                    "Reload this page."
                )
            players[place:place] = new
    return tuple(players)


def _answers_to(player: Player, text: str) -> bool:
    typed = " ".join(text.split()).casefold()
    known = (player.name.casefold(), player.member_number.casefold())
    return bool(typed) and (typed in known or find_player(text, ()) == player)


@session_action
def seat_director(club: Club, session: Session, pair_id: int | None) -> Iterator[Fact]:
    """Say in which pair the director is playing, so that findings keep their boards from them."""
    if (session.pair(pair_id) if pair_id else None) != session.director:
        yield facts.DirectorSeated(pair=pair_id)


@action
def add_members(club: Club, players: Iterable[Player]) -> Iterator[Write]:
    """Add to the club's list. An entry with the same number, or the same name and no number, is replaced."""
    yield from _joining(club.members(), map(_tidied, players))


@action
def add_member(club: Club, player: Player) -> Iterator[Write]:
    """Add one player to the club's list. Unlike a whole list, a typed number replaces nobody."""
    player, members = _tidied(player), club.members()
    for other in members:
        if player.member_number and other.member_number == player.member_number and other != player:
            raise ConflictError(
                f"Number {other.member_number} is {other.name}'s. Check it, or remove that member first."
            )
    yield from _joining(members, [player])


def _tidied(player: Player) -> Player:
    return Player(tidy(player.name, "A name"), tidy(player.member_number, "A number", required=False))


@action
def remove_member(club: Club, player: Player) -> Iterator[Write]:
    if player in club.members():
        yield MEMBERS_STREAM, MembersListed(removed=(player,))


def _joining(members: Sequence[Player], players: Iterable[Player]) -> Iterator[Write]:
    known, names = set(members), {member.name.casefold() for member in members}
    latest = {player.member_number or player.name.casefold(): player for player in players}
    added = [
        player
        for player in latest.values()
        if player not in known and (player.member_number or player.name.casefold() not in names)
    ]
    outdated = {player.member_number for player in added} | {player.name.casefold() for player in added}
    removed = [member for member in members if (member.member_number or member.name.casefold()) in outdated]
    if added:
        yield MEMBERS_STREAM, MembersListed(added=tuple(added), removed=tuple(removed))
