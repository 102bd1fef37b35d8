"""A teams session run through the workflows."""

import datetime

from station.bridge import EventKind, Method, Pair, Side
from station.movement.teams import TeamsKind, TeamsPlan
from station.store.journal import By
from station.store.session_facts import Described
from station.workflows.play import regulars
from station.workflows.play.movements import MovementChoice
from station.workflows.play.teams_movements import teams_recipe
from tests.support.hall import Hall


def choice(kind, *sizes):
    return MovementChoice(teams_recipe(TeamsPlan(TeamsKind(kind), *sizes)))


def start_teams(club, *plan, scoring="", box=None, **more):
    described = Described(title="Monday teams", date=datetime.date(2026, 3, 2))
    chosen = regulars.StartChoices(
        described,
        "default",
        Method.MATCHPOINTS,
        choice(*plan or ("american-whist", 5, 2)),
        24,
        box=box,
        kind=EventKind.TEAMS,
        match_scoring=scoring,
        **more,
    )
    return Hall(club, session=regulars.start(club, By(), chosen)[0].subject)


def pair_of(team, side):
    return Pair(str(team), Side(side))


def totals(session):
    return {each.contestant.label: each.total for each in session.scores.matches.ranking}
