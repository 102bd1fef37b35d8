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
from station.verify.accounts import Assessment, Extent, Foul, extent_of, shares, spans
from station.verify.evidence import UNKNOWN
from station.verify.features import Array
from station.verify.layouts import LAYOUTS, SIMPLE_LAYOUTS, TURNS, PocketOrder
from station.verify.trays import PlayedTray, TrayLook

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


def prior(layout: PocketOrder) -> float:
    """Return how often a tray meets with this slip in a session. Half a turn is the easiest to make."""
    if layout.seats:
        return 0.0005 if layout.seats[0].partner is layout.seats[1] else 0.0003
    return 0.004 if layout.quarter_turns == 2 else 0.002


_SUSPECTS = np.array([*range(1, len(SIMPLE_LAYOUTS)), UNKNOWN])
_LOG_PRIOR = np.log([*map(prior, SIMPLE_LAYOUTS[1:]), 0.008])
_TURNS = [LAYOUTS.index(turn) for turn in TURNS]
_OR_ANOTHER_DEAL = 0.1
"""From this chance of another deal, a traveller that seems turned throughout is reported as that.

Withdrawing a hand record does less harm than publishing a false one.
"""
_ANOTHER_DEAL_MIDWAY = 0.01
"""A tray seldom changes its whole deal during play."""


@dataclass(frozen=True, slots=True)
class _Accounts:
    """Accounts that share one layout."""

    layout: int
    masks: Array
    log_prior: Array


def ruled_layouts(tray: PlayedTray) -> Array:
    """Return each line's layout: the record's, or the one that best suits its scoring group."""
    layouts = np.zeros(len(tray.lines), dtype=int)
    choices = np.array([0, *_SUSPECTS])
    for group in set(tray.groups.tolist()) - {0}:
        support = tray.evidence.alone[tray.groups == group][:, choices].sum(0)
        layouts[tray.groups == group] = choices[(support + np.append(_LOG_PRIOR[-1], _LOG_PRIOR)).argmax()]
    return layouts


def assess_traveller(tray: PlayedTray) -> Assessment:
    """Find the likeliest foul among the lines that are in no scoring group yet, if it is worth a look."""
    ruled = ruled_layouts(tray)
    accounts = _shortlist(tray, ruled)
    if not accounts:
        return Assessment(_still_wrong(tray, ruled), ruled, np.zeros(len(ruled)))
    masks = np.vstack([each.masks for each in accounts])
    layouts = np.concatenate([np.full(len(each.masks), each.layout) for each in accounts])
    stories = np.vstack([ruled, np.where(masks, layouts[:, None], ruled)])
    belief = shares(tray.evidence.weigh(stories) + np.concatenate([[0], *(a.log_prior for a in accounts)]))

    foul = _likeliest_foul(tray, ruled, masks, layouts, belief[1:])
    # Under a foul that is only an outside chance, an odd line is still queried by itself.
    likely = np.where(foul.extent.affected, foul.layout, ruled) if foul and foul.probability >= 0.5 else ruled
    return Assessment((foul,) if foul else _still_wrong(tray, ruled), likely, belief @ (stories != likely))


def _likeliest_foul(
    tray: PlayedTray, ruled: Array, masks: Array, layouts: Array, belief: Array
) -> Foul | None:
    """Sum up the accounts of a foul. What `belief` lacks of 1 is the chance that all is well."""
    probability, layout = min(1.0, float(belief.sum())), int(np.bincount(layouts, belief).argmax())
    turned_throughout = (
        layout in _TURNS and masks[layouts == layout][belief[layouts == layout].argmax()].all()
    )
    if (
        turned_throughout
        and not tray.still_due
        and belief[layouts == UNKNOWN].sum() >= _OR_ANOTHER_DEAL * probability
    ):
        layout = UNKNOWN
    joins, chosen = ruled == layout, layouts == layout
    if probability < _bar(tray, layout) or (joins.any() and belief[chosen].max() <= 1 - probability):
        return None
    extent = _with_unplaced_lines(tray, extent_of(tray, masks[chosen], belief[chosen]))
    if joins.any() and extent.to_round:
        # The foul lasted at least as long as the group that these lines would join.
        last = max(extent.to_round, int(tray.rounds[joins].max()))
        extent = replace(extent, to_round=last if (tray.rounds > last).any() else None)
    restored = extent.to_round is not None or _seen_right_since(tray, extent.affected | joins, layout)
    return _foul(tray, layout, extent, probability, restored=restored, joins=joins)


def _still_wrong(tray: PlayedTray, ruled: Array) -> tuple[Foul, ...]:
    """Return the foul that was ruled on, with no lines, if the next table would play the tray unrestored."""
    layout = int(ruled[-1]) if tray.still_due and tray.lines else 0
    joins, nothing = ruled == layout, np.zeros(len(ruled), dtype=bool)
    if not layout or _seen_right_since(tray, joins, layout):
        return ()
    return (_foul(tray, layout, Extent(nothing, nothing), 1.0, restored=False, joins=joins),)


def _foul(
    tray: PlayedTray, layout: int, extent: Extent, probability: float, *, restored: bool, joins: Array
) -> Foul:
    return Foul(
        tray=tray,
        cause=keys.layout_cause(None if layout == UNKNOWN else LAYOUTS[layout].pockets),
        layout=layout,
        extent=extent,
        probability=probability,
        restored=restored,
        after_ruling=bool(joins.any()),
        group=int(tray.groups[joins][0]) if joins.any() else None,
        deal=None if layout == UNKNOWN else LAYOUTS[layout].applied_to(tray.record.deal),
    )


