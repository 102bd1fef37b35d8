"""Whatever is shown, typed and pressed, in any order, a job neither breaks nor gives a card away."""

import random

import pytest

from station.bridge import SEATS
from station.registry.labels import tray_label
from station.workflows.boxes.checks import Occasion
from station.workflows.desk.equipment import Means
from station.workflows.desk.scan.check_job import CheckJob
from station.workflows.desk.scan.pictures import Photo
from station.workflows.desk.scan.record_job import RecordJob
from station.workflows.desk.scan.scans import TrayAddress
from tests.support.desk import A_CARD, begun, deal, held, photo_of, tell, words
from tests.support.hall import deals, dealt_box


def something(job, luck):
    number = luck.choice([1, 2, 23, 24])
    dealt, seat = deal(number), luck.choice(SEATS)
    label = luck.choice([None, None, None, tray_label(luck.choice(["Red", "Blue"]), number)])
    hidden = luck.sample(dealt.hand(seat), luck.randrange(3))
    photos = photo_of(dealt, hidden, label=label), photo_of([dealt.hand(seat)], hidden), Photo(label=label)
    match luck.randrange(5):
        case 0 | 1:
            job.show(luck.choices(photos, (4, 1, 1))[0])
        case 2:
            tell(job, luck.choice([str(number), label or "SA", dealt.pbn()]))
        case _:
            tell(job, luck.choice([word for word in words(job) if word not in ("name", "moves")] or [""]))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("checking", [False, True])
def test_in_any_order(club, seed, checking):
    dealt_box(club, seed=1 if checking else 2)
    dealt_box(club, "Blue", seed=3)
    before, luck, first = held(club), random.Random(seed), TrayAddress("Red", 23)
    job = (
        CheckJob(club, Means.PICTURE, first, Occasion())
        if checking
        else RecordJob(club, Means.PICTURE, first)
    )
    begun(job)
    for _ in range(150):
        something(job, luck)
        view = job.view()
        told = " ".join((view.scene.prompt, *view.news.details, *(c.label for c in view.scene.choices)))
        assert (A_CARD.search(told), view.scene.worksheet) == (None, None)
    job.stop()
    changed = {number for number, dealt in held(club).items() if dealt != before[number]}
    reported = {
        place.board for place, report in job.reports.items() if report.status in ("recorded", "unchanged")
    }
    assert changed <= reported
    assert all(held(club)[number] is not None for number in deals())
