"""The parameters of a dialog, made from plain data: a dict with the keys of geohex's own `Option`."""

from __future__ import annotations

from typing import Any

from qgis import core

ATLAS_FILES = "GeoPackage (*.gpkg)"
Option = dict[str, Any]

_Type, _Number = core.QgsProcessing.SourceType, core.QgsProcessingParameterNumber
LAYERS = {
    "polygons": _Type.TypeVectorPolygon,
    "lines": _Type.TypeVectorLine,
    "vectors": _Type.TypeVector,
    "rasters": _Type.TypeRaster,
    "maps": _Type.TypeMapLayer,
}
_FILES = {"atlas": ATLAS_FILES, "rules": "Rules (*.toml)", "batch": "Batch file (*.toml)"}
_NUMBERS = {"whole": _Number.Type.Integer, "number": _Number.Type.Double}


def option(name: str, kind: str, label: str, **more: Any) -> Option:
    """Return an option of the plugin's own. `flag` may name its flag, or be None if it has none."""
    return {"name": name, "kind": kind, "label": label, "common": True} | more


def parameter(option: Option) -> core.QgsProcessingParameterDefinition:
    """Return the parameter of an option. It starts empty, unless the option has a `usual` value."""
    named, kind = (option["name"].upper(), option["label"]), option["kind"]
    if kind in ("point", "extent"):
        return getattr(core, f"QgsProcessingParameter{kind.title()}")(*named, optional=True)
    if option["name"] == "area":
        return core.QgsProcessingParameterFeatureSource(*named, [LAYERS[kind]], optional=True)
    if kind in LAYERS:
        return core.QgsProcessingParameterMultipleLayers(*named, LAYERS[kind], optional=True)
    if kind in _FILES:
        return core.QgsProcessingParameterFile(
            *named, optional=kind != "batch", fileFilter=_FILES[kind]
        )
    if kind in _NUMBERS:
        limits = {"minValue": option.get("least"), "maxValue": option.get("most")}
        # A spin box for whole numbers holds 32 bits.
        limits = {key: n for key, n in limits.items() if n is not None and abs(n) < 2**31}
        return _Number(*named, _NUMBERS[kind], option.get("usual"), optional=True, **limits)
    if kind == "choice":
        return core.QgsProcessingParameterEnum(
            *named, [*option["choices"].values()], defaultValue=0
        )
    if kind == "flag":
        return core.QgsProcessingParameterBoolean(*named, option.get("usual", False))
    return core.QgsProcessingParameterString(*named, optional=True)
