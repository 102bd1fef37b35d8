"""Telling two stations apart by what their routes say."""

import re
from dataclasses import replace

from markupsafe import escape

from tests.support.routes import calls, look

# The director asks for these by opening them. A backup holds everything.
ASKING = {"/sets/{set_id}/deals", "/sets/{set_id}/hand-records", "/settings/backup"}


def plain(hall, seen):
    """Without what differs between any two stations: addresses, keyed names, times, background work."""
    folder = str(hall.console.config.parent)
    text = seen.text.replace(hall.url, "").replace(folder, "").replace(escape(folder), "")
    text = re.sub(r'\d-A-\d-[0-9a-f]{20}|\b[0-9a-f]{16}\b|\d\d:\d\d(:\d\d)?|data-seconds="[\d.]+"', "", text)
    code, port = hall.console.access.code, hall.url.rpartition(":")[2]
    text = re.sub(rf'{code[:4]} {code[4:]}|\b{port}\b|src="[^"]*" alt="A QR code for that address"', "", text)
    text = re.sub(r'<details id="automatic">.*?</details>', "", text, flags=re.DOTALL)
    lines = (line for line in text.splitlines() if line.strip() and "data-poll" not in line)
    return replace(seen, text="\n".join(lines))


def differing(twins, who, wanted=lambda call: True, accepting=("*/*",), adapt=lambda call: call):
    """The routes at which the twins can be told apart."""
    routes = set()
    for call in map(adapt, filter(wanted, calls(twins[0]))):
        for accept in accepting:
            one, two = (
                plain(hall, look(hall, getattr(hall, who), call, {"Accept": accept})) for hall in twins
            )
            assert one.status != 500, call
            if one != two:
                routes.add(call.route)
    return routes


def reading(call):
    return call.method == "GET"
