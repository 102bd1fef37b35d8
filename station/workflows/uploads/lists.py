"""Preview a list of members, or of a session's pairs."""

from dataclasses import dataclass

from station.bridge import Pair
from station.bridge.results import partnership
from station.formats.csv.player_columns import MEMBERS, PAIRS
from station.formats.csv.players import read_players
from station.formats.csv.sheet import Sheet, open_sheet
from station.formats.values import at
from station.movement import name_pairs
from station.scoring.display import counted
from station.store.journal import By
from station.workflows.people.lookup import player_text
from station.workflows.people.membership import add_members
from station.workflows.play.pair_names import in_two_pairs, seat_people
from station.workflows.play.player_lists import members_from_list, pairs_from_list
from station.workflows.state.club import Club
from station.workflows.state.session import Session
from station.workflows.uploads.preview import ChosenFile, Listing, Preview, Stored


class MemberImport:
    verb = "Add the members"
    sheet_kind = MEMBERS

    def sheet(self, file: ChosenFile) -> Sheet:
        return open_sheet(file.data, MEMBERS, file.choices)

    def preview(self, club: Club, file: ChosenFile) -> Preview:
        found = members_from_list(club.members(), read_players(file.data, file.name, file.choices, MEMBERS))
        new = counted(len(found.new), "member")

        def store(by: By) -> Stored:
            add_members(club, by, found.new)
            return Stored(f"Added {new}.")

        listings = [
            Listing(title, ("Name", "Member number"), [(one.name, one.member_number) for one in players])
            for title, players in (("New members", found.new), ("Already on the list", found.known))
        ]
        return Preview(f"{new} will be added.", store, listings, found.warnings)


@dataclass(frozen=True)
class NameImport:
    session: int

    verb = "Name the pairs"
    sheet_kind = PAIRS

    def sheet(self, file: ChosenFile) -> Sheet:
        return open_sheet(file.data, PAIRS, file.choices)

    def preview(self, club: Club, file: ChosenFile) -> Preview:
        session, listed = club.session(self.session), read_players(file.data, file.name, file.choices)
        with at(file.name):
            found = pairs_from_list(session, listed)
        players = {pair: [person.player for person in its] for pair, its in found.names.items()}
        texts = {pair: list(map(player_text, its)) for pair, its in players.items()}
        before = {pair: partnership(session.names.get(pair, ())) for pair in texts}
        replaced = {pair: was for pair, was in before.items() if was not in ("", partnership(players[pair]))}

        def store(by: By) -> Stored:
            seat_people(
                club, by, session.id, {session.pair_ids[pair]: its for pair, its in found.names.items()}
            )
            return Stored(f"Named {counted(len(texts), 'pair')}.")

        rows = [(pair.label, _start(session, pair), *[*its, ""][:2]) for pair, its in texts.items()]
        warnings = [
            *found.warnings,
            *(
                f"pair {pair.label} is {was} at present, and will be replaced"
                for pair, was in replaced.items()
            ),
            *(
                f"{person.player.name} would be in {name_pairs(pairs)}"
                for person, pairs in in_two_pairs(session, {**session.people, **found.names}).items()
            ),
            *(f"pair {pair.label} has only one player" for pair, its in texts.items() if len(its) == 1),
        ]
        listing = Listing("Pairs", ("Pair", "Starts at", "Player", "Partner"), rows)
        return Preview(
            f"{len(texts)} of the {len(session.players)} pairs will be named.", store, [listing], warnings
        )


def _start(session: Session, pair: Pair) -> str:
    movement = session.movements.get(pair.section)
    if movement is None or pair not in movement.pairs:
        return ""
    table, side = movement.starting_seat(pair)
    return f"Table {table} {side.label}"
