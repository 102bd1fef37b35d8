"""The people who play: keeping the list of members, finding a person by name, and their past sessions."""
