"""The table of layers and columns. These names are public: add to them, never rename them.

The GeoPackage, QGIS's forms, the legends, the players' filter and `docs/layers.md` come from it.
"""

from geohex.model import terms
from geohex.model.layer_types import Column, Known, Layer

FORMAT_VERSION = 3

# fmt: off
_HEX_ID = Known("text", "Hex id", "The hex that it lies in")
_FORMER = Column("text", "Former name", "If you renamed it. It keeps that realm's rulers and wars")
_NAME = Known("text", "Name", "As the map shows it; NULL if it has none")
_DRAWN_AS = Known("text", "Drawn as", "In a close-up; NULL elsewhere", choices=("symbol", "plan"))
_SUBKIND = Known("text", "Subkind", "A finer word than its kind, such as castle, inn, shrine or ruin")
_IS_SECRET = Column("bool", "Unknown to the players", "Whether it is left off their maps until they find it")
_TEXT = Column("text", "Your text", "What its key says in place of ours. Players never see it")

_LEVEL = Known("int", "Level", "Of the dungeon, from 1 at the top")
_SEEN = Known("text", "Text", "What anyone sees there")
_HIDDEN = Column("text", "Secret", "What only the game master knows")
_PART_OF_ROOM: dict[str, Column] = {
    "level": _LEVEL,
    "room": Known("int", "Room", "Its number, or that of the room where a passage starts"),
    "to_room": Known("int", "To room", "Where a passage ends; NULL in a room"),
    "is_secret": Column("bool", "Secret", "Whether it lies behind a secret door"),
}

