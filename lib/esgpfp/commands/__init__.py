"""One file a command: its Python function and its options.

A function imports the library when it is called, so that `--help` is quick.
"""
