"""The algorithm that builds an atlas. Each parameter is the option of the same name, in capitals."""

from __future__ import annotations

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

from .algorithms import ATLAS_FILES, Command, Parameters, decimal
from .inputs import LONLAT, InputFiles, crs_or_the_projects

_Type = QgsProcessing.SourceType

# For each drop-down list, its labels and their flags.
_CHOICES = {
    "GRID": {"Flat hexes": [], "H3 cells, for very large regions": ["--grid=h3"]},
    "TOWNS": {"Real towns": [], "Invented towns": ["--places=generate"]},
    "STATES": {
        "As the year and the world have them": [],
        "Invented realms": ["--realms=generate"],
        "No realms": ["--realms=none"],
    },
    "DEM_UNITS": {"As the file says": [], "Metres": ["--dem-units=m"], "Feet": ["--dem-units=ft"]},
    "DEM_ENCODING": {
        "Plain heights": [],
        "Terrarium colours": ["--dem-encoding=terrarium"],
        "Terrain-RGB colours": ["--dem-encoding=terrain-rgb"],
    },
}
_READ_APART = ("PLACE", "EXTENT", "AREA", "LAYER", "LAYER_COLUMNS", "OUTPUT")


def _choice(name: str, description: str) -> Parameter:
    return QgsProcessingParameterEnum(name, description, list(_CHOICES[name]), defaultValue=0)


def _text(name: str, description: str) -> Parameter:
    return QgsProcessingParameterString(name, description, optional=True)


def _whole(name: str, description: str, **limits: int) -> Parameter:
    return QgsProcessingParameterNumber(name, description, optional=True, **limits)


def _tick(name: str, description: str) -> Parameter:
    return QgsProcessingParameterBoolean(name, description, False)


def _file(name: str, description: str, kinds: str) -> Parameter:
    return QgsProcessingParameterFile(name, description, optional=True, fileFilter=kinds)


def _layers(name: str, description: str, kind: QgsProcessing.SourceType) -> Parameter:
    return QgsProcessingParameterMultipleLayers(name, description, kind, optional=True)


def _parameters() -> list[Parameter]:
    """Messages call a parameter by its description, as far as the first comma or bracket."""
    polygons = _Type.TypeVectorPolygon
    main = [
        _text("PLACE", "Place, such as Alps or Iceland"),
        QgsProcessingParameterExtent("EXTENT", "Extent (instead of a place)", optional=True),
        QgsProcessingParameterFeatureSource(
            "AREA", "Polygons (instead of a place)", [polygons], optional=True
        ),
        _layers("DEM", "Your own heights (DEMs)", _Type.TypeRaster),
        _text("YEAR", "Year, from 500 BC to 1850"),
        _choice("TOWNS", "Towns"),
        _whole("SEED", "Seed of the dice"),
        _text("TITLE", "Title"),
    ]
    advanced = [
        _text("AROUND", "Middle of a circle (a town, or LAT,LON)"),
        decimal("RADIUS", "Radius of the circle (miles)", 0),
        _file("BESIDE", "Neighbouring atlas, whose world this one joins", ATLAS_FILES),
        _choice("GRID", "Grid"),
        decimal("HEX_MILES", "Miles across a flat hex, if not 20", 0.5),
        _whole("H3_RES", "H3 level, if not 4", minValue=2, maxValue=8),
        _text("ORIGIN", "Origin of the grid (LAT,LON)"),
        _layers("PLACES", "Your own towns", _Type.TypeVector),
        _tick("KEEP_REAL_PLACES", "Keep the real towns too"),
        _layers("ROADS", "Your own roads", _Type.TypeVectorLine),
        _choice("STATES", "Realms"),
        _layers("REALMS", "Your own realms", polygons),
        _layers("LAND", "Your own land", polygons),
        _layers("LAKES", "Your own lakes", polygons),
        _layers("RIVERS", "Your own rivers", _Type.TypeVectorLine),
        _layers("COVER", "Your own land cover", _Type.TypeMapLayer),
        _layers("LAYER", "Layers to make columns of", _Type.TypeMapLayer),
        _text("LAYER_COLUMNS", "Their columns, in order (as rain:mean, duchy:majority:name)"),
        _choice("DEM_UNITS", "Units of the DEM"),
        _choice("DEM_ENCODING", "Encoding of the DEM"),
        _text("DEM_CRS", "CRS of the DEM, if it does not say (as EPSG:32632)"),
        decimal("DEM_WIDTH_MILES", "Width of a heightmap (miles)", 0),
        _text("DEM_RANGE", "Heights of its black and white (LOW,HIGH)"),
        _tick("NO_EARTH", "Another world, with nothing of the Earth"),
        decimal("SEA_LEVEL", "Sea level, in the DEM's units", -1e6),
        _file("RULES", "House rules", "Rules (*.toml)"),
        _text("QHEXES", "Province for qhexes, on a very large map"),
        _text("ENRICH", "Enrichers to run, with commas between them"),
        _whole("JOBS", "Processes for a large map, if not one a core", minValue=1),
        _text("SCHEDULER", "Dask scheduler (tcp://HOST:PORT)"),
        _tick("PREVIEW", "Draw a PNG too"),
        _tick("FORCE", "Start a new map, even over another file"),
    ]
    for parameter in advanced:
        parameter.setFlags(parameter.flags() | Parameter.Flag.FlagAdvanced)
    box = _text("BBOX", "Extent (W,S,E,N in degrees, for scripts)")
    box.setFlags(box.flags() | Parameter.Flag.FlagHidden)
    output = QgsProcessingParameterFileDestination("OUTPUT", "Atlas", ATLAS_FILES)
    return [*main, *advanced, box, output]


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
        for parameter in _parameters():
            self.addParameter(parameter)

    def arguments(self, parameters: Parameters, context: QgsProcessingContext) -> list[str]:
        atlas = Path(self.parameterAsFileOutput(parameters, "OUTPUT", context)).absolute()
        self.will_write(atlas, context)
        files = InputFiles(atlas, context)
        self._copies = files.made
        arguments = ["-o", str(atlas)]
        for parameter in self.parameterDefinitions():
            if parameter.name() not in _READ_APART:
                arguments += self._flags(parameter, parameters, context, files)
        arguments += self._columns(parameters, context, files)
        return arguments + self._region(parameters, context, files)

    def _flags(
        self,
        parameter: Parameter,
        parameters: Parameters,
        context: QgsProcessingContext,
        files: InputFiles,
    ) -> list[str]:
        name = parameter.name()
        flag = f"--{name.lower().replace('_', '-')}"
        if name in _CHOICES:
            return list(_CHOICES[name].values())[self.parameterAsEnum(parameters, name, context)]
        if parameter.type() == "boolean":
            return [flag] if self.parameterAsBoolean(parameters, name, context) else []
        if parameter.type() == "multilayer":
            layers = self.parameterAsLayerList(parameters, name, context)
            values = [files.of_layer(layer, name.lower()) for layer in layers]
        else:
            text = self.parameterAsString(parameters, name, context)
            values = text.replace(",", " ").split() if name == "ENRICH" else [text]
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
