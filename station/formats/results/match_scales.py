"""Work out how another program turned its matches into victory points, since no format says.

The printed figures are evidence of the scale, and then every match is recomputed on it. A printed figure
stands only where nothing can be recomputed: a match without its IMPs, or with a table missing.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from station.bridge import Contestant, Match, Results
from station.formats.results.match_draft import Figures, MatchDraft
from station.scoring import ScoredMatch, ScoringOptions, points_text, score
from station.scoring.display import counted
from station.scoring.matches.problems import about_match
from station.scoring.matches.scored import vp_table
from station.scoring.victory_points import NO_VPS, VP_SCALES

_LENGTHS = (*range(4, 33), 3, 2, 1, 36, 40, 48, 56, 60, 64)
"""Those tried where a file does not say how long its matches were."""
_MOST_WEIGHED = 200
_CONVINCING = Fraction(4, 5)
_LEAST_FOR_A_TABLE = 6

_Evidence = Sequence[tuple[ScoredMatch, Figures]]


def with_its_scale(
    results: Results, options: ScoringOptions, draft: MatchDraft
) -> tuple[Results, ScoringOptions]:
    """Return the results with each match's length and size settled, and the options with the file's scale."""
    printed = draft.printed
    if len(results.teams) == 2 and not printed and "vps" not in draft.options:
        return results, _on(NO_VPS, options)  # A head-to-head is won on IMPs.
    shapes = _shapes(results.matches, printed)
    results = replace(results, matches=tuple(shapes[match] for match in results.matches))
    printed = {shapes[match]: figures for match, figures in printed.items() if match in shapes}
    if not printed or options.matches.vps == NO_VPS:
        return results, options
    weighed = _scored(results, _on(NO_VPS, options))
    evidence = [(each, printed[each.match]) for each in weighed if each.match in printed and each.complete]
    scale, length = _likeliest(evidence[:_MOST_WEIGHED], options.matches.vps)
    options = _on(scale, options)
    sized = {match: _at_length(match, length) for match in results.matches}
    results = replace(results, matches=tuple(sized[match] for match in results.matches))
    printed = {sized[match]: figures for match, figures in printed.items()}
    results = _beside_the_printed(results, options, printed) if scale != NO_VPS else results
    if scale not in VP_SCALES:
        said = f"the file's victory points follow no named scale, so its own table is worked out: {scale}"
        results = replace(results, warnings=(*results.warnings, said))
    return results, options


def saying_what_is_missing(results: Results) -> Results:
    """Warn if the ranking must rest on totals, since the file lacks the boards behind them."""
    totals = sum(bool(match.points or match.vps) for match in results.matches)
    if results.lines or not (totals or results.carry_overs):
        return results
    held = f"the totals of {counted(totals, 'match', 'matches')}" if totals else "each contestant's total"
    said = f"the file holds only {held} and no board results, so the ranking is worked out from those"
    return replace(results, warnings=(said, *results.warnings))


def _on(scale: str, options: ScoringOptions) -> ScoringOptions:
    return replace(options, matches=replace(options.matches, vps=scale))


def _scored(results: Results, options: ScoringOptions) -> Sequence[ScoredMatch]:
    scores = score(results, options).matches
    return scores.matches if scores else ()


def _shapes(matches: Sequence[Match], printed: Mapping[Match, Figures]) -> dict[Match, Match]:
    """Mark the triangles, and the matches that a contestant plays two of for half the points each."""
    opponents: defaultdict[tuple[int, Contestant], set[Contestant]] = defaultdict(set)
    for match in matches:
        for one in match.contestants:
            opponents[match.round, one].add(match.opponent_of(one))
    shared = Counter(map(sum, printed.values()))
    usual = max(shared, key=lambda total: (shared[total] > 3, shared[total], total), default=0)

    def shaped(match: Match) -> Match:
        home, away = (opponents[match.round, one] for one in match.contestants)
        triangle = bool(match.round) and len(home) == len(away) == 2 and bool(home & away)
        two_at_once = max(len(home), len(away)) == 2
        half = two_at_once and match in printed and 0 < 2 * sum(printed[match]) in (usual, 20)
        return replace(match, triangle=triangle, half=half)

    return {match: shaped(match) for match in matches}


def _at_length(match: Match, length: int) -> Match:
    if match.boards or match.length:
        return match
    return replace(match, length=length // 2 if match.half else length)


def _likeliest(evidence: _Evidence, default: str) -> tuple[str, int]:
    """Return the scale that explains most of the printed figures, and the unmeasured matches' length."""
    if not evidence:
        return default, 0
    unmeasured = any(not (each.match.boards or each.match.length) for each, _ in evidence)
    best, most = (default, 0), 0
    for scale in dict.fromkeys((default, *VP_SCALES)):
        for length in _LENGTHS if unmeasured and scale != NO_VPS else (0,):
            explained = sum(_explains(scale, length, each, figures) for each, figures in evidence)
            if explained == len(evidence):
                return scale, length
            if explained > most:
                best, most = (scale, length), explained
    if most < _CONVINCING * len(evidence) and (own := _own_table(evidence)):
        return own, best[1]
    return best if 2 * most >= len(evidence) else (default, 0)


