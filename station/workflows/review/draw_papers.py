"""What is printed for one round of a Swiss, once its draw is released."""

from dataclasses import replace

from station.errors import ConflictError
from station.print.draw_sheet import draw_sheet
from station.print.travellers import result_slips, travellers
from station.workflows.play.swiss.event import Swiss, swiss_of
from station.workflows.play.swiss.seats import assignments
from station.workflows.review.publications import PublicationOrder


def sheet_for(order: PublicationOrder, round: int) -> bytes:
    listed = assignments(_released(order, round), round)
    rows = [
        [row.contestant, row.names, ", ".join(row.opponents), row.seat, row.boards] for row in listed.rows
    ]
    return draw_sheet(round, listed.noun, rows, order.heading, order.paper)


def travellers_for(order: PublicationOrder, round: int) -> bytes:
    movement = _released(order, round).movement
    one_round = replace(movement, seatings=movement.in_round(round))
    if order.session.kind.has_teams:
        return result_slips(one_round, "", order.heading, order.paper)
    return travellers(one_round, "", order.heading, order.paper, order.session.markings)


def _released(order: PublicationOrder, round: int) -> Swiss:
    swiss = swiss_of(order.session)
    if not 1 <= round <= swiss.movement.drawn:
        raise ConflictError(f"No draw has been released for round {round}.")
    return swiss
