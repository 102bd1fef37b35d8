"""Boxes of trays, sets of deals, and checks of a tray against its record."""
