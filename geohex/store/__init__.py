"""The atlas on disk: a GeoPackage that holds our layers and the work of its user."""
