"""Outcomes in the Data Connector's numbers, both ways."""

from bridgemate_dataconnector.dto import ResultDTO

from station.bridge import (
    SEATS,
    Adjusted,
    Artificial,
    Card,
    Contract,
    Doubling,
    NotPlayed,
    Outcome,
    PassedOut,
    Played,
    Strain,
    Suit,
    Vulnerability,
)
from station.bridge.cards import RANKS
from station.bridge.outcome import AVERAGE, AVERAGE_MINUS, AVERAGE_PLUS
from station.errors import InputError
from station.store.bridgemate_facts import KeyedAt, KeyedResult
from station.workflows.bridgemates.mirror import Word

_SEATS = dict(enumerate(SEATS, 1))
_STRAINS = dict(enumerate(Strain, 1))
_SUITS = dict(enumerate(reversed(Suit), 1))
_RANKS = dict(enumerate(reversed(RANKS), 2))
_AVERAGES = (AVERAGE_MINUS, AVERAGE, AVERAGE_PLUS)
_WITHOUT_A_CONTRACT: dict[int, Outcome] = {
    0: PassedOut(),
    **{-1 - 3 * i - j: Adjusted(ns, ew) for i, ns in enumerate(_AVERAGES) for j, ew in enumerate(_AVERAGES)},
    -10: NotPlayed(),
}
_LEVELS = {outcome: level for level, outcome in _WITHOUT_A_CONTRACT.items()}
_NUMBERS = {value: number for table in (_SEATS, _RANKS) for number, value in table.items()}


def outcome_of(keyed: KeyedResult, vulnerability: Vulnerability) -> Outcome:
    """Raises `InputError` for numbers that are no result. A lead that is no card is left out."""
    if keyed.level in _WITHOUT_A_CONTRACT:
        return _WITHOUT_A_CONTRACT[keyed.level]
    suit, rank = _SUITS.get(keyed.lead_suit), _RANKS.get(keyed.lead_rank)
    lead = Card.parse(suit + rank) if suit and rank else None
    try:
        contract = Contract(keyed.level, _STRAINS[keyed.denomination], Doubling(keyed.stake))
        return Played.scored(contract, _SEATS[keyed.declarer], keyed.tricks, vulnerability, lead)
    except (InputError, KeyError, ValueError):
        raise InputError("what it sent is not a result") from None


def keyed_as(outcome: Outcome, ns: int, ew: int, *, switched: bool = False) -> KeyedResult | None:
    """Return an outcome for the pairs that a Bridgemate shows, or None if it has no way to hold it.

    `switched` says that they sat the other way. An award is rounded to average, or to just above or below.
    """
    match outcome:
        case Played(contract=Contract() as contract, declarer=seat, tricks=int(tricks), lead=lead) if seat:
            strain = list(Strain).index(contract.strain) + 1
            card = (4 - list(Suit).index(lead.suit), _NUMBERS[lead.rank]) if lead else (0, 0)
            stake, turned = int(contract.doubling), switched and ns != ew
            return KeyedResult(ns, ew, contract.level, strain, stake, _NUMBERS[seat], tricks, *card, turned)
        case Adjusted(Artificial() as one, Artificial() as other):
            awards = [_AVERAGES[(award.percent >= 50) + (award.percent > 50)] for award in (one, other)]
            return KeyedResult(ns, ew, _LEVELS[Adjusted(*reversed(awards) if switched else awards)])
        case PassedOut() | NotPlayed():
            return KeyedResult(ns, ew, _LEVELS[outcome])
    return None


def shows_the_seats(keyed: KeyedResult) -> bool:
    """Whether it can tell which way the pairs sat. Only a declarer does, and not if both have one number."""
    return keyed.level > 0 and keyed.ns != keyed.ew


def word_of(item: ResultDTO) -> Word:
    at = KeyedAt(item.section_letters or "", item.table_number, item.round_number, item.board_number)
    ns, ew = item.pair_north_south, item.pair_east_west
    if item.is_deleted:
        return at, None
    if item.level <= 0:
        award = _WITHOUT_A_CONTRACT.get(item.level)
        is_reversed = isinstance(award, Adjusted) and item.scoring_direction == ResultDTO.ScoringDirection_EW
        return at, (award and keyed_as(award, ns, ew, switched=is_reversed)) or KeyedResult(
            ns, ew, item.level
        )
    switched = ns != ew and item.declaring_pair == (ew if item.declarer_direction % 2 else ns)
    lead = (item.lead_card_suit, item.lead_card_rank) if item.lead_card_rank else (0, 0)
    contract = (item.level, item.denomination, item.stake)
    return at, KeyedResult(ns, ew, *contract, item.declarer_direction, item.total_tricks, *lead, switched)


def result_message(guid: str, at: KeyedAt, keyed: KeyedResult | None) -> ResultDTO:
    if keyed is None:
        return ResultDTO(guid, *at, ResultDTO.ScoringDirection_NSEW, is_deleted=True)
    return ResultDTO(
        guid,
        *at,
        ResultDTO.ScoringDirection_NSEW,
        pair_north_south=keyed.ns,
        pair_east_west=keyed.ew,
        declaring_pair=keyed.ew if (keyed.declarer in (2, 4)) != keyed.switched else keyed.ns,
        declarer_direction=keyed.declarer,
        level=keyed.level,
        denomination=keyed.denomination,
        stake=keyed.stake,
        total_tricks=keyed.tricks,
        lead_card_rank=keyed.lead_rank,
        lead_card_suit=keyed.lead_suit,
    )
