"""The verifier on whole published events that come with their deals, as they are and with faults put in.

It uses the shipped weights. These were fitted to lines of the PBN events and of the EBUScore one,
but to none of the Compscore events, which are therefore counted apart.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from benchmarks import verification_faults as faults
from benchmarks.report import Figure, proportion, shared
from benchmarks.verification import FOULS, Tally
from station.bridge import Deal, Played, Results, TravellerLine
from station.formats.results_files import read_results
from station.verify.findings import Finding, FindingKind
from station.verify.rounds import derive_rounds
from station.verify.session import verify
from station.verify.trays import by_tray
from station.weights import load_weights

_DRAWS = 4
"""Of faults for each event. One draw gives too few boards to tell 93% from 96%."""
_TARGETS = {"wrong deal: found": 0.95, "declarer on the wrong side: found": 0.95}


def events() -> Iterator[tuple[str, Results]]:
    for path in sorted(shared("events/files").iterdir()):
        results = read_results(path.read_bytes(), path.name)
        if results.boards:
            yield path.name, results


def try_event(results: Results, rng: random.Random, tally: Tally) -> None:
    clean = _findings(results)
    for board in results.travellers():
        tally["boards called fouled, as published"].append(bool(_about(clean, board, FOULS)))
    doubted = {line for each in clean if each.kind is FindingKind.WRONG_DECLARER for line in each.line_ids}
    tally["lines called a wrong declarer, as published"] += [line.id in doubted for line in results.lines]
    tally["events with more than one sure finding"].append(sum(each.sure for each in clean) > 1)

    # One tray of each board that has enough results.
    rounds = derive_rounds(results.lines)
    trays = {key[0]: [*filter(faults.is_played, lines)] for key, lines in by_tray(results.lines).items()}
    usable = [lines for lines in trays.values() if len(lines) >= 4]
    for chosen in (usable[start % 4 :: 4] for start in range(4 * _DRAWS)):
        for lines in chosen:
            lines.sort(key=lambda line: line.round or rounds.get(line) or rng.random())
        _try_turns(results, chosen, rng, tally)
        _try_declarers(results, chosen, rng, tally)
        found = _findings(
            faults.with_deals(results, {lines[0].board: Deal.shuffled(rng) for lines in chosen})
        )
        for lines in chosen:
            fouls = _about(found, lines[0].board, FOULS)
            named = any(each.kind is FindingKind.WRONG_DEAL for each in fouls)
            led = any(isinstance(line.outcome, Played) and line.outcome.lead for line in lines)
            tally["wrong deal: found"].append(named)
            tally[f"wrong deal, {'with' if led else 'no'} leads: found"].append(named)
            tally["wrong deal: some foul reported"].append(bool(fouls))

    boards = results.boards
    shifted = {number: boards.get(number + 1, boards[min(boards)]).deal for number in boards}
    for name, kind, deals in (
        ("wrong deal file", FindingKind.WRONG_DEAL_FILE, {number: Deal.shuffled(rng) for number in boards}),
        ("set shifted by one", FindingKind.SHIFTED_SET, shifted),
    ):
        tally[f"{name}: found"].append(
            bool(_about(_findings(faults.with_deals(results, deals)), None, [kind]))
        )


def _try_turns(results: Results, trays: list[list[TravellerLine]], rng: random.Random, tally: Tally) -> None:
    plan = [(lines[rng.randint(1, len(lines) - 2) :], rng.randint(1, 3)) for lines in trays]
    found = _findings(
        faults.with_lines(results, [faults.turned(line, q) for after, q in plan for line in after])
    )
    rounds = derive_rounds(results.lines)
    for lines, (after, turns) in zip(trays, plan, strict=True):
        order = {line.round or rounds.get(line) for line in lines}
        name = "turned, " + ("rounds known" if len(order) > len(lines) / 2 else "order of play unknown")
        fouls = _about(found, lines[0].board, FOULS)
        tally[f"{name}: found"].append(bool(fouls))
        exact = [each.quarter_turns == turns and after[0].id in each.line_ids for each in fouls]
        before = lines[-len(after) - 1].id
        tally[f"{name}: exact start and turn"].append(any(exact) and before not in fouls[0].line_ids)


def _try_declarers(
    results: Results, trays: list[list[TravellerLine]], rng: random.Random, tally: Tally
) -> None:
    wrong = [faults.turned(rng.choice(lines), rng.choice((1, 3))) for lines in trays]
    found = _findings(faults.with_lines(results, wrong))
    doubted = {line for each in found if each.kind is FindingKind.WRONG_DECLARER for line in each.line_ids}
    tally["declarer on the wrong side: found"] += [line.id in doubted for line in wrong]


def _findings(results: Results) -> Sequence[Finding]:
    return verify(results, load_weights()).findings


def _about(findings: Sequence[Finding], board: int | None, kinds: Sequence[FindingKind]) -> list[Finding]:
    return [each for each in findings if each.board == board and each.kind in kinds]


def run() -> Iterator[Figure]:
    tallies: dict[str, Tally] = defaultdict(lambda: defaultdict(list))
    rng = random.Random(0)
    for name, results in events():
        try_event(results, rng, tallies["unseen events" if name.startswith("compscore") else "other events"])
    for events_name, tally in sorted(tallies.items(), reverse=True):
        for name, hits in sorted(tally.items()):
            figure = Figure(f"{events_name}: {name}", proportion(sum(hits), len(hits)))
            if least := _TARGETS.get(name) if events_name == "unseen events" else None:
                figure = replace(figure, target=f"at least {least:.0%}", met=sum(hits) >= least * len(hits))
            yield figure
