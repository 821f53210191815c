"""The table of layers and columns. These names are public: add to them, never rename them.

The GeoPackage, QGIS's forms, the legends, the players' filter and `docs/layers.md` come from it.
"""

from geohex.model import terms
from geohex.model.layer_types import Column, Known, Layer

FORMAT_VERSION = 2

# fmt: off
_HEX_ID = Known("text", "Hex id", "The hex that it lies in")
_NAME = Known("text", "Name")

_HEXES: dict[str, Column] = {
    "hex_id": Known("text", "Hex id", "A lasting id, the same in every atlas on this grid"),
    "label": Known("text", "Hex number", "The number that the map shows"),
    "h3": Column("text", "H3 cell", "Of the centre; on the flat grid, at the level nearest in size"),
    "lon": Known("float", "Longitude", "Of the centre"),
    "lat": Known("float", "Latitude", "Of the centre"),
    "surface": Known("text", "Surface", choices=terms.SURFACES),
    "land_fraction": Known("float", "Share of land"),
    "elev_ft": Known("int", "Height", "The benchmark; of water, its surface", "ft", overridable=True),
    "elev_min_ft": Known("int", "Lowest land", unit="ft"),
    "elev_max_ft": Known("int", "Highest land", unit="ft"),
    "topography": Known("text", "Topography", "Every label that fits", choices=terms.TOPOGRAPHIES),
    "flows_to": Known("text", "Drains to hex", "It may be off the map; NULL where the water ends"),
    "drained_km2": Known("float", "Area drained", unit="km²"),
    "basin": Known("int", "River basin", "Equal for hexes whose water has one mouth"),
    "river_points": Known("int", "River size", "Of its largest watercourse", "points"),
    "river_class": Known("text", "River class", "From creek to great"),
    "river_name": Known("text", "River"),
    "is_wadi": Known("bool", "Wadi", "It runs only after rain"),
    "drop_ft": Known("int", "River's drop", "To the next hex", "ft"),
    "rapids": Known("text", "Rapids", choices=terms.RAPIDS, overridable=True),
    "navigation": Known("text", "Largest craft", choices=terms.NAVIGATIONS),
    "water_features": Known("text", "Water features", "Any of delta, marsh and braided"),
    "shore": Known("text", "Shore", choices=terms.SHORES),
    "shore_height_ft": Known("int", "Shore height", "Above the water", "ft"),
    "coast_access": Known("text", "Coast access", choices=terms.COAST_ACCESSES, overridable=True),
    "harbour": Known("text", "Harbour", choices=terms.HARBOURS, overridable=True),
    "vegetation": Known("text", "Vegetation", choices=terms.VEGETATIONS, overridable=True),
    "vegetation_type": Known("int", "Vegetation type", "1 is arable, 2 habitable and 3 neither"),
    "farmed_fraction": Known("float", "Share farmed"),
    "has_road": Known("bool", "Road"),
    "is_crossroads": Known("bool", "Crossroads"),
    "is_bridge": Known("bool", "Bridge"),
    "is_pass": Known("bool", "Pass"),
    "ctv_distance": Column("int", "Distance from a town", "Hexes, and steps of height"),
    "ctv_name": Column("text", "Nearest town", "The one that gives that distance"),
    "ctv_hexes": Column("int", "Hexes to that town"),
    "ac_chance": Column("float", "Chance of hamlets", "After all factors"),
    "ac_max": Column("int", "Most hamlets", "Before a crossroads' extra"),
    "ac_count": Column("int", "Hamlets"),
    "habitation": Known("text", "Habitation", choices=terms.HABITATIONS),
    "natural_vegetation": Known("text", "Natural vegetation", "If nobody farmed or drained it"),
    "landscape": Known("text", "Landscape", "What a traveller sees", choices=terms.LANDSCAPES),
    "ruggedness": Known("text", "Ruggedness", "Of the relief inside it", choices=terms.RUGGEDNESSES),
    "koppen": Known("text", "Climate", "The Köppen–Geiger class, such as Cfb"),
    "temp_coldest_c": Known("float", "Coldest month", "Its mean", "°C"),
    "temp_warmest_c": Known("float", "Warmest month", "Its mean", "°C"),
    "rain_mm": Known("int", "Rain and snow", "In a year", "mm"),
    "frozen_months": Known("text", "Months of ice", "On its sea, or else its fresh water: 1,2,12"),
    "snow_months": Known("text", "Months of lying snow"),
    "high_water_months": Known("text", "Months of high water"),
    "low_water_months": Known("text", "Months of low water"),
    "growing_months": Known("text", "Growing season", "The months that are warm and moist enough"),
    "parent_id": Column("text", "Part of hex", "In a close-up, the hex that was zoomed"),
    "source": Column("text", "Height from", "In a close-up, dice or dem"),
}

