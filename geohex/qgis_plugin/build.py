"""The algorithm that builds an atlas."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsFeatureRequest,
    QgsProcessing,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeatureSource,
    QgsProcessingFeedback,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterEnum,
    QgsProcessingParameterExtent,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterFile,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterNumber,
    QgsProcessingParameterRasterLayer,
    QgsProcessingParameterString,
)

from .algorithms import ATLAS_FILES, Command, Parameters, decimal

_LONLAT = "EPSG:4326"
# For each drop-down list, its labels and their flags.
_CHOICES = {
    "GRID": {"Flat hexes": [], "H3 cells, for very large regions": ["--grid=h3"]},
    "TOWNS": {"Real towns": [], "Invented towns": ["--places=generate"]},
    "DEM_UNITS": {"As the file says": [], "Metres": ["--dem-units=m"], "Feet": ["--dem-units=ft"]},
}


def _choice(name: str, description: str) -> QgsProcessingParameterEnum:
    return QgsProcessingParameterEnum(name, description, list(_CHOICES[name]), defaultValue=0)


def _geojson(source: QgsProcessingFeatureSource, context: QgsProcessingContext) -> str:
    request = QgsFeatureRequest().setDestinationCrs(
        QgsCoordinateReferenceSystem(_LONLAT), context.transformContext()
    )
    features = [
        {"type": "Feature", "properties": {}, "geometry": json.loads(feature.geometry().asJson(7))}
        for feature in source.getFeatures(request)
        if feature.hasGeometry()
    ]
    return json.dumps({"type": "FeatureCollection", "features": features})


class BuildAtlas(Command):
    """Builds a hex atlas and adds it to the map.

    Give one region: a place (a country, province, range, island, sea or desert), an extent, or a
    layer of polygons. With only a DEM, its footprint is the region.

    Building over an older atlas keeps your edits, layers and styles.
    """

    command = "build"
    title = "Build atlas"

    def __init__(self) -> None:
        super().__init__()
        self._new_area_file: Path | None = None

    def initAlgorithm(self, config: Parameters | None = None) -> None:
        super().initAlgorithm()
        polygons = [QgsProcessing.SourceType.TypeVectorPolygon]
        main = (
            QgsProcessingParameterString("PLACE", "Place, such as Alps or Iceland", optional=True),
            QgsProcessingParameterExtent("EXTENT", "Or an extent", optional=True),
            QgsProcessingParameterFeatureSource("AREA", "Or polygons", polygons, optional=True),
            QgsProcessingParameterRasterLayer("DEM", "Your own heights (DEM)", optional=True),
            _choice("TOWNS", "Towns"),
            QgsProcessingParameterNumber("SEED", "Seed of the dice", defaultValue=0),
        )
        advanced = (
            _choice("GRID", "Grid"),
            decimal("HEX_MILES", "Miles across a flat hex, if not 20", 0.5),
            QgsProcessingParameterNumber(
                "H3_RES", "H3 level, if not 4", optional=True, minValue=2, maxValue=8
            ),
            _choice("DEM_UNITS", "Units of the DEM"),
            QgsProcessingParameterBoolean("NO_EARTH", "The DEM is of another world", False),
            decimal("SEA_LEVEL", "Sea level, in the DEM's units", -1e6),
            QgsProcessingParameterFile(
                "RULES", "House rules", optional=True, fileFilter="Rules (*.toml)"
            ),
            QgsProcessingParameterBoolean("FORCE", "Overwrite a file that is not an atlas", False),
        )
        for parameter in advanced:
            flag = QgsProcessingParameterDefinition.Flag.FlagAdvanced
            parameter.setFlags(parameter.flags() | flag)
        output = QgsProcessingParameterFileDestination("OUTPUT", "Atlas", ATLAS_FILES)
        for parameter in (*main, *advanced, output):
            self.addParameter(parameter)

    def arguments(self, parameters: Parameters, context: QgsProcessingContext) -> list[str]:
        atlas = Path(self.parameterAsFileOutput(parameters, "OUTPUT", context)).absolute()
        self.will_write(atlas, context)
        arguments = ["-o", str(atlas)]
        for name, choices in _CHOICES.items():
            arguments += list(choices.values())[self.parameterAsEnum(parameters, name, context)]
        for name in ("SEED", "HEX_MILES", "H3_RES", "SEA_LEVEL", "RULES"):
            if value := self.parameterAsString(parameters, name, context):
                arguments.append(f"--{name.lower().replace('_', '-')}={value}")
        for name in ("NO_EARTH", "FORCE"):
            if self.parameterAsBoolean(parameters, name, context):
                arguments.append(f"--{name.lower().replace('_', '-')}")
        if dem := self.parameterAsRasterLayer(parameters, "DEM", context):
            if dem.providerType() != "gdal":
                raise QgsProcessingException(
                    f"{dem.name()} is a map service, not a file of heights. Choose a DEM file."
                )
            arguments.append(f"--dem={dem.source()}")
        return arguments + self._region(parameters, context, atlas)

    def _region(
        self, parameters: Parameters, context: QgsProcessingContext, atlas: Path
    ) -> list[str]:
        place = self.parameterAsString(parameters, "PLACE", context).strip()
        area = self.parameterAsSource(parameters, "AREA", context)
        has_extent = bool(parameters.get("EXTENT"))
        regions = sum((bool(place), area is not None, has_extent))
        if regions > 1 or not (regions or parameters.get("DEM")):
            raise QgsProcessingException("Give one region: a place, an extent or polygons.")
        if area is not None:
            return [f"--area={self._saved(_geojson(area, context), atlas)}"]
        if has_extent:
            crs = QgsCoordinateReferenceSystem(_LONLAT)
            box = self.parameterAsExtent(parameters, "EXTENT", context, crs)
            south, north = max(box.yMinimum(), -90), min(box.yMaximum(), 90)
            west, east = (-180, 180) if box.width() > 360 else (box.xMinimum(), box.xMaximum())
            return [f"--bbox={west:.5f},{south:.5f},{east:.5f},{north:.5f}"]
        return ["--", place] if place else []

    def _saved(self, geojson: str, atlas: Path) -> Path:
        """Keep the polygons beside the atlas, where a rebuild will find them."""
        digest = hashlib.sha256(geojson.encode()).hexdigest()[:6]
        path = atlas.with_suffix(f".area-{digest}.geojson")
        if not path.exists():
            try:
                path.write_text(geojson, encoding="utf-8")
            except OSError as error:
                message = f"{path.parent}: {error.strerror}. Choose another folder for the atlas."
                raise QgsProcessingException(message) from error
            self._new_area_file = path
        return path

    def processAlgorithm(
        self, _: Parameters, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> Parameters:
        try:
            return super().processAlgorithm(_, context, feedback)
        finally:
            if self._new_area_file and not self._results:
                self._new_area_file.unlink()
