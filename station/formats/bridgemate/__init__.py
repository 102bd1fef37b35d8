"""Bridgemate's database files."""
