"""``python -m benchmarks [NAME...]`` runs each module here that has a ``run()``, and prints its figures."""

import importlib
import pkgutil
import sys

import benchmarks
from benchmarks.report import CannotRunError


def main(names: list[str]) -> int:
    """Return 1 if a target was missed, and 2 if a name is unknown."""
    known = [module.name for module in pkgutil.iter_modules(benchmarks.__path__) if module.name[0] != "_"]
    if unknown := [name for name in names if name not in known]:
        print(f"There is no benchmark called {', '.join(unknown)}.", file=sys.stderr)
        return 2
    missed = False
    for name in names or known:
        module = importlib.import_module(f"benchmarks.{name}")
        if not hasattr(module, "run"):
            continue
        print(f"\n== {name}", flush=True)
        try:
            for figure in module.run():
                print(figure, flush=True)
                missed |= figure.met is False
        except CannotRunError as reason:
            print(f"skipped: {reason}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
