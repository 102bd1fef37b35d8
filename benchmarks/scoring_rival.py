"""Times the npm package bridge-scorer beside the station, on large fields.

The package scores one board at a time, in floating point, and has no awards. So the field has none, and a few
lines of ours add up its totals for its own ranking function. Reading the field is timed on neither side.
"""

import json
import math
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from benchmarks.report import CannotRunError, Figure
from benchmarks.scoring_field import BOARDS, field, seconds
from station.bridge import Method, Results, table_score
from station.scoring import ScoringOptions, score

_PACKAGE = "bridge-scorer@2.4.0"
_MINUTE = 60
_ATTEMPTS = 5
_TABLES = 5_600
_REPEATS = 5
_DRIVER = """
const scorer = require("bridge-scorer");
const boards = JSON.parse(require("fs").readFileSync(0, "utf8"));
const methods = {
  "matchpoints": [scorer.matchpoints, "matchpointsNS", "matchpointsEW"],
  "butler": [scorer.butler, "impsNS", "impsEW"],
  "cross-imps": [scorer.crossImps, "impsNS", "impsEW"],
};
const asGame = ([ns, ew, score]) => ({ns, ew, score, contract: {declaror: "N"}});
const report = {seconds: {}, best: {}};
for (const name of process.argv.slice(1)) {
  const [scoreBoard, nsKey, ewKey] = methods[name];
  const travellers = boards.map(lines => lines.map(asGame));
  const started = process.cpuUsage();
  const [ns, ew] = [0, 1].map(() => boards[0].map(() => ({score: 0})));
  for (const games of travellers) {
    scoreBoard(games);
    for (const game of games) {
      ns[game.ns - 1].score += game[nsKey].value;
      ew[game.ew - 1].score += game[ewKey].value;
    }
  }
  scorer.rank(ew);
  report.best[name] = scorer.rank(ns)[0].score;
  const used = process.cpuUsage(started);
  report.seconds[name] = (used.user + used.system) / 1e6;
}
console.log(JSON.stringify(report));
"""


@dataclass(frozen=True)
class _Run:
    tables: int
    seconds: dict[str, float]
    best: dict[str, float]
    """The N-S winner's total, by method."""

    @property
    def total(self) -> float:
        return sum(self.seconds.values())


def against_bridge_scorer() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        node = _install(Path(folder))
        yield from side_by_side(node, Path(folder))
        theirs = _largest_in_a_minute(node, Path(folder))
    results = field(theirs.tables, awards=0)
    ours = {method: seconds(results, method) for method in Method}
    cross = Method.CROSS_IMPS
    yield Figure(f"{cross}, {theirs.tables:,} tables", _beside(ours[cross], theirs.seconds[cross]))
    taken = sum(ours.values())
    name = f"all three methods, {theirs.tables:,} tables"
    yield Figure(name, _beside(taken, theirs.total), "ahead of bridge-scorer", taken < theirs.total)
    # Its Butler datum drops more scores than ours, so that method's totals cannot be compared.
    for method in (Method.MATCHPOINTS, Method.CROSS_IMPS):
        best = float(score(results, ScoringOptions(method=method)).ranking[0].total)
        measured = f"{best:.4f}, bridge-scorer {theirs.best[method]:.4f}"
        yield Figure(
            f"{method}, the winner's total", measured, "equal", math.isclose(best, theirs.best[method])
        )


def side_by_side(node: str, folder: Path) -> Iterator[Figure]:
    """Time the two methods at which it is quick, taking turns so that a busy machine slows both alike."""
    results, methods = field(_TABLES, awards=0), (Method.MATCHPOINTS, Method.BUTLER)
    runs = [
        (
            {method.value: seconds(results, method) for method in methods},
            _time(node, folder, results, methods).seconds,
        )
        for _ in range(_REPEATS)
    ]
    for method in methods:
        ours, theirs = (median(run[side][method] for run in runs) for side in (0, 1))
        name = f"{method}, {_TABLES:,} tables"
        yield Figure(name, _beside(ours, theirs), "within twice its time", ours <= 2 * theirs)


def _beside(ours: float, theirs: float) -> str:
    verdict = f"{theirs / ours:.1f} times as fast" if ours < theirs else f"{ours / theirs:.1f} times as slow"
    return f"{ours:.2f} s, bridge-scorer {theirs:.2f} s: {verdict}"


def _install(folder: Path) -> str:
    """Put the package in the folder, and return the path of node."""
    node, npm = shutil.which("node"), shutil.which("npm")
    if not node or not npm:
        raise CannotRunError("the comparison with bridge-scorer needs node and npm")
    command = [
        npm,
        "install",
        "--prefix",
        str(folder),
        "--ignore-scripts",
        "--no-audit",
        "--no-fund",
        _PACKAGE,
    ]
    try:
        subprocess.run(command, check=True, capture_output=True, timeout=180)
    except subprocess.SubprocessError:
        raise CannotRunError(f"npm could not install {_PACKAGE}") from None
    return node


def _largest_in_a_minute(node: str, folder: Path) -> _Run:
    """Its cross-IMPs grow with the square of the field, so each run tells how large the next can be."""
    tables, finished = 1_000, []
    for _ in range(_ATTEMPTS):
        run = _time(node, folder, field(tables, awards=0), list(Method))
        if run.total <= _MINUTE:
            finished.append(run)
            if run.total >= 0.8 * _MINUTE:
                break
        tables = int(round(tables * math.sqrt(0.92 * _MINUTE / run.total), -2))
    if not finished:
        raise CannotRunError("bridge-scorer finished no field in a minute")
    return max(finished, key=lambda run: run.tables)


def _time(node: str, folder: Path, results: Results, methods: Sequence[Method]) -> _Run:
    command, boards = [node, "-e", _DRIVER, *methods], _as_json(results).encode()
    printed = subprocess.check_output(command, input=boards, cwd=folder, timeout=1800)
    return _Run(len(results.lines) // BOARDS, **json.loads(printed))


def _as_json(results: Results) -> str:
    return json.dumps(
        [
            [(int(line.ns.number), int(line.ew.number), table_score(line.outcome)) for line in lines]
            for lines in results.travellers().values()
        ]
    )
