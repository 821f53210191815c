"""From what QGIS holds, a layer or an extent, to what the geohex program can read."""

from __future__ import annotations

import hashlib
from pathlib import Path

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsMapLayer,
    QgsProcessingContext,
    QgsProcessingException,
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
        return str(self.copy(layer, option))

    def copy(self, layer: QgsVectorLayer, option: str) -> Path:
        """Save a layer beside the atlas, under a name that follows from its contents."""
        rows = [(x.geometry().asWkt(), x.attributes()) for x in layer.getFeatures()]
        content = repr((layer.crs().toWkt(), layer.fields().names(), rows)).encode()
        path = self._atlas.with_suffix(f".{option}-{hashlib.sha256(content).hexdigest()[:6]}.gpkg")
        if not path.exists():
            options = QgsVectorFileWriter.SaveVectorOptions()
            options.layerOptions = ["FID=geohex_row"]  # A field called fid need not be unique.
            failure, reason, *_ = QgsVectorFileWriter.writeAsVectorFormatV3(
                layer, str(path), self._context.transformContext(), options
            )
            if failure != QgsVectorFileWriter.WriterError.NoError:
                path.unlink(missing_ok=True)
                raise QgsProcessingException(
                    f"{path.parent}: {reason}. Choose another folder for the atlas."
                )
            self.made.append(path)
        return path


def crs_or_the_projects(
    crs: QgsCoordinateReferenceSystem, context: QgsProcessingContext
) -> QgsCoordinateReferenceSystem:
    """QGIS gives a point or an extent from the canvas no CRS if that has no code, as ours has none."""
    if not crs.isValid() and context.project():
        crs = context.project().crs()
    return crs if crs.isValid() else QgsCoordinateReferenceSystem(LONLAT)
