"""Show what a file holds, and store it only once a person accepts that.

An `Upload` waits in memory with the choices made about it. Its `Purpose` reads it into a `Preview`.
"""
