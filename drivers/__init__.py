"""Cameras, scanners and dealing machines. Drivers know card names and pockets, and nothing of boards."""

import os

# The reader's matrices are small, so OpenBLAS's other threads would only spin, on cores that the station
# needs. NumPy reads this once, when it is first imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
