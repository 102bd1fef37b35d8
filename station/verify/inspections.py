"""Finds fouls from scans, which are hard evidence.

Scans in a row that show the same fault are one foul. It began after the scan before them and
ended by the scan after them, and within those bounds the travellers say when. Cards that changed
hands show in a traveller only if one of them was led. A scan of one hand shows that hands have moved,
and the results then say how the other three lie.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from station.bridge import SEATS
from station.verify import keys
from station.verify.accounts import Assessment, Extent, Foul, extent_of, first_rounds, shares, spans
from station.verify.evidence import UNKNOWN
from station.verify.features import Array
from station.verify.layouts import LAYOUTS, SIMPLE_LAYOUTS
from station.verify.scans import Verdict, VerdictKind, compare, taken_as
from station.verify.travellers import prior, ruled_layouts
from station.verify.trays import PlayedTray, TrayLook

_LEAD_ODDS = 40
"""How much likelier a card is to be entered as the lead if the leader holds it."""
_RESTORED_UNSEEN = 0.05
_MISCOUNT_PLAYED = 0.1
"""Players count their cards, so a table seldom plays on with 14 and 12."""
_TELLING = 0.55
"""The belief that one account must win before the travellers are said to have named it."""
_CERTAIN = 0.85


@dataclass(frozen=True, slots=True)
class _Spell:
    """One fault as scans show it. The numbers are the rounds after which the scans were made."""

    number: int
    """The `TrayLook.number` of its first scan."""
    last_number: int
    sighting: TrayLook
    """The scan of it that saw most cards."""
    before: int | None
    """The last scan without the fault before it, if any."""
    first: int
    last: int
    after: int | None
    """The first scan without the fault after it, if any."""


def assess_scans(tray: PlayedTray) -> Assessment | None:
    """Assess a tray by the faults that scans show. Return None if none is left to rule on or to restore."""
    spells = (_with_layout(tray, spell) for spell in _spells(tray.sightings))
    fouls = tuple(foul for spell in spells if (foul := _foul(tray, _narrowed(tray, spell))))
    if not fouls:
        return None
    layouts, doubt = ruled_layouts(tray), np.zeros(len(tray.lines))
    for foul in fouls:
        layouts = np.where(foul.extent.affected, foul.layout, layouts)
        doubt = np.where(foul.extent.doubtful & (foul.layout != 0), 0.5, doubt)
    return Assessment(fouls, layouts, doubt)


def _spells(sightings: Sequence[TrayLook]) -> Iterator[_Spell]:
    start = 0
    for end, sighting in enumerate(sightings, 1):
        following = sightings[end] if end < len(sightings) else None
        if following and _same_state(sighting, following):
            continue
        if sighting.verdict.faulty:
            yield _Spell(
                number=sightings[start].number,
                last_number=sighting.number,
                sighting=min(sightings[start:end], key=lambda each: len(each.scan.missing)),
                before=sightings[start - 1].after_round if start else None,
                first=sightings[start].after_round,
                last=sighting.after_round,
                after=following.after_round if following else None,
            )
        start = end


def _with_layout(tray: PlayedTray, spell: _Spell) -> _Spell:
    """Choose by the results among the simple layouts that a scan of too few hands leaves possible."""
    verdict = spell.sighting.verdict
    if verdict.kind is not VerdictKind.REARRANGED or not verdict.tells_turns:
        return spell
    scan, deal = spell.sighting.scan, tray.record.deal
    options = [layout for layout in SIMPLE_LAYOUTS if not compare(scan, layout.applied_to(deal)).faulty]
    if not options:
        return spell
    masks, log_prior = _accounts(tray, spell)
    odds = [
        math.log(prior(layout))
        + np.logaddexp.reduce(tray.evidence.weigh(masks * LAYOUTS.index(layout)) + log_prior)
        for layout in options
    ]
    likeliest = taken_as(verdict, options[int(np.argmax(odds))])
    return replace(spell, sighting=replace(spell.sighting, verdict=likeliest))


def _narrowed(tray: PlayedTray, spell: _Spell) -> _Spell:
    """Bound a spell of moved hands also by the scans of part of the board that rule its layout out."""
    verdict = spell.sighting.verdict
    if verdict.strays or verdict.kind is VerdictKind.OTHER_DEAL:
        return spell
    for look in tray.looks:
        if look.verdict.kind is VerdictKind.INCOMPLETE and verdict.layout not in look.verdict.possible:
            if look.number < spell.number:
                spell = replace(spell, before=max(look.after_round, spell.before or 0))
            elif look.number > spell.last_number and (spell.after is None or look.after_round < spell.after):
                spell = replace(spell, after=look.after_round)
    return spell


def _same_state(one: TrayLook, other: TrayLook) -> bool:
    """Whether two scans agree on every card that both saw."""
    unseen = {*one.scan.missing, *other.scan.missing}
    return one.verdict.faulty == other.verdict.faulty and all(
        [card for card in one.scan.hand(seat) if card not in unseen]
        == [card for card in other.scan.hand(seat) if card not in unseen]
        for seat in SEATS
    )


def _foul(tray: PlayedTray, spell: _Spell) -> Foul | None:
    scan, verdict = spell.sighting.scan, spell.sighting.verdict
    layout = UNKNOWN if verdict.kind is VerdictKind.OTHER_DEAL else LAYOUTS.index(verdict.layout)
    extent = _extent(tray, spell, layout)

    in_reach = (tray.rounds == 0) | spans(tray, *np.array([[(spell.before or 0) + 1], [spell.after or 999]]))[
        0
    ]
    grouped = in_reach & (tray.groups != 0) & (spell.after != 0)
    awarded = (verdict.miscounted or layout == UNKNOWN) and any(
        (line.round or spell.first) >= spell.first for line in tray.awards
    )
    if grouped.any():
        # The director may have asked the tables, so only lines after the ruling's are open to question.
        later = (tray.groups == 0) & (tray.rounds > tray.rounds[grouped].max())
        extent = replace(extent, affected=extent.affected & later, doubtful=extent.doubtful & later)
    after_ruling = bool(grouped.any()) or awarded
    played_on = (tray.rounds > spell.last).any()
    restored = (
        spell.after is not None or extent.to_round is not None or (played_on and not extent.affected.any())
    )
    settled = after_ruling and (restored or not tray.still_due)
    if not extent.affected.any() and (settled or (restored and not extent.doubtful.any())):
        return None
    return Foul(
        tray=tray,
        cause=keys.scan_cause(spell.number),
        layout=layout,
        extent=extent,
        probability=1.0,
        restored=bool(restored),
        after_ruling=after_ruling,
        group=int(tray.groups[grouped][-1]) if grouped.any() else None,
        verdict=verdict,
        deal=scan.deal() if scan.complete else None,
        evidence=(*_history(spell), *verdict.moves),
    )


def _extent(tray: PlayedTray, spell: _Spell, layout: int) -> Extent:
    verdict = spell.sighting.verdict
    trace = _trace(tray, verdict)
    masks, log_prior = _accounts(tray, spell)
    if verdict.miscounted:
        log_prior = log_prior + math.log(_MISCOUNT_PLAYED) * (masks & (tray.rounds <= spell.first)).sum(1)

    # Nothing bounds an undated line but a scan before play, so otherwise it goes where it fits.
    undated = (tray.rounds == 0) & (spell.after != 0)
    gain = tray.evidence.alone[:, layout] - tray.evidence.alone[:, 0] + trace
    if spell.first == 0 and spell.after is None:
        gain = gain - math.log(_RESTORED_UNSEEN)
    masks = masks | (undated & (gain > 0))
    unplaced = undated & (np.abs(gain) < 2)

    belief = shares(tray.evidence.weigh(masks * layout) + masks @ trace + log_prior)
    telling = layout != 0 and belief.max() >= _TELLING
    extent = extent_of(tray, masks, belief) if telling else _without_guessing(tray, masks, belief)
    return replace(extent, doubtful=extent.doubtful | unplaced)


def _without_guessing(tray: PlayedTray, masks: Array, belief: Array) -> Extent:
    """Take only the lines on which nearly all accounts agree, where none is clearly the best."""
    chance = belief @ masks
    certain = chance >= _CERTAIN
    doubtful = ~certain & (chance > 0.02)
    agreed = extent_of(tray, certain[None], np.ones(1))
    span = first_rounds(tray, masks, belief)
    known = span is not None and span[0] == agreed.from_round
    return Extent(certain, doubtful, agreed.from_round if known else None, span, agreed.to_round)


def _accounts(tray: PlayedTray, spell: _Spell) -> tuple[Array, Array]:
    """Return a mask for each first and last round that the scans allow, with its log prior."""
    rounds = sorted(set(tray.rounds.tolist()) - {0})
    firsts = [*(r for r in rounds if (spell.before or 0) < r <= spell.first), spell.first + 1]
    lasts = [
        spell.last,
        *(r for r in rounds if spell.last < r <= (r if spell.after is None else spell.after)),
    ]
    first_odds, last_odds = np.ones(len(firsts)), np.ones(len(lasts))
    if spell.before is None:
        # It may have been dealt so, and another deal hardly gets into a tray in any other way.
        first_odds[0] = 200 if spell.sighting.verdict.kind is VerdictKind.OTHER_DEAL else 2
    if spell.after is None:
        last_odds[:-1] = _RESTORED_UNSEEN / len(lasts)
    masks = spans(tray, np.repeat(firsts, len(lasts)), np.tile(lasts, len(firsts)))
    return masks, np.log(np.outer(first_odds, last_odds)).ravel()


def _trace(tray: PlayedTray, verdict: Verdict) -> Array:
    """Return, for each line, the log odds from its lead that the stray cards had moved by then."""
    entries = tray.evidence.entries
    leader, trace = (entries.declarer + 1) % 4, np.zeros(len(tray.lines))
    for stray in verdict.strays:
        led = entries.lead == stray.card.index
        home = verdict.layout.pocket_of(tray.record.deal.holder_of(stray.card))
        trace += led & (leader == SEATS.index(stray.pocket)) & (home is not stray.pocket)
        trace -= led & (leader == SEATS.index(home)) & (not stray.extra)
    return trace * math.log(_LEAD_ODDS)


def _history(spell: _Spell) -> Iterator[str]:
    def when(after_round: int) -> str:
        return f"after round {after_round}" if after_round else "before play"

    if spell.before is not None:
        yield f"A scan {when(spell.before)} did not show this fault."
    yield f"Scanned {when(spell.first)}: {spell.sighting.verdict.message}"
    if spell.after is not None:
        yield f"A scan {when(spell.after)} no longer showed it."
