"""The club's data: one SQLite file that holds a journal of facts.

Nothing in the journal is ever changed or removed. A scan, an entry, a correction, a ruling and an undo
are each appended, with who and when, and everything that the station shows is derived from them.
"""
