"""Starting a session, and choosing or changing a movement. The two share their form."""

import datetime
from typing import Literal

from fastapi import APIRouter, Request, Response
from pydantic import Field

from station.bridge import EventKind, Method
from station.errors import InputError
from station.movement import MovementKind
from station.scoring import OPTION_WORDING
from station.scoring.handicaps import HandicapSource
from station.scoring.match_wording import scoring_text
from station.store.session_facts import Described
from station.web.console import TheClub, TheConsole, TheDirector, TheSession
from station.web.forms import FormModel, Posted, Whole
from station.web.pages.draw import SwissChoiceForm
from station.web.pages.room_changes import router as room_changes_router
from station.web.pages.teams import TeamsChoiceForm
from station.web.pages.teams import router as teams_router
from station.web.replies import done, page, session_page
from station.workflows.boxes import stock
from station.workflows.boxes.ready_boxes import offer_box
from station.workflows.competitions.definition import all_competitions
from station.workflows.play import change_offers, movements, regulars, room_changes
from station.workflows.play.movement_facts import kept_still
from station.workflows.play.movements import MovementChoice
from station.workflows.play.swiss.event import swiss_of
from station.workflows.state.conditions import handicap_source

router = APIRouter()
router.include_router(room_changes_router)
router.include_router(teams_router)

_ONE_WINNER = {"one": True, "two": False, None: None}
_WINNERS = {one: word for word, one in _ONE_WINNER.items()}
_USUAL_BOARDS = 24


@router.get("/start")
def start_page(
    request: Request, club: TheClub, regular: int | None = None, event: EventKind = EventKind.PAIRS
) -> Response:
    today, usual = datetime.date.today(), regulars.regular(club, regular) if regular else None
    last = club.session(usual.last.id) if usual else None
    boxes, length = club.boxes(put_away=False), usual.choices.boards if usual else _USUAL_BOARDS
    offer, event = offer_box(club, last, length), last.kind if last else event
    return page(
        request,
        "start.html",
        today=today,
        usual=usual,
        title=usual.name if usual else f"{today:%A} {event.label}",
        event=event,
        last_swiss=swiss_of(last) if last and last.is_swiss else None,
        last_scoring=scoring_text(event, last.options) if last and event.has_matches else "",
        boxes=boxes,
        offer=offer,
        chosen_box=offer.box or (boxes[0].id if len(boxes) == 1 and not usual else None),
        length=length,
        winners=_WINNERS[usual.choices.one_winner if usual else None] or "",
        ew_from_one=bool(usual and usual.choices.ew_from_one),
        method=last.options.method if last else Method.MATCHPOINTS,
        methods=OPTION_WORDING["method"].choices,
        kinds=MovementKind,
        handicaps=handicap_source(last) if last else HandicapSource.NONE,
        competitions=[each for each in all_competitions(club) if not each.named.put_away],
    )


@router.post("/regulars/{regular_id}/retire")
def retire_regular(club: TheClub, by: TheDirector, regular_id: int) -> Response:
    regulars.retire(club, by, regular_id)
    return done("It is no longer offered. Its past sessions are kept.", go="/")


class RoomSize(FormModel):
    pairs: Whole | None = Field(None, title="The number of pairs")
    boards: Whole = Field(_USUAL_BOARDS, title="The number of boards")
    box: Whole | None = None
    winners: Literal["one", "two"] | None = None
    regular: Whole | None = None
    """Given if a new session is to be one of this regular session's."""
    session: Whole | None = None
    """Given if the movement is to replace that of one of this session's sections."""
    section: str = ""
    from_round: Whole | None = Field(None, title="The round")


@router.get("/movements")
def movements_on_offer(request: Request, club: TheClub) -> Response:
    """Render the part of the form that follows from the number of pairs."""
    try:
        suggested, own = _offers(club, RoomSize.read(request.query_params))
    except InputError as error:
        return page(request, "_choices.html", suggested=[], own=[], problem=str(error))
    return page(request, "_choices.html", suggested=suggested, own=own, problem="")


