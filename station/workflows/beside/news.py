"""What a watch has to tell, as lines for a terminal. Anybody may walk past one, so it holds no ticket."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from station.scoring.display import counted
from station.workflows.beside.watch import Watch
from station.workflows.review.inbox import inbox
from station.workflows.state.secrecy import Sight
from station.workflows.state.session import Session


@dataclass(frozen=True)
class NewsItem:
    text: str
    urgent: bool = False


class Announcer:
    """Tells each thing once, for as long as it stays true."""

    def __init__(self) -> None:
        self._told: set[Hashable] = set()
        self._findings: dict[int, tuple[int, dict[Hashable, NewsItem]]] = {}

    def since_last_time(self, watch: Watch) -> list[NewsItem]:
        items = dict(self._items(watch))
        fresh = [item for key, item in items.items() if key not in self._told]
        self._told = set(items)
        return fresh

    def _items(self, watch: Watch) -> Iterator[tuple[Hashable, NewsItem]]:
        states = [watch.state_of(watched) for watched in watch.watched] or [watch.state_of(None)]
        yield from ((text, NewsItem(text)) for text in (*states, *watch.problems))
        for watched in watch.watched:
            session = watch.club.session(watched.session)
            if self._findings.get(session.id, (0,))[0] != session.seq:
                name = f"{watched.name}: " if len(watch.watched) > 1 else ""
                self._findings[session.id] = session.seq, dict(_about(watch, session, name))
            yield from self._findings[session.id][1].items()


def _about(watch: Watch, session: Session, name: str) -> Iterator[tuple[Hashable, NewsItem]]:
    if session.lines:
        round = min((progress.round for progress in session.progress.values()), default=0)
        so_far = f"{counted(len(session.lines), 'result')} so far."
        yield (session.id, round), NewsItem(f"{name}Round {round}: {so_far}" if round else f"{name}{so_far}")
    for finding in inbox(watch.club, Sight(session)):
        words = (name + ("" if finding.pressing else "Worth a look: ") + finding.message, finding.whereabouts)
        key = (session.id, finding.key, finding.kind, finding.sure)
        yield key, NewsItem(" ".join(filter(None, words)), urgent=finding.pressing)
