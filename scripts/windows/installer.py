"""Packs the program, its licences and its icon into one installer."""

import shutil
import tomllib
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from scripts.windows import licences, program
from scripts.windows.tools import HERE, LD, ROOT, WORK, run, say, tool

_COMMAND_FILES = {
    "station.cmd": '@"%~dp0python\\python.exe" -m station %*\n',
    "commands.cmd": '@set "PATH=%~dp0;%PATH%"\n@cmd /k station --help\n',
}


def build(*, compress: bool = True) -> Path:
    """Build the installer from the working tree, and return where it is. Raises `BuildError`."""
    makensis, _ = tool("makensis"), tool(LD)
    shutil.rmtree(files := WORK / "files", ignore_errors=True)
    program.assemble(files / "python")
    licences.gather(files / "licences", program.conda_python(), files / "python" / "Lib" / "site-packages")
    _draw_icon(files / "station.ico")
    for name, text in _COMMAND_FILES.items():
        (files / name).write_text(text, "ascii", newline="\r\n")
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    installer = (
        ROOT / "dist" / f"bridge-station-{version}-setup.exe" if compress else WORK / "quick-setup.exe"
    )
    installer.parent.mkdir(exist_ok=True)
    say("Packing the installer.")
    kilobytes = sum(path.stat().st_size for path in files.rglob("*")) // 1024
    values = {"FILES": files, "INSTALLER": installer, "VERSION": version, "KILOBYTES": kilobytes}
    defines = [f"-D{name}={value}" for name, value in values.items()] + ["-DCOMPRESS"] * compress
    run(makensis, "-WX", "-V2", *defines, HERE / "installer.nsi")
    return installer


def _draw_icon(path: Path) -> None:
    """Draw the console's spade on green."""
    icon = Image.new("RGBA", (256, 256))
    pen = ImageDraw.Draw(icon)
    pen.rounded_rectangle((0, 0, 255, 255), 56, "#1d4a3c")
    font = ImageFont.truetype(ROOT / "station" / "print" / "fonts" / "DejaVuSansCondensed-Bold.ttf", 250)
    pen.text((128, 122), "♠", "white", font, "mm")
    icon.save(path)
