"""Read travellers from PBN: a ``ScoreTable`` on each board, or a game for each table."""

import re
from collections import Counter
from collections.abc import Mapping

from station.bridge import Deal, Method, Player, Side
from station.errors import InputError
from station.formats.deals.pbn import NumberedGame, numbered_games, title_of
from station.formats.deals.pbn_syntax import Game, PbnFile, Tag, parse, table
from station.formats.results import notes
from station.formats.results.draft import MOST_PLAYERS, Draft, DraftLine, refuse_event
from station.formats.results.field import Entrant
from station.formats.results.names import player, split_names
from station.formats.results.outcomes import Cells
from station.formats.text import one_line
from station.formats.values import as_date, as_integer, as_side

_Players = tuple[Player, ...]


def read_event(text: str) -> Draft:
    """Read a pairs event. Raises `InputError` for a damaged file, or for one without such travellers."""
    document = parse(text)
    _check_kind(document)
    draft = Draft(
        method=_method(document),
        title=title_of(document),
        date=as_date(document.first("date") or document.setting("HRTitleDate")),
        club=document.first("site"),
        warnings=document.warnings,
    )
    rankings = [game.tags["totalscoretable"] for game in document.games if "totalscoretable" in game.tags]
    _read_rankings(draft, rankings)
    games = list(numbered_games(document))
    draft.warnings += document.bad_deals
    by_names = _is_paired_by_names(games)
    spelt: dict[str, str] = {}
    deals_of: dict[int, dict[Deal | None, int]] = {}
    for found in games:
        if found.deal:
            draft.add_deal(found.number, found.deal)
        draft.markings.setdefault(found.number, found.markings)
        has_table = "scoretable" in found.game.tags
        if has_table or by_names or found.game.value("pairns") or found.game.value("pairew"):
            # Games that give one number two deals are compared apart, as a fouled board's results are.
            its = deals_of.setdefault(found.number, {})
            group = its.setdefault(found.deal, len(its)) if found.deal else 0
            (_read_score_table if has_table else _read_one_table)(draft, found, group, spelt)
    our_notes = [line.partition(" ")[2] for line in document.escapes if line.startswith(notes.MARK + " ")]
    notes.take_all(draft, map(notes.decode, our_notes))
    if not (draft.rows or draft.bad_lines or our_notes):
        raise InputError(
            "this PBN file holds no travellers: no board has a ScoreTable, and no games name their pairs"
        )
    return draft


def _check_kind(document: PbnFile) -> None:
    columns = " ".join({game.value("scoretable") for game in document.games}).lower()
    said = f"{document.first('competition')} {document.first('scoring')}".lower()
    if "swiss" in said:
        refuse_event("Swiss")
    if "individual" in said or ("playerid_north" in columns and "pairid_ns" not in columns):
        refuse_event("individual")
    closed_room = any(game.value("room").lower() == "closed" for game in document.games)
    in_rooms = not columns.strip() and (document.first("hometeam") or closed_room)
    if "team" in said or "bam" in said or "teamid" in columns or in_rooms:
        refuse_event("teams")
    for kind in ("rubber", "chicago"):
        if kind in said:
            refuse_event(f"{kind} bridge")


def _method(document: PbnFile) -> Method:
    scoring, columns = document.first("scoring").lower(), document.first("scoretable").lower()
    if "cross" in scoring or "ximp" in scoring:
        return Method.CROSS_IMPS
    if re.search("(?<![a-z])imp|butler", scoring) or (not scoring and "imp_ns" in columns):
        return Method.BUTLER
    return Method.MATCHPOINTS


def _read_rankings(draft: Draft, rankings: list[Tag]) -> None:
    rows = [row for ranking in rankings for _, row in table(ranking, draft.warnings) if row.get("pairid")]
    rows = list({tuple(row.items()): row for row in rows}.values())  # Every game may repeat the table.
    for row in rows:
        side = as_side(row.get("direction", ""))
        section = one_line(row.get("section", ""))
        draft.entrants.append(Entrant(one_line(row["pairid"]), section, side, _players(row)))
    ranks = sorted(as_integer(row.get("rank", "")) or 0 for row in rows)
    # In one ranking, each place is either tied with the one above or is its own position.
    if len(ranks) > 2 and ranks[0] == 1 and ranks[1] != ranks[-1]:
        single = all(rank in (position, ranks[position - 2]) for position, rank in enumerate(ranks, 1))
        draft.winners = 1 if single else None


