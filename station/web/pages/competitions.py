"""Competitions and ladders: their rankings, sessions, entries and documents."""

import datetime
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response, UploadFile
from pydantic import Field

from station.errors import InputError, NotFoundError
from station.formats.csv.grades import read_figures, read_holding
from station.formats.results.conditions import read_handicap
from station.scoring.competition import Combine
from station.scoring.entrants import Attendance, contestant_text
from station.scoring.ladder import LadderOf, LadderRules
from station.store.journal import By
from station.web.console import TheClub, TheConsole, TheDirector
from station.web.forms import FormModel, Posted, Whole
from station.web.pages import conditions
from station.web.pages.conditions import LastPlace
from station.web.pages.members import Typed
from station.web.pages.uploads import to_preview
from station.web.replies import done, download, page, uploaded
from station.workflows.competitions import changes, documents
from station.workflows.competitions.definition import all_competitions
from station.workflows.competitions.standings import Standings
from station.workflows.play.regulars import regulars
from station.workflows.state.club import Done
from station.workflows.state.headings import matching
from station.workflows.uploads.competitions import CompetitionImport

router = APIRouter()
router.include_router(conditions.router)

_ONE = "/competitions/{competition_id}"
_RECENT = 12
_MOST_FOUND = 400


Attended = Annotated[str, Field(pattern=r"^[0-9]{1,9}/-?[0-9]{1,9}$")]
"""A contestant in a session, sent as ``7/12``."""


def _standings(console: TheConsole, competition_id: int) -> Standings:
    return console.standings.of(competition_id)


TheStandings = Annotated[Standings, Depends(_standings)]


def _page(request: Request, template: str, standings: Standings, **values: object) -> Response:
    competition = standings.competition
    base = f"/competitions/{competition.id}"
    return page(request, template, competition=competition, standings=standings, base=base, **values)


def _attendance(sent: str) -> Attendance:
    return Attendance(*map(int, sent.split("/")))


def _saved(made: Done) -> Response:
    return done("Saved." if made else "Nothing was different.")


@router.get("/competitions")
def competitions_page(request: Request, club: TheClub) -> Response:
    return page(request, "competitions/all.html", competitions=all_competitions(club))


class NewCompetitionForm(FormModel):
    name: str = ""
    is_ladder: bool = False


@router.post("/competitions")
def create(club: TheClub, by: TheDirector, form: Posted[NewCompetitionForm]) -> Response:
    made = changes.create(club, by, form.name, is_ladder=form.is_ladder)
    return done("Now say which sessions count.", go=f"/competitions/{made[0].subject}/setup")


@router.post("/competitions/file")
def read_competition(console: TheConsole, file: UploadFile) -> Response:
    return to_preview(console, CompetitionImport(), uploaded(file), "/competitions", "/competitions/{}")


@router.get(_ONE)
def ranking_page(request: Request, standings: TheStandings) -> Response:
    offered, given_out = documents.documents_of(standings), documents.given_out(standings)
    return _page(request, "competitions/ranking.html", standings, documents=offered, given_out=given_out)


@router.get(f"{_ONE}/rung")
def rung_page(request: Request, standings: TheStandings, who: str = "") -> Response:
    rungs = standings.ladder.rungs if standings.competition.is_ladder else ()
    if rung := next((each for each in rungs if each.key == who), None):
        return _page(request, "competitions/rung.html", standings, rung=rung)
    raise NotFoundError(f"They are not on {standings.competition.name}.")


@router.get(f"{_ONE}/documents/{{document}}")
def get_document(console: TheConsole, standings: TheStandings, document: str) -> Response:
    club = console.club
    data, name = documents.make_document(club, standings, document, console.settings.club)
    club.journal.now_or_later(
        partial(changes.note_exported, club, By(), standings.competition.id, document, standings.fingerprint)
    )
    return download(data, name)


# Set-up


@router.get(f"{_ONE}/setup")
def setup_page(request: Request, club: TheClub, standings: TheStandings, find: Typed = "") -> Response:
    linked = {each.id for each in standings.linked}
    others = [each for each in club.sessions() if each.id not in linked]
    return _page(
        request,
        "competitions/setup.html",
        standings,
        find=find,
        offered=matching(others, find)[:_MOST_FOUND] if find.strip() else others[:_RECENT],
        has_more=len(others) > _RECENT,
        regulars=regulars(club),
    )


class CompetitionNameForm(FormModel):
    name: str = ""


@router.post(f"{_ONE}/name")
def rename(
    club: TheClub, by: TheDirector, competition_id: int, form: Posted[CompetitionNameForm]
) -> Response:
    return _saved(changes.rename(club, by, competition_id, form.name))


class CompetitionAwayForm(FormModel):
    away: bool


@router.post(f"{_ONE}/put-away")
def put_away(
    club: TheClub, by: TheDirector, competition_id: int, form: Posted[CompetitionAwayForm]
) -> Response:
    changes.put_away(club, by, competition_id, away=form.away)
    return done("It is put away, and loses nothing." if form.away else "It is in progress again.")


