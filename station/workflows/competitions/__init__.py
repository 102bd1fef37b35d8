"""Competitions and ladders: which sessions they count, their standings, and their documents."""