def _players(row: Mapping[str, str]) -> _Players:
    numbers = range(1, MOST_PLAYERS + 1)
    apart = [row.get(f"name{n}", "") for n in numbers]  # Written where a name has a dash of its own.
    names = apart if any(apart) else split_names(row.get("names", ""))
    names += [""] * MOST_PLAYERS
    return tuple(filter(None, (player(names[n - 1], row.get(f"memberid{n}", "")) for n in numbers)))


def _is_paired_by_names(games: list[NumberedGame]) -> bool:
    """Whether this is a game for each table, with names and no pair numbers. Refuses a teams match."""
    if any("scoretable" in found.game.tags or found.game.value("pairns") for found in games):
        return False
    tables = Counter(found.number for found in games if _seated(found.game, "north", "south"))
    most = max(tables.values(), default=0)
    if most == 2 and any(found.game.value("scoring").upper().startswith("IMP") for found in games):
        refuse_event("teams")
    return most > 1


def _seated(game: Game, *seats: str) -> _Players:
    return tuple(filter(None, (player(game.value(seat)) for seat in seats)))


def _known_by(players: _Players, spelt: dict[str, str]) -> str:
    """Spell a pair that has no number by its names, as first `spelt`, whatever their seats and capitals."""
    names = sorted(one.name for one in players)
    return spelt.setdefault("&".join(sorted(map(str.casefold, names))), " & ".join(names))


def _read_score_table(draft: Draft, found: NumberedGame, group: int, spelt: dict[str, str]) -> None:
    given = {"section": found.game.value("section"), "group": str(group or "")}
    for line, row in table(found.game.tags["scoretable"], draft.bad_lines):
        ns, ew = (_players({"names": one_line(row.get(f"names_{side}", ""))}) for side in ("ns", "ew"))
        if "names_ns" in row and "names_ew" in row:
            row = {"pairid_ns": _known_by(ns, spelt), "pairid_ew": _known_by(ew, spelt), **row}
        _read_row(draft, given | row, f"line {line}", found.number, (ns, ew))


def _read_one_table(draft: Draft, found: NumberedGame, group: int, spelt: dict[str, str]) -> None:
    game = found.game
    ns, ew = _seated(game, "north", "south"), _seated(game, "east", "west")
    numbers = game.value("pairns"), game.value("pairew")
    row = {name: game.value(name) for name in game.tags} | {"group": str(group or "")}
    row["pairid_ns"], row["pairid_ew"] = (
        numbers if any(numbers) else (_known_by(ns, spelt), _known_by(ew, spelt))
    )
    score = " ".join(game.value("score").split()[:2])
    side = as_side(game.value("declarer").lstrip("^"))
    row["score_ew" if side is Side.EW and as_integer(score) else "score_ns"] = score
    row["result"] = _declarers_tricks(game.value("result"), side)
    _read_row(draft, row, f"line {game.line}", found.number, (ns, ew))


def _declarers_tricks(result: str, declarer: Side | None) -> str:
    """Return declarer's tricks from a result that may name a side, as in ``EW 4`` or ``NS 9 EW 4``."""
    match = re.match(r"\^?(NS|EW) ([0-9]{1,2})\b", result.upper())
    if not match or declarer is None:
        return result
    return match[2] if match[1] == declarer or int(match[2]) > 13 else str(13 - int(match[2]))


def _read_row(
    draft: Draft, row: Mapping[str, str], line: str, board: int, players: tuple[_Players, _Players]
) -> None:
    def cell(name: str) -> str:
        return one_line(row.get(name, ""))

    place = f"{line}, board {board}"
    if "pairid_ns" not in row or "pairid_ew" not in row or (as_integer(cell("multiplicity")) or 1) > 1:
        raise InputError(f"{place}: the ScoreTable counts results without saying which pairs had them")
    scores = cell("score_ns"), cell("score_ew")
    if not any(scores) and cell("percentage_ns") and cell("percentage_ew") and not cell("contract")[1:]:
        scores = (f"{cell('percentage_ns').strip('^%')}%", f"{cell('percentage_ew').strip('^%')}%")
    cells = Cells(
        contract=cell("contract"),
        declarer=cell("declarer"),
        tricks=cell("result"),
        lead=cell("lead"),
        ns_score=scores[0],
        ew_score=scores[1],
        ns_award=row.get("award_ns", ""),
        ew_award=row.get("award_ew", ""),
    )
    ns, ew, section = cell("pairid_ns"), cell("pairid_ew"), cell("section")
    draft.add_row(
        DraftLine(
            place,
            board,
            ns,
            ew,
            cells,
            section,
            table=cell("table"),
            round=cell("round"),
            copy=cell("copy"),
            group=cell("group"),
            ns_players=players[0],
            ew_players=players[1],
        )
    )
