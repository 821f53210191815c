"""The Earth of a chosen year, from our own model-labelled tables."""
