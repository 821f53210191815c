"""`geohex build`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from geohex.cli.arguments import Jobs, Scheduler


def _flag(panel: str, text: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(
        *names, help=text, metavar=metavar, rich_help_panel=panel, show_default=False
    )


def build(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="ATLAS.gpkg", help="The atlas to write.")
    ],
    place: Annotated[
        str | None,
        typer.Argument(
            help="A country, province, range, island, sea or desert.", show_default=False
        ),
    ] = None,
    bbox: Annotated[
        str | None, _flag("Region", "A box in degrees. It may cross 180°.", "W,S,E,N")
    ] = None,
    around: Annotated[
        str | None, _flag("Region", "The middle of a circle.", "TOWN|LAT,LON")
    ] = None,
    radius: Annotated[float | None, _flag("Region", "The radius of that circle.", "MILES")] = None,
    area: Annotated[list[str] | None, _flag("Region", "A vector file of polygons.", "FILE")] = None,
    dem: Annotated[
        list[str] | None,
        _flag(
            "Terrain",
            "Your own heights: a file, folder, glob or URL. Repeatable. Alone, it is the region.",
            "PATH",
        ),
    ] = None,
    dem_units: Annotated[
        str | None, _flag("Terrain", "The unit of its heights, if it does not say.", "m|ft")
    ] = None,
    dem_crs: Annotated[
        str | None, _flag("Terrain", "Its coordinate system, if it does not say.", "CRS")
    ] = None,
    dem_encoding: Annotated[
        str | None,
        _flag("Terrain", "For heights stored as colours: terrarium or terrain-rgb.", "NAME"),
    ] = None,
    dem_width_miles: Annotated[
        float | None,
        _flag("Terrain", "The width of a heightmap that has no georeference.", "MILES"),
    ] = None,
    dem_range: Annotated[
        str | None, _flag("Terrain", "The heights of that heightmap's black and white.", "LOW,HIGH")
    ] = None,
    no_earth: Annotated[
        bool, _flag("Terrain", "Another world: use nothing of the Earth.", None, "--no-earth")
    ] = False,
    sea_level: Annotated[
        float | None, _flag("Terrain", "That world's sea, in the DEM's units. Default 0.", "N")
    ] = None,
    land: Annotated[
        list[str] | None,
        _flag(
            "Your own layers", "Polygons of land. All else is sea. Alone, it is the region.", "FILE"
        ),
    ] = None,
    lakes: Annotated[
        list[str] | None, _flag("Your own layers", "Polygons of lakes.", "FILE")
    ] = None,
    rivers: Annotated[
        list[str] | None, _flag("Your own layers", "Lines of rivers, drawn either way.", "FILE")
    ] = None,
    cover: Annotated[
        list[str] | None,
        _flag("Your own layers", "Land cover: a raster of classes, or polygons.", "FILE"),
    ] = None,
    layer: Annotated[
        list[str] | None,
        _flag(
            "Your own layers",
            "A column of the hexes from any raster or vector file, as NAME:HOW:FIELD=FILE. HOW is "
            "mean, min, max, sum, majority, share, count or length: rain:mean=rain.tif",
            "NAME=FILE",
        ),
    ] = None,
    grid: Annotated[
        str | None,
        _flag(
            "Grid", "Flat hexes (the default), or H3 cells for a continent or the globe.", "flat|h3"
        ),
    ] = None,
    hex_miles: Annotated[
        float | None, _flag("Grid", "The width of a flat hex. Default 20.", "MILES")
    ] = None,
    h3_res: Annotated[
        int | None, _flag("Grid", "The H3 level. Default 4, about 28 miles.", "N")
    ] = None,
    origin: Annotated[
        str | None,
        _flag(
            "Grid", "Where the grid is centred. Atlases that share it share their hexes.", "LAT,LON"
        ),
    ] = None,
    beside: Annotated[
        str | None,
        _flag(
            "Grid",
            "Join this atlas's world: take its grid, numbers, seed, year, rules and inputs.",
            "ATLAS",
        ),
    ] = None,
    title: Annotated[
        str | None, _flag("Game", "What the map is called. By default, after its regions.", "TEXT")
    ] = None,
    year: Annotated[
        str | None, _flag("Game", "The world of this year, from -500 (500 BC) to 1850.", "YEAR")
    ] = None,
    seed: Annotated[
        int | None, _flag("Game", "Another seed gives other hamlets. Default 0.", "N")
    ] = None,
    rules: Annotated[
        list[str] | None,
        _flag("Game", "House rules: a TOML file of the numbers to change.", "FILE"),
    ] = None,
    places: Annotated[
        list[str] | None,
        _flag("Game", "Your own towns, as CSV or vector; or invent them.", "FILE|generate"),
    ] = None,
    keep_real_places: Annotated[
        bool,
        _flag(
            "Game",
            "Add --places to the real towns, not in their stead.",
            None,
            "--keep-real-places",
        ),
    ] = False,
    roads: Annotated[
        list[str] | None, _flag("Game", "Your own roads, as a vector file of lines.", "FILE")
    ] = None,
    realms: Annotated[
        list[str] | None,
        _flag("Game", "Your own realms, as named polygons; or invent them.", "FILE|generate|none"),
    ] = None,
    preview: Annotated[
        bool, typer.Option("--preview", help="Also draw the map, as a PNG beside the atlas.")
    ] = False,
    enrich: Annotated[
        list[str] | None,
        _flag("Game", "Run an installed enricher, now and on every rebuild. Repeatable.", "NAME"),
    ] = None,
    qhexes: Annotated[
        str | None,
        _flag("Game", "Make qhexes only here. A very large atlas has none otherwise.", "PROVINCE"),
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    force: Annotated[
        bool, typer.Option("--force", help="Start a new map, even over an atlas or another file.")
    ] = False,
) -> None:
    """Build an atlas of a place on Earth, or from your own elevation data.

    An option that names a file may be repeated, and its files are merged.

    geohex build Alps -o alps.gpkg

    geohex build --around Kyoto --radius 150 -o kyoto.gpkg

    geohex build --dem island.tif --no-earth -o island.gpkg
    """
    options = {
        name: value
        for name, value in locals().items()
        if value is not False and value not in (None, [])
    }
    for name in ("output", "force", "preview"):
        options.pop(name, None)

    import geohex
    from geohex.cli.display import progress_bar
    from geohex.cli.summary import print_summary
    from geohex.core.progress import part_of
    from geohex.store.write import check_target

    check_target(output, force)
    with progress_bar() as progress:
        atlas = geohex.build(
            over=None if force else output, progress=part_of(progress, 0, 0.9), **options
        )
        progress("Writing", 0.9)
        remarks = atlas.write(output, force=force)
    print_summary(atlas, output, remarks)
    if preview:
        from geohex.cli.commands.render import report
        from geohex.outputs.print.maps import render_map
        from geohex.outputs.targets import preview_path

        picture = preview_path(output)
        report([picture], render_map(geohex.open(output), picture))


def register(app: typer.Typer) -> None:
    app.command()(build)
