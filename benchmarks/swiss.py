"""How long the draw of a large Swiss takes."""

import random
import time
from collections.abc import Iterator

from benchmarks.report import Figure
from station.movement.swiss_draw import Draw, EarlierRounds, draw_from_the_top

_ROUNDS = 8
_EVENTS = 5


def run() -> Iterator[Figure]:
    for pairs, stationary in ((200, 0), (201, 20), (200, 100)):
        events = [_last_draw(pairs, stationary, seed) for seed in range(_EVENTS)]
        slowest, rematches = max(seconds for seconds, _ in events), sum(count for _, count in events)
        yield Figure(
            f"Draw of round {_ROUNDS} for {pairs} pairs, {stationary} stationary, slowest of {_EVENTS}",
            f"{slowest:.2f} s of CPU, {rematches} rematches",
            "under 2 s",
            slowest < 2 and not rematches,
        )


def _last_draw(pairs: int, stationary: int, seed: int) -> tuple[float, int]:
    """Play a Swiss in which the better pair tends to win. Return its last draw's time and rematches."""
    chance = random.Random(seed)
    skill = {str(number): chance.gauss(0, 2) for number in range(1, pairs + 1)}
    still, vps = chance.sample(list(skill), stationary), dict.fromkeys(skill, 0)
    draws: list[Draw] = []
    for _ in range(_ROUNDS):
        start = time.process_time()
        draws.append(draw_from_the_top(sorted(vps, key=lambda pair: -vps[pair]), draws, still=still))
        seconds = time.process_time() - start
        for home, away in draws[-1].matches:
            won = min(20, max(0, round(chance.gauss(10 + skill[home] - skill[away], 5))))
            vps[home], vps[away] = vps[home] + won, vps[away] + 20 - won
        for pair in draws[-1].sit_outs:
            vps[pair] += 12
    return seconds, EarlierRounds(draws[:-1]).rematches(draws[-1].meetings)
