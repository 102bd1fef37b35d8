"""The keys under which accepted and dismissed findings are stored.

Every spelling here is frozen: changing one would reopen findings that clubs have settled. So nothing here
calls code that words things for people, even where the two look alike today. A key stays the same as more
results arrive, and names no card.
"""

from collections.abc import Iterable
from zlib import crc32

from station.bridge import Played, Seat, TravellerLine
from station.verify.findings import FindingKind

_STRAINS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠", "NT": "NT"}


def line(kind: FindingKind, line: TravellerLine) -> str:
    """Key a finding about one line. The key changes if the line is corrected to something else."""
    entry = _entry(line.outcome) if isinstance(line.outcome, Played) else ""
    return f"{kind}:{line.board}:{line.id}:{crc32(entry.encode()) % 1000}"


def _entry(played: Played) -> str:
    contract, score = played.contract, played.ns_score
    if contract is None or played.declarer is None or played.tricks is None:
        return f"{score:+}{score}"
    bid = f"{contract.level}{_STRAINS[contract.strain]}{'x' * contract.doubling}"
    surplus = played.tricks - contract.tricks_needed
    return f"{bid} {played.declarer} {f'{surplus:+}' if surplus else '='}{score}"


def tray(name: str, board: int, section: str, copy: int) -> str:
    """Key a finding about one tray. Section A is left out, since it has no name until there is a second."""
    return f"{name}:{board}:{'' if section == 'A' else section}:{copy}"


def foul(board: int, section: str, copy: int, cause: str) -> str:
    """Key a foul. `cause` comes from `layout_cause` or `scan_cause`."""
    return f"{tray('foul', board, section, copy)}:{cause}"


def layout_cause(pockets: Iterable[Seat] | None) -> str:
    """Name a foul that results show by where the hands lay, or with None as another deal."""
    return "deal" if pockets is None else "".join(pockets)


def scan_cause(number: int) -> str:
    """Name a foul by the first of the tray's scans that showed it, counting from 1."""
    return f"scan{number}"


def whole_session(kind: FindingKind, shift: int | None) -> str:
    return f"{kind}:{shift}" if shift else str(kind)


def since_ruling(key: str, lines: Iterable[TravellerLine]) -> str:
    """Key the part of a finding that came after a ruling on it, by its first line."""
    return f"{key}:{min(each.id for each in lines)}"


def still_wrong(key: str) -> str:
    """Key the reminder to restore a board, which follows a ruling on the foul with this key."""
    return f"{key}:restore"


def meeting(kind: FindingKind, first_of_set: int, pairs: Iterable[object]) -> str:
    """Key a mishap of two pairs on one set of boards. `pairs` holds their lasting ids."""
    # Later results can change which of these two a paper line seems to be.
    name = "out_of_place" if kind in (FindingKind.WRONG_BOARDS, FindingKind.WRONG_OPPONENTS) else kind
    return f"{name}:{first_of_set}:{':'.join(sorted(map(str, pairs)))}"


def same_way(sign: str, round: int, teams: Iterable[str]) -> str:
    """Key a finding about two teams' seats in one round. Each `sign` of it is settled by itself."""
    return f"same_way:{sign}:{round}:{':'.join(sorted(teams))}"


def whole_round(kind: FindingKind, section: str, round: int) -> str:
    return f"{kind}:{section or 'A'}:round {round}"


def movement_changed(section: str) -> str:
    return f"movement_changed:{section or 'A'}"


def stray_tray(board: int, section: str, copy: int, round: int, table: int) -> str:
    return f"stray_tray:{section}:{board}:{copy}:{round}:{table}"


def by_number(kind: FindingKind, number: int) -> str:
    """Key a finding by the number of the fact, or the id of the session, that it is about."""
    return f"{kind}:{number}"


def in_box(kind: FindingKind, box: int, numbers: Iterable[int]) -> str:
    """Key a finding about some of a box's boards, or the sets that it holds."""
    return f"{kind}:({box}, [{', '.join(map(str, numbers))}])"


def twins(one_box: int, other_box: int, fingerprint: str) -> str:
    """Key two boxes that share deals, by the fingerprint of the first such deal."""
    return f"twins:({one_box}, {other_box}, '{fingerprint[:8]}')"
