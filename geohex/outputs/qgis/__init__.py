"""QGIS styles, the project and the plugin. Only the plugin imports QGIS."""
