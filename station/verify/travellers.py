"""Finds a foul from a tray's results alone.

An account says that some lines were played with the hands in one wrong layout, or with another
deal. Where the order of play is known, those lines are a run of rounds. Where it is not, or where
one round has several lines and so perhaps several trays, they may be any subset, which takes more
evidence since there are more subsets to choose from. Each line judged by itself shortlists the
accounts, and the shortlist is then weighed in full against the account that all is well.

Groups that the director has already set are taken as given. A line next to such a group needs
little evidence to join it.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from station.verify import keys
from station.verify.accounts import Extent, Foul, extent_of, shares, spans
from station.verify.evidence import UNKNOWN
from station.verify.features import Array
from station.verify.layouts import LAYOUTS, SIMPLE_LAYOUTS, Arrangement
from station.verify.trays import PlayedTray

_WORTH_A_LOOK = 0.35
_WORTH_A_LOOK_WITH_LEADS = 0.06
"""For a turn or another deal. Clean boards with leads seldom reach even this, and a scan is quick."""
_SHORTLIST = 10
"""Accounts weighed in full, for each layout."""
_HOPELESS = -9.0
"""Log odds, from lines judged by themselves, below which an account is not weighed in full."""

_RESTORED_UNSEEN = 0.1
"""How often a foul is put right without anyone telling the station."""
_FROM_THE_START = 0.05
_PAST_A_GOOD_SCAN = 1e-4


def _prior(layout: Arrangement) -> float:
    """How often a tray meets with this slip in a session. Half a turn is the easiest to make."""
    if layout.seats:
        return 0.0005 if layout.seats[0].partner is layout.seats[1] else 0.0003
    return 0.004 if layout.quarter_turns == 2 else 0.002


_SUSPECTS = np.array([*range(1, len(SIMPLE_LAYOUTS)), UNKNOWN])
_LOG_PRIOR = np.log([*map(_prior, SIMPLE_LAYOUTS[1:]), 0.008])
_ANOTHER_DEAL_MIDWAY = 0.01
"""A tray seldom changes its whole deal during play."""


@dataclass(frozen=True, slots=True)
class _Accounts:
    """Accounts that share one layout."""

    layout: int
    masks: Array
    log_prior: Array


def ruled_layouts(tray: PlayedTray) -> Array:
    """A layout for each line: the record's, or the one that best suits the group the director put it in."""
    layouts = np.zeros(len(tray.lines), dtype=int)
    choices = np.array([0, *_SUSPECTS])
    for group in set(tray.groups.tolist()) - {0}:
        support = tray.evidence.alone[tray.groups == group][:, choices].sum(0)
        layouts[tray.groups == group] = choices[(support + np.append(_LOG_PRIOR[-1], _LOG_PRIOR)).argmax()]
    return layouts


def find_foul(tray: PlayedTray, ruled: Array) -> Foul | None:
    """The likeliest foul among the lines that are in no group yet, if it is worth a look."""
    accounts = _shortlist(tray, ruled)
    if not accounts:
        return None
    masks = np.vstack([each.masks for each in accounts])
    layouts = np.concatenate([np.full(len(each.masks), each.layout) for each in accounts])
    likelihood = tray.evidence.weigh(np.vstack([ruled, np.where(masks, layouts[:, None], ruled)]))
    all_is_well, *rest = shares(likelihood + np.concatenate([[0], *(each.log_prior for each in accounts)]))
    belief = np.array(rest)

    layout = int(np.bincount(layouts, belief).argmax())
    joins = ruled == layout
    if 1 - all_is_well < _bar(tray, layout) or (
        joins.any() and belief[layouts == layout].max() <= all_is_well
    ):
        return None
    extent = _with_unplaced_lines(tray, extent_of(tray, masks[layouts == layout], belief[layouts == layout]))
    if joins.any() and extent.to_round:
        # The foul lasted at least as long as the group that these lines would join.
        last = max(extent.to_round, int(tray.rounds[joins].max()))
        extent = replace(extent, to_round=last if (tray.rounds > last).any() else None)
    return Foul(
        tray=tray,
        cause=keys.layout_cause(None if layout == UNKNOWN else LAYOUTS[layout].pockets),
        layout=layout,
        extent=extent,
        probability=float(1 - all_is_well),
        restored=extent.to_round is not None or _seen_right_since(tray, extent),
        after_ruling=bool(joins.any()),
        group=int(tray.groups[joins][0]) if joins.any() else None,
        deal=None if layout == UNKNOWN else LAYOUTS[layout].applied_to(tray.record.deal),
    )


def _bar(tray: PlayedTray, layout: int) -> float:
    with_leads = 2 * (tray.evidence.entries.lead >= 0).sum() > len(tray.lines)
    swapped = layout != UNKNOWN and LAYOUTS[layout].seats
    return _WORTH_A_LOOK_WITH_LEADS if with_leads and not swapped else _WORTH_A_LOOK


def _with_unplaced_lines(tray: PlayedTray, extent: Extent) -> Extent:
    """A line with neither a contract nor a round could be in either group."""
    unplaced = ~tray.evidence.entries.judged & (tray.rounds == 0) & ~extent.affected & (tray.groups == 0)
    return replace(extent, doubtful=extent.doubtful | unplaced)


def _seen_right_since(tray: PlayedTray, extent: Extent) -> bool:
    last = tray.rounds[extent.affected].max()
    return any(seen.after_round >= last > 0 and not seen.verdict.faulty for seen in tray.sightings)


