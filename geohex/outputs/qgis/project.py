"""The QGIS project of an atlas."""

from pyproj import CRS

from geohex.model.atlas import Atlas
from geohex.model.excerpts import heading_of
from geohex.model.own_work import added_columns
from geohex.model.schema import GENERATED, LAYERS
from geohex.outputs.qgis import forms, layer_tree
from geohex.outputs.qgis.layer_tree import layer_id
from geohex.outputs.qgis.layout import layout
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
from geohex.outputs.qgis.styles import STYLE_ATTRIBUTES, drawing, style_document, styles_of
from geohex.outputs.qgis.view import MapView, view_of
from geohex.outputs.style import palette
from geohex.outputs.style.hex_styles import INK, TERRAIN, style_under
from geohex.outputs.style.styles import STYLES
from geohex.outputs.style.vocabulary import Style
from geohex.store.relief import RELIEF

_LISTED_IN_HEX = ("settlements", "sites")
_MY_GROUP = "My edits"
_OPEN_IN_LEGEND = ("settlements", "sites", "rivers")


def _front_to_back(atlas: Atlas) -> list[str]:
    """Return the layers to show. The user's are there even while the atlas has none yet."""
    names = [
        name
        for name, layer in LAYERS.items()
        if name in STYLES and (name in atlas.layers or layer.owner == "user")
    ]
    if "frontiers" in names and "fringes" in names:
        # A frontier follows the sides of hexes. Where those are at sea, the bays hide it.
        names.remove("frontiers")
        names.insert(names.index("fringes"), "frontiers")
    if atlas.relief:
        names.insert(names.index("fringes" if "fringes" in names else "hexes") + 1, RELIEF)
    return names[::-1]


def _identity(name: str, source: str, provider: str, crs: Element) -> list[Element]:
    return [
        leaf("id", layer_id(name)),
        leaf("datasource", source),
        leaf("layername", layer_tree.title(name)),
        tag("srs", crs),
        leaf("provider", provider, encoding="UTF-8"),
    ]


def _vector_layer(
    name: str,
    file_name: str,
    crs: Element,
    hex_miles: float,
    of_hexes: dict[str, Style],
    shared: list[Element],
) -> Element:
    styles = styles_of(name, of_hexes)
    others = (
        tag(
            "map-layer-style", style_document(*shared, *drawing(name, style, hex_miles)), name=title
        )
        for title, style in styles.items()
        if title != TERRAIN
    )
    return tag(
        "maplayer",
        *_identity(name, f"./{file_name}|layername={name}", "ogr", crs),
        tag("resourceMetadata", leaf("abstract", LAYERS[name].description)),
        *shared,
        *drawing(name, styles[TERRAIN], hex_miles),
        tag(
            "map-layer-style-manager",
            tag("map-layer-style", name=TERRAIN),
            *others,
            current=TERRAIN,
        ),
        type="vector",
        readOnly=name in GENERATED,
        **STYLE_ATTRIBUTES,
    )


def _relief_layer(file_name: str, crs: Element) -> Element:
    bands = {"redBand": 1, "greenBand": 2, "blueBand": 3, "alphaBand": 4}
    return tag(
        "maplayer",
        *_identity(RELIEF, f"GPKG:./{file_name}:{RELIEF}", "gdal", crs),
        tag("flags", leaf("Identifiable", "0"), leaf("Removable", "1")),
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


def _tree(layers: list[str]) -> Element:
    nodes = {name: layer_tree.node(name, expanded=name in _OPEN_IN_LEGEND) for name in layers}
    mine = [nodes.pop(name) for name in layers if name not in (*GENERATED, RELIEF)]
    group = tag("layer-tree-group", *mine, name=_MY_GROUP, checked="Qt::Checked", expanded=1)
    return tag("layer-tree-group", group, *nodes.values())


def _themes(layers: list[str], of_hexes: dict[str, Style]) -> Element:
    """Return a map theme for each style of the hexes, which switches the fringes to match."""

    def entry(name: str, theme: str) -> Element:
        style = style_under(styles_of(name, of_hexes), theme) if name in STYLES else "default"
        return tag("layer", id=layer_id(name), style=style, visible=1)

    shown = [name for name in layers if layer_tree.is_on(name)]
    return tag(
        "visibility-presets",
        *(
            tag(
                "visibility-preset",
                *(entry(name, theme) for name in shown if (name, theme) != (RELIEF, INK)),
                name=theme,
            )
            for theme in of_hexes
        ),
    )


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


def project_xml(atlas: Atlas, file_name: str, of_hexes: dict[str, Style]) -> str:
    """Return the project for a GeoPackage called `file_name` in the project's own folder."""
    record, layers, view = atlas.record, _front_to_back(atlas), view_of(atlas)
    crs, hex_miles = spatial_reference(heading_of(atlas, "hexes").crs), record.grid["hex_miles"]
    added, listed = added_columns(atlas), [name for name in _LISTED_IN_HEX if name in layers]
    map_layers = [
        _vector_layer(n, file_name, crs, hex_miles, of_hexes, forms.row_display(n, added, listed))
        for n in layers
        if n != RELIEF
    ]
    if atlas.relief:
        map_layers.append(_relief_layer(file_name, spatial_reference(CRS(atlas.relief.crs))))
    size = f"{hex_miles:.3g} miles" if hex_miles >= 0.5 else f"{hex_miles * 1760:.3g} yards"
    sentences = (f"One hex is {size} across", "Made with geohex", *record.credits)
    small_print = " ".join(f"{sentence.rstrip('.')}." for sentence in sentences)
    root = tag(
        "qgis",
        leaf("title", record.title),
        *_canvas(view),
        _tree(layers),
        tag("projectlayers", *map_layers),
        tag("relations", *map(_relation, listed)),
        _properties(),
        _themes(layers, of_hexes),
        tag("projectMetadata", leaf("title", record.title), leaf("abstract", small_print)),
        tag("Layouts", layout(atlas, view)),
        version=QGIS_VERSION,
        projectname=record.title,
    )
    return document(root)
