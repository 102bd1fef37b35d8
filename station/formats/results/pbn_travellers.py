"""Read travellers from PBN: a ``ScoreTable`` on each board, or a game for each table."""

import re
from collections import Counter
from collections.abc import Mapping

from station.bridge import Deal, Method, Side
from station.errors import InputError
from station.formats.deals.pbn import NumberedGame, numbered_games, title_of
from station.formats.deals.pbn_syntax import PbnFile, Tag, parse, table
from station.formats.results import notes, pbn_matches
from station.formats.results.draft import AS_A_COMPETITION, MOST_PLAYERS, Draft, refuse_event
from station.formats.results.field import Entrant
from station.formats.results.names import player, split_names
from station.formats.results.pbn_rooms import read_rooms
from station.formats.results.pbn_rows import Players, read_game, read_row, seated
from station.formats.results.pbn_sessions import session_starts
from station.formats.text import one_line
from station.formats.values import as_date, as_integer, as_side, leaving_out


def read_event(text: str) -> Draft:
    """Read an event. Raises `InputError` for a damaged file, or for one without results."""
    document = parse(text)
    _check_kind(document)
    draft = Draft(
        method=_method(document),
        title=title_of(document),
        date=as_date(document.first("date") or document.setting("HRTitleDate")),
        club=document.first("site"),
        warnings=document.warnings,
    )
    games = list(numbered_games(document))
    draft.warnings += document.bad_deals
    if starts := session_starts(document):
        draft.warnings.append(f"line {starts[0]}: another session seems to begin. If so, {AS_A_COMPETITION}")
    in_rooms = _is_in_rooms(document, games)
    contest = draft.contest = pbn_matches.contest_of(document, in_rooms=in_rooms)
    if contest and contest.kind.has_teams:
        draft.method = Method.CROSS_IMPS
    rankings = [game.tags["totalscoretable"] for game in document.games if "totalscoretable" in game.tags]
    _read_rankings(draft, rankings)
    if contest and in_rooms:
        draft.markings = {found.number: found.markings for found in reversed(games)}
        read_rooms(draft, contest, games)
    else:
        _read_travellers(draft, document, games)
    if contest:
        pbn_matches.settle(contest)
    our_notes = [line.partition(" ")[2] for line in document.escapes if line.startswith(notes.MARK + " ")]
    notes.take_all(draft, map(notes.decode, our_notes))
    if not (draft.rows or draft.bad_lines or our_notes or (contest and contest.matches)):
        raise InputError(
            "this PBN file holds no travellers: no board has a ScoreTable, and no games name their pairs"
        )
    return draft


def _read_travellers(draft: Draft, document: PbnFile, games: list[NumberedGame]) -> None:
    by_names = _most_tables_by_names(games) > 1
    spelt: dict[str, str] = {}
    about_a_board = {game.line for game in (found.game for found in games)}
    for game in document.games:
        if game.line not in about_a_board and "scoretable" in game.tags:
            _rows_of(draft, game.tags["scoretable"])
    deals_of: dict[int, dict[Deal | None, int]] = {}
    for found in games:
        if found.deal:
            draft.add_deal(found.number, found.deal, as_integer(found.game.value("round")) or 0)
        draft.markings.setdefault(found.number, found.markings)
        has_table = "scoretable" in found.game.tags
        if has_table or by_names or found.game.value("pairns") or found.game.value("pairew"):
            # Games that give one number two deals are compared apart, as a fouled board's results are.
            its = deals_of.setdefault(found.number, {})
            group = its.setdefault(found.deal, len(its)) if found.deal and not draft.contest else 0
            (_read_score_table if has_table else _read_one_table)(draft, found, group, spelt)


