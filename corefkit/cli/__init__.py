"""The command line. A command parses its options, calls the Python API, and prints.

Its commands and flags are public. Its Python code is not.
"""
