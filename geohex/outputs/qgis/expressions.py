"""Conditions and sizes as QGIS expressions. A user's names and values are quoted."""

from functools import lru_cache

from geohex.core.units import KM_PER_MILE
from geohex.outputs.cartography.style import USUAL_HEX_MM, Condition, Growth, When


def scale_at(hex_miles: float, hex_mm: float) -> float:
    """Return the denominator of the scale at which a hex is `hex_mm` across."""
    return float(f"{hex_miles * KM_PER_MILE * 1e6 / hex_mm:.6g}")


def scale_limit(hex_miles: float, from_hex_mm: float) -> dict[str, float]:
    """Return the attributes that hide a rule while hexes are smaller than `from_hex_mm`."""
    return {"scalemaxdenom": round(scale_at(hex_miles, from_hex_mm))} if from_hex_mm else {}


def growing(size: float, hex_miles: float, growth: Growth) -> str:
    """Return `size` as it grows and shrinks with the map."""
    zoom = f"({scale_at(hex_miles, USUAL_HEX_MM)} / @map_scale)"
    return f"{size} * clamp({growth.least}, {zoom} ^ {growth.power}, {growth.most})"


def literal(value: str | float) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, str):
        return "'" + value.replace("\\", "\\\\").replace("'", "''") + "'"
    return f"{value:.17g}" if isinstance(value, int) else repr(value)


@lru_cache(maxsize=512)
def _condition(condition: Condition) -> str:
    column, values = '"' + condition.column.replace('"', '""') + '"', condition.values
    listed = ", ".join(map(literal, values))
    words = values if condition.test in ("has", "lacks") else ()
    holds = " OR ".join(f"strpos({column}, {literal(word)}) > 0" for word in words)
    return {
        "is": f"{column} IN ({listed})",
        "is_not": f"({column} IS NULL OR {column} NOT IN ({listed}))",
        "has": f"({holds})",
        "lacks": f"({column} IS NULL OR NOT ({holds}))",
        "from": f"{column} >= {listed}",
        "below": f"({column} IS NULL OR {column} < {listed})",
        "known": f"{column} IS NOT NULL",
        "null": f"{column} IS NULL",
    }[condition.test]


def all_of(when: When) -> str:
    """Return the filter for a set of conditions; empty if there are none."""
    return " AND ".join(map(_condition, when))
