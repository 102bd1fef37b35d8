"""Running a Swiss: who is in it, each round's draw, and what the room is shown."""
