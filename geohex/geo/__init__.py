"""The sphere, shapes, rasters, hex grids and river networks. No game."""
