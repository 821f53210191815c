"""Showing an atlas in the open project."""

from __future__ import annotations

from pathlib import Path

from qgis.core import (
    QgsDataProvider,
    QgsLayerTree,
    QgsLayerTreeGroup,
    QgsMapLayer,
    QgsProject,
    QgsProviderRegistry,
    QgsVectorLayer,
)


def _source(layer: QgsMapLayer) -> dict[str, str]:
    return QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source())


def layers_from(project: QgsProject, atlas: Path) -> list[QgsMapLayer]:
    """Return the project's layers that are read from this file."""
    layers = project.mapLayers().values()
    return [x for x in layers if Path(_source(x).get("path") or "").resolve() == atlas.resolve()]


def open_atlases(project: QgsProject) -> set[Path]:
    """Return the files whose hexes or `my_` layers are in the project."""
    sources = (_source(layer) for layer in project.mapLayers().values())
    ours = ("hexes", "my_places", "my_roads", "my_hexes", "my_hex_areas")
    return {Path(s["path"]).resolve() for s in sources if s.get("layerName") in ours}


def unsaved(project: QgsProject, atlas: Path) -> list[str]:
    """Return the names of the atlas's layers that have edits which are not saved."""
    layers = layers_from(project, atlas)
    return [x.name() for x in layers if isinstance(x, QgsVectorLayer) and x.isModified()]


def _copy(source: QgsLayerTreeGroup, target: QgsLayerTreeGroup, project: QgsProject) -> None:
    for node in source.children():
        if QgsLayerTree.isGroup(node):
            copy = target.addGroup(node.name())
            _copy(node, copy, project)
        elif node.layer() and node.layer().isValid():
            copy = target.addLayer(project.addMapLayer(node.layer().clone(), False))
        else:
            continue
        for key in node.customProperties():
            copy.setCustomProperty(key, node.customProperty(key))
        copy.setExpanded(node.isExpanded())
        copy.setItemVisibilityChecked(node.itemVisibilityChecked())


def show(project: QgsProject, atlas: Path) -> bool:
    """Refresh the atlas's layers or, if there are none, add those of its own project as a group."""
    if present := layers_from(project, atlas):
        for layer in present:
            layer.reload()
            if isinstance(layer, QgsVectorLayer):
                layer.updateExtents(True)
            else:  # A raster keeps its old extent through a reload.
                options = QgsDataProvider.ProviderOptions()
                layer.setDataSource(layer.source(), layer.name(), layer.providerType(), options)
            layer.setCrs(layer.dataProvider().crs())
            layer.triggerRepaint()
        return True
    own = QgsProject()
    if not own.read(str(atlas.with_suffix(".qgz"))):
        return False
    if not project.mapLayers():
        project.setCrs(own.crs())
    _copy(own.layerTreeRoot(), project.layerTreeRoot().insertGroup(0, atlas.stem), project)
    return True
