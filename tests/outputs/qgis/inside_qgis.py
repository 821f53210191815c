"""What a user does in QGIS. Runs on QGIS's Python, and writes down what it sees as JSON.

Usage: inside_qgis.py SEEN.json SCENARIO [ARGUMENT...]
"""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from unittest.mock import Mock

from qgis import core, gui, utils
from qgis.PyQt.QtCore import QSize, Qt
from qgis.PyQt.QtWidgets import QMainWindow, QTextEdit

APP = core.QgsApplication([], False)
APP.initQgis()
PROJECT = core.QgsProject.instance()
LONLAT = core.QgsCoordinateReferenceSystem("EPSG:4326")


def layer_named(name):
    return PROJECT.mapLayersByName(name)[0]


def render(layers, crs, extent, styles=None):
    """Return the finished job."""
    settings = core.QgsMapSettings()
    settings.setLayers(layers)
    settings.setDestinationCrs(crs)
    settings.setOutputSize(QSize(1100, 600))
    settings.setOutputDpi(96)
    settings.setExtent(extent)
    settings.setLayerStyleOverrides(styles or {})
    context = core.QgsExpressionContext()
    context.appendScope(core.QgsExpressionContextUtils.mapSettingsScope(settings))
    settings.setExpressionContext(context)
    job = core.QgsMapRendererParallelJob(settings)
    job.start()
    job.waitForFinished()
    return job


def draw(layers, crs, extent, styles=None):
    """Return how many pixels have each colour, and the labels that were placed."""
    job = render(layers, crs, extent, styles)
    image, placed, settings = job.renderedImage(), job.takeLabelingResults(), job.mapSettings()
    pixels = memoryview(image.bits().asstring(image.sizeInBytes())).cast("I")
    return {
        "colours": {f"#{rgb & 0xFFFFFF:06x}": n for rgb, n in Counter(pixels).items() if n > 5},
        "labels": [label.labelText for label in placed.labelsWithinRect(settings.visibleExtent())],
    }


def draw_project(theme="Terrain", zoom_out=1):
    extent = core.QgsRectangle(PROJECT.viewSettings().defaultViewExtent())
    extent.scale(zoom_out)
    themes = PROJECT.mapThemeCollection()
    layers, styles = themes.mapThemeVisibleLayers(theme), themes.mapThemeStyleOverrides(theme)
    return draw(layers, PROJECT.crs(), extent, styles)


def tip(layer, fid):
    context = layer.createExpressionContext()
    context.setFeature(layer.getFeature(fid))
    return core.QgsExpression.replaceExpressionText(layer.mapTipTemplate(), context)


def rows_by_label(layer):
    context, rows = layer.createExpressionContext(), {}
    renderer = layer.renderer().embeddedRenderer() or layer.renderer()
    for feature in layer.getFeatures():
        context.setFeature(feature)
        for rule in renderer.rootRule().children():
            if core.QgsExpression(rule.filterExpression() or "true").evaluate(context):
                rows.setdefault(rule.label(), []).append(feature.id())
    return rows


def hex_form(hexes, style):
    """Return the fields on each tab of a city's form, and the names that it lists."""
    hexes.styleManager().setCurrentStyle(style)
    place = layer_named("Settlements").getFeature(1)
    city = next(hexes.getFeatures(f"hex_id = '{place['hex_id']}'"))
    seen = {"city": place["name"], "tabs": {}, "listed": {}}
    for tab in hexes.editFormConfig().tabs():
        for item in tab.children():
            if isinstance(item, core.QgsAttributeEditorRelation):
                rows = item.relation().getRelatedFeatures(city)
                seen["listed"][item.relation().name()] = [row["name"] or None for row in rows]
            else:
                seen["tabs"].setdefault(tab.name(), []).append(item.name())
    return seen


def hex_forms(path):
    assert PROJECT.read(path)
    return [hex_form(layer_named("Hexes"), style) for style in ("Elevation", "Terrain")]


def sheet_legend(sheet):
    model = sheet.itemById("Legend").model()
    return {
        group.name(): [row.data(0) for x in group.children() for row in model.layerLegendNodes(x)]
        for group in model.rootGroup().children()
    }


