"""Hex grids. A tiling numbers every cell of the world; a `Grid` is the cells of one atlas."""
