"""What a director does. The console and the command line are thin faces on these modules.

A workflow that changes something is an `action`: it reads the club as it stands, and yields the facts
to append. All that is shown is derived from those facts, by `Club` and `Session`.
"""