def _explains(scale: str, length: int, scored: ScoredMatch, figures: Figures) -> bool:
    sides = scored.home, scored.away
    if scale == NO_VPS:
        return figures in (tuple(side.points for side in sides), tuple(side.net for side in sides))
    table = vp_table(_at_length(scored.match, length), scale, by_percentage=not scored.at_imps)
    return table is not None and figures == tuple(table.vps(side.margin) for side in sides)


def _own_table(evidence: _Evidence) -> str:
    """Write the table of margins that the figures follow, or return "" if they follow none."""
    whole = [(each, figures) for each, figures in evidence if each.at_imps and not each.match.half]
    seen = sorted((abs(each.home.margin), _winner_first(each, figures)) for each, figures in whole)
    rising = _longest_rising(seen)
    if len(rising) < _LEAST_FOR_A_TABLE or len(rising) < _CONVINCING * len(evidence):
        return ""
    level = sum(rising[0][1], Fraction()) / 2
    awards = {Fraction(): (level, level), **dict(rising)}
    tops = {award: margin for margin, award in awards.items()}
    if len(tops) < 2 or not all(
        0 <= figure < 1000 for band in tops.items() for figure in (*band[0], band[1])
    ):
        return ""
    bands = sorted(tops.items(), key=lambda band: band[1])
    return ",".join(f"{top}:{points_text(won)}-{points_text(lost)}" for (won, lost), top in bands)


def _winner_first(scored: ScoredMatch, figures: Figures) -> Figures:
    return figures if scored.home.margin >= 0 else (figures[1], figures[0])


def _longest_rising(seen: Sequence[tuple[Fraction, Figures]]) -> list[tuple[Fraction, Figures]]:
    """Keep the most matches in which a wider margin never earns a smaller lead. The rest had penalties."""
    runs: list[list[tuple[Fraction, Figures]]] = []
    leads: list[Fraction] = []
    for margin, (won, lost) in seen:
        place = bisect_right(leads, won - lost)
        run = [*(runs[place - 1] if place else ()), (margin, (won, lost))]
        runs[place : place + 1], leads[place : place + 1] = [run], [won - lost]
    return runs[-1] if runs else []


def _beside_the_printed(
    results: Results, options: ScoringOptions, printed: Mapping[Match, Figures]
) -> Results:
    """Keep the printed figures that cannot be recomputed, and warn of those that come out otherwise."""
    kept: dict[Match, Figures] = {}
    warnings = list(results.warnings)
    for each, figures in _differing(_scored(results, options), printed):
        if each.complete and each.vps_home is not None and any(each.match.points or each.boards):
            theirs, ours = (
                " to ".join(map(points_text, vps)) for vps in (figures, (each.vps_home, each.vps_away))
            )
            warnings.append(
                about_match(each.match, f"the file gives {theirs} victory points, and the scale {ours}")
            )
        else:
            kept[each.match] = figures
            if results.lines and not any(board.lines for board in each.boards):
                warnings.append(about_match(each.match, "the file has no board of it, so its total stands"))
    matches = tuple(replace(match, vps=kept.get(match, match.vps)) for match in results.matches)
    return replace(results, matches=matches, warnings=tuple(warnings))


def _differing(
    scored: Sequence[ScoredMatch], printed: Mapping[Match, Figures]
) -> Iterator[tuple[ScoredMatch, Figures]]:
    for each in scored:
        if (figures := printed.get(each.match)) and figures != (each.vps_home, each.vps_away):
            yield each, figures
