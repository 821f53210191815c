"""The QGIS project of an atlas."""

from collections.abc import Mapping

from pyproj import CRS

from geohex.model.atlas import Atlas
from geohex.model.excerpts import heading_of
from geohex.model.own_work import added_columns
from geohex.model.schema import GENERATED, LAYERS
from geohex.outputs.cartography.style import palette
from geohex.outputs.cartography.style.hex_styles import INK, TERRAIN, style_under
from geohex.outputs.cartography.style.styles import STYLES
from geohex.outputs.cartography.style.vocabulary import Style, unless
from geohex.outputs.cartography.view import MapView, view_of
from geohex.outputs.qgis import forms, layer_tree
from geohex.outputs.qgis.layer_tree import layer_id
from geohex.outputs.qgis.layout import Sheet, layout, sheet_of
from geohex.outputs.qgis.markup import (
    QGIS_VERSION,
    Element,
    box,
    channels,
    document,
    leaf,
    spatial_reference,
    tag,
)
from geohex.outputs.qgis.scenery import Scenery, overlays, surroundings
from geohex.outputs.qgis.styles import STYLE_ATTRIBUTES, drawing, style_document, styles_of
from geohex.outputs.qgis.surroundings import PICTURE, PICTURE_FILE, surroundings_of
from geohex.store.relief import RELIEF
from geohex.store.taken_names import stored_names

_LISTED_IN_HEX = ("settlements", "sites")
_MY_GROUP, _FAR_GROUP = "My edits", "Surroundings"
_PICTURE_TITLE = "Far land"
_UNIDENTIFIABLE = tag("flags", leaf("Identifiable", "0"), leaf("Removable", "1"))
_SMALL_AREAS_FROM_HEX_MM = 7
_FAR_NAMES_UNTIL_SHEETS = 3
_OPEN_IN_LEGEND = ("settlements", "sites", "rivers")


def _front_to_back(atlas: Atlas) -> list[str]:
    """Return the layers to show. The user's are there even while the atlas has none yet."""
    names = [
        name
        for name, layer in LAYERS.items()
        if name in STYLES
        and (name in atlas.layers or layer.owner == "user")
        and name not in stored_names(atlas.record)
    ]
    if "frontiers" in names and "fringes" in names:
        # A frontier follows the sides of hexes. Where those are at sea, the bays hide it.
        names.remove("frontiers")
        names.insert(names.index("fringes"), "frontiers")
    if atlas.relief:
        names.insert(names.index("fringes" if "fringes" in names else "hexes") + 1, RELIEF)
    return names[::-1]


def _identity(name: str, title: str, source: str, provider: str, crs: Element) -> list[Element]:
    return [
        leaf("id", layer_id(name)),
        leaf("datasource", source),
        leaf("layername", title),
        tag("srs", crs),
        leaf("provider", provider, encoding="UTF-8"),
    ]


def _vector_layer(
    identity: list[Element], styles: Mapping[str, list[Element]], **attributes: object
) -> Element:
    others = (
        tag("map-layer-style", style_document(*body), name=title)
        for title, body in styles.items()
        if title != TERRAIN
    )
    first = tag("map-layer-style", name=TERRAIN)
    return tag(
        "maplayer",
        *identity,
        *styles[TERRAIN],
        tag("map-layer-style-manager", first, *others, current=TERRAIN),
        type="vector",
        **attributes,
        **STYLE_ATTRIBUTES,
    )


def _atlas_layer(
    name: str,
    file_name: str,
    crs: Element,
    hex_miles: float,
    styles: Mapping[str, Style | None],
    shared: list[Element],
) -> Element:
    identity = _identity(name, LAYERS[name].title, f"./{file_name}|layername={name}", "ogr", crs)
    return _vector_layer(
        [*identity, tag("resourceMetadata", leaf("abstract", LAYERS[name].description))],
        {title: [*shared, *drawing(name, style, hex_miles)] for title, style in styles.items()},
        readOnly=name in GENERATED,
    )


