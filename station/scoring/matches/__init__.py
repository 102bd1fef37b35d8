"""Matches at teams and in a Swiss: from the traveller lines to boards compared, victory points and places."""
