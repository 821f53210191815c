"""What a key says of a hex's country and its climate."""

from calendar import month_name
from functools import cache

from geohex.model.rules import Rules
from geohex.play.rows import Facts

_COUNTRY = {
    "fields": "open fields",
    "terraces": "terraced fields",
    "woods_and_fields": "woods and fields",
    "paddy": "rice paddies",
    "oasis": "oasis gardens",
    "prairie": "grassland",
    "moor": "moorland",
    "fen": "fenland",
    "maquis": "maquis and dry woods",
    "alpine_meadow": "alpine meadows",
    "mangrove": "mangroves",
    "salt_flat": "salt flats",
    "fell": "bare fells",
    "crags": "crags and scree",
    "ice": "ice and snow",
}
_GROUND = {
    "flat": "Flat {}",
    "undulating": "Rolling {}",
    "hilly": "Hills, with {}",
    "mountainous": "Mountains, with {}",
}
_LOW_FT = 1000
_CLIMATE = ("koppen", "temp_coldest_c", "temp_warmest_c", "rain_mm")
_SEASONS = {
    "snow_months": "Snow lies {}.",
    "frozen_months": "Its water is frozen {}.",
    "high_water_months": "The water is high {}.",
    "low_water_months": "It is low {}.",
    "growing_months": "Things grow {}.",
}


def country(facts: Facts) -> str | None:
    """Return the look of the land in a few words. It is None unless the hex has a landscape."""
    if not (landscape := facts["landscape"]):
        return None
    ground = _GROUND.get(facts["ruggedness"], "A land of {}")
    if facts["ruggedness"] == "mountainous" and _lies_low(facts):
        ground = "Low ground under mountains, with {}"
    return ground.format(_COUNTRY.get(landscape, landscape.replace("_", " ")))


def _lies_low(facts: Facts) -> bool:
    """Tell whether most of the hex is near its lowest point, far below its highest."""
    low, mean, high = (facts[x] or 0 for x in ("elev_min_ft", "elev_ft", "elev_max_ft"))
    return bool(0 < mean - low < min((high - low) / 4, _LOW_FT))


def climate(facts: Facts, rules: Rules) -> list[str]:
    """Return the year's warmth and rain, and the months of ice, flood and growth."""
    if any(facts[name] is None for name in _CLIMATE):
        return []
    coldest, warmest = round(facts["temp_coldest_c"]), round(facts["temp_warmest_c"])
    year = f"From {coldest} °C in the coldest month to {warmest} °C in the warmest"
    has_river = (facts["river_points"] or 0) > 1 and not facts["is_wadi"]
    seasons = [
        words.format(_span(facts[column]))
        for column, words in _SEASONS.items()
        if facts[column] and (has_river or "water_" not in column)
    ]
    return [
        f"{year}, with {facts['rain_mm']:,} mm a year.",
        *filter(None, [" ".join(seasons)]),
    ]


@cache
def _span(listed: str) -> str:
    """Return "1,2,7,12" as "in July and from December to February"."""
    months = {int(month) for month in listed.split(",")}
    spans = []
    for first in sorted(month for month in months if (month - 2) % 12 + 1 not in months):
        last = first
        while last % 12 + 1 in months:
            last = last % 12 + 1
        spans.append(
            f"in {month_name[first]}"
            if first == last
            else f"from {month_name[first]} to {month_name[last]}"
        )
    return " and ".join(spans) or "all year"
