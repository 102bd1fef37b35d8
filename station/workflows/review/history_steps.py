"""A session's facts in words, for its history."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from station.bridge import describe
from station.masterpoint_scales import masterpoint_scales
from station.movement import name_boards, name_pairs
from station.scoring import OPTION_WORDING, ScoringOptions, points_text
from station.scoring.display import date_text
from station.scoring.match_wording import scoring_text
from station.store import session_facts as facts
from station.store.fact import Fact
from station.store.federation_facts import SentToBridgewebs, TermsSet
from station.store.hold_facts import BoardHeld
from station.store.journal import Record
from station.store.match_facts import KindSet, MatchAwarded, MatchesImported, TeamNamed
from station.store.picture_facts import PictureAsked, PictureTaken
from station.store.table_facts import ResultSent, SeatsReported
from station.workflows.review.condition_steps import condition_text
from station.workflows.review.swiss_steps import swiss_step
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
        """Return as much of the sentence as a page may show."""
        return f"{self.text}: {self.result}" if self.result and sight.results(self.boards) else self.text


def _options_changed(before: Mapping[str, object], after: Mapping[str, object]) -> str:
    """Name the options that differ, as the Set-up page does. For a new session, name only the method."""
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
        self._entries: dict[int, facts.LineEntered] = {}
        self._amendments: defaultdict[int, list[tuple[int, facts.LineAmended]]] = defaultdict(list)
        self._undone: set[int] = set()
        self._first_steps: dict[int, Step] = {}
        self._options: Mapping[str, object] = {}

    def tell(self, record: Record[Fact]) -> Step | None:
        fact = record.fact
        if isinstance(fact, facts.Undone):
            self._undone.add(fact.action)
            undone = self._first_steps[fact.action]
            return replace(undone, text=f"Undone: {undone.text}")
        if isinstance(fact, facts.Revealed):
            return self._request(record)
        step = (
            self._about_a_line(record)
            or self._about_a_board(fact)
            or self._about_the_seating(fact)
            or self._about_matches(fact)
            or self._about_the_session(fact)
            or (Step(text) if (text := condition_text(self._session, fact)) else None)
            or (Step(text) if (text := swiss_step(self._session, fact)) else None)
        )
        if step:
            self._first_steps.setdefault(record.action, step)
        return step

    def _request(self, record: Record[Fact]) -> Step | None:
        """Make one step for all the boards that were asked for together."""
        asked = [r for r in self._session.standing(facts.Revealed) if r.action == record.action]
        if not asked or asked[0].seq != record.seq:
            return None
        text = f"{what_was_shown([r.fact for r in asked]).capitalize()} were shown"
        return Step(text, other_boards=tuple(r.fact.board for r in asked if r.fact.board), remark=False)

    def _about_a_line(self, record: Record[Fact]) -> Step | None:
        match fact := record.fact:
            case facts.LineEntered():
                self._entries[fact.line] = fact
                return self._line_step(fact, "entered", describe(fact.outcome))
            case facts.LineAmended():
                old = self._line(fact.line)
                self._amendments[fact.line].append((record.action, fact))
                return self._amendment(old, old.amended(fact))
            case facts.LineCancelled():
                line = self._line(fact.line)
                return self._line_step(line, "cancelled", describe(line.outcome))
            case facts.LineDisputed():
                return self._line_step(
                    self._line(fact.line), "a different result was sent", describe(fact.outcome)
                )
            case ResultSent():
                what = (
                    "the same result was sent again" if fact.agreed else "a result was sent for the director"
                )
                return self._line_step(fact, what, describe(fact.outcome))
        return None

    def _line(self, line_id: int) -> facts.LineEntered:
        """Return a line as it stood at this point of the story, whatever was undone afterwards."""
        line = self._entries[line_id]
        for action, amendment in self._amendments[line_id]:
            line = line if action in self._undone else line.amended(amendment)
        return line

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

    def _line_step(self, line: facts.LineEntered | ResultSent, what: str, result: str) -> Step:
        return Step(f"Board {line.board}, {self._pairs(line)}: {what}", line.board, result)

    def _pairs(self, line: facts.LineEntered | ResultSent | SeatsReported) -> str:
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
            case PictureAsked():
                what = f"{fact.seat.label}'s hand of board" if fact.seat else "board"
                return Step(f"A picture of {what} {fact.board} was asked for", fact.board, remark=False)
            case PictureTaken():
                return Step(f"Board {fact.board} was photographed at the table", fact.board, remark=False)
            case facts.BoardInspected():
                when = f"after round {fact.after_round}" if fact.after_round else "before play"
                return Step(f"Board {fact.board} was scanned {when}", fact.board, remark=False)
            case BoardHeld():
                return Step(
                    f"Board {fact.board} was {'held' if fact.held else 'let go'}", fact.board, remark=False
                )
            case facts.FindingSettled():
                about = f" on {name_boards(fact.boards)}" if fact.boards else ""
                text = f"Finding{about} {'accepted' if fact.accepted else 'dismissed'}"
                return Step(text, result=fact.message, other_boards=fact.boards)
        return None

    def _about_the_seating(self, fact: Fact) -> Step | None:
        roster = self._session.roster
        match fact:
            case facts.MovementChanged() if fact.movement.swiss and fact.from_round <= fact.movement.drawn:
                return None  # The draw's own fact tells of it.
            case facts.MovementChosen() | facts.MovementChanged():
                section, movement = self._session.section(fact.section), fact.movement
                first = fact.from_round if isinstance(fact, facts.MovementChanged) else 1
                when = f" from round {first}" if 1 < first <= movement.rounds else ""
                winners = "two winners" if movement.two_winners else "one winner"
                name = f"{movement.name}, {movement.rounds} rounds"
                name += "" if self._session.kind.has_matches else f", {winners}"
                return Step(f"Movement{f' of section {section}' if section else ''}{when}: {name}")
            case facts.PairLeft():
                when = f"left after round {fact.after_round}" if fact.after_round else "did not play"
                return Step(f"Pair {roster[fact.pair].label} {when}")
            case facts.PairArrived():
                return Step(f"Pair {roster[fact.pair].label} joined from round {fact.from_round}")
            case facts.PairsKeptStill() if fact.pairs:
                return Step(f"Kept still: {name_pairs(roster[pair_id] for pair_id in fact.pairs)}")
            case SeatsReported():
                return Step(f"Round {fact.round}, table {fact.table}: the pairs sat as {self._pairs(fact)}")
        return None

    def _about_matches(self, fact: Fact) -> Step | None:
        kind = self._session.kind
        match fact:
            case KindSet():
                return Step(f"Played as {fact.event.label}")
            case TeamNamed():
                return Step(f"Team {fact.team} is called {fact.name or 'by its number'}")
            case MatchesImported():
                return Step("The teams and matches were read from a file")
            case MatchAwarded():
                vps = " – ".join(map(points_text, fact.vps))
                return Step(f"Round {fact.round}, {fact.home} v {fact.away}: awarded {vps} VPs")
            case facts.OptionsSet() if kind.has_matches:
                new, before = ScoringOptions.from_dict(fact.options), self._options
                if not before or ScoringOptions.from_dict(before).matches != new.matches:
                    self._options, own = fact.options, new.matches
                    ties = "split" if own.split_ties else "shared"
                    return Step(f"Scoring: {scoring_text(kind, new)}; a bye {own.bye_percent}%; ties {ties}")
        return None

    def _about_the_session(self, fact: Fact) -> Step | None:
        match fact:
            case facts.Described(discarded=True):
                return Step("The session was discarded")
            case facts.Described():
                return Step(f"Named {fact.title}, {date_text(fact.date)}")
            case facts.PhaseSet():
                return Step(f"The session is {fact.phase}")
            case facts.OptionsSet():
                before, self._options = self._options, fact.options
                return Step(_options_changed(before, fact.options))
            case facts.Fined():
                pair = self._session.roster[fact.pair]
                return Step(f"Pair {pair.label} fined {points_text(fact.amount)}: {fact.reason}")
            case facts.Exported():
                return Step(f"Published: {fact.what}")
            case TermsSet():
                scale, code = masterpoint_scales().get(fact.masterpoints), fact.charge_code or "none"
                return Step(f"Masterpoints: {scale.label if scale else 'none'}; charge code: {code}")
            case SentToBridgewebs():
                return Step(f"Sent to Bridgewebs, for {fact.club}")
        return None
