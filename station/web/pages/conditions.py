"""Handicaps, strata and split ties: one session's, and the members' figures that they start from."""

import datetime
from fractions import Fraction
from typing import Annotated

from fastapi import APIRouter, Request, Response, UploadFile
from pydantic import Field

from station.bridge.conditions import StrataBasis
from station.formats.csv.grades import read_figures, read_holding
from station.formats.results.conditions import read_handicap
from station.scoring.handicaps import HandicapScheme, HandicapSource
from station.store.condition_facts import HandicapsSet, PairGraded
from station.web.console import TheClub, TheConsole, TheDirector, TheSession
from station.web.forms import FormModel, Posted, Whole
from station.web.pages.members import Typed
from station.web.pages.uploads import to_preview
from station.web.replies import changed, done, page, session_page, uploaded
from station.workflows.people import grades
from station.workflows.people.completion import matching_people
from station.workflows.play import conditions
from station.workflows.state.conditions import handicap_source, pair_grades, scheme_of, split_down_to
from station.workflows.uploads.competitions import GradeImport

router = APIRouter()

_SESSION = "/evenings/{evening_id}/setup/conditions"
_MOST_LISTED = 300

Percent = Annotated[float, Field(gt=0, le=100)]
LastPlace = Annotated[int, Field(ge=0, le=999_999, title="The last place")]


@router.get(_SESSION)
def conditions_page(request: Request, club: TheClub, session: TheSession) -> Response:
    conditions.require_pairs(session)
    chosen = session.latest(HandicapsSet)
    return session_page(
        request,
        "conditions.html",
        session,
        source=handicap_source(session),
        scheme=scheme_of(chosen or conditions.usual_handicaps(club)),
        grades=pair_grades(session),
        down_to=split_down_to(session),
    )


class HandicapsForm(FormModel):
    source: HandicapSource = Field(title="The kind of handicap")
    par: Percent = 50
    share: Percent = 100
    months: int = Field(12, ge=1, le=600, title="The number of months")
    least_sessions: int = Field(3, ge=1, le=999, title="The number of results")
    partners_added: bool = False


@router.post(f"{_SESSION}/handicaps")
def set_handicaps(
    club: TheClub, by: TheDirector, session: TheSession, form: Posted[HandicapsForm]
) -> Response:
    par, share = round(Fraction(form.par), 2), round(Fraction(form.share), 2)
    scheme = HandicapScheme(par, share, form.months, form.least_sessions, form.partners_added)
    made = conditions.set_handicaps(club, by, session.id, form.source, scheme)
    return done("Saved." if made else "Nothing was different.")


class StrataForm(FormModel):
    limit: dict[Whole, str]
    """Each lower stratum's, by its place from the top."""
    basis: StrataBasis = StrataBasis.AVERAGE


@router.post(f"{_SESSION}/strata")
def set_strata(club: TheClub, by: TheDirector, session: TheSession, form: Posted[StrataForm]) -> Response:
    ceilings = read_figures(" ".join(text for _, text in sorted(form.limit.items())), "the limits")
    made = conditions.set_strata(club, by, session.id, ceilings, form.basis)
    return done("Saved." if made else "Nothing was different.")


@router.post(f"{_SESSION}/pin")
def pin_again(club: TheClub, by: TheDirector, session: TheSession) -> Response:
    made = conditions.pin_again(club, by, session.id)
    return done("The session has the players' present figures." if made else "Nothing was different.")


class PairGradeForm(FormModel):
    pair: Whole
    handicap: str = ""
    stratum: Whole | None = None
    ineligible: bool = False


@router.post(f"{_SESSION}/pair")
def grade_pair(club: TheClub, by: TheDirector, session: TheSession, form: Posted[PairGradeForm]) -> Response:
    handicap = read_handicap(form.handicap, "The handicap")
    graded = PairGraded(pair=form.pair, handicap=handicap, stratum=form.stratum, eligible=not form.ineligible)
    made = conditions.grade_pair(club, by, session.id, graded)
    return done(f"Saved for pair {session.pair(form.pair).label}." if made else "Nothing was different.")


class TiesForm(FormModel):
    down_to: LastPlace = 0


@router.post(f"{_SESSION}/ties")
def set_ties(club: TheClub, by: TheDirector, session: TheSession, form: Posted[TiesForm]) -> Response:
    return changed(club, session, conditions.set_ties(club, by, session.id, form.down_to), "Saved.")


class LotForm(FormModel):
    winner: Whole


@router.post(f"{_SESSION}/lot")
def record_lot(club: TheClub, by: TheDirector, session: TheSession, form: Posted[LotForm]) -> Response:
    return changed(
        club, session, conditions.record_lot(club, by, session.id, form.winner), "The lot is recorded."
    )


@router.get("/members/grades")
def grades_page(request: Request, club: TheClub, find: Typed = "") -> Response:
    scheme = scheme_of(conditions.usual_handicaps(club))
    found = list(matching_people(club.members().everybody, find.strip()))
    form = grades.recent_form(club, scheme, datetime.date.today(), before=2**62)
    return page(
        request,
        "grades.html",
        find=find,
        listed=found[:_MOST_LISTED],
        found=len(found),
        typed=grades.typed_grades(club),
        scheme=scheme,
        form={each.person.member: each.percentages for each in form},
    )


class MemberGradeForm(FormModel):
    member: Whole
    handicap: str = ""
    holding: str = ""


@router.post("/members/grades")
def grade_member(club: TheClub, by: TheDirector, form: Posted[MemberGradeForm]) -> Response:
    figures = {
        "handicap": read_handicap(form.handicap, "The handicap"),
        "holding": read_holding(form.holding, "The holding"),
    }
    grades.grade_members(club, by, {form.member: figures})
    return done(f"Saved for {club.members().member(form.member).name}.")


@router.post("/members/grades/file")
def read_grades(console: TheConsole, file: UploadFile) -> Response:
    return to_preview(console, GradeImport(), uploaded(file), "/members/grades")
