"""Running a session: set-up, movements, pairs, entry, imports, the timer and the room."""
