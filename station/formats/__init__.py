"""Reading and writing the files that other programs and dealing machines use.

`deal_files`, `results_files` and `csv.players` are the ways in. A reader takes bytes and a name for its
messages, and goes by content and not by extension. It leaves out a bad part with a warning, and raises
`InputError` for a fault that puts the rest in doubt.
"""
