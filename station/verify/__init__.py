"""Holds the cards, the movement and the travellers against each other.

`scans.compare` judges one picture of a board, and `session.verify` a whole session. Only the second
needs NumPy, so nothing is imported here. `findings` holds the one `Finding` type, and `keys` its keys.
"""
