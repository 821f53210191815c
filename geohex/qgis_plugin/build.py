"""The algorithm that builds an atlas. Each parameter is the option of the same name, in capitals.

The installer writes the options, as geohex declares them, to `options.json` beside this file.
"""

from __future__ import annotations

import json
import re
from itertools import zip_longest
from pathlib import Path

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsCsException,
    QgsProcessing,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterEnum,
    QgsProcessingParameterExtent,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterFile,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterMultipleLayers,
    QgsProcessingParameterNumber,
    QgsProcessingParameterString,
)
from qgis.core import QgsProcessingParameterDefinition as Parameter

from .algorithms import ATLAS_FILES, Command, Parameters
from .inputs import LONLAT, InputFiles, crs_or_the_projects

_Type, _Number = QgsProcessing.SourceType, QgsProcessingParameterNumber
_LAYERS = {
    "polygons": _Type.TypeVectorPolygon,
    "lines": _Type.TypeVectorLine,
    "vectors": _Type.TypeVector,
    "rasters": _Type.TypeRaster,
    "maps": _Type.TypeMapLayer,
}
_FILES = {"atlas": ATLAS_FILES, "rules": "Rules (*.toml)"}
_NUMBERS = {"whole": _Number.Type.Integer, "number": _Number.Type.Double}
_READ_APART = ("place", "area", "layer", "layer_columns")

# What the dialog has beside the options of a build. `flag` names the option that one stands for.
# fmt: off
_OWN: list[Parameters] = [
    {"name": "towns", "kind": "choice", "label": "Towns", "flag": "places", "common": True,
     "choices": {"": "Real towns", "generate": "Invented towns"}},
    {"name": "states", "kind": "choice", "label": "Realms", "flag": "realms", "choices": {
        "": "As the year and the world have them", "generate": "Invented realms", "none": "No realms"}},
    {"name": "layer_columns", "kind": "text",
     "label": "Their columns, in order (as rain:mean, duchy:majority:name)"},
    {"name": "jobs", "kind": "whole", "label": "Processes for a large map, if not one a core", "least": 1},
    {"name": "scheduler", "kind": "text", "label": "Dask scheduler (tcp://HOST:PORT)"},
    {"name": "preview", "kind": "flag", "label": "Draw a PNG too"},
    {"name": "force", "kind": "flag", "label": "Start a new map, even over another file"},
]
# fmt: on
_OPTIONS = [*json.loads(Path(__file__).with_name("options.json").read_bytes()), *_OWN]


def _parameter(option: Parameters) -> Parameter:
    name, kind, label = option["name"].upper(), option["kind"], option["label"]
    if name == "AREA":
        return QgsProcessingParameterFeatureSource(name, label, [_LAYERS[kind]], optional=True)
    if kind in _LAYERS:
        return QgsProcessingParameterMultipleLayers(name, label, _LAYERS[kind], optional=True)
    if kind in _FILES:
        return QgsProcessingParameterFile(name, label, optional=True, fileFilter=_FILES[kind])
    if kind in _NUMBERS:
        limits = {"minValue": option.get("least"), "maxValue": option.get("most")}
        # A spin box for whole numbers holds 32 bits.
        limits = {key: n for key, n in limits.items() if n is not None and abs(n) < 2**31}
        return _Number(name, label, _NUMBERS[kind], optional=True, **limits)
    if kind == "choice":
        return QgsProcessingParameterEnum(
            name, label, [*option["choices"].values()], defaultValue=0
        )
    if kind == "flag":
        return QgsProcessingParameterBoolean(name, label, False)
    return QgsProcessingParameterString(name, label, optional=True)


