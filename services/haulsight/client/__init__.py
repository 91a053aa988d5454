"""The sending side: programs that upload to a gateway."""
