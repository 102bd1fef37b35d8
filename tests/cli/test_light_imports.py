import subprocess
import sys

import pytest

HEAVY = {
    "cv2",
    "numpy",
    "PIL",
    "endplay",
    "fastapi",
    "starlette",
    "uvicorn",
    "jinja2",
    "reportlab",
    "sqlite3",
}
PROGRAM = """
import sys
from station.cli.app import main
try:
    main(sys.argv[1:])
finally:
    print(*sys.modules, file=sys.stderr)
"""


@pytest.mark.parametrize(
    ("arguments", "says"),
    [(["--help"], "restore"), (["score", "results.csv"], "100.00")],
    ids=["help", "score"],
)
def test_a_light_command_loads_no_pictures_solver_web_stack_or_store(tmp_path, arguments, says):
    (tmp_path / "results.csv").write_text("board,ns,ew,score\n1,1,2,420\n1,3,4,-50\n", encoding="utf-8")
    ran = subprocess.run(
        [sys.executable, "-c", PROGRAM, *arguments],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        errors="replace",
    )
    loaded = set(ran.stderr.split())
    assert (ran.returncode, says in ran.stdout, "typer" in loaded) == (0, True, True), ran.stderr[:300]
    assert loaded & {*HEAVY, "station.solver", "station.web"} == set()
