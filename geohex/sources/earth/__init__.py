"""The Earth data that comes with geohex. `pipelines/build_earth_data.py` writes it."""

from pathlib import Path

DATA = Path(__file__).parent / "data"

CREDITS = [
    "Heights: NOAA ETOPO1 (Amante and Eakins 2009) and ETOPO5",
    "Land cover: NASA MODIS MCD12C1 (Friedl and Sulla-Menashe)",
    "Climate: ERA5 (contains modified Copernicus Climate Change Service information) and NOAA COADS",
    "Coasts, lakes and rivers: Natural Earth, and World Data Bank II as compiled in GSHHG (LGPL)",
    "Places: GeoNames, CC BY 4.0",
]


def earth_credits(has_dem: bool) -> list[str]:
    """Return the credits of a map of the Earth. Beside a DEM, the bundled heights only fill in."""
    return [CREDITS[0].replace("Heights", "Other heights") if has_dem else CREDITS[0], *CREDITS[1:]]
