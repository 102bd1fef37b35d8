"""Pictures of a board as players leave it: the hands round the table, fanned, spread or laid as dummy.

A picture depends only on its arguments. The seed varies the pack, the way each hand is laid, the cloth, the
framing, the tilt, the light, the blur and the noise.
"""

import cmath
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from drivers.readers.barcode.table import CodeTable
from drivers.simulated import optics
from drivers.simulated.packs import Pack, draw_face, random_pack
from drivers.simulated.photographer import Lens, Picture, aim, photograph, pick
from drivers.simulated.printed_pack import LABEL_SIZE, MODULE, PrintedPack
from drivers.simulated.spreads import IndexBox, Laid, hide, lay_hand, moved, outline_of, showing
from drivers.simulated.stage import Pose, Stage

TABLE_WAYS = ("fan", "spread", "dummy", "mixed", "touching", "column")
"""With "mixed" each hand is laid its own way, and with "touching" the fans' edges overlap."""

_PHONE = Lens(size=(2400, 1800), brightness=(0.65, 1.0), blur=(0.6, 1.1), tilt=0.12)
_CODE_BOX = IndexBox(34, 0, 45, 8.5)

Hands = Mapping[str, Sequence[str]]


def table_picture(
    hands: Hands,
    seed: int = 0,
    way: str = "fan",
    *,
    design: Pack | None = None,
    table: CodeTable | None = None,
    top: str = "N",
    hidden: Collection[str] = (),
    label: str | None = None,
    light: str = "plain",
    size: optics.Size = _PHONE.size,
) -> Picture:
    """Lay one to four hands at their seats, with every index showing but those of the `hidden` cards.

    With a `table` the cards are bar-coded, and columns are laid to show the codes rather than the indices.
    `label` is the text of a tray label beside them. `light` may be "glare", "shadow" or "mirror".
    """
    rng = np.random.default_rng([TABLE_WAYS.index(way), seed])
    design = design or random_pack(seed)
    laid = lay_table(hands, way, index_box(design), rng, top, hidden, coded=table is not None)
    everything = [card for hand in laid.values() for card in hand]
    corners = outline_of(everything)
    label_pose = Pose(
        corners[:, 0].max() + 10 + LABEL_SIZE[0] / 2, corners[:, 1].min() + 30, rng.uniform(-5, 5)
    )
    extent = [(x, y) for x, y in corners.tolist()]
    extent += [] if label is None else [(label_pose.x + LABEL_SIZE[0] / 2 + 3, label_pose.y)]
    lens, cloth = replace(_PHONE, size=size), pick((*optics.CLOTHS, *optics.PALE_TABLES[:2]), rng)
    view = aim(extent, lens, rng.normal(0, 4), rng.uniform(0.86, 0.97), rng)
    stage = Stage(optics.surface(size, cloth, rng), view)
    pack = PrintedPack(table.modules if table else {}, design)
    for card, pose in everything:
        stage.lay_card(pack, card, pose, rng.uniform(0.95, 1))
    if label is not None:
        stage.lay_label(label, label_pose)
    image, file = photograph(stage, lens, light, pick(everything, rng)[1], rng)
    seen = {seat: tuple(card for card, _ in laid[seat] if card not in hidden) for seat in hands}
    cards = tuple(card for hand in seen.values() for card in hand)
    return Picture(image, seen, cards, tuple(hidden), stage.scale * MODULE, file)


def index_box(design: Pack) -> IndexBox:
    """Return the corner that holds any of a pack's indices, with a little paper round it."""
    places = [draw_face(design, card, 3).indices[0] for card in ("ST", "HA", "C8")]
    right, bottom = max(p.x + p.width / 2 for p in places), max(p.y + p.height / 2 for p in places)
    return IndexBox(design.side_margin, design.top_margin, right / 3 + 0.5, bottom / 3 + 0.7)


def lay_table(
    hands: Hands,
    way: str,
    box: IndexBox,
    rng: Generator,
    top: str = "N",
    hidden: Collection[str] = (),
    *,
    coded: bool = False,
) -> dict[str, Laid]:
    """Return where each hand's cards lie, in millimetres from the middle of the table."""
    facing = pick(("owner", "owner", "camera", "middle"), rng) if way != "touching" else "camera"
    shapes = {}
    for seat, cards in hands.items():
        own = {"touching": "fan", "mixed": pick(("fan", "spread", "dummy"), rng)}.get(way, way)
        hand = lay_hand(cards, own, _CODE_BOX if coded and own in ("dummy", "column") else box, rng)
        for card in set(hidden).intersection(cards):
            hand = hide(hand, card)
        bearing = 90 * ("NESW".index(seat) - "NESW".index(top))
        turned = {"owner": bearing + 180, "camera": 0, "middle": bearing}[facing] + rng.normal(0, 5)
        shapes[seat] = moved(hand, 0, 0, turned), cmath.rect(1, math.radians(bearing - 90 + rng.normal(0, 5)))
    inset, spare = (7, 0) if way == "touching" else (-6, rng.uniform(0, 25))
    stretch, reach = rng.uniform(0.95, 1.3), 60.0 * (len(hands) > 1)

    def at(reach: float) -> dict[str, Laid]:
        return {
            seat: moved(hand, stretch * reach * to.real, reach * to.imag)
            for seat, (hand, to) in shapes.items()
        }

    while _collide(list(at(reach).values()), inset, box):
        reach += 6
    return at(reach + spare)


def _collide(hands: Sequence[Laid], inset: float, box: IndexBox) -> bool:
    """Whether any two hands overlap by more than the inset, or one covers an index of another."""
    hulls = [cv2.convexHull(outline_of(hand, inset)) for hand in hands]
    if any(
        cv2.intersectConvexConvex(one, other)[0] > 0 for n, one in enumerate(hulls) for other in hulls[:n]
    ):
        return True
    together = showing([card for hand in hands for card in hand], box)
    return len(together) < sum(len(showing(hand, box)) for hand in hands)
