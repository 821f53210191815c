"""The algorithm that builds an atlas. Each parameter is the option of the same name, in capitals.

The installer writes the options, as geohex declares them, to `options.json` beside this file.
"""

from __future__ import annotations

import json
import re
from functools import partial
from itertools import zip_longest
from pathlib import Path

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsCsException,
    QgsFeatureRequest,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterFileDestination,
)

from .algorithms import Command, Parameters
from .inputs import LONLAT, InputFiles, crs_or_the_projects
from .parameters import ATLAS_FILES, LAYERS, Option, option

_DECLARED = json.loads(Path(__file__).with_name("options.json").read_bytes())
_READ_APART = ("place", "area", "layer")
_TOWNS = {"": "Real towns", "generate": "Invented towns"}
_STATES = {
    "": "As the year and the world have them",
    "generate": "Invented realms",
    "none": "No realms",
}
_COLUMNS = "Their columns, in order (as rain:mean, duchy:majority:name)"
_advanced = partial(option, common=False)
_OPTIONS = [
    _DECLARED[0],
    option("extent", "extent", "Extent (instead of a place)", flag=None),
    *_DECLARED[1:],
    _advanced("layer_columns", "text", _COLUMNS, flag=None),
    option("towns", "choice", "Towns", flag="places", choices=_TOWNS),
    _advanced("states", "choice", "Realms", flag="realms", choices=_STATES),
    _advanced("jobs", "whole", "Processes for a large map, if not one a core", least=1),
    _advanced("scheduler", "text", "Dask scheduler (tcp://HOST:PORT)"),
    _advanced("preview", "flag", "Draw a PNG too"),
    _advanced("force", "flag", "Start a new map, even over another file"),
]


class BuildAtlas(Command):
    """Builds a hex atlas and adds it to the map.

    Give one region: a place (a country, province, range, island, sea or desert), an extent, a
    layer of polygons or a circle. With only DEMs, or only your own land, they are the region.

    A layer that is filtered, unsaved or not in a file is copied beside the atlas.

    Building over an older atlas keeps your edits, layers and styles, and what you leave unset here.
    """

    command = "build"
    title = "Build atlas"
    options = tuple(sorted(_OPTIONS, key=lambda option: not option["common"]))

    def __init__(self) -> None:
        super().__init__()
        self._copies: list[Path] = []

    def initAlgorithm(self, config: Parameters | None = None) -> None:
        super().initAlgorithm()
        box = self.parameterDefinition("BBOX")  # Scripts give it as text, and the dialog as EXTENT.
        box.setFlags(box.flags() | QgsProcessingParameterDefinition.Flag.FlagHidden)
        self.addParameter(QgsProcessingParameterFileDestination("OUTPUT", "Atlas", ATLAS_FILES))

    def arguments(self, parameters: Parameters, context: QgsProcessingContext) -> list[str]:
        atlas = Path(self.parameterAsFileOutput(parameters, "OUTPUT", context)).absolute()
        self.will_write(atlas, context)
        files = self._files = InputFiles(atlas, context)
        self._copies = files.made
        flags = self.given_flags(parameters, context) + self._columns(parameters, context, files)
        return ["-o", str(atlas), *flags, *self._region(parameters, context, files)]

    def values(
        self, option: Option, parameters: Parameters, context: QgsProcessingContext
    ) -> list[str]:
        if option["name"] in _READ_APART:
            return []
        if option["kind"] not in LAYERS:
            return super().values(option, parameters, context)
        layers = self.parameterAsLayerList(parameters, option["name"].upper(), context)
        return [self._files.of_layer(layer, option["name"]) for layer in layers]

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
            return [f"--area={files.copy(area.materialize(QgsFeatureRequest()), 'area')}"]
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
