"""The model table and the runners that execute it."""