class CombiningForm(FormModel):
    combine: Combine = Combine.BOARDS
    down_to: LastPlace = 0


@router.post(f"{_ONE}/rules")
def set_combining(
    club: TheClub, by: TheDirector, competition_id: int, form: Posted[CombiningForm]
) -> Response:
    return _saved(changes.set_combining(club, by, competition_id, form.combine, form.down_to))


class LadderForm(FormModel):
    of: LadderOf = LadderOf.PLAYERS
    best: Whole = Field(0, title="The number of results that count")
    minimum: Whole = Field(1, title="The number of results to qualify")
    by_places: bool = False
    points: str = Field("", max_length=1000)
    most_with_a_partner: Whole = Field(0, title="The number of results with one partner")
    with_handicaps: bool = False
    down_to: LastPlace = 0

    def rules(self) -> LadderRules:
        points = read_figures(self.points, "the points") if self.by_places else ()
        if self.by_places and not any(points):
            raise InputError("Type the points for first place, second and so on, such as 10, 8, 6, 4, 2.")
        limits = self.best, max(1, self.minimum)
        return LadderRules(
            self.of, *limits, points, self.most_with_a_partner, self.with_handicaps, self.down_to
        )


@router.post(f"{_ONE}/ladder-rules")
def set_ladder_rules(
    club: TheClub, by: TheDirector, competition_id: int, form: Posted[LadderForm]
) -> Response:
    return _saved(changes.set_ladder_rules(club, by, competition_id, form.rules()))


class FeedForm(FormModel):
    regular: dict[Whole, bool]
    first: datetime.date | None = Field(None, title="The first date")
    last: datetime.date | None = Field(None, title="The last date")


@router.post(f"{_ONE}/feed")
def set_feed(club: TheClub, by: TheDirector, competition_id: int, form: Posted[FeedForm]) -> Response:
    return _saved(changes.set_feed(club, by, competition_id, list(form.regular), form.first, form.last))


class MoreSessionsForm(FormModel):
    session: dict[Whole, bool]


@router.post(f"{_ONE}/sessions")
def add_sessions(
    club: TheClub, by: TheDirector, competition_id: int, form: Posted[MoreSessionsForm]
) -> Response:
    return _saved(changes.add_sessions(club, by, competition_id, list(form.session)))


class WeightForm(FormModel):
    session: Whole
    weight: str = "100"


@router.post(f"{_ONE}/weight")
def weigh_session(club: TheClub, by: TheDirector, competition_id: int, form: Posted[WeightForm]) -> Response:
    weight = read_holding(form.weight.strip().removesuffix("%"), "The share that counts")
    if weight is None or weight > 1000:
        raise InputError("Give the share that counts in per cent, such as 50.")
    made = changes.weigh_session(club, by, competition_id, form.session, weight)
    return _saved(made) if weight else done("It no longer counts here. The session itself is kept.")


# Entries


@router.get(f"{_ONE}/entries")
def entries_page(request: Request, standings: TheStandings) -> Response:
    if standings.competition.is_ladder:
        raise NotFoundError("A ladder has no entries: it counts whoever is named in its sessions.")
    return _page(request, "competitions/entries.html", standings, contestant_text=contestant_text)


class EntrantForm(FormModel):
    who: Attended = Field(title="The pair or team")
    earlier: Attended | None = Field(None, title="The entry")
    by_names: bool = False


@router.post(f"{_ONE}/entries")
def settle(club: TheClub, by: TheDirector, competition_id: int, form: Posted[EntrantForm]) -> Response:
    if form.by_names:
        return _saved(changes.unsettle(club, by, competition_id, _attendance(form.who)))
    changes.settle(
        club, by, competition_id, _attendance(form.who), _attendance(form.earlier) if form.earlier else None
    )
    return done("They count as one entry." if form.earlier else "They count as a new entry.")


class CarryOverForm(FormModel):
    who: Attended = Field(title="The entry")
    amount: str = ""


@router.post(f"{_ONE}/carry-over")
def set_carry_over(
    club: TheClub, by: TheDirector, competition_id: int, form: Posted[CarryOverForm]
) -> Response:
    amount = read_handicap(form.amount, "The carry-over")
    return _saved(changes.set_carry_over(club, by, competition_id, _attendance(form.who), amount))


class OverallLotForm(FormModel):
    winner: Attended | None = None
    """None takes back every lot."""


@router.post(f"{_ONE}/lot")
def record_lot(club: TheClub, by: TheDirector, competition_id: int, form: Posted[OverallLotForm]) -> Response:
    if form.winner is None:
        return _saved(changes.forget_lots(club, by, competition_id))
    changes.record_lot(club, by, competition_id, _attendance(form.winner))
    return done("The lot is recorded.")
