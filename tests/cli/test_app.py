import doctest

import pytest

import station


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (("score", "night.xml", "--method", "aggregate"), "--method"),
        (("movement", "mitchell", "--tables", "five"), "--tables"),
        (("convert", "only-one.pbn"), "OUT"),
        (("shuffle",), "shuffle"),
    ],
)
def test_a_mistyped_command_gets_one_line_and_status_2(cli, arguments, named):
    run = cli(*arguments)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert named in run.err


def test_no_command_gets_the_help(cli):
    run = cli()
    assert "demo" in run.out
    assert run.err == ""


def test_the_public_names_are_the_released_ones_and_their_example_holds():
    assert {"Card", "Contract", "Deal", "InputError", "Seat", "StationError", "Vulnerability"} <= set(
        station.__all__
    )
    assert doctest.testmod(station) == (0, 1)
