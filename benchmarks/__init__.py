"""What measures the figures in docs/figures.md."""