def legends(*paths):
    """Return for each project its sheet's legend, and the Layers panel's rows in every style."""
    seen = []
    for path in paths:
        assert PROJECT.read(path)
        printed, panel = sheet_legend(PROJECT.layoutManager().layouts()[0]), {}
        model = core.QgsLayerTreeModel(PROJECT.layerTreeRoot())
        for node in PROJECT.layerTreeRoot().findLayers():
            styles = node.layer().styleManager()
            for style in styles.styles() if isinstance(node.layer(), core.QgsVectorLayer) else ():
                styles.setCurrentStyle(style)
                rows = [row.data(0) for row in model.layerLegendNodes(node)]
                panel.setdefault(node.name(), {})[style] = rows
        seen.append({"sheet": printed, "panel": panel})
    return seen


def first_view(path):
    assert PROJECT.read(path)
    return {"projection": PROJECT.crs().toProj(), **draw_project()}


def open_project(path):
    assert PROJECT.read(path)
    sheet = PROJECT.layoutManager().layouts()[0]
    page = core.QgsLayoutExporter(sheet).renderPageToImage(0, QSize(), 40)
    form = layer_named("My places")
    return {
        "layers": {x.name(): x.isValid() for x in PROJECT.layerTreeRoot().layerOrder()},
        "bold": {
            rule.filterExpression(): rule.settings().format().font().bold()
            for rule in layer_named("Settlements").labeling().rootRule().children()
        },
        "crs_names": [x.crs().userFriendlyIdentifier() for x in (PROJECT, layer_named("Hexes"))],
        "themes": {name: draw_project(name) for name in PROJECT.mapThemeCollection().mapThemes()},
        "from_afar": draw_project(zoom_out=8),
        "tips": [tip(layer_named("Hexes"), 3), tip(layer_named("Settlements"), 1)],
        "aliases": [field.displayName() for field in layer_named("Hexes").fields()],
        "kinds": form.fields().field("kind").editorWidgetSetup().config()["map"],
        "sheet": {name: sheet.itemById(name).currentText() for name in ("Title", "Credits")},
        "legend": [row for rows in sheet_legend(sheet).values() for row in rows],
        "rows_drawn": {name: rows_by_label(layer_named(name)) for name in ("Hexes", "Rivers")},
        "ornaments": {
            "graticule": sheet.itemById("Map").grid().enabled(),
            "rose": not sheet.itemById("Compass rose").isMissingImage(),
            "cartouche": sheet.itemById("Cartouche 1").frameEnabled(),
        },
        "scale_bar_mm": sheet.itemById("Scale").rect().width(),
        "sheet_colours": len({page.pixel(x, page.height() // 2) for x in range(page.width())}),
    }


def look(names, extent, spots=(), style=None):
    """Draw some layers alone. Return the colour at each spot, and where each letter is."""
    for name in names if style else ():
        assert layer_named(name).styleManager().setCurrentStyle(style)
    job = render([layer_named(name) for name in names], PROJECT.crs(), extent)
    image, settings, placed = job.renderedImage(), job.mapSettings(), job.takeLabelingResults()
    pixels = (settings.mapToPixel().transform(x, y) for x, y in spots)
    letters = {}
    for label in placed.labelsWithinRect(settings.visibleExtent()):
        letters.setdefault(label.labelText, []).append(list(label.labelRect.center()))
    colours = [image.pixelColor(int(at.x()), int(at.y())).name() for at in pixels]
    return {"colours": colours, "letters": letters}


def looks(path, wanted):
    """Save the project elsewhere, open that, and take each look: at layers, a box and spots."""
    assert PROJECT.read(path) and PROJECT.write("saved.qgz")
    PROJECT.clear()
    assert PROJECT.read("saved.qgz")
    return {
        key: look(names, core.QgsRectangle(*box), *rest)
        for key, (names, box, *rest) in json.loads(Path(wanted).read_text()).items()
    }


def drag_in(path):
    options = core.QgsProviderSublayerDetails.LayerOptions(PROJECT.transformContext())
    parts = core.QgsProviderRegistry.instance().querySublayers(path)
    layers = {part.name(): part.toLayer(options) for part in parts}
    vectors = [x for x in layers.values() if isinstance(x, core.QgsVectorLayer) and x.isSpatial()]
    hexes = layers["hexes"]
    return {
        "valid": {name: layer.isValid() for name, layer in layers.items()},
        "renderers": {layer.name(): layer.renderer().type() for layer in vectors},
        "styles": hexes.listStylesInDatabase()[2][: hexes.listStylesInDatabase()[0]],
        "map": draw(vectors, hexes.crs(), hexes.extent()),
    }


def drag_in_qhexes(path):
    """Draw the stored style of the qhexes alone, and over the hexes."""
    qhexes, hexes = (core.QgsVectorLayer(f"{path}|layername={x}", x) for x in ("qhexes", "hexes"))
    return [draw(x, hexes.crs(), hexes.extent())["colours"] for x in ([qhexes], [qhexes, hexes])]


def start_plugin(plugins):
    """Load the plugin as QGIS does, and return a function that runs one of its algorithms."""
    sys.path += [plugins, str(Path(core.QgsApplication.pkgDataPath(), "python", "plugins"))]
    import processing
    from processing.core.Processing import Processing

    Processing.initialize()
    utils.plugin_paths = [plugins]
    utils.updateAvailablePlugins()
    assert utils.loadPlugin("geohex_qgis") and utils.startProcessingPlugin("geohex_qgis")
    # What QGIS's launchers set, and would break any other Python.
    os.environ.update(PYTHONHOME="/qgis", PROJ_DATA="/qgis", GDAL_DATA="/qgis")

    def run(name, cancel=False, **parameters):
        feedback, progress = core.QgsProcessingFeedback(), []
        feedback.progressChanged.connect(progress.append)
        if cancel:
            feedback.progressChanged.connect(feedback.cancel)
        try:
            results = processing.run(f"geohex:{name}", parameters, feedback=feedback)
        except core.QgsProcessingException as error:
            results = {"error": str(error)}
        return {**results, "progress": progress}

    return run


def add_point(layer, lon, lat, **values):
    layer.startEditing()
    point = core.QgsCoordinateTransform(LONLAT, layer.crs(), PROJECT).transform(lon, lat)
    feature = core.QgsFeature(layer.fields())
    feature.setGeometry(core.QgsGeometry.fromPointXY(point))
    for name, value in values.items():
        feature[name] = value
    assert layer.addFeature(feature)


def column(name, field):
    return [feature[field] or None for feature in layer_named(name).getFeatures()]


def play(plugins, atlas, lon, lat):
    """Build an atlas, found a city in it, rebuild, and go on editing."""
    run = start_plugin(plugins)
    lon, lat = float(lon), float(lat)
    box = f"{lon - 1.5},{lon + 1.5},{lat - 1},{lat + 1} [EPSG:4326]"
    seen = {"build": run("build", EXTENT=box, SEED=3, OUTPUT=atlas)}
    assert "error" not in seen["build"], seen
    seen["layers"] = {x.name(): x.isValid() for x in PROJECT.layerTreeRoot().layerOrder()}
    seen["styles"] = layer_named("Hexes").styleManager().styles()
    seen["themes"] = PROJECT.mapThemeCollection().mapThemes()
    seen["chances"] = column("Hexes", "ac_chance")
    add_point(layer_named("My places"), lon, lat, name="Newhold", population=30_000, kind="city")
    seen["unsaved"] = run("rebuild")
    assert layer_named("My places").commitChanges(False)
    seen["rebuild"] = run("rebuild")
    relief = layer_named("Relief")
    seen["smoothing"] = relief.resampleFilter().zoomedInResampler().type()
    seen["is_reprojected"] = relief.crs() != PROJECT.crs()
    seen["chances_after"] = column("Hexes", "ac_chance")
    seen["towns_after"] = column("Settlements", "name")
    assert layer_named("My places").commitChanges()
    seen["rebuild_again"] = run("rebuild", GROW=40)
    seen["hexes_grown"] = len(column("Hexes", "label"))
    add_point(layer_named("My hexes"), lon, lat, note="A later note")
    assert layer_named("My hexes").commitChanges()
    seen["forms"] = [hex_form(layer_named("Hexes"), style) for style in ("Terrain", "Elevation")]
    seen["layer_count"] = len(PROJECT.mapLayers())
    seen["widths"] = {name: layer_named(name).extent().width() for name in ("Hexes", "Relief")}
    assert PROJECT.write("mine.qgz")
    seen["tip"] = tip(layer_named("Hexes"), column("Hexes", "habitation").index("city") + 1)
    PROJECT.clear()
    assert PROJECT.read("mine.qgz")
    seen["reopened"] = {x.name(): x.isValid() for x in PROJECT.layerTreeRoot().layerOrder()}
    return seen


def at_the_table(plugins, project):
    """Click a town with the Hex key tool, find two routes, and look at the qhexes."""
    run = start_plugin(plugins)
    assert PROJECT.read(project)
    window, canvas = QMainWindow(), gui.QgsMapCanvas()
    canvas.setDestinationCrs(PROJECT.crs())
    iface = Mock(
        mainWindow=lambda: window, mapCanvas=lambda: canvas, addDockWidget=window.addDockWidget
    )
    plugin = sys.modules["geohex_qgis"].classFactory(iface)
    plugin.initGui()
    iface.addToolBarIcon.call_args[0][0].trigger()
    town = next(layer_named("Settlements").getFeatures("name = 'Palermo'")).geometry().asPoint()
    keys = []
    for point in (town, core.QgsPointXY(2e6, 0)):
        canvas.mapTool().canvasClicked.emit(point, Qt.MouseButton.LeftButton)
        keys.append(window.findChild(QTextEdit).toPlainText())
    routes = [run("route", FROM="Palermo", TO="Catania", BY=by) for by in (0, 8)]
    qhexes = layer_named("Qhexes")
    return {
        "keys": keys,
        "routes": routes,
        "drawn": sorted(set(column("My routes", "route"))),
        "qhexes": draw([qhexes], qhexes.crs(), qhexes.extent())["colours"],
    }


def edit_across_writes(project, *write):
    """Save a note after a write by another program, at each stage of editing."""
    assert PROJECT.read(project)
    notes = layer_named("My hexes")
    stages = {
        "looking": draw_project,
        "editing": lambda: notes.startEditing(),
        "unsaved": lambda: add_point(notes, 10, 46, note="drawn"),
        "saved": lambda: (add_point(notes, 10, 46, note="kept"), notes.commitChanges(False)),
    }
    for name, reach_stage in stages.items():
        reach_stage()
        subprocess.run(write, check=True, env={})
        add_point(notes, 10, 46, note=name)
        assert notes.commitChanges()
        PROJECT.read(project)
        notes = layer_named("My hexes")
    return column("My hexes", "note")


def scratch_layer(definition, name, *rows):
    layer = core.QgsVectorLayer(definition, name, "memory")
    for wkt, *values in rows:
        feature = core.QgsFeature(layer.fields())
        feature.setGeometry(core.QgsGeometry.fromWkt(wkt))
        feature.setAttributes(values)
        layer.dataProvider().addFeatures([feature])
    return PROJECT.addMapLayer(layer)


def misplaced_numbers(crs):
    """Return how many hex numbers are drawn in a projection, and those that are in another hex."""
    hexes, settings = layer_named("Hexes"), core.QgsMapSettings()
    settings.setLayers([hexes])
    settings.setDestinationCrs(crs)
    settings.setOutputSize(QSize(900, 900))
    settings.setExtent(settings.layerExtentToOutputExtent(hexes, hexes.extent()))
    context = core.QgsExpressionContext()
    context.appendScope(core.QgsExpressionContextUtils.mapSettingsScope(settings))
    settings.setExpressionContext(context)
    job = core.QgsMapRendererParallelJob(settings)
    job.start()
    job.waitForFinished()
    placed = job.takeLabelingResults()
    labels = placed.labelsWithinRect(settings.visibleExtent())
    middles = [settings.mapToLayerCoordinates(hexes, x.labelRect.center()) for x in labels]
    return len(labels), [
        label.labelText
        for label, middle in zip(labels, middles)  # noqa: B905 (QGIS may have Python 3.9)
        if not hexes.getFeature(label.featureId).geometry().contains(middle)
    ]


def from_loaded_layers(plugins, folder, *dems):
    """Build from layers into a project in degrees, and then from the canvas of that project."""
    run = start_plugin(plugins)
    PROJECT.setCrs(LONLAT)
    tiles = [PROJECT.addMapLayer(core.QgsRasterLayer(dem, Path(dem).stem)) for dem in dems]
    towns = scratch_layer(
        "Point?crs=EPSG:4326&field=name:string&field=population:integer",
        "towns",
        ("POINT (10.5 45.5)", "Ashford", 20_000),
        ("POINT (11.5 45.5)", "Filtered", 9_000),
    )
    towns.setSubsetString("population > 10000")
    duchies = scratch_layer(
        "Polygon?crs=EPSG:4326&field=name:string",
        "duchies",
        ("POLYGON ((9 44, 13 44, 13 47, 9 47, 9 44))", "Aster"),
    )
    given = {"LAYER": [duchies, tiles[0]], "LAYER_COLUMNS": "duchy:majority:name", "TITLE": "Mine"}
    given["REALMS"] = [duchies]
    seen = {"build": run("build", DEM=tiles, PLACES=[towns], OUTPUT=f"{folder}/own.gpkg", **given)}
    assert "error" not in seen["build"], seen
    seen["projection"] = PROJECT.crs().toProj()
    seen["numbers"] = [misplaced_numbers(crs) for crs in (PROJECT.crs(), LONLAT)]
    seen["in_theme"] = [
        x.name() for x in PROJECT.mapThemeCollection().mapThemeVisibleLayers("Elevation")
    ]
    seen["key"] = run("show", HEX_POINT="0,50000 []")
    seen["canvas"] = run("build", EXTENT="-4e4,4e4,-4e4,4e4 []", OUTPUT=f"{folder}/canvas.gpkg")
    seen["themes"] = PROJECT.mapThemeCollection().mapThemes()
    seen["joins"] = [x.isValid() for x in PROJECT.relationManager().relations().values()]
    PROJECT.setCrs(core.QgsCoordinateReferenceSystem("PROJ:+proj=laea +lat_0=-17 +lon_0=180"))
    seen["fiji"] = run("build", EXTENT="-9e4,9e4,-9e4,9e4 []", OUTPUT=f"{folder}/fiji.gpkg")
    seen["refused"] = run(
        "build", PLACE="Malta", H3_RES=5, PLACES=[towns], OUTPUT=f"{folder}/no.gpkg"
    )
    algorithm = core.QgsApplication.processingRegistry().algorithmById("geohex:build")
    seen["parameters"] = [parameter.name() for parameter in algorithm.parameterDefinitions()]
    return seen


def other_runs(plugins, folder, dem):
    run = start_plugin(plugins)
    area = core.QgsVectorLayer("Polygon?crs=EPSG:3857", "area", "memory")
    feature = core.QgsFeature()
    feature.setGeometry(core.QgsGeometry.fromRect(core.QgsRectangle(1e6, 6e6, 1.1e6, 6.1e6)))
    area.dataProvider().addFeatures([feature])
    seen = {
        "area": run("build", AREA=area, OUTPUT=f"{folder}/area.gpkg"),
        "dem": run("build", DEM=dem, OUTPUT=f"{folder}/dem.gpkg"),
        "batch": run("batch", CONFIG=f"{folder}/batch.toml"),
        "unknown": run("build", PLACE="--Icelnad; ls", OUTPUT=f"{folder}/unknown.gpkg"),
        "two": run("build", PLACE="Alps", AREA=area, OUTPUT=f"{folder}/two.gpkg"),
        "cancelled": run("build", cancel=True, PLACE="Russia", OUTPUT=f"{folder}/cancelled.gpkg"),
    }
    Path(plugins, "geohex_qgis", "python.txt").unlink()
    os.environ.update(PATH=folder, HOME=folder)
    return {**seen, "absent": run("build", PLACE="Alps", OUTPUT=f"{folder}/absent.gpkg")}


if __name__ == "__main__":
    _, output, scenario, *arguments = sys.argv
    Path(output).write_text(json.dumps(globals()[scenario](*arguments)))
    os._exit(0)  # QGIS can crash while Python frees its objects.
