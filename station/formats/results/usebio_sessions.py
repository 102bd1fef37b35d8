"""USEBIO that holds several sessions: cutting it into a file for each, and joining such files.

Each session is therefore read and written by the code that does a single one. In what the station writes, a
pair or team has its entry's number in every session, and the overall ranking stands in the event's own
PARTICIPANTS. Another program's sessions of matches are not cut, since their rounds make one event.
"""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from fractions import Fraction
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from station.bridge import Results
from station.formats.results import notes, usebio, usebio_writer
from station.formats.results.entry_numbers import entry_numbers, renumbered
from station.formats.results.usebio_elements import add, add_players, instruction
from station.formats.results.usebio_parts import notes_in
from station.formats.results.usebio_writer import Submission
from station.formats.text import one_line
from station.formats.values import at, fraction, whole_number
from station.scoring import Scores, percentage_text, points_text, score
from station.scoring.competition import Combine, Overall, OverallStanding
from station.scoring.entrants import Attendance
from station.scoring.summary import Measure

_IN_A_SESSION = ("PARTICIPANTS", "MATCH", "BOARD", "SECTION", "HANDSET")
_OF_ONE_SESSION = ("EVENT_DESCRIPTION", "DATE", "WINNER_TYPE", "BOARD_SCORING_METHOD", "STRATIFICATION")


@dataclass(slots=True)
class StatedRules:
    """What a file that the station wrote says of its competition. An entry is named by its number."""

    is_stated: bool = False
    """Whether the file is such a one, in which a number is always the same entry."""
    combine: Combine = Combine.BOARDS
    split_down_to: int = 0
    weights: dict[int, Fraction] = field(default_factory=dict)
    """By the session's place in the file, from 1."""
    carry_overs: dict[str, Fraction] = field(default_factory=dict)
    lots: dict[str, list[str]] = field(default_factory=dict)

    def take(self, note: notes.Note) -> None:
        match note.get("note"):
            case "competition":
                self.is_stated = True
                self.combine = Combine.SESSIONS if note.get("combine") == "sessions" else Combine.BOARDS
                self.split_down_to = whole_number(note.get("down_to", "0"), "the last place to split")
            case "weight":
                session = whole_number(note.get("session", ""), "the session")
                self.weights[session] = abs(fraction(note.get("percent", ""), "the weight"))
            case "carry_over":
                self.carry_overs[note.get("entry", "")] = fraction(note.get("amount", ""), "the carry-over")
            case "overall_lot":
                self.lots.setdefault(note.get("draw", ""), []).append(note.get("entry", ""))


@dataclass(frozen=True, slots=True)
class CutFile:
    title: str
    sessions: Mapping[str, bytes]
    """A file for each session that has results, by its name, such as ``session 2``."""
    rules: StatedRules


def cut_into_sessions(data: bytes, alphabet: str = "") -> CutFile | None:
    """Return a file for each session, or None unless this is a competition of more than one."""
    root = usebio.parse(data, alphabet)
    events = root.findall("EVENT")
    if len(events) != 1:
        return None
    [event], rules = events, StatedRules()
    with at(f"a {notes.MARK} note"):
        for note in notes_in(event):
            rules.take(note)
    if not rules.is_stated and any(root.find(f".//{tag}") is not None for tag in ("MATCH", "TEAM")):
        return None
    played = {
        f"session {count}": session
        for count, session in enumerate(event.findall("SESSION"), 1)
        if rules.is_stated or session.find(".//TRAVELLER_LINE") is not None
    }
    in_sessions = sum(len(session.findall(".//TRAVELLER_LINE")) for session in played.values())
    if len(played) < 2 or in_sessions < len(root.findall(".//TRAVELLER_LINE")):
        return None
    title = one_line(event.findtext("EVENT_DESCRIPTION") or event.findtext("TITLE") or "")
    boards = [{each.findtext("BOARD_NUMBER") for each in its.iter("BOARD")} for its in played.values()]
    # Hands that stand outside the sessions are anybody's guess, unless no two sessions share a board number.
    hands = root.findall("HANDSET") + event.findall("HANDSET")
    hands = hands if sum(map(len, boards)) == len(set().union(*boards)) else []
    files = {
        name: _alone(root, event, session, ", ".join(filter(None, (title, name))), rules, hands)
        for name, session in played.items()
    }
    return CutFile(title, files, rules)


