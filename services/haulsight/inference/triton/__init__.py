"""The Triton side of the runner seam."""
