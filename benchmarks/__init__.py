"""Speed, memory and accuracy, measured. Run them all with ``python -m benchmarks``."""
