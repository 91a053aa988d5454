"""The numbers that the law or a standard puts on a truck."""
