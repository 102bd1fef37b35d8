"""The solver's process: a PBN deal comes in on each line, and `Makeable.text` goes out.

If the solver cannot be loaded, the only line out is ``!`` and the reason. This file runs as a script,
and needs nothing of the station's.
"""

import os
import queue
import sys
import threading
from collections.abc import Callable


def main() -> None:
    if sys.platform == "win32":
        os.add_dll_directory(sys.prefix)  # Has MSVCP140.dll, which the solver needs and Windows may lack.
    else:
        os.nice(10)
    # Whatever a library prints must not be taken for an answer.
    answers = os.fdopen(os.dup(1), "w", encoding="ascii", errors="replace", buffering=1)
    os.dup2(2, 1)
    try:
        solve = _load()
    except Exception as error:
        print(f"!{type(error).__name__}:", *str(error).split(), file=answers)
        return
    # Started only now: on Windows, loading a library can hang while another thread reads standard input.
    deals: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(deals,), daemon=True).start()
    while True:
        print(solve(deals.get()), file=answers)


def _listen(deals: queue.SimpleQueue[str]) -> None:
    """Pass deals on until the parent goes, and then end the process, even in the middle of a deal."""
    for line in sys.stdin:
        deals.put(line.strip())
    os._exit(0)


def _load() -> Callable[[str], str]:
    from endplay._dds import SetMaxThreads
    from endplay.dds import calc_dd_table
    from endplay.types import Deal, Denom, Player

    SetMaxThreads(1)
    strains = (Denom.clubs, Denom.diamonds, Denom.hearts, Denom.spades, Denom.nt)
    seats = (Player.north, Player.east, Player.south, Player.west)

    def solve(pbn: str) -> str:
        table = calc_dd_table(Deal(pbn))
        return "".join(f"{table[strain, seat]:x}" for seat in seats for strain in strains)

    return solve


if __name__ == "__main__":
    main()
