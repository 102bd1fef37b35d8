"""Reads the corner indices of ordinary playing cards. docs/card-faces.md says how."""
