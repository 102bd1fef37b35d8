"""Gives the program every DLL that it loads and that a new Windows 10 lacks.

Wine has its own copy of Microsoft's runtimes, so running there would not show one to be missing. The build
therefore reads what each file imports.
"""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from scripts.windows.tools import HERE, LD, OBJDUMP, BuildError, run, tool

_PART_OF_WINDOWS = re.compile(
    r"(api-ms-win-.*|advapi32|avicap32|bcrypt|bcryptprimitives|comctl32|crypt32|gdi32|iphlpapi|kernel32|msvcrt"
    r"|ncrypt|ntdll|ole32|oleaut32|propsys|psapi|rpcrt4|secur32|shell32|shlwapi|user32|version|winmm|ws2_32)\.dll"
)


def imports(file: Path) -> set[str]:
    """Return the names of the DLLs that a program or a library loads, in lower case."""
    headers = run(tool(OBJDUMP), "--private-headers", file)
    return {name.lower() for name in re.findall(r"DLL Name: (\S+)", headers)}


def complete(folder: Path, sources: Sequence[Path]) -> None:
    """Copy in from `sources` whatever is loaded and absent. Raises `BuildError` if one is not there either.

    A library counts as present beside its user, beside python.exe, or in a wheel's own ``.libs`` folder.
    """
    available = {path.name.lower(): path for source in sources for path in source.glob("*.dll")}
    waiting = [path for path in folder.rglob("*") if path.suffix.lower() in (".dll", ".exe", ".pyd")]
    bundled = {path.name.lower() for path in waiting if path.parent.suffix == ".libs"}
    while waiting:
        file = waiting.pop()
        near = {path.name.lower() for place in (folder, file.parent) for path in place.iterdir()}
        for name in imports(file) - near - bundled:
            if _PART_OF_WINDOWS.fullmatch(name):
                continue
            if name not in available:
                raise BuildError(f"{file.relative_to(folder)} needs {name}, which the installer lacks.")
            waiting.append(Path(shutil.copy(available[name], folder)))


def link_forwarder(definition: Path, folder: Path) -> None:
    """Make a DLL that has no code, and only passes calls on as its ``.def`` file says."""
    library = folder / f"{definition.stem}.dll"
    library.unlink(missing_ok=True)
    run(tool(LD), "--shared", "--entry=0", "--strip-all", "--output", library, definition)


def relink_zbar(pyzbar: Path) -> None:
    """Free pyzbar's library from the Visual C++ 2013 runtime, which only an administrator can install."""
    library = pyzbar / "libzbar-64.dll"
    data = library.read_bytes()
    if data.count(b"MSVCR120.dll") != 1:
        raise BuildError(f"{library.name} has changed, so zbar-crt.def needs another look.")
    library.unlink()  # It may be a link into uv's cache.
    library.write_bytes(data.replace(b"MSVCR120.dll", b"zbar-crt.dll"))
    link_forwarder(HERE / "zbar-crt.def", pyzbar)
