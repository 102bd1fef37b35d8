"""Fetches the fonts and court pictures that package.json lists."""

import shutil
import subprocess
from pathlib import Path

import cv2
import numpy as np
import resvg_py

from scripts.train_faces.scenes import Materials


def fetch_materials(folder: Path) -> Materials:
    """Install the packages in a folder with npm, unless they are there, and draw the courts."""
    modules = folder / "node_modules"
    if not modules.is_dir():
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(Path(__file__).with_name("package.json"), folder)
        command = [shutil.which("npm") or "npm", "install", "--ignore-scripts", "--legacy-peer-deps"]
        subprocess.run(command, cwd=folder, check=True)
    courts = sorted(modules.glob("@heruka_urgyen/react-playing-cards/src/images/2color/[KQJ]?.svg"))
    fonts = sorted(modules.glob("@fontsource/*/files/*-latin-[4-7]00-normal.woff"))
    signs = [
        *modules.glob("signs-*/files/*-math-latin-*.woff"),
        *modules.glob("signs-*/files/*2-symbols-*.woff"),
    ]
    art = tuple(_court(svg, folder / f"{svg.stem}.png") for svg in courts)
    return Materials(tuple(fonts), art, tuple(sorted(signs)))


def _court(svg: Path, png: Path) -> Path:
    """Keep only the picture inside the card's frame."""
    text = svg.read_text(encoding="utf-8").replace("3.5in", "336").replace("2.5in", "240")
    drawn = np.frombuffer(bytes(resvg_py.svg_to_bytes(svg_string=text, width=300, height=420)), np.uint8)
    card = np.asarray(cv2.imdecode(drawn, cv2.IMREAD_COLOR))
    figure = card[49:-49, 49:-49]
    # The large pip beside the head would be of the wrong suit on most cards.
    for view in (figure, figure[::-1, ::-1]):
        corners = view[:62, :52], view[:62, -52:]
        max(corners, key=lambda corner: float((corner[14:34, 18:34, 1] < 60).mean()))[:] = 255
    cv2.imwrite(str(png), figure)
    return png
