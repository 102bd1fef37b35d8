"""Every kind of fact that this version can read."""

from station.store import club_facts, session_facts
from station.store.fact import Fact

KINDS: dict[str, type[Fact]] = {
    value.kind: value
    for module in (club_facts, session_facts)
    for value in vars(module).values()
    if isinstance(value, type) and issubclass(value, Fact) and value is not Fact
}
