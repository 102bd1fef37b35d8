"""The movements on offer once play has begun, each with what changing to it would cost."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from station.errors import ConflictError, InputError
from station.scoring.display import counted
from station.workflows.play.change_effects import boards_lost
from station.workflows.play.movements import CONTINUE, MovementChoice, MovementOffer, outline
from station.workflows.play.room_changes import changed_to
from station.workflows.state.club import Club
from station.workflows.state.session import Session

CARRY_ON = MovementOffer(CONTINUE, "", ())
"""The present movement with late pairs added. `priced` names it, or drops it if there are none."""


@dataclass(frozen=True)
class ProposedChange:
    session: Session
    section: str
    pairs: int
    from_round: int

    def priced(self, club: Club, offers: Iterable[MovementOffer]) -> list[MovementOffer]:
        """Keep the offers that can take over from the round, those that cost the fewest boards first."""
        kept = [found for offer in offers if (found := self._priced(club, offer))]
        return sorted(kept, key=lambda offer: (bool(offer.lacking) or offer.too_few_copies, offer.met_again))

    def _priced(self, club: Club, offer: MovementOffer) -> MovementOffer | None:
        session, choice = self.session, MovementChoice(offer.recipe, self.pairs)
        try:
            _, made = changed_to(club, session, self.section, choice, self.from_round)
        except (InputError, ConflictError):
            return None
        after = session.supposing(made)
        movement = after.movement(self.section)
        if offer is CARRY_ON:
            offer = replace(offer, name=f"Carry on: {movement.name}", details=outline(movement))
        renumbered = sum(after.roster[session.pair_ids[p]].number != p.number for p in session.players)
        numbers = f"{counted(renumbered, 'pair')} renumbered" if renumbered else "pairs keep their numbers"
        return replace(offer, details=(*offer.details, numbers), met_again=boards_lost(movement))
