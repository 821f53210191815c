"""From what QGIS holds, a layer or an extent, to what the geohex program can read."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsFeatureRequest,
    QgsMapLayer,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeatureSource,
    QgsProviderRegistry,
    QgsVectorFileWriter,
    QgsVectorLayer,
)

LONLAT = "EPSG:4326"


class InputFiles:
    """Names a file for each layer. One that has none is saved beside the atlas, for its rebuilds."""

    def __init__(self, atlas: Path, context: QgsProcessingContext) -> None:
        self._atlas, self._context = atlas, context
        self.made: list[Path] = []

    def of_layer(self, layer: QgsMapLayer, option: str) -> str:
        """Return the layer's own file if that holds just what QGIS shows, or else a copy."""
        if not isinstance(layer, QgsVectorLayer):
            if layer.providerType() != "gdal":
                raise QgsProcessingException(
                    f"{layer.name()} is not a raster file. Export it as a GeoTIFF, and choose that."
                )
            return layer.source()
        source = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source())
        is_whole_file = layer.providerType() == "ogr" and not any(
            value for key, value in source.items() if key not in ("path", "layerName")
        )
        is_as_saved = (
            not layer.isModified()
            and layer.crs() == layer.dataProvider().crs()
            and layer.fields().names() == layer.dataProvider().fields().names()
        )
        if is_whole_file and is_as_saved and "|layerid=" not in layer.source():
            return layer.source()
        return str(self._copy(layer, option))

    def of_polygons(self, source: QgsProcessingFeatureSource) -> Path:
        """Return a file of the shapes, which may be only those that are selected."""
        request = QgsFeatureRequest().setDestinationCrs(
            QgsCoordinateReferenceSystem(LONLAT), self._context.transformContext()
        )
        features = [
            {"type": "Feature", "properties": {}, "geometry": json.loads(x.geometry().asJson(7))}
            for x in source.getFeatures(request)
            if x.hasGeometry()
        ]
        text = json.dumps({"type": "FeatureCollection", "features": features})
        path = self._name("area", text, "geojson")
        if not path.exists():
            try:
                path.write_text(text, encoding="utf-8")
            except OSError as error:
                raise self._unwritable(error.strerror) from error
            self.made.append(path)
        return path

    def _copy(self, layer: QgsVectorLayer, option: str) -> Path:
        rows = [(x.geometry().asWkt(), x.attributes()) for x in layer.getFeatures()]
        path = self._name(option, repr((layer.crs().toWkt(), layer.fields().names(), rows)), "gpkg")
        if not path.exists():
            options = QgsVectorFileWriter.SaveVectorOptions()
            options.layerOptions = ["FID=geohex_row"]  # A field called fid need not be unique.
            failure, reason, *_ = QgsVectorFileWriter.writeAsVectorFormatV3(
                layer, str(path), self._context.transformContext(), options
            )
            if failure != QgsVectorFileWriter.WriterError.NoError:
                path.unlink(missing_ok=True)
                raise self._unwritable(reason)
            self.made.append(path)
        return path

    def _name(self, option: str, content: str, ending: str) -> Path:
        digest = hashlib.sha256(content.encode()).hexdigest()[:6]
        return self._atlas.with_suffix(f".{option}-{digest}.{ending}")

    def _unwritable(self, reason: str | None) -> QgsProcessingException:
        return QgsProcessingException(
            f"{self._atlas.parent}: {reason}. Choose another folder for the atlas."
        )


def crs_or_the_projects(
    crs: QgsCoordinateReferenceSystem, context: QgsProcessingContext
) -> QgsCoordinateReferenceSystem:
    """QGIS gives a point or an extent from the canvas no CRS if that has no code, as ours has none."""
    if not crs.isValid() and context.project():
        crs = context.project().crs()
    return crs if crs.isValid() else QgsCoordinateReferenceSystem(LONLAT)
