"""Cameras, scanners and dealing machines. Drivers know card names and pockets, and nothing of boards."""
