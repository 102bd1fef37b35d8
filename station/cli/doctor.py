"""``station doctor`` and ``station udev``."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from station.cli.output import AsJson, print_json
from station.errors import InputError


def doctor(
    dealer: Annotated[str, typer.Option(metavar="PORT", help="Ask whether a dealer is on this port.")] = "",
    data: Annotated[Path | None, typer.Option(metavar="DIR", help="The data folder to check.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show what is attached, what works, and how to mend the rest."""
    from station.workflows.services.doctor import examine

    checks = examine(data=data, dealer_port=dealer)
    if as_json:
        print_json({"checks": [asdict(check) for check in checks]})
        return
    # Plain lines and not a table, so that a path or a command is never broken and can be copied.
    width = max(len(check.subject) for check in checks)
    for check in checks:
        print(f"{'ok' if check.ok else 'MEND':4}  {check.subject:{width}}  {check.detail}")
        if check.mend:
            print(f"{'':4}  {'':{width}}  {check.mend}")


def udev(
    install: Annotated[bool, typer.Option("--install", help="Install the rules, which needs root.")] = False,
    target: Annotated[Path | None, typer.Option(metavar="DIR", help="Install them in this folder.")] = None,
) -> None:
    """Print or install Linux's rules for access to dealers and scanners."""
    from station.workflows.services.udev import RELOAD, RULES_FOLDER, install_rules, rules

    if not (install or target):
        print(rules(), end="")
    elif target is None and sys.platform != "linux":
        raise InputError("udev rules are for Linux; this system needs none")
    else:
        print(
            f"Installed {install_rules(target or RULES_FOLDER)}. Plug the device in again, or run:\n{RELOAD}"
        )
