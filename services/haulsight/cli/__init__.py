"""The `haulsight` command.

Commands import the server libraries only when they run, so that `scan` starts without them.
"""
