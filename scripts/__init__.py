"""Tools for working on haulsight."""
