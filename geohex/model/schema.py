"""The layers and columns of an atlas. These names are public: add to them, never rename them."""

from typing import Literal, NamedTuple

FORMAT_VERSION = 1

SURFACES = ("land", "sea", "lake")
TOPOGRAPHIES = ("plain", "hills", "highlands", "mountains", "valley", "depression", "rolling")
RAPIDS = ("none", "rapids", "impassable")
NAVIGATIONS = ("none", "rowboats", "keeled_boats", "galleys", "ships")
SHORES = ("sea", "lake", "seasonal")
COAST_ACCESSES = ("tidal", "good", "moderate", "difficult")
HARBOURS = ("good", "poor", "none")
VEGETATIONS = (
    *("grassland", "deciduous_forest"),
    *("tundra", "evergreen_forest", "rainforest", "jungle", "semi_desert"),
    *("high_mountains", "barren_rock", "snowfield", "erg", "bog", "swamp"),
)
CTV_KINDS = ("city", "town", "village")
HABITATIONS = (*CTV_KINDS, "authority", "scattered", "wilderness")
SEASONS = ("spring", "summer", "autumn", "winter")
RESOURCES = ("grain", "fishery", "transhumance")
GROUNDS = ("open", "overgrown", "rugged", "swampy", "mountainous")
HOLDINGS = ("city", "farmland", "farm", "road", "fringe", "wilderness")


class Column(NamedTuple):
    """A column's type and the heading that a reader sees. Any value may be NULL."""

    kind: Literal["text", "int", "float", "bool"]
    alias: str


class Layer(NamedTuple):
    """A layer's geometry type (None for a plain table) and columns."""

    geometry: str | None
    columns: dict[str, Column]


_HEX_ID = {"hex_id": Column("text", "Hex id")}
_NAME = {"name": Column("text", "Name")}

