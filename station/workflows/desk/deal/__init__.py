"""Dealing a run of boards, by hand or by machine."""
