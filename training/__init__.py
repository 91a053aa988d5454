"""The recipes for the weights that are committed. docs/training.md says how to run them."""
