"""What dealing by hand and by machine share: a run, and the trays of it that are still to be dealt."""

from station.store.journal import By
from station.workflows.boxes.stock import mixed_sets
from station.workflows.desk.deal.runs import DealingOrder, DealingRun, RunTray, load_run, plan_run, resume_run
from station.workflows.desk.equipment import Means
from station.workflows.desk.job import Job
from station.workflows.desk.view import Mood, News
from station.workflows.state.club import Club


class DealingJob(Job):
    """Deals a new order, or resumes the run with this id."""

    run: DealingRun
    """The run as it stood after the last board."""

    def __init__(self, club: Club, means: Means, wanted: DealingOrder | int) -> None:
        super().__init__(means)
        self._club, self._wanted = club, wanted
        self._queue: list[RunTray] = []
        """The trays that this job has yet to deal. The first is in hand."""

    @property
    def name(self) -> str:
        return f"Dealing {self.run.name}"

    def shares_a_box(self, other: "DealingJob") -> bool:
        wanted = self._wanted
        names = (
            wanted.boxes if isinstance(wanted, DealingOrder) else load_run(self._club, wanted).boxes.values()
        )
        return any(box and box.id in other.run.boxes for box in map(self._club.box_named, names))

    def _begin(self) -> None:
        if isinstance(self._wanted, DealingOrder):
            self.run = load_run(self._club, plan_run(self._club, By(), self._wanted)[-1].subject)
        else:
            self.run = resume_run(self._club, self._wanted)
        self.box = next(iter(self.run.boxes))
        self._queue = list(self.run.waiting)

    def _move_on(self) -> RunTray:
        """Leave the tray in hand, dealt or not, and return it."""
        self.run = load_run(self._club, self.run.id)
        return self._queue.pop(0)

    def _skip(self) -> None:
        left = self._move_on()
        self._say(News(f"{self.run.title(left)} is left for later.", Mood.WARN))
        if not self._queue:
            self._over.set()

    def last_word(self) -> str:
        """Say how far the run has got, and what must be done about the board that was in hand."""
        return self.summary()

    def summary(self) -> str:
        run = self.run
        if run.waiting:
            return f"{run.dealt} of {run.size} dealt. {run.title(run.waiting[0])} is next when you resume."
        if run.overwritten:
            trays = run.name_trays(run.overwritten)
            return (
                f"The run has ended, but other deals have since been recorded in {trays}. Deal those again."
            )
        dealt = f"All {run.size} boards are dealt." if run.size > 1 else "The board is dealt."
        mixes = (mixed_sets(self._club, self._club.box(box)) for box in run.boxes)
        return " ".join(filter(None, (dealt, *mixes)))
