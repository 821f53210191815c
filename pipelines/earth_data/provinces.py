"""Today's provinces, each with its country."""

from pathlib import Path

import shapely
from geopandas import GeoDataFrame

from earth_data.sources import SourceFiles, texts
from geohex.geo.shapes import mended, only
from geohex.sources.earth.packing import write_polygons

# Natural Earth gives these no code. Our tables reach them by the code of the land round them.
_CODES = {
    "Somaliland": "SO",
    "Northern Cyprus": "CY",
    "Dhekelia Sovereign Base Area": "CY",
    "Akrotiri Sovereign Base Area": "CY",
    "US Naval Base Guantanamo Bay": "CU",
    "Siachen Glacier": "IN",
}


def read_provinces(sources: SourceFiles) -> GeoDataFrame:
    """Return the provinces, with `title`, `country` and `code`."""
    table = sources.natural_earth("admin_1_states_provinces")
    countries = sources.natural_earth("admin_0_countries").set_index("admin")
    # The two files spell a dozen countries differently.
    for admin in sorted(set(table.admin) - set(countries.index)):
        ground = shapely.union_all(table.geometry[table.admin == admin])
        true = countries.index[
            shapely.distance(countries.geometry, ground.point_on_surface()).argmin()
        ]
        table.loc[table.geonunit == admin, "geonunit"] = true
        table.loc[table.admin == admin, "admin"] = true
    is_crimea = table.name.isin(["Crimea", "Sevastopol"])  # As ISO 3166 has it.
    table.loc[is_crimea, ["admin", "geonunit", "region"]] = ["Ukraine", "Ukraine", None]
    code = table.admin.map(_CODES).fillna(table.admin.map(countries.iso_a2_eh))
    # An English name that several provinces share is that of a town, or of a whole that they were.
    is_shared = table.groupby(["admin", "name_en"]).name.transform("nunique") > 1
    title = table.name_en.mask(is_shared).fillna(table.name)
    return table.assign(title=title, country=table.admin.map(countries.name_en), code=code)


def write_provinces(path: Path, provinces: GeoDataFrame) -> None:
    """Write them in the table's order, each with every name by which our tables may list it."""
    rows = provinces.to_dict("records")
    write_polygons(
        path,
        only(mended(provinces.geometry.to_numpy()), 2),
        name=provinces.title.to_numpy(object, na_value=None).tolist(),
        country=provinces.country.tolist(),
        code=[None if code == "-99" else code for code in provinces.code],
        part_of=["|".join(texts(row, "name", "name_en", "region", "geonunit")) for row in rows],
    )
