"""Recording and checking boards from pictures, scanners and typed cards."""
