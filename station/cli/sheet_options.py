"""The options that say how to read a sheet of results."""

from typing import Annotated

import typer

from station.bridge import EventKind

Columns = Annotated[
    str,
    typer.Option(
        "--columns",
        help="What each column of a sheet holds, such as board,ns,ew,,contract,declarer,tricks,score.",
        metavar="ROLES",
    ),
]
Alphabet = Annotated[
    str,
    typer.Option(
        "--alphabet", help="The code page of text that is not Unicode, such as cp1250.", metavar="NAME"
    ),
]
Event = Annotated[
    EventKind | None,
    typer.Option(
        "--event",
        help="teams, swiss-teams or swiss-pairs, for a sheet or a .bws file that does not say so itself.",
        metavar="KIND",
        show_default=False,
    ),
]
