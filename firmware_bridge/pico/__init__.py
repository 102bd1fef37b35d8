"""The reference firmware, in MicroPython. It imports nothing from outside this folder.

It has run under the MicroPython interpreter and in the simulator, and never on physical hardware.
"""