class BuildAtlas(Command):
    """Builds a hex atlas and adds it to the map.

    Give one region: a place (a country, province, range, island, sea or desert), an extent, a
    layer of polygons or a circle. With only DEMs, or only your own land, they are the region.

    A layer that is filtered, unsaved or not in a file is copied beside the atlas.

    Building over an older atlas keeps your edits, layers and styles, and what you leave unset here.
    """

    command = "build"
    title = "Build atlas"

    def __init__(self) -> None:
        super().__init__()
        self._copies: list[Path] = []

    def initAlgorithm(self, config: Parameters | None = None) -> None:
        super().initAlgorithm()
        for option in sorted(_OPTIONS, key=lambda option: not option.get("common")):
            parameter = _parameter(option)
            parameter.setHelp(option.get("help", ""))
            if option["name"] == "bbox":  # Scripts give it as text, and the dialog as an extent.
                parameter.setFlags(parameter.flags() | Parameter.Flag.FlagHidden)
                label = "Extent (instead of a place)"
                self.addParameter(QgsProcessingParameterExtent("EXTENT", label, optional=True))
            elif not option.get("common"):
                parameter.setFlags(parameter.flags() | Parameter.Flag.FlagAdvanced)
            self.addParameter(parameter)
        self.addParameter(QgsProcessingParameterFileDestination("OUTPUT", "Atlas", ATLAS_FILES))

    def arguments(self, parameters: Parameters, context: QgsProcessingContext) -> list[str]:
        atlas = Path(self.parameterAsFileOutput(parameters, "OUTPUT", context)).absolute()
        self.will_write(atlas, context)
        files = InputFiles(atlas, context)
        self._copies = files.made
        arguments = ["-o", str(atlas)]
        for option in _OPTIONS:
            if option["name"] not in _READ_APART:
                arguments += self._flags(option, parameters, context, files)
        arguments += self._columns(parameters, context, files)
        return arguments + self._region(parameters, context, files)

    def _flags(
        self,
        option: Parameters,
        parameters: Parameters,
        context: QgsProcessingContext,
        files: InputFiles,
    ) -> list[str]:
        name, kind = option["name"].upper(), option["kind"]
        flag = "--" + (option.get("flag") or option["name"]).replace("_", "-")
        if kind == "flag":
            return [flag] if self.parameterAsBoolean(parameters, name, context) else []
        if kind == "choice":
            chosen = self.parameterAsEnum(parameters, name, context)
            values = [list(option["choices"])[chosen]] if chosen else []
        elif kind in _LAYERS:
            layers = self.parameterAsLayerList(parameters, name, context)
            values = [files.of_layer(layer, option["name"]) for layer in layers]
        else:
            text = self.parameterAsString(parameters, name, context)
            is_list = kind == "text" and option.get("repeats")
            values = text.replace(",", " ").split() if is_list else [text]
        return [f"{flag}={value}" for value in values if value.strip()]

    def _columns(
        self, parameters: Parameters, context: QgsProcessingContext, files: InputFiles
    ) -> list[str]:
        """A layer with no column of its own gets one that is called after it."""
        layers = self.parameterAsLayerList(parameters, "LAYER", context)
        text = self.parameterAsString(parameters, "LAYER_COLUMNS", context).strip()
        columns = [column.strip() for column in text.split(",")] if text else []
        if len(columns) > len(layers):
            raise QgsProcessingException(
                f"--layer-columns names {len(columns)}, and --layer has {len(layers)}. "
                "Choose a layer for each column."
            )
        flags = []
        for layer, column in zip_longest(layers, columns):
            name = column or re.sub(r"\W+", "_", layer.name()).lower()
            flags.append(f"--layer={name}={files.of_layer(layer, 'layer')}")
        return flags

    def _region(
        self, parameters: Parameters, context: QgsProcessingContext, files: InputFiles
    ) -> list[str]:
        place = self.parameterAsString(parameters, "PLACE", context).strip()
        area = self.parameterAsSource(parameters, "AREA", context)
        regions = sum(bool(parameters.get(name)) for name in ("EXTENT", "BBOX", "AROUND"))
        regions += bool(place) + (area is not None)
        if regions > 1 or not (regions or parameters.get("DEM") or parameters.get("LAND")):
            raise QgsProcessingException(
                "Give one region: a place, an extent, polygons or a circle."
            )
        if area is not None:
            return [f"--area={files.of_polygons(area)}"]
        if parameters.get("EXTENT"):
            return [f"--bbox={self._box(parameters, context)}"]
        return ["--", place] if place else []

    def _box(self, parameters: Parameters, context: QgsProcessingContext) -> str:
        box = self.parameterAsExtent(parameters, "EXTENT", context)
        crs = crs_or_the_projects(self.parameterAsExtentCrs(parameters, "EXTENT", context), context)
        to_lonlat = QgsCoordinateTransform(
            crs, QgsCoordinateReferenceSystem(LONLAT), context.transformContext()
        )
        try:
            whole = to_lonlat.transformBoundingBox(box)
            # A projected box that seems to ring the globe may only cross 180°.
            if whole.width() > 180 and not crs.isGeographic():
                across = to_lonlat.transformBoundingBox(box, handle180Crossover=True)
                whole = across if 0 < across.width() % 360 < 180 else whole
        except QgsCsException as error:
            raise QgsProcessingException("--bbox runs off the globe. Zoom in.") from error
        south, north = max(whole.yMinimum(), -90), min(whole.yMaximum(), 90)
        west, east = (-180, 180) if whole.width() > 360 else (whole.xMinimum(), whole.xMaximum())
        return f"{west:.5f},{south:.5f},{east:.5f},{north:.5f}"

    def processAlgorithm(
        self, _: Parameters, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> Parameters:
        try:
            return super().processAlgorithm(_, context, feedback)
        finally:
            if not self._results:
                for path in self._copies:
                    path.unlink()
