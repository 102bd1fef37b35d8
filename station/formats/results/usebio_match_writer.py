"""Write the teams and the matches of a USEBIO event, in the form in which EBUScore Teams writes them."""

from collections import defaultdict
from xml.etree.ElementTree import Element, SubElement

from station.bridge import Contestant, Pair, Side, Team
from station.formats.results.export import Export
from station.formats.results.match_notes import spelt
from station.formats.results.usebio_elements import METHODS, add, add_masterpoints, add_players, line_element
from station.formats.text import one_line
from station.scoring import BoardComparison, BoardScoring, MatchScores, ScoredLine, ScoredMatch, points_text


def methods(export: Export, matches: MatchScores) -> dict[str, object]:
    """Return the elements that say how the boards and the matches are scored."""
    options, pairwise = export.scores.options, METHODS[export.scores.options.method][0]
    if not export.results.kind.has_teams:
        board = pairwise
    elif options.matches.board_scoring is BoardScoring.IMPS:
        board = "IMPS"
    else:
        board = "PAB" if options.scale.divisor == 1 else "BAM"
    return {"BOARD_SCORING_METHOD": board, "MATCH_SCORING_METHOD": "VPS" if matches.ledger.by_vps else board}


def counts(export: Export, matches: MatchScores) -> dict[str, object]:
    """Return the elements that give the size of the event."""
    boards = max((standing.boards for standing in matches.ranking), default=0)
    if not export.results.kind.has_teams:
        return {"PAIRS": len(matches.ranking), "WINNER_TYPE": 1, "BOARDS_PLAYED": boards}
    return {
        "BOARDS_PLAYED": boards,
        "TEAM_PAIRING_AVAILABLE": "Y" if export.scores.lines else "N",
        "PAIRWISE_SCORING_METHOD": METHODS[export.scores.options.method][0],
    }


def add_matches(session: Element, export: Export, matches: MatchScores) -> None:
    """Add the contestants and the matches. A line that counts in no match stands under its board alone."""
    participants = SubElement(session, "PARTICIPANTS")
    for standing in sorted(matches.ranking, key=lambda standing: standing.contestant.order):
        element = _contestant(participants, export, standing.contestant)
        add(
            element,
            TOTAL_SCORE=points_text(standing.total),
            WINS_OR_DRAWS=standing.wins + standing.draws,
            PLACE=standing.place,
        )
        add_masterpoints(element, export.scores, standing.contestant)
        _add_members(element, export, standing.contestant)
    unwritten = {id(scored.line): scored for scored in export.scores.lines}
    for scored in matches.matches:
        element = _match(session, export, matches, scored)
        for board in (board for board in scored.boards if board.lines):
            _board(element, export, scored, board, [unwritten.pop(id(line)) for line in board.lines])
    strays: defaultdict[int, list[ScoredLine]] = defaultdict(list)
    for each in unwritten.values():
        strays[each.line.board].append(each)
    for number, traveller in sorted(strays.items()):
        add(element := SubElement(session, "BOARD"), BOARD_NUMBER=number)
        element.extend(line_element(export, each) for each in traveller)


def _contestant(participants: Element, export: Export, one: Contestant) -> Element:
    if isinstance(one, Team):
        return SubElement(participants, "TEAM", TEAM_ID=one_line(one.number), TEAM_NAME=one_line(one.name))
    add(element := SubElement(participants, "PAIR"), PAIR_NUMBER=export.spellings[one])
    return element


def _add_members(element: Element, export: Export, one: Contestant) -> None:
    if isinstance(one, Pair):
        add_players(element, export.players(one))
        return
    add_players(element, one.others)
    for pair in one.pairs:
        listed, standing = SubElement(element, "PAIR"), export.standings.get(pair)
        add(listed, PAIR_NUMBER=export.spellings[pair], BOARDS_PLAYED=standing.boards if standing else 0)
        add(listed, PAIR_IMPS=standing and points_text(standing.total))
        add_players(listed, export.players(pair))


def _match(session: Element, export: Export, matches: MatchScores, scored: ScoredMatch) -> Element:
    match, element = scored.match, SubElement(session, "MATCH")
    home, away = (spelt(one, export.spellings) for one in match.contestants)
    worth = [points_text(matches.ledger.worth(side)) * scored.started for side in (scored.home, scored.away)]
    add(element, ROUND_NUMBER=match.round or None)
    if not export.results.kind.has_teams:
        add(element, NS_PAIR_NUMBER=home, EW_PAIR_NUMBER=away, NS_SCORE=worth[0], EW_SCORE=worth[1])
        return element
    add(
        element,
        TEAM=home,
        OPPOSING_TEAM=away,
        START_BOARD_NUMBER=min(match.boards, default=None),
        END_BOARD_NUMBER=max(match.boards, default=None),
        TEAM_SCORE=worth[0],
        OPPOSING_TEAM_SCORE=worth[1],
    )
    return element


def _board(
    parent: Element, export: Export, scored: ScoredMatch, board: BoardComparison, lines: list[ScoredLine]
) -> None:
    add(element := SubElement(parent, "BOARD"), BOARD_NUMBER=board.board)
    if not isinstance(home := scored.match.home, Team):
        element.extend(line_element(export, each) for each in lines)
        return
    if board.top is None:
        add(element, IMPS=points_text(board.home))
    else:
        add(element, TEAM_POINTS=points_text(board.home), OPPOSING_TEAM_POINTS=points_text(board.away))
    element.extend(
        line_element(export, each, Side.NS if each.line.ns in home.pairs else Side.EW) for each in lines
    )