_HEXES: dict[str, Column] = {
    "hex_id": Known("text", "Hex id", "A lasting id, the same in every atlas on this grid"),
    "label": Known("text", "Hex number", "The number that the map shows"),
    "h3": Column("text", "H3 cell", "Of the centre; on the flat grid, at the level nearest in size"),
    "lon": Known("float", "Longitude", "Of the centre"),
    "lat": Known("float", "Latitude", "Of the centre"),
    "country": Known("text", "Country", "Today's, at the centre or nearest to it; NULL at sea"),
    "province": Known("text", "Province", "Today's, in that country; NULL at sea"),
    "realm": Known("text", "Realm", "NULL on water, and where there is no state"),
    "culture": Known("text", "Culture", "Of its countryside; NULL on water, and where nobody had come"),
    "named_areas": Known("text", "Lies in", "The two smallest named ranges, islands, seas and the like"),
    "surface": Known(
        "text", "Surface", "What most of it is; a hex with a town, or most of an island, is land",
        choices=terms.SURFACES,
    ),
    "land_fraction": Known("float", "Share of land", "From 0 to 1"),
    "elev_ft": Known("int", "Height", "The benchmark; of water, its surface", "ft", overridable=True),
    "elev_min_ft": Known("int", "Lowest land", "Above sea level; NULL with no land", unit="ft"),
    "elev_max_ft": Known("int", "Highest land", "Above sea level; NULL with no land", unit="ft"),
    "topography": Known("text", "Topography", "Every label that fits", choices=terms.TOPOGRAPHIES),
    "flows_to": Known("text", "Drains to hex", "It may be off the map; NULL where the water ends"),
    "drained_km2": Known(
        "float", "Area drained", "All the land whose water passes through it, on the map or off it",
        unit="km²",
    ),
    "basin": Known("int", "River basin", "Equal all along `flows_to`"),
    "river_points": Known("int", "River size", "Of its largest watercourse; 0 on ice", "points"),
    "river_class": Known("text", "River class", "From creek to great"),
    "river_name": Known("text", "River", "The name of its largest watercourse, if it has one"),
    "is_wadi": Known("bool", "Wadi", "It runs only after rain"),
    "drop_ft": Known("int", "River's drop", "To the next hex", "ft"),
    "rapids": Known(
        "text", "Rapids", "What the river's drop does to boats", choices=terms.RAPIDS, overridable=True,
    ),
    "rapids_evidence": Known("text", "Known falls", "What overruled the drop: falls, or `my_hexes`"),
    "navigation": Known(
        "text", "Largest craft", "The largest that its river floats", choices=terms.NAVIGATIONS,
    ),
    "navigation_evidence": Known("text", "Known port", "The river port whose boats overruled the rule"),
    "water_features": Known("text", "Water features", "Any of delta, marsh and braided"),
    "shore": Known("text", "Shore", "The kind of water that its land meets", choices=terms.SHORES),
    "shore_height_ft": Known("int", "Shore height", "Above the water", "ft"),
    "coast_access": Known(
        "text", "Coast access", "How easily its shore is reached from the water",
        choices=terms.COAST_ACCESSES, overridable=True,
    ),
    "shelter": Known(
        "text", "Shelter", "How well the land keeps the sea from its best anchorage", choices=terms.SHELTERS,
    ),
    "harbour": Known(
        "text", "Harbour", "How well ships can lie and unload there",
        choices=terms.HARBOURS, overridable=True,
    ),
    "harbour_evidence": Known(
        "text", "Harbour by",
        "What overruled the rule: `shelter`, `estuary`, `open shore`, a port, `house rule` or `my_hexes`",
    ),
    "vegetation": Known(
        "text", "Vegetation", "What covers most of its land, farms included",
        choices=terms.VEGETATIONS, overridable=True,
    ),
    "vegetation_type": Known("int", "Vegetation type", "1 is arable, 2 habitable and 3 neither"),
    "farmed_fraction": Known("float", "Share farmed", "Of its land, from 0 to 1"),
    "has_road": Known("bool", "Road", "Whether a road runs through it"),
    "road_name": Known("text", "Known road", "A recorded road that runs through it"),
    "is_crossroads": Known("bool", "Crossroads", "Whether roads meet in it"),
    "is_bridge": Known("bool", "Bridge", "Whether a road bridges a river in it"),
    "is_pass": Known("bool", "Pass", "Whether a road crosses a pass in it"),
    "pass_kind": Known(
        "text", "Kind of pass", "A defile follows a valley floor between heights", choices=terms.PASS_KINDS,
    ),
    "pass_name": Known("text", "Known pass", "The named pass that its road crosses"),
    "ctv_distance": Column("int", "Distance from a town", "Hexes, and steps of height"),
    "ctv_name": Column("text", "Nearest town", "The one that gives that distance"),
    "ctv_hexes": Column("int", "Hexes to that town", "In a straight line, without the steps of height"),
    "ac_chance": Column("float", "Chance of hamlets", "After all factors"),
    "ac_max": Column("int", "Most hamlets", "Before a crossroads' extra"),
    "ac_count": Column("int", "Hamlets", "How many it has"),
    "habitation": Known(
        "text", "Habitation", "Its largest kind of settlement, or how empty it is", choices=terms.HABITATIONS,
    ),
    "population": Column("int", "Population", "All who live in it, country folk too; NULL in a close-up"),
    "natural_vegetation": Known("text", "Natural vegetation", "If nobody farmed or drained it"),
    "landscape": Known("text", "Landscape", "What a traveller sees", choices=terms.LANDSCAPES),
    "ruggedness": Known("text", "Ruggedness", "Of the relief inside it", choices=terms.RUGGEDNESSES),
    "koppen": Known("text", "Climate", "The Köppen–Geiger class, such as Cfb"),
    "temp_coldest_c": Known("float", "Coldest month", "Its mean", "°C"),
    "temp_warmest_c": Known("float", "Warmest month", "Its mean", "°C"),
    "rain_mm": Known("int", "Rain and snow", "In a year", "mm"),
    "frozen_months": Known("text", "Months of ice", "On its sea, or else its fresh water: 1,2,12"),
    "snow_months": Known("text", "Months of lying snow", "From 1 to 12, joined with commas"),
    "high_water_months": Known("text", "Months of high water", "Of its river, from 1 to 12"),
    "low_water_months": Known("text", "Months of low water", "Of its river, from 1 to 12"),
    "growing_months": Known("text", "Growing season", "The months that are warm and moist enough"),
    "house_rules": Column("text", "House rules", "Those of your own whose condition holds here"),
    "tags": Column("text", "Tags", "Those that your house rules add"),
    "parent_id": Column("text", "Part of hex", "In a close-up, the hex that it is nested in, off the map"),
    "source": Known("text", "Height from", "In a close-up, dice or dem; in a plan, plan"),
}

_HEX_TABS = {
    "hex_id": "Where", "surface": "Land", "flows_to": "Water", "shore": "Coast", "vegetation": "Land",
    "has_road": "People", "natural_vegetation": "Land", "koppen": "Climate", "house_rules": "Yours",
    "parent_id": "Where",
}

