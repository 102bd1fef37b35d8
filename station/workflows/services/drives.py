"""Finding the memory sticks and other drives that are plugged in."""

import glob
import os
import sys
from dataclasses import dataclass
from pathlib import Path

MOUNT_PLACES = ("/media/*", "/media/*/*", "/run/media/*/*", "/Volumes/*")
_WINDOWS_REMOVABLE, _WINDOWS_FIXED = 2, 3


@dataclass(frozen=True)
class Drive:
    path: Path
    name: str


def drives(data: Path) -> list[Drive]:
    """List the drives that are plugged in, other than the one that holds the data."""
    return [drive for drive in _attached() if not same_disk(drive.path, data)]


def same_disk(one: Path, other: Path) -> bool:
    try:
        return one.stat().st_dev == other.stat().st_dev
    except OSError:
        return False


if sys.platform == "win32":
    import ctypes
    from string import ascii_uppercase

    def _attached() -> list[Drive]:
        kernel, label, found = ctypes.windll.kernel32, ctypes.create_unicode_buffer(261), []
        kernel.SetThreadErrorMode(1, None)  # Or an empty card reader would open a dialog.
        for root in (f"{letter}:\\" for letter in ascii_uppercase):
            # A disk on a USB lead counts as fixed.
            is_disk = kernel.GetDriveTypeW(root) in (_WINDOWS_REMOVABLE, _WINDOWS_FIXED)
            if is_disk and kernel.GetVolumeInformationW(root, label, len(label), None, None, None, None, 0):
                found.append(Drive(Path(root), f"{label.value or 'Drive'} ({root[:2]})"))
        return found

else:

    def _attached() -> list[Drive]:
        # Path.glob would raise at another user's folder, which `glob` passes over.
        places = sorted(place for pattern in MOUNT_PLACES for place in glob.glob(pattern))  # noqa: PTH207
        return [Drive(Path(place), Path(place).name) for place in places if os.path.ismount(place)]