LAYERS: dict[str, Layer] = {
    "hexes": Layer("MultiPolygon", "Hexes", "A hex", _HEXES, legend="Land and water", players_see=True),
    "fringes": Layer(
        "MultiPolygon", "Capes and bays",
        "The part of a hex that differs from its surface. Over the hexes, these draw the true coast",
        {
            "hex_id": _HEX_ID,
            "surface": _HEXES["surface"],
            "vegetation": _HEXES["vegetation"],
            "elev_ft": _HEXES["elev_ft"],
        },
        legend="", players_see=True,
    ),
    "qhexes": Layer(
        "MultiPolygon", "Qhexes", "A cell of travel",
        {
            "qhex_id": Column("text", "Qhex id"),
            "hex_id": Column("text", "Hex id", "The hex of its middle, which may be off the map"),
            "level": Column("int", "Level", "Into how many cells hard ground is cut, 1 to 3"),
            "ground": Column("text", "Ground", choices=terms.GROUNDS),
            "vegetation": Column("text", "Vegetation", choices=terms.VEGETATIONS),
            "holds": Column("text", "Holds", choices=terms.HOLDINGS),
            "person_density": Column("int", "Person density"),
            "beast_density": Column("int", "Beast density"),
        },
        shown="on request",
    ),
    "lakes": Layer(
        "MultiPolygon", "Lakes", "A lake, as far as it is on the map",
        {
            "name": _NAME,
            "level_ft": Known("int", "Level", "By the rule", "ft"),
            "is_seasonal": Known("bool", "Seasonal"),
        },
        legend="Coast", players_see=True,
    ),
    "rivers": Layer(
        "MultiLineString", "Rivers",
        "A hex's reach, drawn downstream, from the last hex's to the stream that it joins",
        {
            "hex_id": _HEX_ID,
            "name": _NAME,
            "points": Known("int", "Size", unit="points"),
            "width_yd": Known("int", "Width", unit="yd"),
            "depth_ft": Known("int", "Depth", unit="ft"),
            "navigation": _HEXES["navigation"],
            "is_wadi": _HEXES["is_wadi"],
            "source": Column("text", "Course from", "In a close-up, atlas, dice or dem"),
        },
        players_see=True,
    ),
    "coast": Layer(
        "MultiLineString", "Coast", "A hex's waterline",
        {
            "hex_id": _HEX_ID,
            "shore": _HEXES["shore"],
            "coast_access": _HEXES["coast_access"],
            "harbour": _HEXES["harbour"],
        },
        players_see=True,
    ),
    "roads": Layer(
        "MultiLineString", "Roads", "A stretch between junctions or towns",
        {
            "from_hex": Column("text", "From hex"),
            "to_hex": Column("text", "To hex"),
            "miles": Column("float", "Length", unit="miles"),
        },
        legend="Roads and sites", players_see=True,
    ),
    "rapids": Layer(
        "Point", "Rapids", "Where a river drops",
        {
            "hex_id": _HEX_ID,
            "drop_ft": Column("int", "Drop", unit="ft"),
            "rapids": _HEXES["rapids"],
            "passes": Known("text", "What passes"),
            "points": Known("int", "River size", unit="points"),
        },
        legend="Rivers", players_see=True,
    ),
    "sites": Layer(
        "Point", "Sites", "A spot that is not a settlement",
        {
            "hex_id": _HEX_ID,
            "kind": Known("text", "Kind", "An enclave is another people's hamlet", choices=terms.SITES),
            "name": _NAME,
            "size": Column("text", "Dungeon's size"),
            "form": Column("text", "Dungeon's form"),
            "rumour": Known("text", "Rumour"),
            "population": Column("int", "Population"),
            "is_secret": Column("bool", "Unknown to the players"),
        },
        legend="Roads and sites", players_see=("crossroads", "bridge", "pass", "obstacle", "dungeon"),
    ),
    "settlements": Layer(
        "Point", "Settlements", "A city, town, village or hamlet",
        {
            "hex_id": _HEX_ID,
            "name": _NAME,
            "population": Known("int", "Population"),
            "kind": Known("text", "Kind", "The last two are in close-ups", choices=terms.SETTLEMENTS),
            "population_today": Column("int", "Population today"),
            "serfs": Column("int", "Serfs", "Of a hamlet"),
            "elite": Column("int", "Elite", "Of a hamlet"),
            "children": Column("int", "Children", "Of a hamlet"),
            "structure": Known("text", "Lasting building", "Of a hamlet"),
        },
        players_see=terms.SETTLEMENTS,
    ),
    "my_roads": Layer(
        "MultiLineString", "My roads", "A road that you add or remove",
        {"remove": Column("bool", "Remove the road here")},
        owner="user", shown="in QGIS",
    ),
    "my_hex_areas": Layer(
        "MultiPolygon", "My hex areas", "Your change for every hex whose centre it covers",
        {name: column for name, column in _HEXES.items() if column.overridable},
        owner="user", shown="in QGIS",
    ),
    "my_hexes": Layer(
        "Point", "My hexes", "Your note, mark or change for the hex that it lies in",
        {
            "note": Column("text", "Note"),
            "revealed": Column("bool", "Revealed to the players"),
            "pinned": Column("bool", "Pinned", "No rebuild changes what it holds"),
            **{name: column for name, column in _HEXES.items() if column.overridable},
        },
        owner="user", legend="Roads and sites",
    ),
    "my_places": Layer(
        "Point", "My places", "A place that you add, change or remove",
        {
            "name": Column("text", "Name"),
            "population": Column("int", "Population"),
            "kind": Column("text", "Kind", choices=(*terms.CTV_KINDS, *terms.HAMLET_KINDS, "dungeon")),
            "remove": Column("bool", "Remove the place here"),
        },
        owner="user", shown="in QGIS",
    ),
    "resources": Layer(
        "Point", "Resources", "Grain, a fishery or a range that feeds a city",
        {
            "hex_id": Column("text", "Hex id", "Off the map, where a city's land runs beyond its edge"),
            "city": Column("text", "City"),
            "city_hex_id": Column("text", "City's hex id", "Off the map for a city beyond its edge"),
            "kind": Column("text", "Kind", choices=terms.RESOURCES),
            "population": Column("int", "Rural people"),
        },
        shown="on request",
    ),
    "my_resources": Layer(
        "Point", "My resources", "What has befallen the resource that it lies on",
        {"state": Column("text", "State", choices=terms.RESOURCE_STATES)},
        owner="user", shown="in QGIS",
    ),
    "borders": Layer(
        None, "Borders", "Two neighbours, in either order, unless both are all water",
        {
            "hex_id": Known("text", "Hex id"),
            "neighbour_id": Known("text", "Neighbour's hex id"),
            "can_walk": Known("bool", "Can be walked"),
            "can_sail": Known("bool", "Open water joins them"),
            "has_road": Known("bool", "Road"),
            "miles": Known("float", "Length on the ground", unit="miles"),
            "climb_ft": Known("int", "Ups and downs", unit="ft"),
            "river_points": Known("int", "River crossed", unit="points"),
            "river_name": Known("text", "River crossed"),
        },
        shown="on request", players_see=True,
    ),
    "climate": Layer(
        None, "Climate", "A hex's mean temperature, and its rain and snow, month by month",
        {
            "hex_id": Known("text", "Hex id"),
            **{f"{month}_c": Known("float", month.title(), unit="°C") for month in terms.MONTHS},
            **{f"{month}_mm": Known("int", month.title(), unit="mm") for month in terms.MONTHS},
        },
        shown="on request", players_see=True,
    ),
    "my_routes": Layer(
        "MultiLineString", "My routes", "A day of a saved route",
        {
            "route": Column("text", "Route"),
            "day": Column("int", "Day"),
            "date": Column("text", "Date"),
            "miles": Column("float", "Length", unit="miles"),
        },
        owner="play", shown="on request",
    ),
    "my_fords": Layer(
        "Point", "My fords", "A ford that was found, or a bridge that was built",
        {
            "hex_id": Column("text", "Hex id"),
            "neighbour_id": Column("text", "Neighbour's hex id"),
            "river": Column("text", "River"),
            "crossing": Column("text", "Crossing"),
        },
        owner="play", shown="on request",
    ),
    "my_party": Layer(
        "Point", "My party", "The party, on its journey",
        {
            "hex_id": Column("text", "Hex id", "Where they are"),
            "from_hex": Column("text", "From hex"),
            "to_hex": Column("text", "To hex"),
            "seed": Column("int", "Seed", "Of the journey's dice"),
            "from_name": Column("text", "From"),
            "to_name": Column("text", "To"),
            "date": Column("text", "Date"),
            "by": Column("text", "Way of travel"),
            "pace": Column("int", "Pace", unit="qhexes a day"),
            "people": Column("int", "People"),
            "load": Column("int", "Load", unit="slots"),
            "pack_animals": Column("bool", "Pack animals"),
            "evasive": Column("bool", "Evasive"),
            "carpenter": Column("bool", "Carpenter"),
            "navigator": Column("int", "Navigator's die"),
            "directions": Column("bool", "Directions"),
            "map": Column("bool", "Map"),
            "day_of_year": Column("int", "Day of the year", "From 0"),
            "day": Column("int", "Days travelled"),
            "fatigue": Column("int", "Fatigue"),
            "steps_done": Column("int", "Steps done", "Of the route"),
            "qhexes_owed": Column("float", "Time owed", "Lost and not yet made good", "qhexes"),
        },
        owner="play", shown="on request",
    ),
}
"""From back to front. The shaded relief, a raster, lies just over the fringes."""
# fmt: on

GENERATED = [name for name, layer in LAYERS.items() if layer.owner == "build"]
