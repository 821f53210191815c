"""The geohex plugin for QGIS.

This package runs on QGIS's own Python, which may be 3.9 and has its own GDAL. So it imports
nothing from geohex, and runs the geohex program instead.
"""

from typing import Any


def classFactory(iface: Any) -> Any:
    """Return the plugin. QGIS calls this by name."""
    from .provider import Plugin

    return Plugin(iface)
