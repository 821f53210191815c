"""Finding a way, and playing it day by day."""