def _scenery_layer(layer: Scenery, crs: Element, sheet: Sheet) -> Element:
    identity = _identity(layer.name, layer.title, layer.source, "ogr", crs)
    return _vector_layer(
        [*identity, _UNIDENTIFIABLE],
        layer.styles,
        readOnly=True,
        # From far off, names that were spaced for the sheet would be a blot.
        hasScaleBasedVisibilityFlag=layer.is_lettered,
        minScale=round(sheet.metres_per_mm * 1000 * _FAR_NAMES_UNTIL_SHEETS),
        maxScale=0,
    )


def _picture_layer(name: str, title: str, source: str, crs: Element, alpha_band: int) -> Element:
    bands = {"redBand": 1, "greenBand": 2, "blueBand": 3, "alphaBand": alpha_band}
    return tag(
        "maplayer",
        *_identity(name, title, source, "gdal", crs),
        _UNIDENTIFIABLE,
        tag(
            "pipe",
            tag("rasterrenderer", type="multibandcolor", opacity=1, **bands),
            tag(
                "rasterresampler",
                zoomedInResampler="bilinear",
                zoomedOutResampler="bilinear",
                maxOversampling=2,
            ),
        ),
        type="raster",
    )


def _without_names(style: Style, names: list[str]) -> Style:
    """Return a style that leaves these areas to be lettered along their shapes.

    The rest are small, so their names wait for a closer look.
    """
    lettering = (
        how._replace(
            when=how.when + unless(how.column, *names), from_hex_mm=_SMALL_AREAS_FROM_HEX_MM
        )
        if how.place == "across"
        else how
        for how in style.lettering
    )
    return style._replace(lettering=tuple(lettering))


def _relation(name: str) -> Element:
    return tag(
        "relation",
        tag("fieldRef", referencingField="hex_id", referencedField="hex_id"),
        id=forms.relation_id(name),
        name=LAYERS[name].title,
        referencingLayer=layer_id(name),
        referencedLayer=layer_id("hexes"),
        strength="Association",
    )


def _group(name: str, nodes: list[Element], *, expanded: bool) -> list[Element]:
    group = tag("layer-tree-group", *nodes, name=name, checked="Qt::Checked", expanded=expanded)
    return [group] if nodes else []


def _tree(layers: list[str], scenery: list[Scenery], has_picture: bool) -> Element:
    def over(name: str) -> list[Element]:
        found = (layer for layer in scenery if layer.over == name)
        return [layer_tree.node(x.name, shown_as=x.title, expanded=False) for x in found]

    mine, made = list[Element](), list[Element]()
    for name in layers:
        nodes = made if name in (*GENERATED, RELIEF) else mine
        nodes += [*over(name), layer_tree.node(name, expanded=name in _OPEN_IN_LEGEND)]
    picture = layer_tree.node(PICTURE, shown_as=_PICTURE_TITLE, expanded=False)
    far = _group(_FAR_GROUP, over("") + [picture] * has_picture, expanded=False)
    return tag("layer-tree-group", *_group(_MY_GROUP, mine, expanded=True), *made, *far)


def _themes(
    layers: list[str], scenery: list[Scenery], has_picture: bool, of_hexes: dict[str, Style]
) -> Element:
    """Return a map theme for each style of the hexes, which switches the other layers to match."""

    def styles_in(theme: str) -> dict[str, str]:
        styles = {
            name: style_under(styles_of(name, of_hexes), theme) if name in STYLES else "default"
            for name in filter(layer_tree.is_on, layers)
            if (name, theme) != (RELIEF, INK)
        }
        # Under a key, only its colours may mean anything.
        shown = [layer for layer in scenery if theme == TERRAIN or INK in layer.styles]
        styles |= {layer.name: style_under(layer.styles, theme) for layer in shown}
        return styles | ({PICTURE: "default"} if has_picture and theme == TERRAIN else {})

    def preset(theme: str) -> Element:
        styles = styles_in(theme).items()
        entries = (tag("layer", id=layer_id(name), style=x, visible=1) for name, x in styles)
        return tag("visibility-preset", *entries, name=theme)

    return tag("visibility-presets", *map(preset, of_hexes))


