"""The QGIS project of an atlas."""

from collections.abc import Iterator

from geohex.model.atlas import Atlas
from geohex.model.excerpts import select
from geohex.model.own_work import added_columns
from geohex.model.schema import GENERATED, LAYERS
from geohex.outputs.cartography.captions import credits_of, scale_of
from geohex.outputs.cartography.legend import legend_of
from geohex.outputs.cartography.style import TERRAIN, Style, palette
from geohex.outputs.cartography.style.styles import EVERYWHERE, STYLES, style_under
from geohex.outputs.cartography.view import MOST_ROWS, hex_metres, view_of
from geohex.outputs.qgis import forms
from geohex.outputs.qgis.attachments import attachments
from geohex.outputs.qgis.layout import layout, sheet_of
from geohex.outputs.qgis.markup import filled, layer_id, spatial_reference, tag, text
from geohex.outputs.qgis.project_layers import MapLayer, atlas_layers, far_layers
from geohex.outputs.qgis.styles import style_document
from geohex.store.relief import RELIEF
from geohex.store.taken_names import stored_names

_LISTED_IN_HEX = ("settlements", "sites")
_OPEN_IN_PANEL = ("settlements", "sites", "rivers")
_FAR_NAMES_UNTIL_SHEETS = 3
"""From further off than so many times the sheet's scale, names that were spaced for it are a blot."""


def _back_to_front(atlas: Atlas) -> list[str]:
    """Return the layers to show. The user's are there even while the atlas has none yet."""
    there = [x for x, layer in LAYERS.items() if x in atlas.layers or layer.owner == "user"]
    names = [name for name in there if name in STYLES and name not in stored_names(atlas.record)]
    if "frontiers" in names and "fringes" in names:
        # A frontier follows the sides of hexes. Where those are at sea, the bays hide it.
        names.remove("frontiers")
        names.insert(names.index("fringes"), "frontiers")
    return names


def _element(layer: MapLayer, form: str, sheet_scale: float) -> str:
    """Return a layer with its styles, all of which have the `form`."""
    name, title, source, crs, styles, _ = layer
    identity = {"name": name, "title": title, "source": text(source), "crs": spatial_reference(crs)}
    if not styles:
        return filled("raster_layer.xml", alpha_band=4 if name == RELIEF else -1, **identity)
    others = [(x, style_document(form, body)) for x, body in styles.items() if x != TERRAIN]
    return filled(
        "vector_layer.xml",
        read_only=int(name in GENERATED or name not in LAYERS),
        is_data=int(name in LAYERS),
        abstract=text(LAYERS[name].description) if name in LAYERS else "",
        is_limited=int(name in ("areas", "far_towns")),
        until_scale=round(sheet_scale * _FAR_NAMES_UNTIL_SHEETS),
        first_style=form + styles[TERRAIN],
        other_styles="".join(tag("map-layer-style", body, name=x) for x, body in others),
        **identity,
    )


def _nodes(layers: list[MapLayer]) -> Iterator[str]:
    """Yield layers as the Layers panel lists them."""
    for name, title, *_, themes in reversed(layers):
        checked = "Qt::Unchecked" if themes == () else "Qt::Checked"
        state = {"checked": checked, "expanded": name in _OPEN_IN_PANEL}
        yield tag("layer-tree-layer", id=layer_id(name), name=title, **state)


def _group(name: str, layers: list[MapLayer], expanded: bool) -> str:
    state = {"checked": "Qt::Checked", "expanded": expanded}
    return tag("layer-tree-group", *_nodes(layers), name=name, **state) if layers else ""


def _theme(theme: str, layers: list[MapLayer]) -> str:
    """Return a map theme, which switches the other layers to match a style of the hexes."""
    shown = (x for x in layers if x.themes is None or theme in x.themes)
    styles = {x.name: style_under(x.styles, theme) if x.styles else "default" for x in shown}
    entries = (tag("layer", id=layer_id(name), style=x, visible=1) for name, x in styles.items())
    return tag("visibility-preset", *entries, name=theme)


def project_files(atlas: Atlas, file_name: str, of_hexes: dict[str, Style]) -> dict[str, bytes]:
    """Return what a .qgz holds, for a GeoPackage called `file_name` in the same folder."""
    record, names, view = atlas.record, _back_to_front(atlas), view_of(atlas)
    far, files = attachments(atlas, view, sheet := sheet_of(view))
    back = [*far_layers(files, view.crs, record.hex_miles)]
    own = [*atlas_layers(atlas, names, file_name, of_hexes, sheet, [*far["areas"].table["name"]])]
    mine = [layer for layer in own if layer.name in LAYERS and layer.name not in GENERATED]
    added, listed = added_columns(atlas), [name for name in _LISTED_IN_HEX if name in names]
    shared = {name: forms.row_display(name, added, listed) for name in names}
    tables = {
        name: select(atlas, name, sorted(STYLES[name].columns) or None, most_rows=MOST_ROWS)
        for name in EVERYWHERE
        if name in names and name in atlas.layers
    } | {name: far[name].table for name in far.keys() & {"far_towns"}}
    hex_mm, scale = hex_metres(atlas) / sheet.metres_per_mm, sheet.metres_per_mm * 1000
    drawn = {name: STYLES[name].rows_drawn(table, hex_mm) for name, table in tables.items()}
    relations = ({"id": forms.relation_id(x), "name": x, "title": LAYERS[x].title} for x in listed)
    project = filled(
        "project.xml",
        title=text(record.title),
        small_print=text(f"{scale_of(record)} {credits_of(record)}"),
        crs=spatial_reference(view.crs),
        my_edits=_group("My edits", mine, expanded=True),
        made="".join(_nodes([layer for layer in own if layer not in mine])),
        surroundings=_group("Surroundings", back, expanded=False),
        layers="".join(_element(x, shared.get(x.name, ""), scale) for x in own + back),
        relations="".join(filled("relation.xml", **relation) for relation in relations),
        themes="".join(_theme(theme, back + own) for theme in of_hexes),
        sheet=layout(record, sheet, legend_of(drawn, TERRAIN)),
        **dict(zip(("west", "south", "east", "north"), view.bounds, strict=True)),
        **dict(zip(("red", "green", "blue"), bytes.fromhex(palette.PAPER[1:]), strict=True)),
    )
    return {"atlas.qgs": project.encode(errors="replace"), **files}
