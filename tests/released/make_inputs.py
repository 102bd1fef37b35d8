"""Write data/inputs. It runs only at commit 58c7eca."""

from dataclasses import replace

import cv2

from benchmarks import verification_faults as faults
from drivers.simulated.scenes import board_picture
from station.bridge import SEATS, Deal, Player
from station.decks import load_deck
from station.formats.deals import write_deals
from station.formats.results import write_results
from station.scoring import score
from tests.formats.test_ebuscore_movements import HOWELL
from tests.released.serving import DATA
from tests.verify import evenings as sim

out = DATA / "inputs"
results = sim.evening()
results = sim.turned(results, 1, 1, range(4, 9))
hands = [results.boards[2].deal.hand(seat) for seat in SEATS]
swapped = Deal.from_hands(dict(zip(SEATS, (hands[1], hands[0], hands[2], hands[3]), strict=True)))
results = sim.played_with(results, 2, swapped, range(3, 9))
results = sim.played_with(results, 3, sim.evening(2).boards[3].deal, range(1, 9))
one, two, three = (sim.lines_of(results, board)[2] for board in (4, 5, 6))
results = faults.with_lines(
    results,
    [
        faults.rescored(replace(one, outcome=replace(one.outcome, declarer=one.outcome.declarer.lho))),
        replace(two, outcome=replace(two.outcome, ns_score=two.outcome.ns_score + 10)),
        faults.rescored(replace(three, board=7)),
    ],
)
results = replace(results, players={one.ns: (Player("Player One"), Player("Player Two"))})
(out / "results.csv").write_bytes(write_results(results, score(results), "csv"))
(out / "deals.pbn").write_bytes(write_deals(list(results.boards.values())[:8], "pbn"))
(out / "movements.txt").write_text(f"{HOWELL}\n{HOWELL.replace('4,1,1', '3,1,1')}")
image = board_picture(results.boards[1].deal.scan().names(), load_deck(), "720p", 2).image
cv2.imwrite(str(out / "board.jpg"), cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), [cv2.IMWRITE_JPEG_QUALITY, 60])
