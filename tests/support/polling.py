"""The one way for a test to wait on another thread or process."""

import time


def wait_until(condition, seconds=60, pause=0.01):
    """Return once the condition holds. The limit only ends a test that would otherwise hang."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause)
