"""Worlds other than Earth: rolling a relief, and the world that follows from any relief."""