LAYERS: dict[str, Layer] = {
    "hexes": Layer(
        "MultiPolygon",
        _HEX_ID
        | {
            "label": Column("text", "Hex number"),
            "h3": Column("text", "H3 cell"),
            "lon": Column("float", "Longitude"),
            "lat": Column("float", "Latitude"),
            "surface": Column("text", "Surface"),
            "land_fraction": Column("float", "Share of land"),
            "elev_ft": Column("int", "Height (ft)"),
            "elev_min_ft": Column("int", "Lowest land (ft)"),
            "elev_max_ft": Column("int", "Highest land (ft)"),
            "topography": Column("text", "Topography"),
            "flows_to": Column("text", "Drains to hex"),
            "drained_km2": Column("float", "Area drained (km²)"),
            "basin": Column("int", "River basin"),
            "river_points": Column("int", "River size (points)"),
            "river_class": Column("text", "River class"),
            "river_name": Column("text", "River"),
            "is_wadi": Column("bool", "Wadi"),
            "drop_ft": Column("int", "River's drop (ft)"),
            "rapids": Column("text", "Rapids"),
            "navigation": Column("text", "Largest craft"),
            "water_features": Column("text", "Water features"),
            "shore": Column("text", "Shore"),
            "shore_height_ft": Column("int", "Shore height (ft)"),
            "coast_access": Column("text", "Coast access"),
            "harbour": Column("text", "Harbour"),
            "vegetation": Column("text", "Vegetation"),
            "vegetation_type": Column("int", "Vegetation type"),
            "farmed_fraction": Column("float", "Share farmed"),
            "has_road": Column("bool", "Road"),
            "is_crossroads": Column("bool", "Crossroads"),
            "is_bridge": Column("bool", "Bridge"),
            "is_pass": Column("bool", "Pass"),
            "ctv_distance": Column("int", "Distance from a town"),
            "ctv_name": Column("text", "Nearest town"),
            "ctv_hexes": Column("int", "Hexes to that town"),
            "ac_chance": Column("float", "Chance of hamlets"),
            "ac_max": Column("int", "Most hamlets"),
            "ac_count": Column("int", "Hamlets"),
            "habitation": Column("text", "Habitation"),
            "parent_id": Column("text", "Part of hex"),
            "source": Column("text", "Height from"),
        },
    ),
    # The part of a hex that is not of its surface: a land hex's bay, a sea hex's cape or islet.
    # Drawn over the hexes, these give the true outline of the land.
    "fringes": Layer(
        "MultiPolygon",
        _HEX_ID
        | {
            "surface": Column("text", "Surface"),
            "vegetation": Column("text", "Vegetation"),
            "elev_ft": Column("int", "Height (ft)"),
        },
    ),
    "rivers": Layer(
        "MultiLineString",
        _HEX_ID
        | _NAME
        | {
            "points": Column("int", "Size (points)"),
            "width_yd": Column("int", "Width (yd)"),
            "depth_ft": Column("int", "Depth (ft)"),
            "navigation": Column("text", "Largest craft"),
            "is_wadi": Column("bool", "Wadi"),
            "source": Column("text", "Course from"),
        },
    ),
    "rapids": Layer(
        "Point",
        _HEX_ID
        | {
            "drop_ft": Column("int", "Drop (ft)"),
            "rapids": Column("text", "Rapids"),
            "passes": Column("text", "What passes"),
            "points": Column("int", "River size (points)"),
        },
    ),
    "lakes": Layer(
        "MultiPolygon",
        _NAME
        | {"level_ft": Column("int", "Level (ft)"), "is_seasonal": Column("bool", "Seasonal")},
    ),
    "coast": Layer(
        "MultiLineString",
        _HEX_ID
        | {
            "shore": Column("text", "Shore"),
            "coast_access": Column("text", "Coast access"),
            "harbour": Column("text", "Harbour"),
        },
    ),
    "settlements": Layer(
        "Point",
        _HEX_ID
        | _NAME
        | {
            "population": Column("int", "Population"),
            "kind": Column("text", "Kind"),
            "population_today": Column("int", "Population today"),
            "serfs": Column("int", "Serfs"),
            "elite": Column("int", "Elite"),
            "children": Column("int", "Children"),
            "structure": Column("text", "Lasting building"),
        },
    ),
    "roads": Layer(
        "MultiLineString",
        {
            "from_hex": Column("text", "From hex"),
            "to_hex": Column("text", "To hex"),
            "miles": Column("float", "Length (miles)"),
        },
    ),
    "sites": Layer(
        "Point",
        _HEX_ID
        | {"kind": Column("text", "Kind")}
        | _NAME
        | {
            "size": Column("text", "Dungeon's size"),
            "form": Column("text", "Dungeon's form"),
            "rumour": Column("text", "Rumour"),
            "population": Column("int", "Population"),
            "is_secret": Column("bool", "Unknown to the players"),
        },
    ),
    "resources": Layer(
        "Point",
        _HEX_ID
        | {
            "city": Column("text", "City"),
            "city_hex_id": Column("text", "City's hex id"),
            "kind": Column("text", "Kind"),
            "population": Column("int", "Rural people"),
        },
    ),
    "qhexes": Layer(
        "MultiPolygon",
        {"qhex_id": Column("text", "Qhex id")}
        | _HEX_ID
        | {
            "level": Column("int", "Level"),
            "ground": Column("text", "Ground"),
            "vegetation": Column("text", "Vegetation"),
            "holds": Column("text", "Holds"),
            "person_density": Column("int", "Person density"),
            "beast_density": Column("int", "Beast density"),
        },
    ),
    # What lies between two neighbours: one row for each pair, in either order.
    "borders": Layer(
        None,
        _HEX_ID
        | {
            "neighbour_id": Column("text", "Neighbour's hex id"),
            "can_walk": Column("bool", "Can be walked"),
            "can_sail": Column("bool", "Open water joins them"),
            "has_road": Column("bool", "Road"),
            "miles": Column("float", "Length on the ground (miles)"),
            "climb_ft": Column("int", "Ups and downs (ft)"),
            "river_points": Column("int", "River crossed (points)"),
            "river_name": Column("text", "River crossed"),
        },
    ),
}
