"""Parse PBN's grammar: games, tags, inheritance and tables.

A file is cut into tokens by one pattern, so that comments, strings and tags cannot be mistaken for
one another. Text that follows a tag is that tag's section, and an empty line ends a game. Text outside
any game is ignored, since programs put headings before the first game and statistics after the last.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from station.errors import InputError
from station.formats.deals.records import check_count
from station.formats.text import check_lines
from station.formats.values import as_integer
from station.limits import MAX_BOARDS, MAX_LINES

_TOKEN = re.compile(
    r"""
      (?P<escape>^%.*)
    | (?P<comment>;.*|\{[^}]*+\}?)
    | \[\s*+(?P<name>\w++)\s*+"(?P<value>(?:[^"\\\n]|\\.)*+)"\s*+\]
    | \[Deal\s*+"(?P<wrapped_deal>\w:[\w\s.-]{0,200}+)"\s*+\]  # As an e-mail program breaks it.
    | ^\[(?P<loose_name>\w++)[ \t]++"(?P<loose_value>.*)"[ \t]*\]  # Quotes inside it are not escaped.
    | \[[ \t]*+(?P<broken>\w++(?=[ \t]*+(?:["“]|\Z))|(?:Deal|Board|ScoreTable)\b).*
    | (?P<gap>\n(?:[^\S\n]*+\n)++)
    | (?P<newline>\n)
    | "(?P<string>(?:[^"\\\n]|\\.)*+)"?
    | (?P<word>[^\s"{;\[]++|\[)
    """,
    re.MULTILINE | re.VERBOSE,
)
_ESSENTIAL = {"board", "deal", "dealer", "vulnerable", "scoretable", "scoring"}
_MOST_TAGS = 40 * MAX_BOARDS
_MOST_TOKENS = 12 * MAX_LINES

_Line = tuple[int, list[str]]
"""A line's number, and its cells."""


@dataclass(slots=True)
class Tag:
    name: str
    """In lower case."""
    value: str
    line: int
    section: list[tuple[int, list[str]]] = field(default_factory=list)
    """For a table, each line's number and cells."""
    strays: list[tuple[int, list[str]]] = field(default_factory=list)
    """The lines after the game's end, which may be rows that an empty line has cut off."""


@dataclass(frozen=True, slots=True)
class Game:
    line: int
    tags: dict[str, Tag]

    def value(self, name: str) -> str:
        """Return a tag's value, which is empty if it is absent or unknown."""
        value = self.tags[name].value.strip() if name in self.tags else ""
        return "" if value == "?" else value


@dataclass(slots=True)
class PbnFile:
    games: list[Game] = field(default_factory=list)
    escapes: list[str] = field(default_factory=list)
    """The lines that begin with a per cent sign, without it."""
    warnings: list[str] = field(default_factory=list)
    bad_deals: list[str] = field(default_factory=list)
    """A warning for each deal that is left out as unreadable."""

    def first(self, name: str) -> str:
        """Return the first value that any game gives this tag."""
        return next(filter(None, (game.value(name) for game in self.games)), "")

    def setting(self, name: str) -> str:
        """Return the value of one of BridgeComposer's ``%Name value`` lines."""
        values = (line.removeprefix(name) for line in self.escapes if line.startswith(name + " "))
        return next(values, "").strip().strip('"')


def is_pbn(text: str) -> bool:
    pattern = r'^% ?PBN|(?:^|[\]}])[ \t]*+\[[ \t]*+(Deal|Board|Event|ScoreTable)\s*+["“]'
    return re.search(pattern, text, re.MULTILINE | re.IGNORECASE) is not None


def parse(text: str) -> PbnFile:
    """Split a file into games. Raises `InputError` at a damaged tag, or a comment that is never closed."""
    check_lines(text)
    check_count(text.count("[Deal ") // 2)  # A match gives each deal twice.
    scanner = _Scanner()
    for count, token in enumerate(_TOKEN.finditer(text)):
        if count > _MOST_TOKENS:
            raise InputError(f"the file has more tags and cells than the limit of {_MOST_TOKENS:,}")
        scanner.take(token, last=token.end() >= len(text) - 1)
    blocks = [block for block in scanner.blocks if block]
    if all(len(block) == 1 for block in blocks):  # The file is double spaced.
        blocks = [[block[0] for block in blocks]]
    scanner.document.games = [game for block in blocks for game in _games(block)]
    _inherit(scanner.document.games)
    return scanner.document


def table(tag: Tag, bad_rows: list[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row's line number and its cells by lower-case column name. ``-`` and ``?`` come out empty.

    A row with the wrong number of cells, among others that are right, gets a warning in `bad_rows`.
    """
    columns = [column.partition("\\")[0].strip(" +-").lower() for column in tag.value.strip("; ").split(";")]
    width = len(columns)
    lines = tag.section + [
        (line, cells) for line, cells in tag.strays if len(cells) == width and any(map(str.isdigit, cells))
    ]
    if all(len(cells) == width for _, cells in lines):
        rows = lines
    elif (names := _trailing_names(columns)) and all(len(cells) >= width - names for _, cells in lines):
        # BridgeComposer leaves names unquoted, so one with a space cannot be told from two.
        rows = [(line, cells if len(cells) == width else cells[: width - names]) for line, cells in lines]
    else:
        rows = _refolded(lines, width, bad_rows)
    for line, cells in rows:
        yield line, dict(zip(columns, cells, strict=False))


def escaped(text: str) -> str:
    """Escape text to stand between quotes."""
    return text.replace("\\", "\\\\").replace('"', '\\"')


def _unescaped(text: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", text) if "\\" in text else text


def _trailing_names(columns: list[str]) -> int:
    return next((n for n, column in enumerate(reversed(columns)) if not column.startswith("names")), 0)


def _refolded(lines: list[_Line], width: int, bad_rows: list[str]) -> list[_Line]:
    """Cut cells into rows of this width, since the import form may break its lines anywhere."""
    cells = [(line, cell) for line, its in lines for cell in its]
    if len(cells) % width:
        whole = [(line, its) for line, its in lines if len(its) == width]
        faults = [
            f"line {line}: the row has {len(its)} cells, but its table has {width} columns"
            for line, its in lines
            if len(its) != width
        ]
        if len(whole) < len(faults):
            raise InputError(faults[0])
        bad_rows += [f"{fault}. The row is left out" for fault in faults]
        return whole
    return [(cells[i][0], [cell for _, cell in cells[i : i + width]]) for i in range(0, len(cells), width)]


class _Scanner:
    """Sorts tokens into blocks of tags, with empty lines between the blocks."""

    def __init__(self) -> None:
        self.document = PbnFile()
        self.blocks: list[list[Tag]] = [[]]
        self._line = 1
        self._table: Tag | None = None
        self._tags = 0

    def take(self, token: re.Match[str], *, last: bool) -> None:
        match token.lastgroup:
            case "word":
                self._cell("" if token[0] in ("-", "?") else token[0])
            case "string":
                self._cell(_unescaped(token["string"]))
            case "value":
                self._tag(token["name"], _unescaped(token["value"]))
            case "wrapped_deal":
                self._tag("deal", token["wrapped_deal"])
            case "loose_value":
                self._tag(token["loose_name"], token["loose_value"])
            case "broken":
                if last or token["broken"].lower() in _ESSENTIAL:
                    raise InputError(
                        f"line {self._line}: the {token['broken'][:30]} tag is damaged or cut short"
                    )
                self._tag(token["broken"], "")
            case "gap" if self.blocks[-1]:
                self.blocks.append([])
            case "escape" if len(self.document.escapes) < MAX_LINES:
                self.document.escapes.append(token[0][1:].strip())
            case "comment":
                self._comment(token[0])
        self._line += token[0].count("\n")

    def _tag(self, name: str, value: str) -> None:
        self._tags += 1
        if self._tags > _MOST_TAGS:
            raise InputError(f"there are more tags than the limit of {_MOST_TAGS:,}")
        tag = Tag(name.lower(), value, self._line)
        self.blocks[-1].append(tag)
        self._table = tag if tag.name.endswith("scoretable") else None

    def _cell(self, text: str) -> None:
        if self._table is None:
            return
        lines = self._table.section if self.blocks[-1] else self._table.strays
        if not lines or lines[-1][0] != self._line:
            lines.append((self._line, []))
        lines[-1][1].append(text)

    def _comment(self, text: str) -> None:
        if text.startswith("{") and re.search(r'^\[(Deal|ScoreTable) "', text, re.MULTILINE):
            if not text.endswith("}"):
                raise InputError(f"line {self._line}: a comment is opened with {{ and never closed")
            self.document.warnings.append(f"line {self._line}: a board inside this comment is left out")


def _games(block: list[Tag]) -> Iterator[Game]:
    """Split a block into games where empty lines are missing. Else the first of a repeated tag counts."""
    run_together = any(sum(tag.name == name for tag in block) > 1 for name in ("deal", "scoretable"))
    order = [tag.name for tag in block if tag.name in ("board", "deal")]
    # If the last deal follows its number, so do the others, even though the first has none.
    numbers_lead = order[-2:] == ["board", "deal"]
    tags: dict[str, Tag] = {}
    for tag in block:
        opens_a_game = tag.name == "board" and numbers_lead and "deal" in tags and as_integer(tag.value) != 1
        if run_together and (opens_a_game or (tag.name in tags and tag.name != "note")):
            yield Game(next(iter(tags.values())).line, tags)
            tags = {}
        tags.setdefault(tag.name, tag)
    if tags:
        yield Game(next(iter(tags.values())).line, tags)


def _inherit(games: list[Game]) -> None:
    """Resolve ``#``, which copies the value before, and ``##``, which gives later games theirs too."""
    latest: dict[str, str] = {}
    lasting: set[str] = set()
    for game in games:
        for tag in game.tags.values():
            if tag.value.startswith("##"):
                tag.value = tag.value[2:]
                lasting.add(tag.name)
            elif tag.value == "#":
                tag.value = latest.get(tag.name, "")
            if tag.value not in ("", "?"):
                latest[tag.name] = tag.value
        for name in lasting.intersection(("event", "date", "site", "scoring", "section", "board")):
            game.tags.setdefault(name, Tag(name, latest.get(name, ""), game.line))