LAYERS: dict[str, Layer] = {
    "hexes": Layer(
        "MultiPolygon", "Hexes", "A hex", _HEXES, legend="Land and water", players_see=True, tabs=_HEX_TABS
    ),
    "fringes": Layer(
        "MultiPolygon", "Capes and bays",
        "The part of a hex that differs from its surface. Over the hexes, these draw the true coast",
        {
            "hex_id": _HEX_ID,
            "surface": _HEXES["surface"],
            "vegetation": _HEXES["vegetation"],
            "elev_ft": _HEXES["elev_ft"],
            "landscape": _HEXES["landscape"],
            "source": _HEXES["source"],
        },
        legend="Land and water", players_see=True,
    ),
    "qhexes": Layer(
        "MultiPolygon", "Qhexes", "A cell of travel",
        {
            "qhex_id": Column("text", "Qhex id", "A lasting id, the same in every atlas on this grid"),
            "hex_id": Column("text", "Hex id", "The hex of its middle, which may be off the map"),
            "level": Column("int", "Level", "Into how many cells hard ground is cut, 1 to 3"),
            "ground": Column("text", "Ground", "How hard it is to cross", choices=terms.GROUNDS),
            "vegetation": Column("text", "Vegetation", "What covers it", choices=terms.VEGETATIONS),
            "holds": Column(
                "text", "Holds", "The most settled thing in it, which sets its densities",
                choices=terms.HOLDINGS,
            ),
            "person_density": Column(
                "int", "Person density", "An odd roll up to this meets people",
            ),
            "beast_density": Column("int", "Beast density", "An even roll up to this meets beasts"),
        },
        shown="on request",
    ),
    "basins": Layer(
        "MultiPolygon", "River basins", "The hexes of the map whose water ends in one place",
        {
            "basin": Column("int", "River basin", "As in `hexes`"),
            "name": Column("text", "Name", "Of its largest named river on the map"),
            "drained_km2": Column("float", "Area drained", "By its largest river on the map", unit="km²"),
        },
        shown="on request",
    ),
    "lakes": Layer(
        "MultiPolygon", "Lakes", "A lake, as far as it is on the map",
        {
            "name": _NAME,
            "level_ft": Known("int", "Level", "By the rule", "ft"),
            "surface_ft": Known("int", "True level", "Of its water, above sea level", unit="ft"),
            "is_seasonal": Known("bool", "Seasonal", "Whether it dries up for part of the year"),
        },
        legend="Coast", players_see=True,
    ),
    "rivers": Layer(
        "MultiLineString", "Rivers",
        "A reach, drawn downstream to a meeting, a shore or the next hex's. A hex's own come first",
        {
            "hex_id": _HEX_ID,
            "name": _NAME,
            "points": Known(
                "int", "Size", "Grows with the area drained, and sets its width and depth", unit="points",
            ),
            "width_yd": Known("int", "Width", "By the rule, from its size", unit="yd"),
            "depth_ft": Known("int", "Depth", "By the rule, from its size", unit="ft"),
            "navigation": _HEXES["navigation"],
            "is_wadi": _HEXES["is_wadi"],
            "reach_id": Known("int", "Reach", "The same on any map of this grid; NULL in a close-up"),
            "next_id": Known(
                "int", "Next reach",
                "It begins where this ends, or leaves the lake there; NULL at the sea, a sink or the edge",
            ),
            "source": Column("text", "Course from", "In a close-up, atlas, dice or dem"),
            "drained_km2": Known("float", "Area drained", "On the map or off it", unit="km²"),
            "stream_order": Known(
                "int", "Stream order", "Strahler's, of all streams that drain a third of a hex, drawn or not",
            ),
            "upper_ft": Known("int", "Upper end", "The height of its water there", unit="ft"),
            "lower_ft": Known("int", "Lower end", "The height of its water there", unit="ft"),
            "evidence": Known("text", "Evidence", "How its course is known", choices=terms.COURSE_EVIDENCES),
        },
        players_see=True,
    ),
    "plans": Layer(
        "MultiPolygon", "Ground plans", "In a close-up or a plan, fields, streets, houses or a river's width",
        {
            "kind": Known("text", "Kind", "What covers the ground", choices=terms.PLANS),
            "subkind": Known("text", "Subkind", "A finer word, such as market, moat, palisade or bridge"),
        },
        legend="The town", players_see=True,
    ),
    "contours": Layer(
        "MultiLineString", "Contours", "In a town's plan, a line of one height",
        {"elev_ft": Known("int", "Height", "Rolled, from the atlas's slope", "ft")},
        legend="The town", players_see=True,
    ),
    "districts": Layer(
        "MultiPolygon", "Districts", "In a town's plan, one of its quasi-hexes",
        {
            "hex_id": _HEX_ID,
            "name": _NAME,
            "kind": Known("text", "Kind", "Such as market, citadel, harbour, crafts, quarter or poor"),
            "trade": Known("text", "Trade", "What it lives by"),
            "wealth": Known("text", "Wealth", "Poor, modest, comfortable or rich"),
            "minutes": Known("int", "Time to cross", "For those who know it", "minutes"),
            "sectors": Column("int", "Sectors", "From the market, for a stranger's navigation test"),
            "by_day": Column("text", "By day", "Three encounters"),
            "by_night": Column("text", "By night", "Three encounters"),
        },
        legend="The town", players_see=True,
    ),
    "buildings": Layer(
        "MultiPolygon", "Buildings", "In a town's plan, a numbered building",
        {
            "hex_id": _HEX_ID,
            "number": Known("int", "Number", "In the key, from 1"),
            "name": _NAME,
            "kind": Known("text", "Kind", "Such as inn, shop, guild, shrine, court, house or castle"),
            "district": Known("text", "District", "The name of the one that it stands in"),
            "people": Known("text", "Who is there", "By name"),
            "evidence": Known("text", "Evidence", "Recorded or invented. Its position is always invented"),
            "text": _SEEN,
            "secret": _HIDDEN,
            "is_secret": _IS_SECRET,
        },
        players_see=True,
    ),
    "walls": Layer(
        "MultiPolygon", "Walls", "In a dungeon's plan, the outline of a room or a passage", _PART_OF_ROOM,
        legend="Rooms", players_see=True,
    ),
    "rooms": Layer(
        "MultiPolygon", "Rooms", "In a dungeon's plan, a numbered room",
        {
            "hex_id": _HEX_ID,
            "level": _LEVEL,
            "number": Known("int", "Number", "From 1 at the way in, and on through the levels"),
            "name": _NAME,
            "text": _SEEN,
            "secret": _HIDDEN,
            "treasure": Column("int", "Treasure", "What it would buy", "days' food"),
        },
        players_see=True,
    ),
    "fittings": Layer(
        "MultiPolygon", "Fittings", "In a dungeon's plan, a passage's floor, or what is drawn on any",
        {"kind": Known("text", "Kind", "Passage, squares, water, pit or pillars"), **_PART_OF_ROOM},
        legend="Rooms", players_see=True,
    ),
    "doors": Layer(
        "Point", "Doors", "In a dungeon's plan, a way between two rooms. A stair has a row at each end",
        {
            "level": _LEVEL,
            "from_room": Known("int", "From room", "The number of the one that it is drawn at"),
            "to_room": Known("int", "To room", "NULL for the players, until they have seen it"),
            "kind": Known(
                "text", "Kind", "The last two lead to another level",
                choices=("door", "locked", "portcullis", "arch", "passage", "secret", "stair", "shaft"),
            ),
            "goes": Known("text", "Goes", "NULL within a level", choices=("up", "down")),
            "is_secret": Column("bool", "Secret", "Whether it is left off the players' plan"),
        },
        players_see=True,
    ),
    "gates": Layer(
        "Point", "Gates", "In a plan, a way in or a way over the water",
        {
            "hex_id": _HEX_ID,
            "name": _NAME,
            "kind": Known("text", "Kind", "Gate, road, bridge, ford, ferry or entrance"),
            "level": _LEVEL,
        },
        legend="The town", players_see=True,
    ),
    "levels": Layer(
        "Point", "Levels", "In a dungeon's plan, the title of a level",
        {
            "level": _LEVEL,
            "name": _NAME,
            "form": Known("text", "Form", "How it was dug: halls, temple, tomb, mine, caves or pit"),
            "secret": _HIDDEN,
        },
        players_see=True,
    ),
    "lanes": Layer(
        "MultiLineString", "Lanes", "In a close-up, a hamlet's way to a road or a larger place",
        {"kind": Known("text", "Kind", "What sort of way it is", choices=("lane",))},
        legend="Roads and sites", players_see=True,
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
    "realms": Layer(
        "MultiPolygon", "Realms", "The land hexes of a state",
        {
            "name": _NAME,
            "capital": Column("text", "Capital", "It may be off the map"),
            "overlord": Known("text", "Overlord", "The realm that it is subject to"),
            "evidence": Column("text", "Evidence", "How it is known", choices=terms.EVIDENCES),
            "culture": Known("text", "Culture", "Of its rulers"),
            "faith": Known("text", "Faith", "Of its court"),
            "coin": Known("text", "Coin", "Its money, or what serves as money"),
            "population": Column("int", "Population", "Of its hexes on this map"),
            "former": _FORMER,
        },
        players_see=True,
    ),
    "frontiers": Layer(
        "MultiLineString", "Frontiers", "Where a realm meets another, or land with no state",
        {
            "realm": Column("text", "Realm", "The one on one side"),
            "neighbour": Column("text", "Neighbour", "The one on the other side, if there is one"),
            "is_inner": Known("bool", "Under one overlord", "Whether both sides answer to the same"),
        },
        legend="Roads and sites", players_see=True,
    ),
    "roads": Layer(
        "MultiLineString", "Roads", "A stretch between junctions or towns",
        {
            "from_hex": Column("text", "From hex", "The `hex_id` at its start"),
            "to_hex": Column("text", "To hex", "The `hex_id` at its end"),
            "miles": Column("float", "Length", "Along its line, as far as it is on the map", unit="miles"),
            "name": Known("text", "Name", "Of a recorded road"),
            "rank": Known("text", "Rank", "Highways join the cities and towns", choices=terms.ROAD_RANKS),
            "evidence": Known("text", "Evidence", "How it is known", choices=terms.ROAD_EVIDENCES),
        },
        legend="Roads and sites", players_see=True,
    ),
    "crossings": Layer(
        "Point", "Crossings", "Where a road meets a river of 2 points or more",
        {
            "hex_id": _HEX_ID,
            "kind": Known("text", "Kind", "How the road gets over", choices=terms.CROSSINGS),
            "name": Known("text", "Name", "Of a recorded bridge"),
            "river_name": Known("text", "River", "If it has a name"),
            "points": Known("int", "River size", "As in `rivers`", unit="points"),
            "evidence": Known("text", "Evidence", "How it is known", choices=terms.ROAD_EVIDENCES[:2]),
        },
        legend="Roads and sites", players_see=True,
    ),
    "drainage_points": Layer(
        "Point", "Drainage points", "Where a drawn river begins, meets another or ends",
        {
            "hex_id": Column("text", "Hex id", "That of its reach"),
            "kind": Column(
                "text", "Kind", "A mouth is on the sea or a lake, and a sink on dry land",
                choices=terms.DRAINAGE_POINTS,
            ),
            "name": Column("text", "River", "At a confluence, the one that flows on"),
            "drained_km2": Column("float", "Area drained", "On the map or off it", unit="km²"),
            "points": Column("int", "River size", "As in `rivers`", unit="points"),
            "elev_ft": Column("int", "Height", "Of the water", unit="ft"),
        },
        shown="on request",
    ),
    "rapids": Layer(
        "Point", "Rapids", "Where a river drops",
        {
            "hex_id": _HEX_ID,
            "drop_ft": Column("int", "Drop", "From this hex to the next downstream", unit="ft"),
            "rapids": _HEXES["rapids"],
            "passes": Known("text", "What passes", "The craft that can run them"),
            "points": Known("int", "River size", "As in `rivers`", unit="points"),
        },
        legend="Rivers", players_see=True,
    ),
    "features": Layer(
        "Point", "Features", "A named peak, pass, fall or cape, or a point in a named area",
        {
            "hex_id": _HEX_ID,
            "name": _NAME,
            "kind": Known("text", "Kind", "What sort of landform or water it is", choices=terms.FEATURES),
            "elev_ft": Known("int", "True height", "Of a peak, volcano, pass or lake", "ft"),
        },
        legend="Land and water", players_see=True,
    ),
    "sites": Layer(
        "Point", "Sites", "A spot that is not a settlement",
        {
            "hex_id": _HEX_ID,
            "kind": Known("text", "Kind", "An enclave is another people's hamlet", choices=terms.SITES),
            "name": _NAME,
            "size": Known("text", "Dungeon's size", "NULL for any other site"),
            "form": Known(
                "text", "Dungeon's form", "What it was built or formed as; NULL for any other site",
            ),
            "rumour": Known("text", "Rumour", "What is said of it nearby"),
            "population": Column("int", "Population", "Of a site where people live"),
            "is_secret": _IS_SECRET,
            "subkind": _SUBKIND,
            "text": _TEXT,
            "drawn_as": _DRAWN_AS,
            "pass_kind": _HEXES["pass_kind"],
        },
        legend="Roads and sites",
        players_see=("crossroads", "bridge", "pass", "obstacle", "dungeon", "landmark", "lair", "enclave"),
    ),
    "settlements": Layer(
        "Point", "Settlements", "A city, town, village or hamlet",
        {
            "hex_id": _HEX_ID,
            "name": _NAME,
            "population": Known("int", "Population", "Its people, in the game's time"),
            "kind": Known("text", "Kind", "The last two are in close-ups", choices=terms.SETTLEMENTS),
            "population_today": Column("int", "Population today", "Of the real town; NULL for any other"),
            "serfs": Column("int", "Serfs", "Of a hamlet"),
            "elite": Column("int", "Elite", "Of a hamlet"),
            "children": Column("int", "Children", "Of a hamlet"),
            "structure": Known("text", "Lasting building", "Of a hamlet"),
            "head": Known("text", "Head", "Of a hamlet, by name and title"),
            "culture": Known("text", "Culture", "Of its leading people"),
            "faith": Known("text", "Faith", "Of its leading people"),
            "peoples": Column(
                "text", "Peoples", "A town's peoples and quarters on record: name (standing, culture, faith)",
            ),
            "crop": Known("text", "Crop", "What a hamlet chiefly lives on"),
            "name_today": Column("text", "Name today", "Of the real town that stands there now"),
            "evidence": Column("text", "Evidence", "How it is known", choices=terms.EVIDENCES),
            "realm": Known("text", "Realm", "That of its hex"),
            "also_recorded": Known("text", "Also on record", "The hex's lesser towns, and their people"),
            "subkind": _SUBKIND,
            "text": _TEXT,
            "drawn_as": _DRAWN_AS,
            "is_secret": _IS_SECRET,
        },
        players_see=terms.SETTLEMENTS,
    ),
    "outline": Layer(
        "MultiPolygon", "Outline", "In a close-up, the hex that was zoomed, or the ground round it",
        {"kind": Known("text", "Kind", "Which of the two it is", choices=("beyond", "hexagon"))},
        shown="in QGIS", players_see=True,
    ),
    "my_roads": Layer(
        "MultiLineString", "My roads", "A road that you add or remove",
        {"remove": Column("bool", "Remove the road here", "Instead of adding one")},
        owner="user", shown="in QGIS",
    ),
    "my_hex_areas": Layer(
        "MultiPolygon", "My hex areas", "Your change for every hex whose centre it covers",
        {name: column for name, column in _HEXES.items() if column.overridable},
        owner="user", shown="in QGIS",
    ),
    "my_realms": Layer(
        "MultiPolygon", "My realms", "Land that you give to a realm",
        {
            "name": Column("text", "Name", "Of a new realm or an old one. Blank is no state"),
            "capital": Column("text", "Capital", "The town that it is ruled from"),
            "overlord": Column("text", "Overlord", "The realm that it is subject to"),
            "former": _FORMER,
            "was_generated": Column("bool", "Was generated", "If so, it keeps its invented past"),
        },
        owner="user", shown="in QGIS",
    ),
    "my_hexes": Layer(
        "Point", "My hexes", "Your note, mark or change for the hex that it lies in",
        {
            "note": Column("text", "Note", "Any text; it appears in the hex's key"),
            "revealed": Column("bool", "Revealed to the players", "Whether a map of what they know shows it"),
            "pinned": Column("bool", "Pinned", "No rebuild changes what it holds"),
            **{name: column for name, column in _HEXES.items() if column.overridable},
        },
        owner="user", legend="Roads and sites",
    ),
    "my_places": Layer(
        "Point", "My places", "A place that you add, change or remove",
        {
            "name": Column("text", "Name", "A new place's name, or another for the place here"),
            "population": Column(
                "int", "Population", "A new place's people, or another number for the place here",
            ),
            "kind": Column(
                "text", "Kind", "Left empty, it follows from the subkind or the population",
                choices=terms.PLACE_KINDS,
            ),
            "remove": Column(
                "bool", "Remove the place here", "Takes away the town or hamlet, instead of adding one",
            ),
            "subkind": Column("text", _SUBKIND.title, _SUBKIND.meaning),
            "text": _TEXT,
            "is_secret": _IS_SECRET,
        },
        owner="user", shown="in QGIS",
    ),
    "resources": Layer(
        "Point", "Resources", "Grain, a fishery or a range that feeds a city",
        {
            "hex_id": Column("text", "Hex id", "Off the map, where a city's land runs beyond its edge"),
            "city": Column("text", "City", "The name of the city that it feeds"),
            "city_hex_id": Column("text", "City's hex id", "Off the map for a city beyond its edge"),
            "kind": Column("text", "Kind", "What it yields", choices=terms.RESOURCES),
            "population": Column("int", "Rural people", "Those who work it"),
        },
        shown="on request",
    ),
    "my_resources": Layer(
        "Point", "My resources", "What has befallen the resource that it lies on",
        {"state": Column("text", "State", "What it is like now", choices=terms.RESOURCE_STATES)},
        owner="user", shown="in QGIS",
    ),
    "borders": Layer(
        None, "Borders", "Two neighbours, in either order, unless both are all water",
        {
            "hex_id": Known("text", "Hex id", "One of the two"),
            "neighbour_id": Known("text", "Neighbour's hex id", "The other of the two"),
            "can_walk": Known("bool", "Can be walked", "Whether land or a road joins them"),
            "can_sail": Known("bool", "Open water joins them", "Whether a boat can pass between them"),
            "has_road": Known("bool", "Road", "Whether a road runs from one to the other"),
            "miles": Known(
                "float", "Length on the ground", "Of the walk from one to the other; NULL if there is none",
                unit="miles",
            ),
            "climb_ft": Known("int", "Ups and downs", "On that walk", unit="ft"),
            "river_points": Known(
                "int", "River crossed", "The size of the largest on that walk; NULL if there is none",
                unit="points",
            ),
            "river_name": Known("text", "River crossed", "That river's name, if it has one"),
        },
        shown="on request", players_see=True,
    ),
    "climate": Layer(
        None, "Climate", "A hex's mean temperature, and its rain and snow, month by month",
        {
            "hex_id": Known("text", "Hex id", "The hex whose climate it is"),
            **{f"{month}_c": Known("float", month.title(), "Its mean", "°C") for month in terms.MONTHS},
            **{f"{month}_mm": Known("int", month.title(), "Rain and snow", "mm") for month in terms.MONTHS},
        },
        shown="on request", players_see=True,
    ),
    "my_routes": Layer(
        "MultiLineString", "My routes", "A day of a saved route",
        {
            "route": Column("text", "Route", "Its ends and its way of travel"),
            "day": Column("int", "Day", "Of the journey, from 1"),
            "date": Column("text", "Date", "Of that day, in the game"),
            "miles": Column("float", "Length", "Travelled that day", unit="miles"),
        },
        owner="play", shown="on request",
    ),
    "my_fords": Layer(
        "Point", "My fords", "A ford that was found, or a bridge that was built",
        {
            "hex_id": Column("text", "Hex id", "The hex on one side"),
            "neighbour_id": Column("text", "Neighbour's hex id", "The hex on the other side"),
            "river": Column("text", "River", "Its name, if it has one"),
            "crossing": Column("text", "Crossing", "A ford or a bridge"),
        },
        owner="play", shown="on request",
    ),
    "my_finds": Layer(
        "Point", "My finds", "A hidden place that a party has found, and that the players' maps now show",
        {
            "hex_id": Column("text", "Hex id", "The hex that it lies in"),
            "name": Column("text", "Name", "As its key has it"),
            "kind": Column("text", "Kind", "Such as dungeon, ruin or hideout"),
        },
        owner="play", shown="on request",
    ),
    "my_party": Layer(
        "Point", "My party", "A party, where it truly is. The last row is the one that was last played",
        {
            "hex_id": Column("text", "Hex id", "Where they are"),
            "from_hex": Column("text", "From hex", "The `hex_id` where the journey began"),
            "to_hex": Column("text", "To hex", "The `hex_id` where it will end"),
            "seed": Column("int", "Seed", "Of the journey's dice"),
            "from_name": Column("text", "From", "The name of its start"),
            "to_name": Column("text", "To", "The name of its end"),
            "date": Column("text", "Date", "Today, in the game"),
            "by": Column("text", "Way of travel", "Foot, horse, wagon, sledge, a kind of boat, or any"),
            "pace": Column("int", "Pace", "How hard they push on", unit="qhexes a day"),
            "people": Column("int", "People", "How many travel"),
            "load": Column("int", "Load", "What each carries", unit="slots"),
            "pack_animals": Column("bool", "Pack animals", "Whether they have any"),
            "evasive": Column("bool", "Evasive", "Whether they travel so as not to be seen"),
            "carpenter": Column("bool", "Carpenter", "Whether one travels with them"),
            "navigator": Column("int", "Navigator's die", "Its number of sides"),
            "directions": Column("bool", "Directions", "Whether they were told the way"),
            "map": Column("bool", "Map", "Whether they have one of the way"),
            "day_of_year": Column("int", "Day of the year", "From 0"),
            "day": Column("int", "Days travelled", "Since the journey began"),
            "fatigue": Column("int", "Fatigue", "Each point fills one slot of a person's load"),
            "steps_done": Column("int", "Steps done", "Of the route"),
            "qhexes_owed": Column("float", "Time owed", "Lost and not yet made good", "qhexes"),
            "name": Column("text", "Name", "What the party is called"),
            "year": Column("int", "Year", "In the game; negative before Christ"),
            "prefer": Column("text", "Way preferred", "By any means", choices=terms.PREFERENCES),
            "thinks_hex": Column("text", "Believed hex", "Where they think they are, if astray"),
            "food": Column("float", "Food", "For them all", "days"),
            "water": Column("float", "Water", "For them all", "days"),
            "fodder": Column("float", "Fodder", "For all their animals", "days"),
            "money": Column("float", "Money", "As the days' food that it would buy for one"),
            "hungry_days": Column("int", "Hunger", "Since they last ate", "days"),
            "thirsty_days": Column("int", "Thirst", "Since they last drank", "days"),
            "unfed_days": Column("int", "Animals' hunger", "Since they last fed", "days"),
            "plan": Column("text", "Plan", "When and where their way was planned, as JSON"),
            "goods": Column("text", "Goods", "How many they own of each cargo, gear and mount, as JSON"),
            "lately": Column("text", "Lately", "When they last met or heard each thing, as JSON"),
        },
        owner="play", shown="on request",
    ),
    "my_deeds": Layer(
        None, "My deeds", "Something that the table did to the world, or a meeting with its people",
        {
            "date": Column("text", "Date", "From which it counts, as YYYY-MM-DD"),
            "kind": Column("text", "Kind", "Person, met, trouble, site, war or deal"),
            "hex_id": Column("text", "Hex id", "Where it was done; NULL for a sovereign or a war"),
            "subject": Column("text", "Subject", "The id of the person, trouble, site, war or good"),
            "text": Column("text", "Text", "What was done, in words"),
            "details": Column("text", "Details", "What was done, as JSON"),
        },
        owner="play", shown="on request",
    ),
    "my_log": Layer(
        None, "My log", "A day that a party has played, a wait or a deal",
        {
            "party": Column("text", "Party", "The name of the one that played it"),
            "day": Column("int", "Day", "Of its travels, from 1"),
            "date": Column("text", "Date", "In the game, as YYYY-MM-DD"),
            "hex_id": Column("text", "Hex id", "Where they truly spent the night"),
            "text": Column("text", "Text", "The day as the game master's journal tells it"),
            "details": Column("text", "Details", "A day as `route --json` has it, or the players' `lines`"),
        },
        owner="play", shown="on request",
    ),
}
"""From back to front. The shaded relief, a raster, lies just over the fringes."""
# fmt: on

GENERATED = [name for name, layer in LAYERS.items() if layer.owner == "build"]
