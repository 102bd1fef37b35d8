"""How commands write: JSON alone or plain tables on standard output, and messages on standard error."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else, on standard output.")]


def print_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def warn(message: str) -> None:
    """Write one line on standard error."""
    print("station:", " ".join(message.splitlines()), file=sys.stderr, flush=True)


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table whose cells are plain text, never markup. A heading that ends in ``>`` aligns right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(title=Text(title) if title else None, title_justify="left", box=box.SIMPLE_HEAD)
    for heading in headings:
        justify_right = heading.endswith(">")
        table.add_column(Text(heading.removesuffix(">")), justify="right" if justify_right else "left")
    for row in rows:
        table.add_row(*(Text("" if cell is None else str(cell)) for cell in row))
    Console().print(table)


def print_columns(title: str, columns: Mapping[str, Sequence[str]]) -> None:
    """Print a table that is given column by column, without the columns that are empty."""
    used = {heading: cells for heading, cells in columns.items() if any(cells)}
    print_table(title, list(used), zip(*used.values(), strict=True))
