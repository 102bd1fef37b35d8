"""The station's notes about teams and matches, which make a file of any format read back exactly."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from station.bridge import Bye, Contestant, EventKind, Match, Pair, Player, Results, Team
from station.errors import InputError
from station.formats.results.match_draft import Figures, MatchDraft
from station.formats.values import board_number, fraction, quoted, whole_number


def spelt(one: Contestant, spellings: Mapping[Pair, str]) -> str:
    return one.number if isinstance(one, Team) else spellings[one]


def match_notes(
    results: Results, spellings: Mapping[Pair, str], *, with_names: bool
) -> Iterator[dict[str, str]]:
    """Yield the notes. `with_names` is for a format that has no place of its own for teams."""
    yield {"note": "contest", "kind": results.kind}
    for team in results.teams:
        yield {"note": "team", "team": team.number, "name": team.name if with_names else ""}
        for one in team.others if with_names else ():
            yield {"note": "reserve", "team": team.number, "name": one.name, "member": one.member_number}
    teams = {pair: team.number for team in results.teams for pair in team.pairs}
    for pair, spelling in spellings.items():
        identity = {"number": pair.number, "side": pair.side or "", "section": pair.section}
        yield {"note": "entrant", "written": spelling, "team": teams.get(pair, ""), **identity}
    for match in results.matches:
        yield {
            "note": "match",
            "rounds": _listed(match.rounds),
            "home": spelt(match.home, spellings),
            "away": spelt(match.away, spellings),
            "boards": _listed(match.boards),
            "length": str(match.length or ""),
            "half": "yes" * match.half,
            "triangle": "yes" * match.triangle,
            "points": _listed(match.points or ()),
            "vps": _listed(match.vps or ()),
        }
    for bye in results.byes:
        score = "" if bye.score is None else str(bye.score)
        yield {
            "note": "bye",
            "round": str(bye.round),
            "for": spelt(bye.contestant, spellings),
            "score": score,
        }
    for contestant, amount in results.carry_overs.items():
        yield {"note": "carried", "for": spelt(contestant, spellings), "score": str(amount)}


def _listed(numbers: tuple[Fraction | int, ...]) -> str:
    return " ".join(map(str, numbers))


def begin(note: Mapping[str, str], read_so_far: MatchDraft | None) -> MatchDraft:
    """Start again from the note that names the kind of event. Only the names in the file itself are kept."""
    if note.get("kind") not in set(EventKind) - {EventKind.PAIRS}:
        raise InputError(f"{quoted(note.get('kind', ''))} is not a kind of event with matches")
    return MatchDraft(EventKind(note["kind"]), read_so_far.teams if read_so_far else {})


def take(draft: MatchDraft, note: Mapping[str, str]) -> None:
    """Add a note about a team, a match, a bye or a carry-over. Raises `InputError`."""
    match note["note"]:
        case "team":
            draft.name_team(_given(note, "team"), note.get("name", ""))
        case "reserve":
            draft.add_player(_given(note, "team"), Player(note.get("name", ""), note.get("member", "")))
        case "match":
            draft.add(_match(draft, note))
        case "bye":
            score = fraction(note["score"], "the bye's score") if note.get("score") else None
            round = whole_number(note.get("round", ""), "the round")
            draft.byes.append(Bye(round, draft.contestant(_given(note, "for")), score))
        case "carried":
            draft.carry_overs[_given(note, "for")] = fraction(note.get("score", ""), "the carry-over")


def _given(note: Mapping[str, str], key: str) -> str:
    if not note.get(key, "").strip():
        raise InputError(f"{key!r} is missing")
    return note[key]


def _match(draft: MatchDraft, note: Mapping[str, str]) -> Match:
    first, *later = (whole_number(round, "the round") for round in _given(note, "rounds").split())
    return Match(
        first,
        draft.contestant(_given(note, "home")),
        draft.contestant(_given(note, "away")),
        tuple(map(board_number, note.get("boards", "").split())),
        tuple(later),
        half="half" in note,
        triangle="triangle" in note,
        points=_both(note.get("points", "")),
        vps=_both(note.get("vps", "")),
        length=whole_number(note.get("length", "0"), "the number of boards"),
    )


def _both(text: str) -> Figures | None:
    home, _, away = text.partition(" ")
    return (fraction(home, "a match's score"), fraction(away, "a match's score")) if text else None
