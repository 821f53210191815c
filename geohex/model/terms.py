"""The values that columns take. They are public: a released column keeps its set."""

SURFACES = ("land", "sea", "lake")
TOPOGRAPHIES = ("plain", "hills", "highlands", "mountains", "valley", "depression", "rolling")
RAPIDS = ("none", "rapids", "impassable")
NAVIGATIONS = ("none", "rowboats", "keeled_boats", "galleys", "ships")
COURSE_EVIDENCES = ("inferred", "mapped", "dem", "yours")
DRAINAGE_POINTS = ("source", "confluence", "mouth", "sink")
SHORES = ("sea", "lake", "seasonal")
COAST_ACCESSES = ("tidal", "good", "moderate", "difficult")
HARBOURS = ("good", "poor", "none")
SHELTERS = ("sheltered", "partial", "open")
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
HAMLET_KINDS = ("authority", "outpost")
RESOURCE_STATES = ("disrupted", "razed", "restored")
SETTLEMENTS = (*CTV_KINDS, *HAMLET_KINDS, "camp", "steading")
SITES = ("crossroads", "bridge", "pass", "dungeon", "lair", "enclave", "obstacle", "landmark")
ROAD_RANKS = ("highway", "lane")
ROAD_EVIDENCES = ("recorded", "inferred", "yours")
CROSSINGS = ("bridge", "ford", "ferry")
PASS_KINDS = ("pass", "defile")
PLACE_KINDS = (*CTV_KINDS, *HAMLET_KINDS, "dungeon")
OWN_SITES = ("landmark", "lair", "enclave")
SUBKINDS = {
    **dict.fromkeys(("castle", "fort", "fortress", "keep", "tower", "tollhouse"), "outpost"),
    **dict.fromkeys(("inn", "caravanserai", "abbey", "monastery", "manor", "palace"), "authority"),
    **dict.fromkeys(("farm", "mill", "mine", "camp"), "authority"),
    **dict.fromkeys(("tomb", "crypt", "catacombs", "labyrinth"), "dungeon"),
    **dict.fromkeys(("lair", "den", "hideout"), "lair"),
    **dict.fromkeys(("landmark", "shrine", "temple", "ruin", "cave", "grove"), "landmark"),
    "enclave": "enclave",
}
"""The kind that each goes under. Any other word is a landmark or, if people live there, a hamlet."""
WATER_FEATURES = ("delta", "marsh", "braided")
SUMMITS = ("peak", "volcano", "pass")
WATERS = ("sea", "bay", "strait", "reef", "lake")
FEATURES = (
    *(*SUMMITS, "falls", "cape", "range", "plateau", "plain", "basin", "valley", "desert", "marsh"),
    *("delta", "coast", "peninsula", "isthmus", "island", "islands", "area", *WATERS),
)
RUGGEDNESSES = ("flat", "undulating", "hilly", "mountainous")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
LANDSCAPES = (
    *("fields", "terraces", "downs", "woods_and_fields", "pasture", "paddy", "oasis"),
    *(
        "moor",
        "heath",
        "fen",
        "prairie",
        "steppe",
        "savanna",
        "maquis",
        "alpine_meadow",
        "high_steppe",
    ),
    *(
        "forest",
        "dry_forest",
        "taiga",
        "cloud_forest",
        "rainforest",
        "jungle",
        "mangrove",
        "swamp",
        "muskeg",
    ),
    *("scrub", "stony_desert", "salt_flat", "dunes", "badlands", "tundra", "fell", "crags", "ice"),
)
EVIDENCES = ("recorded", "inferred", "invented", "yours")
OVERLAND = ("foot", "horse", "wagon", "sledge")
PREFERENCES = ("quickest", "cheapest", "safest")
CONDITIONS = (
    *(
        "clear",
        "fair",
        "overcast",
        "fog",
        "rain",
        "downpour",
        "thunder",
        "sleet",
        "snow",
        "blizzard",
    ),
    *("sandstorm", "windy", "gale", "heat", "snow_cover", "deep_snow", "mud", "flood", "ice"),
)
"""Of a day's weather."""
SQUARE_FT = 10
"""The side of a square on a floor plan."""
PLANS = ("field", "fallow", "streets", "houses", "river", "wide_river", "harbour", "wall")
"""What a close-up draws to scale, from back to front."""
