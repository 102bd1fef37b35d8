"""Teams and Swiss files as other programs write them, built from scores."""

from station.formats.results_files import read_with_options
from station.scoring import score
from tests.support.access_files import access_file


def tags(**cells):
    return "".join(f"<{tag}>{text}</{tag}>" for tag, text in cells.items())


def usebio(*body, kind="TEAMS", **about):
    return f'<USEBIO><EVENT EVENT_TYPE="{kind}">{tags(**about)}{"".join(body)}</EVENT></USEBIO>'.encode()


def usebio_match(home, away, *boards, round=1, first=1, pairs="{}-1-2 {}-3-4", **cells):
    """Each board is the two N-S scores, home's first. None is a table that is missing."""
    ns, ew = pairs.split()
    tables = [("NS", home, away), ("EW", away, home)]
    written = "".join(
        f"<BOARD>{tags(BOARD_NUMBER=number)}"
        + "".join(
            tags(
                TRAVELLER_LINE=tags(
                    DIRECTION=direction,
                    NS_PAIR_NUMBER=ns.format(hosts).strip("_"),
                    EW_PAIR_NUMBER=ew.format(visitors).strip("_"),
                    SCORE=ns_score,
                )
            )
            for (direction, hosts, visitors), ns_score in zip(tables, scores, strict=True)
            if ns_score is not None
        )
        + "</BOARD>"
        for number, scores in enumerate(boards, first)
    )
    return tags(MATCH=tags(ROUND_NUMBER=round, TEAM=home, OPPOSING_TEAM=away, **cells) + written)


def game(board, room, ns_score, players="", **more):
    """A PBN game. `players` are a letter each, for North, South, East and West."""
    seats = dict(zip(("North", "South", "East", "West"), players, strict=False))
    its = {"Board": board, "Room": room, **seats, "Score": f"NS {ns_score}", **more}
    return "".join(f'[{tag} "{value}"]\n' for tag, value in its.items() if value != "") + "\n"


def pbn(*games):
    return "".join(games).encode()


def scored(data, *choices):
    """Read a file, and return its results and its scored matches."""
    results, options = read_with_options(data, "teams", *choices)
    return results, score(results, options).matches


def meetings(matches):
    return [
        (each.match.round, each.match.home.label, each.match.away.label, each.points_home, each.points_away)
        for each in matches.matches
    ]


def totals(matches):
    return {row.contestant.label: row.total for row in matches.ranking}


def bws(sittings, scoring):
    """A Bridgemate file.

    A sitting is a section, table, round, two pairs, the first of two boards, and what North made on it.
    """
    plan, entries = [], []
    for section, table, round, ns, ew, first, contract in sittings:
        at = {"Section": section, "Table": table, "Round": round}
        plan.append({**at, "NSPair": ns, "EWPair": ew, "LowBoard": first, "HighBoard": first + 1})
        result = {"NS/EW": "N", "Contract": contract, "Result": "="}
        entries.append({"ID": len(plan), **at, "Board": first, "PairNS": ns, "PairEW": ew, **result})
    sections = [
        {"ID": n, "Letter": "AB"[n - 1], "ScoringType": scoring} for n in sorted({s[0] for s in sittings})
    ]
    return access_file({"Section": sections, "RoundData": plan, "ReceivedData": entries})
