"""What happens as time passes: a function of seed, place and date, and of the deeds on record."""
