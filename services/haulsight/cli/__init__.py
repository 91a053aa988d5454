"""The `haulsight` command."""
