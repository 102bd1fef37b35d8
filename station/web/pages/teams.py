"""Teams' names and line-ups, how matches are scored and awarded, and changes of seating at teams."""

from dataclasses import replace
from fractions import Fraction
from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import BeforeValidator, Field

from station.errors import InputError
from station.movement.teams import TeamsKind, TeamsPlan
from station.scoring import BoardScoring
from station.web.console import TheClub, TheDirector, TheSession
from station.web.forms import FormModel, Posted, Whole
from station.web.replies import changed, done, page
from station.workflows.play import movements, regulars, setup, teams
from station.workflows.play.movements import MovementChoice
from station.workflows.play.teams_movements import own_teams_movements, teams_recipe, teams_suggestions

router = APIRouter()

_Vps = Annotated[
    float, Field(allow_inf_nan=False), BeforeValidator(lambda typed: str(typed).replace(",", "."))
]


class TeamsRoom(FormModel):
    teams: Whole | None = Field(None, title="The number of teams")
    boards: Whole = Field(24, title="The number of boards")
    box: Whole | None = None
    regular: Whole | None = None


@router.get("/teams-movements")
def teams_movements_on_offer(request: Request, club: TheClub) -> Response:
    """Render the part of the form that follows from the number of teams."""
    try:
        room = TeamsRoom.read(request.query_params)
        if room.teams is None:
            raise InputError("Type the number of teams, and the station suggests movements.")
        boxes = movements.with_copies(club, room.box) if room.box else []
        suggested = teams_suggestions(room.teams, room.boards, boxes)
        if room.regular:
            usual = regulars.regular(club, room.regular)
            suggested = regulars.usual_teams_first(club, usual, suggested, room.teams, room.boards, boxes)
        own = own_teams_movements(club, room.teams, room.boards, boxes)
    except InputError as error:
        return page(request, "_choices.html", suggested=[], own=[], problem=str(error))
    return page(request, "_choices.html", suggested=suggested, own=own, problem="")


class TeamsChoiceForm(FormModel):
    """The fields of ``_teams_chooser.html``."""

    recipe: str = ""
    teams: Whole | None = Field(None, title="The number of teams")
    teams_kind: TeamsKind | None = None
    boards_per_round: Whole | None = Field(None, title="The number of boards a round")
    rounds: Whole | None = Field(None, title="The number of rounds")

    def teams_choice(self) -> MovementChoice:
        if self.recipe != "custom":
            return MovementChoice(self.recipe)
        if self.teams_kind is None or self.teams is None or self.boards_per_round is None:
            raise InputError("Give the number of teams, the movement's kind and the boards a round.")
        plan = TeamsPlan(self.teams_kind, self.teams, self.boards_per_round, self.rounds)
        return MovementChoice(teams_recipe(plan))


class TeamsMovementForm(TeamsChoiceForm):
    from_round: Whole = Field(1, title="The round")
    agreed: str = ""


@router.post("/evenings/{evening_id}/teams/movement")
def change_movement(
    club: TheClub, by: TheDirector, session: TheSession, form: Posted[TeamsMovementForm]
) -> Response:
    made = teams.change_teams_movement(
        club, by, session.id, form.teams_choice(), form.from_round, agreed=form.agreed
    )
    now = club.session(session.id).movement("")
    message = f"The movement is now the {now.name}." if made else "Nothing was different."
    return done(message, go=f"/evenings/{session.id}")


class AgreedForm(FormModel):
    agreed: str = ""


@router.post("/evenings/{evening_id}/teams/shorten")
def drop_last_matches(
    club: TheClub, by: TheDirector, session: TheSession, form: Posted[AgreedForm]
) -> Response:
    teams.drop_last_matches(club, by, session.id, agreed=form.agreed)
    return done(f"The session now has {club.session(session.id).movement('').rounds} rounds.")


class TeamLeavesForm(AgreedForm):
    team: str
    after_round: Whole = Field(title="Their last round")


@router.post("/evenings/{evening_id}/teams/leaves")
def team_leaves(
    club: TheClub, by: TheDirector, session: TheSession, form: Posted[TeamLeavesForm]
) -> Response:
    teams.team_leaves(club, by, session.id, form.team, form.after_round, agreed=form.agreed)
    return done(f"Team {form.team} have left, and keep their results.")


class LineUpForm(FormModel):
    pair: Whole = Field(title="The pair")
    from_round: Whole = Field(title="The round")
    new: bool = False


@router.post("/evenings/{evening_id}/teams/line-up")
def change_line_up(club: TheClub, by: TheDirector, session: TheSession, form: Posted[LineUpForm]) -> Response:
    by = replace(by, reason=by.reason or "A line-up was changed.")
    if not teams.change_line_up(club, by, session.id, form.pair, form.from_round, new=form.new):
        return done("They play those rounds already.")
    message = "Now give the new partnership its names." if form.new else "The line-up is changed."
    return done(message, go=f"/evenings/{session.id}/pairs")


class TeamNameForm(FormModel):
    team: str
    name: str = ""


@router.post("/evenings/{evening_id}/teams/name")
def name_team(club: TheClub, by: TheDirector, session: TheSession, form: Posted[TeamNameForm]) -> Response:
    teams.name_team(club, by, session.id, form.team, form.name)
    return done("Saved.")


class MatchAwardForm(FormModel):
    round: Whole
    home: str
    away: str
    vps_home: _Vps = Field(title="Each side's award")
    vps_away: _Vps = Field(title="Each side's award")


@router.post("/evenings/{evening_id}/matches/award")
def award_match(
    club: TheClub, by: TheDirector, session: TheSession, form: Posted[MatchAwardForm]
) -> Response:
    vps = Fraction(f"{form.vps_home:.2f}"), Fraction(f"{form.vps_away:.2f}")
    made = teams.award_match(club, by, session.id, form.round, form.home, form.away, vps)
    return changed(club, session, made, "The match is awarded. That can be undone under History.")


class MatchScoringForm(FormModel):
    board_scoring: BoardScoring | None = None
    vps: str = Field("", title="The scale", max_length=1000)
    bye_percent: Whole | None = Field(None, title="A bye's worth")
    split_ties: bool | None = None


@router.post("/evenings/{evening_id}/matches/scoring")
def set_match_scoring(
    club: TheClub, by: TheDirector, session: TheSession, form: Posted[MatchScoringForm]
) -> Response:
    made = setup.change_options(club, by, session.id, form.model_dump(exclude_defaults=True))
    return done("The session has been rescored." if made else "Nothing was different.")
