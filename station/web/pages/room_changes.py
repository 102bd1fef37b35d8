"""Pairs who leave or come late, and rounds that are dropped. The forms are on the Set-up page."""

from fastapi import APIRouter, Response
from pydantic import Field

from station.web.console import TheClub, TheDirector, TheSession
from station.web.forms import FormModel, Posted, Whole
from station.web.replies import changed, done
from station.workflows.play import room_changes

router = APIRouter(prefix="/evenings/{evening_id}/movement")


class SectionChangeForm(FormModel):
    section: str = ""
    agreed: str = ""


class DropRoundsForm(SectionChangeForm):
    rounds: Whole
    keep_results: bool = False
    two_winners: bool = False


@router.post("/rounds")
def drop_rounds(
    club: TheClub, by: TheDirector, session: TheSession, form: Posted[DropRoundsForm]
) -> Response:
    made = room_changes.drop_rounds(
        club,
        by,
        session.id,
        form.section,
        form.rounds,
        keep_results=form.keep_results,
        two_winners=form.two_winners,
        agreed=form.agreed,
    )
    return changed(club, session, made, f"The session ends after round {form.rounds}.")


@router.post("/two-winners")
def rank_directions_apart(
    club: TheClub, by: TheDirector, session: TheSession, form: Posted[SectionChangeForm]
) -> Response:
    room_changes.rank_directions_apart(club, by, session.id, form.section)
    return done("North-South and East-West are now ranked apart.")


class DepartureForm(SectionChangeForm):
    pair: Whole
    after_round: Whole = Field(title="Their last round")


@router.post("/leaves")
def pair_leaves(club: TheClub, by: TheDirector, session: TheSession, form: Posted[DepartureForm]) -> Response:
    room_changes.leave(club, by, session.id, form.pair, form.after_round, agreed=form.agreed)
    return done(f"Pair {session.pair(form.pair).label} have left, and keep their results.")


class ArrivalForm(SectionChangeForm):
    from_round: Whole = Field(title="Their first round")
    returning: Whole | None = None


@router.post("/arrives")
def pair_arrives(club: TheClub, by: TheDirector, session: TheSession, form: Posted[ArrivalForm]) -> Response:
    made = room_changes.arrive(
        club, by, session.id, form.section, form.from_round, returning=form.returning, agreed=form.agreed
    )
    pair = room_changes.who_arrived(club.session(session.id), made)
    return done(f"Pair {pair.label} play from round {form.from_round}. Their names go under Pairs.")
