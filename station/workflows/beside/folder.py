"""The files of one kind in a folder that other programs write to. Nothing here writes."""

import contextlib
import os
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from station.errors import InputError
from station.workflows.services.settled_file import SettledFile

T = TypeVar("T")


@dataclass
class FolderFile(Generic[T]):
    source: SettledFile
    changed: float = 0.0
    """Unix time, as the folder gives it."""
    content: T | None = None
    """The last version that could be read."""
    problem: str = ""
    """Why the latest version could not be."""
    settled: bool = False
    stamp: tuple[float, int] | None = None
    parsed: bytes | None = None

    @property
    def path(self) -> Path:
        return self.source.path


class Folder(Generic[T]):
    """Reads each file once it has settled, and again whenever it has changed."""

    def __init__(
        self,
        path: Path,
        suffixes: Collection[str],
        parse: Callable[[bytes, str], T],
        clock: Callable[[], float],
    ) -> None:
        """Raises `InputError` if the folder cannot be listed."""
        self.path = path.absolute()
        self._suffixes, self._parse, self._clock = suffixes, parse, clock
        self._files: dict[str, FolderFile[T]] = {}
        self.listing()

    def listing(self) -> list[FolderFile[T]]:
        """Return the files, the newest first, without reading them. Raises `InputError`."""
        try:
            entries = [entry for entry in os.scandir(self.path) if self._is_wanted(entry.name)]
        except FileNotFoundError:
            raise InputError(f"{self.path}: there is no such folder") from None
        except OSError as error:
            if os.path.isfile(self.path):  # noqa: PTH113 (Path.is_file can raise)
                raise InputError(f"{self.path}: this is a file. Give the folder that holds it") from None
            raise InputError(f"{self.path}: cannot be read: {error.strerror}") from None
        files = {}
        for entry in entries:
            with contextlib.suppress(OSError):  # It has gone since it was listed.
                if entry.is_file():
                    files[entry.name] = self._stamped(entry.name, entry.stat())
        self._files = files
        return sorted(files.values(), key=lambda file: (file.changed, file.path.name), reverse=True)

    def read(self, file: FolderFile[T], *, in_use: bool = False) -> None:
        """Bring a file's content up to date. Windows may not restamp one that is `in_use`, so look inside."""
        if file.settled and not in_use:
            return
        try:
            file.settled = file.source.look()
        except InputError as error:
            file.problem, file.parsed, file.settled = str(error), None, False
            return
        if (data := file.source.data) is not None and data is not file.parsed:
            file.parsed = data
            try:
                file.content, file.problem = self._parse(data, file.path.name), ""
            except InputError as error:
                file.problem = str(error)

    def _is_wanted(self, name: str) -> bool:
        """A name that begins with a dot or a tilde is a program's scratch copy."""
        return Path(name).suffix.lower() in self._suffixes and not name.startswith((".", "~"))

    def _stamped(self, name: str, status: os.stat_result) -> FolderFile[T]:
        file = self._files.get(name) or FolderFile(SettledFile(self.path / name, self._clock))
        if file.stamp != (status.st_mtime, status.st_size):
            file.stamp, file.changed, file.settled = (status.st_mtime, status.st_size), status.st_mtime, False
        return file
