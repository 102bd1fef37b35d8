"""The Windows installer: building it on Linux, and trying it under Wine."""
