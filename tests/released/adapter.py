"""All that these tests know of the station's insides. When the code moves, change this file and no other."""

import enum

import typer.main

from station.cli.app import app
from station.store.kinds import KINDS

TABLE_CARDS = "/evenings/{evening}/documents/table-cards"
"""The console's address for the PDF of table cards."""


def send_results(client, evening, name, data):
    """Read another program's results into an evening, as the console does, and return the last reply."""
    preview = client.post(f"/evenings/{evening}/results-file", files={"file": (name, data)})
    assert preview.is_success, preview.text
    return client.post(f"/imports/{preview.json()['go'].rpartition('/')[2]}/accept")


def command_tree():
    """The ``station`` command, as Typer builds it."""
    return typer.main.get_command(app)


def choices(parameter):
    """The words that an argument or flag is limited to, if any."""
    kind = parameter.type_descriptor.annotation
    return [member.value for member in kind] if isinstance(kind, enum.EnumType) else []


def fact_models():
    """The pydantic model of every kind of fact that can be read, by its stored name."""
    return KINDS
