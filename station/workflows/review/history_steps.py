"""A session's facts in words, for its history."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from station.bridge import describe
from station.movement import name_boards
from station.scoring import OPTION_WORDING, points_text
from station.scoring.display import date_text
from station.store import session_facts as facts
from station.store.fact import Fact
from station.store.journal import Record
from station.workflows.state.secrecy import Sight, what_was_shown
from station.workflows.state.session import Session


@dataclass(frozen=True)
class Step:
    """One fact in words."""

    text: str
    """Gives away no card and no result."""
    board: int | None = None
    result: str = ""
    """The rest of the sentence, which is secret during play."""
    other_boards: tuple[int, ...] = ()
    remark: bool = True
    """False if the text says nothing about how its boards were played."""

    @property
    def boards(self) -> tuple[int, ...]:
        return (self.board, *self.other_boards) if self.board else self.other_boards

    def told(self, sight: Sight) -> str:
        """As much of the sentence as a page may show."""
        return f"{self.text}: {self.result}" if self.result and sight.results(self.boards) else self.text


def _options_changed(before: Mapping[str, object], after: Mapping[str, object]) -> str:
    """In the words of the Set-up page. Of a session's first options, only the method is worth naming."""
    names = [name for name in OPTION_WORDING if before.get(name) != after.get(name)] if before else []
    told = []
    for name in names or ["method"]:
        wording, value = OPTION_WORDING[name], after.get(name)
        if isinstance(value, bool):
            value = "yes" if value else "no"
        elif choice := wording.choices.get(str(value)):
            value = choice.label
        told.append(f"{wording.label}: {value}")
    return "; ".join(told)


class Teller:
    """Puts facts into words, in order, remembering each line so as to say what a correction replaced."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._lines: dict[int, facts.LineEntered] = {}
        self._first_steps: dict[int, Step] = {}
        self._options: Mapping[str, object] = {}

    def tell(self, record: Record[Fact]) -> Step | None:
        fact = record.fact
        if isinstance(fact, facts.Undone):
            undone = self._first_steps[fact.action]
            return replace(undone, text=f"Undone: {undone.text}")
        if isinstance(fact, facts.Revealed):
            return self._request(record)
        step = self._about_a_line(record) or self._about_a_board(fact) or self._about_the_session(fact)
        if step:
            self._first_steps.setdefault(record.action, step)
        return step

    def _request(self, record: Record[Fact]) -> Step | None:
        """One step for all the boards that were asked for together."""
        asked = [r for r in self._session.standing(facts.Revealed) if r.action == record.action]
        if not asked or asked[0].seq != record.seq:
            return None
        text = f"{what_was_shown([r.fact for r in asked]).capitalize()} were shown"
        return Step(text, other_boards=tuple(r.fact.board for r in asked if r.fact.board), remark=False)

    def _about_a_line(self, record: Record[Fact]) -> Step | None:
        match fact := record.fact:
            case facts.LineEntered():
                self._lines[fact.line] = fact
                step = self._line_step(fact, "entered", describe(fact.outcome))
                return replace(step, remark=not fact.is_routine())
            case facts.LineAmended():
                old = self._lines[fact.line]
                if record.action not in self._session.undone:
                    self._lines[fact.line] = old.amended(fact)
                return self._amendment(old, old.amended(fact))
            case facts.LineCancelled():
                return self._line_step(
                    self._lines[fact.line], "cancelled", describe(self._lines[fact.line].outcome)
                )
            case facts.LineDisputed():
                return self._line_step(
                    self._lines[fact.line], "a different result was sent", describe(fact.outcome)
                )
        return None

    def _amendment(self, old: facts.LineEntered, new: facts.LineEntered) -> Step:
        what = {
            f"moved to board {new.board}": new.board != old.board,
            f"pairs changed to {self._pairs(new)}": (new.ns, new.ew) != (old.ns, old.ew),
            f"put in scoring group {new.group}": new.group != old.group,
            "result changed": new.outcome != old.outcome,
        }
        result = (
            f"{describe(old.outcome)} became {describe(new.outcome)}" if new.outcome != old.outcome else ""
        )
        step = self._line_step(old, ", ".join(text for text, so in what.items() if so) or "corrected", result)
        return replace(step, other_boards=(new.board,) if new.board != old.board else ())

    def _line_step(self, line: facts.LineEntered, what: str, result: str) -> Step:
        return Step(f"Board {line.board}, {self._pairs(line)}: {what}", line.board, result)

    def _pairs(self, line: facts.LineEntered) -> str:
        return f"{self._session.roster[line.ns].label} v {self._session.roster[line.ew].label}"

    def _about_a_board(self, fact: Fact) -> Step | None:
        match fact:
            case facts.BoardsPinned() if fact.boards:
                return Step(f"Hand records set for {name_boards(board.number for board in fact.boards)}")
            case facts.BoardsPinned() if fact.withdrawn:
                return Step(f"Hand records withdrawn for {name_boards(fact.withdrawn)}")
            case facts.BoardMarked():
                marked = (
                    f"dealer {fact.markings.dealer.label}, vulnerable: {fact.markings.vulnerability.label}"
                )
                return Step(f"Board {fact.board} is marked {marked}", fact.board, remark=False)
            case facts.BoardInspected():
                when = f"after round {fact.after_round}" if fact.after_round else "before play"
                return Step(f"Board {fact.board} was scanned {when}", fact.board, remark=False)
            case facts.FindingSettled():
                about = f" on {name_boards(fact.boards)}" if fact.boards else ""
                text = f"Finding{about} {'accepted' if fact.accepted else 'dismissed'}"
                return Step(text, result=fact.message, other_boards=fact.boards)
        return None

    def _about_the_session(self, fact: Fact) -> Step | None:
        match fact:
            case facts.Described():
                return Step(f"Named {fact.title}, {date_text(fact.date)}")
            case facts.PhaseSet():
                return Step(f"The session is {fact.phase}")
            case facts.OptionsSet():
                before, self._options = self._options, fact.options
                return Step(_options_changed(before, fact.options))
            case facts.MovementChosen():
                section = self._session.section(fact.section)
                name = f"{fact.movement.name}, {fact.movement.rounds} rounds"
                return Step(f"Movement{f' of section {section}' if section else ''}: {name}")
            case facts.Fined():
                pair = self._session.roster[fact.pair]
                return Step(f"Pair {pair.label} fined {points_text(fact.amount)}: {fact.reason}")
            case facts.Exported():
                return Step(f"Published: {fact.what}")
        return None