def _bar(tray: PlayedTray, layout: int) -> float:
    """Return the probability from which a foul is reported."""
    with_leads = 2 * (tray.evidence.entries.lead >= 0).sum() > len(tray.lines)
    swapped = layout != UNKNOWN and LAYOUTS[layout].seats
    return _WORTH_A_LOOK_WITH_LEADS if with_leads and not swapped else _WORTH_A_LOOK


def _with_unplaced_lines(tray: PlayedTray, extent: Extent) -> Extent:
    """Mark as doubtful the lines with neither a contract nor a round, which could be in either group."""
    unplaced = ~tray.evidence.entries.judged & (tray.rounds == 0) & ~extent.affected & (tray.groups == 0)
    return replace(extent, doubtful=extent.doubtful | unplaced)


def _good_looks(tray: PlayedTray, layout: int) -> list[TrayLook]:
    """Return the scans, of the whole board or part of it, that show no fault and rule this layout out."""
    return [
        look
        for look in tray.looks
        if not look.verdict.faulty
        if (look.verdict.tells_turns if layout == UNKNOWN else LAYOUTS[layout] not in look.verdict.possible)
    ]


def _seen_right_since(tray: PlayedTray, lines: Array, layout: int) -> bool:
    return any(look.after_round >= tray.rounds[lines].max() > 0 for look in _good_looks(tray, layout))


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
        log_prior = log_prior + _against_good_scans(tray, masks | group, layout)
        masks = masks & free
        # One odd line is a mistyped line before it is a foul.
        enough = masks.any(1) if group.any() else (masks & tray.evidence.entries.judged).sum(1) >= 2
        promise = np.where(enough, masks @ gain + log_prior, -np.inf)
        best = np.argsort(-promise, kind="stable")[:_SHORTLIST]
        if len(best := best[promise[best] > _HOPELESS]):
            shortlist.append(_Accounts(layout, masks[best], log_prior[best]))
    return shortlist


def _fresh_fouls(tray: PlayedTray, gain: Array, layout: int) -> tuple[Array, Array]:
    """Return masks for all the lines, each run of rounds and the best subsets, with their log priors."""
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
    """Return the ways to enlarge a group, with their log odds against leaving it as it is."""
    lines = len(tray.lines)
    masks, log_prior = _best_subsets(gain, -math.log(lines) * np.arange(1, lines + 1))
    if _disorder(tray) == 1:
        return masks, log_prior
    runs, still_open = _runs(tray, gain)
    covering = runs[:, group & (tray.rounds > 0)].all(1)
    odds = np.where(still_open & (tray.rounds[group].max() < tray.rounds.max()), 2, 0.5)[covering]
    return np.vstack([masks, runs[covering]]), np.append(log_prior + math.log(_disorder(tray)), np.log(odds))


def _disorder(tray: PlayedTray) -> float:
    """Return the chance that a foul's lines are not a run of the known rounds."""
    rounds = tray.rounds[tray.rounds > 0].tolist()
    if 2 * len(rounds) <= len(tray.lines):
        return 1
    if len(set(rounds)) < 0.7 * len(rounds):
        return 0.5
    return 0.1 if tray.rounds_derived else 0.01


def _best_subsets(gain: Array, log_prior_by_size: Array) -> tuple[Array, Array]:
    """Return the most promising subsets of the lines that gain most, with their log priors."""
    order = np.argsort(-gain, kind="stable")
    promise = np.where(gain[order] != 0, gain[order].cumsum() + log_prior_by_size, -np.inf)
    sizes = np.argsort(-promise)[:_SHORTLIST]
    sizes = sizes[np.isfinite(promise[sizes])]
    return (np.argsort(order) <= sizes[:, None]) & (gain != 0), log_prior_by_size[sizes]


def _runs(tray: PlayedTray, gain: Array) -> tuple[Array, Array]:
    """Return each run of rounds, and whether it reaches the last. An undated line goes where it fits."""
    rounds = np.unique(tray.rounds[tray.rounds > 0])
    first, last = np.nonzero(rounds[:, None] <= rounds)
    return spans(tray, rounds[first], rounds[last]) | ((tray.rounds == 0) & (gain > 0)), last == len(
        rounds
    ) - 1


def _against_good_scans(tray: PlayedTray, masks: Array, layout: int) -> Array:
    """Return the log penalty on accounts in which the tray was wrong just when a scan showed it right."""
    penalty = np.zeros(len(masks))
    for look in _good_looks(tray, layout):
        before = (tray.rounds > 0) & (tray.rounds <= look.after_round)
        wrong_before = masks[:, tray.rounds == tray.rounds[before].max()].all(1) if before.any() else True
        wrong_after = masks[:, ~before][:, :1].any(1) if not before.all() else False
        # A tray that is wrong on one side of the scan only may have changed just then.
        chance = _PAST_A_GOOD_SCAN if before.any() else _RESTORED_UNSEEN
        penalty += math.log(chance) * (wrong_before & wrong_after)
        penalty += math.log(_RESTORED_UNSEEN) * (before.any() & before.all() & wrong_before)
    return penalty
