"""Reading and writing the files that other programs and dealing machines use.

`deals`, `results` and `players` are the ways in. A reader takes bytes and a name for its messages,
goes by content and not by extension, and either returns the whole file or raises `InputError`.
"""