def _offers(club: TheClub, size: RoomSize) -> tuple[list[movements.MovementOffer], ...]:
    if size.pairs is None:
        raise InputError("Type the number of pairs, and the station suggests movements.")
    boxes = movements.with_copies(club, size.box) if size.box else []
    own = movements.own_movements(club, size.pairs, size.boards, boxes[0] if boxes else None)
    suggested = movements.suggestions(size.pairs, size.boards, boxes, _ONE_WINNER[size.winners])
    if (
        size.regular
        and (usual := regulars.regular(club, size.regular)).choices.one_winner is _ONE_WINNER[size.winners]
    ):
        suggested = regulars.with_usual_first(
            club, usual, suggested, size.pairs, size.boards, boxes[0] if boxes else None
        )
    if size.session is None:
        return suggested, own
    if size.from_round is None:
        raise InputError("Say from which round it changes, and the station suggests movements.")
    change = change_offers.ProposedChange(
        club.session(size.session), size.section, size.pairs, size.from_round
    )
    return change.priced(club, [change_offers.CARRY_ON, *suggested]), change.priced(club, own)


class MovementForm(RoomSize):
    recipe: str = ""
    kind: MovementKind | None = None
    tables: Whole | None = Field(None, title="The number of tables")
    boards_per_round: Whole | None = Field(None, title="The number of boards a round")
    missing: str = ""
    stationary: str = ""
    rounds: Whole | None = Field(None, title="The number of rounds")
    ew_from_one: bool = False
    agreed: str = ""

    def choice(self) -> MovementChoice:
        recipe = self.recipe
        if recipe == "custom":
            if self.kind is None or self.tables is None or self.boards_per_round is None:
                raise InputError("Give the movement's kind, its number of tables and the boards a round.")
            recipe = movements.custom_recipe(
                self.kind, self.tables, self.boards_per_round, self.pairs, self.winners == "one"
            )
        return MovementChoice(
            recipe, self.pairs, self.missing.strip(), self.stationary, self.rounds, self.ew_from_one
        )


class StartForm(MovementForm, TeamsChoiceForm, SwissChoiceForm):
    event: EventKind = EventKind.PAIRS
    match_scoring: str = Field("", max_length=40)
    title: str = Field(title="The session's name")
    date: datetime.date
    method: Method = Method.MATCHPOINTS
    predealt: bool = True
    remember: bool = False
    source: HandicapSource | None = Field(None, title="The kind of handicap")
    competition: dict[Whole, bool]

    def first_choice(self) -> MovementChoice | None:
        if self.event is EventKind.TEAMS:
            return self.teams_choice()
        return None if self.recipe == "later" or self.event.is_swiss else self.choice()


@router.post("/start")
def start(console: TheConsole, by: TheDirector, form: Posted[StartForm]) -> Response:
    club, ours = console.club, console.settings.club
    chosen = regulars.StartChoices(
        Described(title=form.title, date=form.date, club=ours.name, club_number=ours.number),
        ours.preset,
        form.method,
        form.first_choice(),
        form.boards,
        _ONE_WINNER[form.winners],
        form.box,
        form.predealt,
        form.regular,
        form.remember,
        form.event,
        form.match_scoring,
        form.swiss_choice(form.event.has_teams) if form.event.is_swiss else None,
        handicaps=form.source,
        competitions=list(form.competition),
    )
    started = regulars.start(club, by, chosen)
    session = club.session(started[0].subject)
    mixed = (
        stock.mixed_sets(club, club.box(form.box), session.board_numbers)
        if form.box and form.predealt
        else ""
    )
    next_page = "/pairs" if form.regular and session.players else "/draw?round=1" * session.is_swiss
    return done(f"The session has started. {mixed}".strip(), go=f"/evenings/{session.id}{next_page}")


@router.get("/evenings/{evening_id}/movement")
def movement_page(request: Request, session: TheSession, section: str = "") -> Response:
    section = session.section(section[:3].upper())
    schedule = session.schedules.get(section)
    return session_page(
        request,
        "movement.html",
        session,
        section=section,
        schedule=schedule,
        begun=room_changes.rounds_begun(session, section),
        still=kept_still(session, section),
        kinds=MovementKind,
    )


@router.post("/evenings/{evening_id}/movement")
def change_movement(
    club: TheClub, by: TheDirector, session: TheSession, form: Posted[MovementForm]
) -> Response:
    made = room_changes.change_movement(
        club, by, session.id, form.section, form.choice(), form.from_round or 1, agreed=form.agreed
    )
    now = club.session(session.id).movement(form.section)
    message = f"The movement is now the {now.name}." if made else "Nothing was different."
    return done(message, go=f"/evenings/{session.id}")
