"""Columns of `hexes` from the user's own rasters and vector files."""
