"""A map laid out in millimetres, as ink. Print paints all of it, and the web its scenery."""