def _canvas(view: MapView) -> list[Element]:
    crs, extent = spatial_reference(view.crs), box(view.bounds)
    return [
        tag("projectCrs", crs),
        tag(
            "mapcanvas",
            leaf("units", "meters"),
            tag("extent", *(leaf(side, value) for side, value in extent.items())),
            tag("destinationsrs", crs),
            name="theMapCanvas",
        ),
        tag("ProjectViewSettings", tag("DefaultViewExtent", crs, **extent)),
    ]


def _properties() -> Element:
    paper = (
        leaf(f"CanvasColor{name.capitalize()}Part", value, type="int")
        for name, value in channels(palette.PAPER).items()
    )
    return tag(
        "properties",
        tag("Gui", *paper),
        tag("Paths", leaf("Absolute", "false", type="bool")),
        tag("SpatialRefSys", leaf("ProjectionsEnabled", "1", type="int")),
        tag("Measure", leaf("Ellipsoid", "EPSG:7030", type="QString")),
        tag("Measurement", leaf("DistanceUnits", "mi", type="QString")),
        tag(
            "PAL",
            leaf("ShowingPartialsLabels", "false", type="bool"),
            leaf("PlacementEngineVersion", "1", type="int"),
        ),
    )


def project_files(atlas: Atlas, file_name: str, of_hexes: dict[str, Style]) -> dict[str, bytes]:
    """Return what a .qgz holds, for a GeoPackage called `file_name` in the same folder."""
    record, layers, view = atlas.record, _front_to_back(atlas), view_of(atlas)
    crs, hex_miles = spatial_reference(heading_of(atlas, "hexes").crs), record.hex_miles
    sheet, view_crs = sheet_of(view), spatial_reference(view.crs)
    files, named = surroundings_of(atlas, view, sheet.extent)
    added, listed = added_columns(atlas), [name for name in _LISTED_IN_HEX if name in layers]
    styles = {name: styles_of(name, of_hexes) for name in layers if name != RELIEF}
    if named and "features" in styles:
        styles["features"] = {t: _without_names(x, named) for t, x in STYLES["features"].items()}
    ours = [name for name in styles if name in record.made]
    scenery = [*overlays(ours, file_name, hex_miles, of_hexes), *surroundings(files, hex_miles)]
    map_layers = [
        *(
            _atlas_layer(name, file_name, crs, hex_miles, x, forms.row_display(name, added, listed))
            for name, x in styles.items()
        ),
        *(_scenery_layer(layer, crs if layer.over else view_crs, sheet) for layer in scenery),
    ]
    if atlas.relief:
        source, own_crs = f"GPKG:./{file_name}:{RELIEF}", spatial_reference(CRS(atlas.relief.crs))
        map_layers.append(_picture_layer(RELIEF, layer_tree.title(RELIEF), source, own_crs, 4))
    if has_picture := PICTURE_FILE in files:
        source = f"attachment:{PICTURE_FILE}"
        map_layers.append(_picture_layer(PICTURE, _PICTURE_TITLE, source, view_crs, -1))
    size = f"{hex_miles:.3g} miles" if hex_miles >= 0.5 else f"{hex_miles * 1760:.3g} yards"
    sentences = (f"One hex is {size} across", "Made with geohex", *record.credits)
    small_print = " ".join(f"{sentence.rstrip('.')}." for sentence in sentences)
    root = tag(
        "qgis",
        leaf("title", record.title),
        *_canvas(view),
        _tree(layers, scenery, has_picture),
        tag("projectlayers", *map_layers),
        tag("relations", *map(_relation, listed)),
        _properties(),
        _themes(layers, scenery, has_picture, of_hexes),
        tag("projectMetadata", leaf("title", record.title), leaf("abstract", small_print)),
        tag("Layouts", layout(atlas, sheet)),
        version=QGIS_VERSION,
        projectname=record.title,
    )
    return {"atlas.qgs": document(root).encode(errors="replace"), **files}
