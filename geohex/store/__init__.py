"""Load: the GeoPackage, which holds our layers and the work of its user."""
