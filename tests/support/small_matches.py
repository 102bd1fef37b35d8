"""Small teams events and Swisses, built from scores."""

from station.bridge import EventKind, Method, Pair, Played, Results, Side, Team, TravellerLine


def team(number):
    return Team(str(number), (Pair(str(number), Side.NS), Pair(str(number), Side.EW)))


def table(host, visitor, outcomes, first_board=1, round=1, **more):
    """The lines of one table, where the host's N-S pair meets the visitor's E-W pair. None skips a board."""
    ns, ew = team(host).pairs[0], team(visitor).pairs[1]
    return [
        TravellerLine(board, ns, ew, Played(one) if isinstance(one, int) else one, round=round, **more)
        for board, one in enumerate(outcomes, first_board)
        if one is not None
    ]


def both_tables(home, away, first, second, first_board=1, round=1):
    """A match from the N-S scores at its two tables. Home sits N-S at the first."""
    return table(home, away, first, first_board, round) + table(away, home, second, first_board, round)


def teams_event(lines, teams=2, kind=EventKind.TEAMS, **more):
    entered = tuple(team(number) for number in range(1, teams + 1))
    return Results(tuple(lines), method=Method.CROSS_IMPS, kind=kind, teams=entered, **more)
