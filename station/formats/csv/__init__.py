"""Spreadsheets: travellers and lists of players."""
