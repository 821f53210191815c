"""Finding a realm by name, to build it: in the user's files, or else in the table."""

import shapely

from geohex.core.names import fold
from geohex.errors import did_you_mean
from geohex.model.options import BuildOptions
from geohex.model.realms import Lands
from geohex.model.years import year_name
from geohex.sources.earth.history.realms import names_in, realm_named, years_of


def realm_lands(name: str, options: BuildOptions) -> Lands | None:
    """Return the lands of the realm of this name in the options' year, if there is one."""
    if options.realm_files:
        from geohex.sources.files.realms import read_realms

        drawn = read_realms(options.realm_files, options.year, None, [])
        claims = [(n, realm) for n, realm in enumerate(drawn.claims) if realm]
        if own := {n: realm.name for n, realm in claims if fold(realm.name) == fold(name)}:
            vassals = [n for n, realm in claims if fold(realm.overlord or "") == fold(name)]
            shapes = (shapely.union_all(drawn.shapes[rows]) for rows in ([*own], [*own, *vassals]))
            return Lands(own[min(own)], *shapes)
    return realm_named(name, options.year) if options.year else None


def no_such_realm(name: str, options: BuildOptions, is_asked_for: bool) -> str | None:
    """Return why there is no such realm, or None if no realm seems to be meant."""
    if years := years_of(name):
        when = f"not in {year_name(options.year)}" if options.year else "and has no borders today"
        listed = ", ".join(map(year_name, years))
        return f"{name} is a realm on the maps of {listed}, {when}. Give one of these as `year`."
    if not options.year:
        return f"{name}: a realm belongs to a year. Give `year`." if is_asked_for else None
    hint = did_you_mean(name, names_in(options.year))
    if is_asked_for or (hint and " " in name.strip()):
        return f'No realm of {year_name(options.year)} is called "{name}".{hint}'
    return None
