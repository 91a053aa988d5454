"""Bytes to upright frames."""
