"""A session's parts as the maker's classes."""

from itertools import groupby
from typing import Any

from bridgemate_dataconnector import dto
from bridgemate_dataconnector.dto import ScoringGroupDTO as Group

from station.bridge import SEATS, Board, Method, Player, Suit
from station.scoring.match_options import BoardScoring
from station.store.bridgemate_facts import BridgematesSet, RoundsSent
from station.workflows.bridgemates.mirror import Mirror
from station.workflows.bridgemates.seats import StartingSeat
from station.workflows.state.session import Session

_GROUP = 1
"""Every section is in one scoring group, as they share the deals."""
_METHODS = {
    Method.MATCHPOINTS: Group.ScoringType_Pairs,
    Method.BUTLER: Group.ScoringType_Imp2_10Percent,
    Method.CROSS_IMPS: Group.ScoringType_XImp2_Average,
}


def scoring_method(session: Session) -> int:
    if not session.kind.has_teams:
        return _METHODS[session.options.method]
    by_imps = session.options.matches.board_scoring is BoardScoring.IMPS
    return Group.ScoringType_TeamImps if by_imps else Group.ScoringType_Bam


def event(session: Session, mirror: Mirror) -> dto.InitDTO:
    """Return an event with the session's movements, and as yet no players, hands or settings."""
    sections = [dto.SectionDTO(**_section(session, mirror, sent)) for sent in mirror.movements.values()]
    group = Group(
        mirror.guid, sections=sections, scoring_group_number=_GROUP, scoring_method=mirror.scoring_method
    )
    date = session.date
    only = dto.SessionDTO([group], mirror.guid, mirror.guid, session.title, date.year, date.month, date.day)
    return dto.InitDTO(event_guid=mirror.guid, sessions=[only])


def changed_section(session: Session, mirror: Mirror, sent: RoundsSent) -> dto.SectionUpdateDTO:
    fields = _section(session, mirror, sent)
    return dto.SectionUpdateDTO(scoring_group_scoring_method=mirror.scoring_method, **fields)


def _section(session: Session, mirror: Mirror, sent: RoundsSent) -> dict[str, Any]:
    teams, within = session.kind.has_teams, (mirror.guid, sent.section)
    tables = [
        dto.TableDTO(
            *within,
            table,
            keep_bridgemates_alive=sent.more_to_come,
            rounds=[
                dto.RoundDTO(
                    *within,
                    table,
                    row.round,
                    low_board_number=row.first_board,
                    high_board_number=row.last_board,
                    pair_ns=row.ns,
                    pair_ew=row.ew,
                    team_ns=row.ns if teams else 0,
                    team_ew=row.ew if teams else 0,
                )
                for row in rows
            ],
        )
        for table, rows in groupby(sent.rounds, lambda row: row.table)
    ]
    return {
        "session_guid": mirror.guid,
        "scoring_group_number": _GROUP,
        "letters": sent.section,
        "winners": sent.winners,
        "game_type": dto.SectionDTO.GameType_Teams if teams else dto.SectionDTO.GameType_Pairs,
        "keep_bridgemates_alive": sent.more_to_come,
        "tables": tables,
    }


def player(guid: str, number: str, known: Player) -> dto.PlayerDataDTO:
    return dto.PlayerDataDTO(guid, player_number=number, **_names(known))


def seat(guid: str, at: StartingSeat, sitter: Player | None) -> dto.ParticipationDTO:
    """Seat a player by number, or by name if they have none. None empties the seat."""
    where = (guid, at[0], at[1], dto.TableDirection(at[2]), 1)
    if sitter is None:
        return dto.ParticipationDTO(*where, is_removal=True)
    if sitter.member_number:
        return dto.ParticipationDTO(*where, player_number=sitter.member_number)
    return dto.ParticipationDTO(*where, **_names(sitter))


def _names(named: Player) -> dict[str, Any]:
    first, _, last = (named.name or named.member_number).rpartition(" ")
    return {"first_name": first, "last_name": last}


def hands(guid: str, at: tuple[str, int], board: Board) -> dto.HandrecordDTO:
    holdings: dict[str, Any] = {
        f"{seat.name}_{suit.name}".lower(): "".join(c.rank for c in board.deal.hand(seat) if c.suit is suit)
        for seat in SEATS
        for suit in Suit
    }
    return dto.HandrecordDTO(guid, _GROUP, *at, **holdings)


def settings_2(guid: str, section: str, chosen: BridgematesSet) -> dto.Bridgemate2SettingsDTO:
    """Return the settings of a Bridgemate II.

    Neither model checks a lead against the hands, since a lead that does not fit may show a fouled board.
    """
    return dto.Bridgemate2SettingsDTO(
        session_guid=guid,
        section_letters=section,
        lead_card=chosen.leads,
        member_numbers=chosen.member_numbers,
        show_results=chosen.show_results,
        show_own_result=chosen.show_results,
        show_percentage=chosen.show_results,
        bm2_score_correction=chosen.players_correct,
        bm2_pi_ncode=chosen.pin,
        show_pair_numbers=True,
        autopoweroff_time=20,
        verification_time=2,
        board_order_verification=True,
        bm2_remaining_boards=True,
        bm2_next_seatings=True,
        bm2_score_recap=True,
        bm2_show_player_names=dto.Bm2ShowPlayerNamesOption.ShowInAllRounds,
    )


def settings_3(guid: str, section: str, chosen: BridgematesSet) -> dto.Bridgemate3SettingsDTO:
    results = dto.Bm3ViewResultsOption
    return dto.Bridgemate3SettingsDTO(
        session_guid=guid,
        section_letters=section,
        bm3_lead_card_entry=dto.Bm3LeadCardEntryOption(chosen.leads),
        bm3_player_number_entry=dto.Bm3PlayerRegistrationOption(chosen.member_numbers),
        bm3_view_results=results.OwnResultAndOtherResults if chosen.show_results else results.Disabled,
        bm_view_percentages=dto.Bm3ViewPercentagesOption(chosen.show_results),
        bm3_board_result_reentry=dto.Bm3ResultReentryOption(chosen.players_correct),
        bm3_pi_ncode=chosen.pin,
        bm3_screen_brightness=5,
        bm3_screen_dim_mode=2,
        bm3_next_seatings=dto.Bm3NextRoundSeatingOption.Enabled,
        bm3_score_recap=dto.Bm3ScoreRecapOption.Always,
    )
