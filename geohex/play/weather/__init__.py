"""The weather of each day, from the climate of its hex."""
