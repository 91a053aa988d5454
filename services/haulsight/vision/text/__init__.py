"""The text branch: find lines, read them, match names."""
