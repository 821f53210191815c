"""Showing an atlas in the open project."""

from __future__ import annotations

from html import escape
from pathlib import Path
from uuid import uuid4
from zipfile import BadZipFile, ZipFile

from qgis.core import (
    QgsDataProvider,
    QgsLayerTree,
    QgsLayerTreeGroup,
    QgsMapLayer,
    QgsMapLayerStyle,
    QgsMapThemeCollection,
    QgsProject,
    QgsProviderRegistry,
    QgsRelation,
    QgsRelationContext,
    QgsVectorLayer,
)
from qgis.utils import iface

_IDS = b"geohex_layer_"


def _source(layer: QgsMapLayer) -> dict[str, str]:
    return QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source())


def layers_from(project: QgsProject, atlas: Path) -> list[QgsMapLayer]:
    """Return the project's layers that are read from this file."""
    layers = project.mapLayers().values()
    return [x for x in layers if Path(_source(x).get("path") or "").resolve() == atlas.resolve()]


def open_atlases(project: QgsProject) -> set[Path]:
    """Return the files whose hexes or `my_` layers are in the project."""
    sources = (_source(layer) for layer in project.mapLayers().values())
    ours = ("hexes", "my_places", "my_roads", "my_hexes", "my_hex_areas", "my_realms")
    return {Path(s["path"]).resolve() for s in sources if s.get("layerName") in ours}


def unsaved(project: QgsProject, atlas: Path) -> list[str]:
    """Return the names of the atlas's layers that have edits which are not saved."""
    layers = layers_from(project, atlas)
    return [x.name() for x in layers if isinstance(x, QgsVectorLayer) and x.isModified()]


def show(project: QgsProject, atlas: Path) -> list[str]:
    """Refresh the atlas's layers or, if there are none, add them. Return what the user should know."""
    if present := layers_from(project, atlas):
        for layer in present:
            _refresh(layer)
        return []
    own = QgsProject()
    if not _read_with_new_ids(own, atlas.with_suffix(".qgz"), project):
        return [f"The atlas has no project. Drag {atlas} into QGIS to see it."]
    remarks, is_empty = [], not project.mapLayers()
    if is_empty or project.crs().isGeographic() or not project.crs().isValid():
        project.setCrs(own.crs())
        if not is_empty:
            remarks.append(
                "The project now has the atlas's CRS, as degrees would squash its hexes."
            )
    _move_into(project, own, atlas.stem)
    if iface and project is QgsProject.instance():
        iface.mapCanvas().setReferencedExtent(own.viewSettings().defaultViewExtent())
    return remarks


def _refresh(layer: QgsMapLayer) -> None:
    old_crs = layer.crs()
    layer.reload()
    if isinstance(layer, QgsVectorLayer):
        layer.updateExtents(True)
    else:
        # A raster keeps its old extent through a reload, and loses its smoothing with a new source.
        style = QgsMapLayerStyle()
        style.readFromLayer(layer)
        options = QgsDataProvider.ProviderOptions()
        layer.setDataSource(layer.source(), layer.name(), layer.providerType(), options)
        style.writeToLayer(layer)
    # The file words the same CRS another way. QGIS would reproject for that, and draw a raster in blocks.
    new_crs = layer.dataProvider().crs()
    layer.setCrs(old_crs if old_crs.toProj() == new_crs.toProj() else new_crs)
    layer.triggerRepaint()


def _read_with_new_ids(own: QgsProject, path: Path, keeper: QgsProject) -> bool:
    """Every atlas's project has the same ids, and one project may hold several atlases.

    The files that it holds, of its surroundings, are attached to the `keeper`.
    """
    token = uuid4().hex[:8]
    draft = path.with_name(f".{token}.qgs")  # Beside it, as its paths are relative.
    try:
        with ZipFile(path) as archive:
            (name,) = (name for name in archive.namelist() if name.endswith(".qgs"))
            xml = archive.read(name).replace(_IDS, _IDS + f"{token}_".encode())
            for member in archive.namelist():
                if (source := f"attachment:{member}".encode()) in xml:
                    copy = keeper.createAttachedFile(Path(member).name)
                    Path(copy).write_bytes(archive.read(member))
                    xml = xml.replace(source, escape(copy).encode())
            draft.write_bytes(xml)
        return bool(own.read(str(draft)))
    except (OSError, BadZipFile, ValueError):
        return False
    finally:
        draft.unlink(missing_ok=True)


def _move_into(project: QgsProject, own: QgsProject, title: str) -> None:
    """Move the layers of `own` into a group, with the joins between them and their map themes."""
    relations = list(own.relationManager().relations().values())
    joins = [
        (x.id(), x.name(), x.referencingLayerId(), x.referencedLayerId(), x.fieldPairs())
        for x in relations
    ]
    themes = own.mapThemeCollection()
    records = {name: themes.mapThemeState(name).layerRecords() for name in themes.mapThemes()}
    already_shown = project.layerTreeRoot().checkedLayers()
    tree = own.layerTreeRoot().clone()  # Taking a layer out of a project prunes its tree.
    _move_group(tree, project.layerTreeRoot().insertGroup(0, title), own, project)

    for join_id, name, child, parent, pairs in joins:
        relation = QgsRelation(QgsRelationContext(project))
        relation.setId(join_id)
        relation.setName(name)
        relation.setReferencingLayer(child)
        relation.setReferencedLayer(parent)
        for pair in pairs.items():
            relation.addFieldPair(*pair)
        project.relationManager().addRelation(relation)
    project.relationManager().relationsLoaded.emit()  # Forms look their relations up on this.

    others = [QgsMapThemeCollection.MapThemeLayerRecord(layer) for layer in already_shown]
    for name, ours in records.items():
        theme = QgsMapThemeCollection.MapThemeRecord()
        theme.setLayerRecords([*ours, *others])
        is_taken = project.mapThemeCollection().hasMapTheme(name)
        project.mapThemeCollection().insert(f"{name} ({title})" if is_taken else name, theme)


def _move_group(
    source: QgsLayerTreeGroup, target: QgsLayerTreeGroup, own: QgsProject, project: QgsProject
) -> None:
    for node in source.children():
        if QgsLayerTree.isGroup(node):
            copy = target.addGroup(node.name())
            _move_group(node, copy, own, project)
        elif (layer := own.mapLayer(node.layerId())) and layer.isValid():
            copy = target.addLayer(project.addMapLayer(own.takeMapLayer(layer), False))
        else:
            continue
        for key in node.customProperties():
            copy.setCustomProperty(key, node.customProperty(key))
        copy.setExpanded(node.isExpanded())
        copy.setItemVisibilityChecked(node.itemVisibilityChecked())
