"""Gathers the licences of all that the installer carries, with a list that says where the source is."""

import json
import shutil
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path

from scripts.windows.tools import ROOT

_NOT_SHIPPED = ("ca-certificates", "pip", "python_abi", "tk", "tzdata", "ucrt", "vc")
_COMMON = Path("/usr/share/common-licenses")
_OPENING = """\
Bridge station is under the MIT licence, in bridge-station.txt. It comes with the programs below, each under
its own. The address beside each leads to its source.

The licences of Python and its libraries are in the folders here. Those of each package from PyPI, and of the
libraries inside it, are in its folders in python\\Lib\\site-packages. Among those libraries:

  DDS, in endplay            Apache-2.0   https://github.com/dds-bridge/dds
  FFmpeg, in OpenCV          LGPL-2.1     https://ffmpeg.org
  zbar, in pyzbar            LGPL-2.1     https://github.com/NaturalHistoryMuseum/ZBarWin64
  libiconv, in pyzbar        LGPL-2.1     https://www.gnu.org/software/libiconv/
  libheif and libde265       LGPL-3       https://github.com/strukturag, in pillow-heif
  x265, in pillow-heif       GPL-2        https://bitbucket.org/multicoreware/x265_git

One file has been changed: libzbar-64.dll names zbar-crt.dll where it named MSVCR120.dll. Any library may be
replaced with your own build. The installer itself is made with NSIS, whose licence is in NSIS.txt.

"""


def gather(folder: Path, conda: Path, packages: Path) -> None:
    folder.mkdir()
    shutil.copy(ROOT / "LICENSE", folder / "bridge-station.txt")
    shutil.copy("/usr/share/doc/nsis-common/copyright", folder / "NSIS.txt")
    for name in ("Apache-2.0", "GPL-2", "GPL-3", "LGPL-2.1", "LGPL-3"):
        shutil.copy(_COMMON / name, folder / f"{name}.txt")
    lines = sorted([*_from_conda(conda, folder), *_from_pypi(packages)], key=str.lower)
    (folder / "README.txt").write_text(_OPENING + "\n".join(lines) + "\n", "utf-8", newline="\r\n")


def _from_conda(conda: Path, folder: Path) -> Iterator[str]:
    for path in (conda / "conda-meta").glob("*.json"):
        package = json.loads(path.read_bytes())
        if (name := package["name"]) not in _NOT_SHIPPED:
            if (texts := Path(package["extracted_package_dir"], "info", "licenses")).is_dir():
                shutil.copytree(texts, folder / name)
            source = f"https://anaconda.org/conda-forge/{name}"
            yield f"{name} {package['version']}: {package['license']}. {source}"


def _from_pypi(packages: Path) -> Iterator[str]:
    for package in distributions(path=[str(packages)]):
        about = package.metadata.json
        classified = [line.rpartition(" :: ")[2] for line in about.get("classifier", []) if "License" in line]
        stated = about.get("license_expression") or ", ".join(classified) or about.get("license", "")
        if package.name != "bridge-station":
            source = f"https://pypi.org/project/{package.name}/{package.version}/"
            licence = str(stated).partition("\n")[0] or "see its folder"
            yield f"{package.name} {package.version}: {licence}. {source}"
