"""The one table of colours and symbols, from which QGIS, print and web maps are drawn."""
