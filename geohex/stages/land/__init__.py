"""Land and water, heights, topography and vegetation."""
