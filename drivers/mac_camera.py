"""Asks for a Mac's permission to use its camera, and waits for the answer.

OpenCV can put the question only from a process's main thread, which in the station is the server's, and it
gives up without waiting. So this file runs as a script. The answer holds for the program that started both.
"""

import subprocess
import sys
import time
from contextlib import suppress

ANSWER_SECONDS = 10


def ask_permission(number: int) -> None:
    """Return once the camera can be opened, or the user has had time to allow it."""
    with suppress(OSError, subprocess.SubprocessError):
        command = [sys.executable, "-P", __file__, str(number)]
        subprocess.run(command, capture_output=True, timeout=ANSWER_SECONDS, check=False)


if __name__ == "__main__":
    import cv2

    for _ in range(2 * ANSWER_SECONDS):
        if cv2.VideoCapture(int(sys.argv[1])).isOpened():
            break
        time.sleep(0.5)
