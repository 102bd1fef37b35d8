"""Every kind of fact that this version can read, gathered from the store's modules named ``*_facts``."""

import importlib
import pkgutil
from collections.abc import Iterator

import station.store
from station.store.fact import Fact


def _descendants(parent: type[Fact]) -> Iterator[type[Fact]]:
    for child in parent.__subclasses__():
        yield child
        yield from _descendants(child)


def _find_kinds() -> dict[str, type[Fact]]:
    for module in pkgutil.walk_packages(station.store.__path__, "station.store."):
        if module.name.endswith("_facts"):
            importlib.import_module(module.name)
    return {kind.kind: kind for kind in _descendants(Fact) if "kind" in vars(kind)}


KINDS = _find_kinds()
