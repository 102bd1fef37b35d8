"""Seeded pictures and videos of bar-coded cards, for the demo, the tests and the benchmarks."""