def _alone(
    root: Element, event: Element, session: Element, title: str, rules: StatedRules, hands: Sequence[Element]
) -> bytes:
    """Make the file of one session. What the session says for itself overrules what the event says."""
    own = [child for child in session if child.tag in _OF_ONE_SESSION or not isinstance(child.tag, str)]
    replaced = {"SESSION", "SESSION_COUNT", "HANDSET", "EVENT_DESCRIPTION", *(child.tag for child in own)}
    if rules.is_stated or session.find(".//PLAYER") is not None:
        replaced |= {"PARTICIPANTS", "SECTION"}
    about = next((note for note in notes_in(session) if note.get("note") == "event"), {})
    alone = Element("EVENT", {"EVENT_TYPE": about["type"]} if "type" in about else event.attrib)
    alone.extend(
        [*own, *(child for child in event if isinstance(child.tag, str) and child.tag not in replaced)]
    )
    if alone.find("EVENT_DESCRIPTION") is None and not about.get("title"):
        SubElement(alone, "EVENT_DESCRIPTION").text = title
    alone.append(session)
    whole = Element("USEBIO")
    whole.extend([*root.findall("CLUB"), alone, *hands])
    return tostring(whole, encoding="unicode").encode()


def write_sessions(
    title: str,
    sessions: Sequence[tuple[Results, Scores]],
    overall: Overall,
    submission: Submission | None = None,
) -> bytes:
    """Write a competition, given the sessions that `overall` was worked out from, in its order."""
    numbers = entry_numbers(overall)
    written = []
    for (results, scores), summary in zip(sessions, overall.sessions, strict=True):
        entries = {each.pair: numbers[Attendance(summary.key, each.key)] for each in summary.performances}
        as_entered = renumbered(results, entries, set(numbers.values()))
        date = results.date.isoformat() if results.date else ""
        about = {"title": results.title, "date": date, "type": results.kind.name}
        alone = usebio_writer.write(as_entered, score(as_entered, scores.options), submission)
        written.append((usebio.parse(alone, ""), about))
    root = Element("USEBIO", written[-1][0].attrib)
    root.extend(written[-1][0].findall("CLUB"))
    event = _overall_event(written[-1][0].findall("EVENT")[0], title, overall)
    event.extend(map(instruction, _rule_notes(overall, numbers)))
    SubElement(event, "PARTICIPANTS").extend(_entry(row, overall, numbers) for row in overall.ranking)
    event.extend(_session(count, *each) for count, each in enumerate(written, 1))
    root.append(event)
    indent(root)
    return f"{usebio_writer.PROLOGUE}{tostring(root, encoding='unicode')}\n".encode()


def _overall_event(last: Element, title: str, overall: Overall) -> Element:
    """Describe the whole event as its last session is described, but for what differs."""
    differing = {
        "EVENT_DESCRIPTION": one_line(title),
        "SESSION_COUNT": len(overall.sessions),
        "PAIRS": len(overall.ranking),
        "WINNER_TYPE": 2 if any(row.field for row in overall.ranking) else 1,
        "BOARDS_PLAYED": sum(each.boards for each in overall.sessions),
    }
    event = Element("EVENT", last.attrib)
    for child in map(copy, last):
        if isinstance(child.tag, str) and child.tag not in (
            *_IN_A_SESSION,
            "SESSION",
            "NS_PAIRS",
            "EW_PAIRS",
        ):
            child.text = str(differing.get(child.tag, child.text or ""))
            event.append(child)
    return event


def _rule_notes(overall: Overall, numbers: Mapping[Attendance, str]) -> Iterator[notes.Note]:
    rules = overall.rules
    yield {"note": "competition", "combine": rules.combine, "down_to": str(rules.split_down_to)}
    for count, session in enumerate(overall.sessions, 1):
        if rules.weight(session) != 1:
            yield {"note": "weight", "session": str(count), "percent": str(100 * rules.weight(session))}
    for row in overall.ranking:
        if row.carry_over:
            entry = numbers[row.competitor.attendances[0]]
            yield {"note": "carry_over", "entry": entry, "amount": str(row.carry_over)}
    for count, lot in enumerate(rules.lots, 1):
        yield from (
            {"note": "overall_lot", "draw": str(count), "entry": numbers[x]} for x in lot if x in numbers
        )


def _entry(row: OverallStanding, overall: Overall, numbers: Mapping[Attendance, str]) -> Element:
    number = numbers[row.competitor.attendances[0]]
    if overall.has_teams:
        element = Element("TEAM", TEAM_ID=one_line(number), TEAM_NAME=one_line(row.competitor.team_name))
    else:
        add(element := Element("PAIR"), PAIR_NUMBER=number)
    add(
        element,
        DIRECTION=row.field,
        TOTAL_SCORE=points_text(row.total),
        PERCENTAGE=percentage_text(row.score if overall.measure is Measure.PERCENTAGE else None),
        PLACE=row.place,
    )
    add_players(element, (one.player for one in row.competitor.players))
    return element


def _session(count: int, alone: Element, about: Mapping[str, str]) -> Element:
    """Make a SESSION out of a whole file. Its title, date and type have no element there, so are notes."""
    session = Element("SESSION", SESSION_ID=str(count))
    [event] = alone.findall("EVENT")
    for note in notes_in(event):
        session.append(instruction({**note, **about} if note["note"] == "event" else note))
    parts = (part for holder in (event, *event.findall("SESSION"), alone) for part in holder)
    session.extend(part for part in parts if part.tag in _IN_A_SESSION)
    return session
