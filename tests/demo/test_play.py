import random
from statistics import mean

from station.bridge import Board, Deal, Played
from station.demo.play import play

RNG = random.Random(0)
BOARDS = [Board.standard(number, Deal.shuffled(RNG)) for number in range(1, 401)]
PLAYED = [(board, outcome) for board in BOARDS if isinstance(outcome := play(board, RNG), Played)]


def test_scores_are_those_of_the_contracts():
    assert len(PLAYED) > 380
    assert all(x.ns_score == x.expected_ns_score(board.markings.vulnerability) for board, x in PLAYED)


def test_the_stronger_side_usually_declares_and_makes():
    points = [board.deal.points(x.declarer) + board.deal.points(x.declarer.partner) for board, x in PLAYED]
    assert 22 < mean(points) < 25
    assert 0.55 < mean(x.tricks >= x.contract.tricks_needed for _, x in PLAYED) < 0.85


def test_a_few_small_leads_are_mistyped():
    wrong = [x.lead for board, x in PLAYED if board.deal.holder_of(x.lead) is not x.declarer.lho]
    assert 0 < len(wrong) < 0.08 * len(PLAYED)
    assert not any(card.points for card in wrong)


def test_a_seed_gives_the_same_result():
    assert play(BOARDS[0], random.Random(3)) == play(BOARDS[0], random.Random(3))
