"""The set-up script, with the real venv and pip, on a tiny project that needs no network."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from scripts import run

PYPROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
"""
BACKEND = """
import os, zipfile

def build_editable(folder, config_settings=None, metadata_directory=None):
    about = ["Metadata-Version: 2.1", "Name: tiny", "Version: 1", "Provides-Extra: solver"]
    about.append("Requires-Dist: what-the-solver-needs; extra == 'solver'")
    with zipfile.ZipFile(os.path.join(folder, "tiny-1-py3-none-any.whl"), "w") as wheel:
        wheel.writestr("tiny.pth", os.getcwd())
        wheel.writestr("tiny-1.dist-info/METADATA", "\\n".join(about))
        wheel.writestr("tiny-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true")
        wheel.writestr("tiny-1.dist-info/RECORD", "")
    return "tiny-1-py3-none-any.whl"
"""


def run_script(checkout, *arguments):
    """Run it from the folder above the checkout, with nothing for pip to install from but `wheel`'s."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
    environment |= {"PIP_FIND_LINKS": checkout.as_uri(), "PYTHONPATH": ""}
    return subprocess.run(
        [sys.executable, checkout / "scripts" / "run.py", *arguments],
        cwd=checkout.parent,
        env=environment | {"PIP_NO_INDEX": "1", "PIP_CONFIG_FILE": os.devnull},
        capture_output=True,
        text=True,
    )


def wheel(checkout, name, tag="py3-none-any", requires=()):
    about = [
        "Metadata-Version: 2.1",
        f"Name: {name}",
        "Version: 1",
        *(f"Requires-Dist: {r}" for r in requires),
    ]
    with zipfile.ZipFile(checkout / f"{name}-1-{tag}.whl", "w") as packed:
        packed.writestr(f"{name}.py", "".join(f"import {other}\n" for other in requires))
        packed.writestr(f"{name}-1.dist-info/METADATA", "\n".join(about))
        packed.writestr(f"{name}-1.dist-info/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}")
        packed.writestr(f"{name}-1.dist-info/RECORD", "")


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    pytest.importorskip("ensurepip", reason="this Python cannot make a virtual environment")
    checkout = tmp_path_factory.mktemp("run") / "a checkout"
    (checkout / "scripts").mkdir(parents=True)
    shutil.copy(run.__file__, checkout / "scripts")
    station = "import os, sys; print(os.getcwd(), *sys.argv[1:], sep='|'); sys.exit(7)"
    files = {"pyproject.toml": PYPROJECT, "backend.py": BACKEND, "station.py": station}
    for name, text in (files | dict.fromkeys(run.LOCKS.values(), "")).items():
        (checkout / name).write_text(text, "utf-8")
    return checkout, run_script(checkout, "read", "my board.jpg")


def test_the_command_gets_the_users_folder_and_arguments_and_has_standard_output_to_itself(first_run):
    checkout, ran = first_run
    folder, *arguments = ran.stdout.strip().split("|")
    assert (ran.returncode, Path(folder), arguments) == (7, checkout.parent, ["read", "my board.jpg"])


def test_it_carries_on_without_a_solver_and_says_so(first_run):
    assert "The solver could not be installed here" in first_run[1].stderr


def test_it_tries_again_for_the_solver_takes_another_pythons_wheel_and_then_installs_nothing(first_run):
    checkout = first_run[0]
    wheel(checkout, "what_the_solver_needs")
    wheel(checkout, "what_it_imports")
    system = sysconfig.get_platform().replace("-", "_").replace(".", "_")
    wheel(checkout, "endplay", f"cp313-cp313-{system}", requires=["what_it_imports"])
    for said in ("Trying again to install the solver.\n", ""):
        ran = run_script(checkout, "demo")
        assert (ran.returncode, ran.stderr) == (7, said)
    subprocess.run([checkout / Path(run.PYTHON).relative_to(run.ROOT), "-c", "import endplay"], check=True)


@pytest.mark.parametrize(
    ("macos", "pinned"), [("", True), ("15.1", True), ("14.7.1", False), ("10.16", False)]
)
def test_an_older_mac_is_not_held_to_an_opencv_that_it_cannot_run(monkeypatch, tmp_path, macos, pinned):
    monkeypatch.setattr(run, "VENV", tmp_path)
    monkeypatch.setattr(run.platform, "mac_ver", lambda: (macos, ("", "", ""), ""))
    _, constraints, *more = run.pins("run")
    locked = (run.ROOT / constraints).read_text("utf-8")
    assert ("opencv-python-headless==" in locked, "fastapi==" in locked) == (pinned, True)
    assert ("opencv-python-headless" in " ".join(more)) != pinned


def test_a_failed_update_stops_the_tests_but_not_the_session(first_run):
    checkout = first_run[0]
    for lock in run.LOCKS.values():
        (checkout / lock).write_text("===", "utf-8")
    tests, session = run_script(checkout, "test"), run_script(checkout, "serve")
    for lock in run.LOCKS.values():
        (checkout / lock).write_text("", "utf-8")
    assert (tests.returncode, session.returncode) == (2, 7)
    assert "Could not install" in tests.stderr
    assert "carrying on with what was installed before" in session.stderr


def test_an_old_python_is_told_so(monkeypatch, tmp_path):
    monkeypatch.setattr(run, "VENV", tmp_path)
    monkeypatch.setattr(run, "OLDEST_PYTHON", (3, 99))
    with pytest.raises(run.SetupError, match=r"needs Python 3\.99 or later"):
        run.make_venv()


def test_a_python_without_ensurepip_is_told_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setattr(run, "VENV", tmp_path)
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    with pytest.raises(run.SetupError, match="apt install python3-venv"):
        run.make_venv()
