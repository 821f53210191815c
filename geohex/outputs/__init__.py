"""An atlas for people and for other programs: QGIS, print, the web and virtual tabletops."""
