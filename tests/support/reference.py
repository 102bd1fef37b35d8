"""The reference data in ../shared, which tests read where it is present."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[3] / "shared"
_ABSENT = "the reference data is not in ../shared"


def shared(relative):
    """A path in the reference data. The test or fixture that calls this skips where the data is absent."""
    path = SHARED / relative
    if not path.exists():
        pytest.skip(_ABSENT)
    return path


def shared_files(pattern):
    """Parameters for one test per reference file, or for one skipped test where there is none."""
    found = [pytest.param(path, id=path.name) for path in sorted(SHARED.glob(pattern))]
    return found or [pytest.param(None, marks=pytest.mark.skip(reason=_ABSENT))]
