"""Clips in, one sighting for each truck that passes out."""
