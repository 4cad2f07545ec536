"""One module a command, with `add_arguments(parser)` and `run(args)`.

A module is imported only when its command is called, and imports what is slow to load inside `run`.
"""
