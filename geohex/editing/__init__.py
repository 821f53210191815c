"""Authoring without QGIS: edits that write the `my_` layers and rebuild, and taking them back."""