def _shortlist(tray: PlayedTray, ruled: Array) -> list[_Accounts]:
    free = tray.groups == 0
    alone = tray.evidence.alone
    gains = (alone[:, _SUSPECTS] - alone[:, :1]) * free[:, None]
    promising = np.maximum(gains, 0).sum(0) + _LOG_PRIOR > _HOPELESS / 2
    shortlist = []
    for suspect, layout in enumerate(_SUSPECTS.tolist()):
        gain, group = gains[:, suspect], ruled == layout
        if group.any():
            masks, log_prior = _extensions(tray, gain, group)
        elif promising[suspect]:
            masks, log_prior = _fresh_fouls(tray, gain, layout)
            log_prior = log_prior + _LOG_PRIOR[suspect]
        else:
            continue
        log_prior = log_prior + _against_good_scans(tray, masks | group)
        masks = masks & free
        # One odd line is a mistyped line before it is a foul.
        enough = masks.any(1) if group.any() else (masks & tray.evidence.entries.judged).sum(1) >= 2
        promise = np.where(enough, masks @ gain + log_prior, -np.inf)
        best = np.argsort(-promise, kind="stable")[:_SHORTLIST]
        if len(best := best[promise[best] > _HOPELESS]):
            shortlist.append(_Accounts(layout, masks[best], log_prior[best]))
    return shortlist


def _fresh_fouls(tray: PlayedTray, gain: Array, layout: int) -> tuple[Array, Array]:
    """All the lines, each run of rounds and the best subsets, with their log chances given a foul."""
    lines = len(tray.lines)
    midway = (1 - _FROM_THE_START) * (_ANOTHER_DEAL_MIDWAY if layout == UNKNOWN else 1)
    unordered = _disorder(tray)
    ways = np.array([math.lgamma(size + 1) for size in range(lines + 1)])
    subsets, subset_prior = _best_subsets(gain, (ways + ways[::-1] - ways[-1])[1:])
    masks = [np.ones((1, lines), dtype=bool), subsets]
    priors = [np.log([1 - midway]), subset_prior + math.log(midway * unordered / lines)]
    if unordered < 1:
        runs, still_open = _runs(tray, gain)
        chance = np.where(
            still_open,
            (1 - _RESTORED_UNSEEN) / still_open.sum(),
            _RESTORED_UNSEEN / max(1, (~still_open).sum()),
        )
        masks.append(runs)
        priors.append(np.log(chance * midway * (1 - unordered)))
    return np.vstack(masks), np.concatenate(priors)


def _extensions(tray: PlayedTray, gain: Array, group: Array) -> tuple[Array, Array]:
    """Ways to enlarge a group, with their log odds against leaving it as it is."""
    lines = len(tray.lines)
    masks, log_prior = _best_subsets(gain, -math.log(lines) * np.arange(1, lines + 1))
    if _disorder(tray) == 1:
        return masks, log_prior
    runs, still_open = _runs(tray, gain)
    covering = runs[:, group & (tray.rounds > 0)].all(1)
    odds = np.where(still_open & (tray.rounds[group].max() < tray.rounds.max()), 2, 0.5)[covering]
    return np.vstack([masks, runs[covering]]), np.append(log_prior + math.log(_disorder(tray)), np.log(odds))


def _disorder(tray: PlayedTray) -> float:
    """The chance that the lines of a foul are not a run of the rounds as known."""
    rounds = tray.rounds[tray.rounds > 0].tolist()
    if 2 * len(rounds) <= len(tray.lines):
        return 1
    if len(set(rounds)) < 0.7 * len(rounds):
        return 0.5
    return 0.1 if tray.rounds_derived else 0.01


def _best_subsets(gain: Array, log_prior_by_size: Array) -> tuple[Array, Array]:
    """Of the subsets that hold the lines which gain most, the few sizes that promise most."""
    order = np.argsort(-gain, kind="stable")
    promise = np.where(gain[order] != 0, gain[order].cumsum() + log_prior_by_size, -np.inf)
    sizes = np.argsort(-promise)[:_SHORTLIST]
    sizes = sizes[np.isfinite(promise[sizes])]
    return (np.argsort(order) <= sizes[:, None]) & (gain != 0), log_prior_by_size[sizes]


def _runs(tray: PlayedTray, gain: Array) -> tuple[Array, Array]:
    """Each run of rounds, and whether it reaches the last. An undated line goes where it fits."""
    rounds = np.unique(tray.rounds[tray.rounds > 0])
    first, last = np.nonzero(rounds[:, None] <= rounds)
    return spans(tray, rounds[first], rounds[last]) | ((tray.rounds == 0) & (gain > 0)), last == len(
        rounds
    ) - 1


def _against_good_scans(tray: PlayedTray, masks: Array) -> Array:
    """The log penalty on accounts in which the tray was wrong just as a scan showed it right."""
    penalty = np.zeros(len(masks))
    for seen in tray.sightings:
        if not seen.verdict.faulty:
            before = (tray.rounds > 0) & (tray.rounds <= seen.after_round)
            wrong_before = masks[:, tray.rounds == tray.rounds[before].max()].all(1) if before.any() else True
            wrong_after = masks[:, ~before][:, :1].any(1) if not before.all() else False
            # A tray that is wrong on one side of the scan only may have changed just then.
            chance = _PAST_A_GOOD_SCAN if before.any() else _RESTORED_UNSEEN
            penalty += math.log(chance) * (wrong_before & wrong_after)
            penalty += math.log(_RESTORED_UNSEEN) * (before.any() & before.all() & wrong_before)
    return penalty
