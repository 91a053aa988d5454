"""Companies, their industries and what they haul."""