def _check_kind(document: PbnFile) -> None:
    columns = " ".join({game.value("scoretable") for game in document.games}).lower()
    said = f"{document.first('competition')} {document.first('scoring')}".lower()
    if "individual" in said or ("playerid_north" in columns and "pairid_ns" not in columns):
        refuse_event("individual")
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
    rows = [row for ranking in rankings for _, row in table(ranking, draft.warnings)]
    rows = list({tuple(row.items()): row for row in rows}.values())  # Every game may repeat the table.
    for row in rows:
        if draft.contest and draft.contest.kind.has_teams and row.get("teamid"):
            with leaving_out("the carry-over", f"team {row['teamid'][:30]}", draft.warnings):
                pbn_matches.take_team(draft.contest, row)
    rows = [row for row in rows if row.get("pairid")]
    for row in rows:
        side = as_side(row.get("direction", ""))
        section = one_line(row.get("section", ""))
        draft.entrants.append(Entrant(one_line(row["pairid"]), section, side, _players(row)))
    ranks = sorted(as_integer(row.get("rank", "")) or 0 for row in rows)
    # In one ranking, each place is either tied with the one above or is its own position.
    if len(ranks) > 2 and ranks[0] == 1 and ranks[1] != ranks[-1]:
        single = all(rank in (position, ranks[position - 2]) for position, rank in enumerate(ranks, 1))
        draft.winners = 1 if single else None


def _players(row: Mapping[str, str]) -> Players:
    numbers = range(1, MOST_PLAYERS + 1)
    apart = [row.get(f"name{n}", "") for n in numbers]  # Written where a name has a dash of its own.
    names = apart if any(apart) else split_names(row.get("names", ""))
    names += [""] * MOST_PLAYERS
    return tuple(filter(None, (player(names[n - 1], row.get(f"memberid{n}", "")) for n in numbers)))


def _most_tables_by_names(games: list[NumberedGame]) -> int:
    """Count the tables on the fullest board, if this is a game for each, with names and no pair numbers."""
    if any("scoretable" in found.game.tags or found.game.value("pairns") for found in games):
        return 0
    return max(Counter(found.number for found in games if seated(found.game, Side.NS)).values(), default=0)


def _is_in_rooms(document: PbnFile, games: list[NumberedGame]) -> bool:
    """Whether this is teams, with a game for each table."""
    if document.first("scoretable") or not (document.first("contract") or document.first("score")):
        return False
    if document.first("hometeam") or any(game.value("room").lower() == "closed" for game in document.games):
        return True
    said = f"{document.first('scoring')} {document.first('competition')}".upper()
    if "TEAM" in said or "BAM" in said:
        return not document.first("pairns")
    return said.startswith("IMP") and _most_tables_by_names(games) == 2


def _rows_of(draft: Draft, score_table: Tag) -> list[tuple[int, Mapping[str, str]]]:
    """Return the rows that are traveller lines, and give the draft those that are whole matches."""
    rows: list[tuple[int, Mapping[str, str]]] = []
    for line, row in table(score_table, draft.bad_lines):
        if draft.contest and pbn_matches.is_a_total(row):
            with leaving_out("the match", f"line {line}", draft.bad_lines):
                pbn_matches.take_total(draft.contest, row)
        else:
            rows.append((line, pbn_matches.between_teams(draft.contest, row) if draft.contest else row))
    return rows


def _known_by(players: Players, spelt: dict[str, str]) -> str:
    """Spell a pair that has no number by its names, as first `spelt`, whatever their seats and capitals."""
    names = sorted(one.name for one in players)
    return spelt.setdefault("&".join(sorted(map(str.casefold, names))), " & ".join(names))


def _read_score_table(draft: Draft, found: NumberedGame, group: int, spelt: dict[str, str]) -> None:
    given = {"section": found.game.value("section"), "group": str(group or "")}
    if draft.contest:
        # With matches, it is the round that tells a redealt board's deals apart.
        given = {"round": found.game.value("round"), "section": ""}
    for line, row in _rows_of(draft, found.game.tags["scoretable"]):
        ns, ew = (_players({"names": one_line(row.get(f"names_{side}", ""))}) for side in ("ns", "ew"))
        if "names_ns" in row and "names_ew" in row:
            row = {"pairid_ns": _known_by(ns, spelt), "pairid_ew": _known_by(ew, spelt), **row}
        read_row(draft, {**given, **row}, f"line {line}", found.number, (ns, ew))


def _read_one_table(draft: Draft, found: NumberedGame, group: int, spelt: dict[str, str]) -> None:
    game = found.game
    numbers = [game.value("pairns"), game.value("pairew")]
    ns, ew = numbers if any(numbers) else [_known_by(seated(game, side), spelt) for side in Side]
    read_game(draft, found, {"pairid_ns": ns, "pairid_ew": ew, "group": str(group or "")})
