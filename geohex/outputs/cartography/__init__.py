"""What is on a map, and where. `print/`, `qgis/` and `web/` only paint it."""
