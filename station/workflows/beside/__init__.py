"""Verifying another scorer's session as it is played, from the files that it leaves in its folders."""
