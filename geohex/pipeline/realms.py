"""Choosing where a build's realms come from."""

from functools import partial

from geohex.geo.planets import Planet
from geohex.model.options import GENERATE, BuildOptions
from geohex.model.realms import DrawnRealms, RealmMap
from geohex.model.years import FIRST_YEAR, LAST_YEAR, year_name
from geohex.pipeline.plan import Plan
from geohex.stages.people.realms import RealmPlan


def generates_realms(options: BuildOptions, is_earth: bool) -> bool:
    return GENERATE in options.realms or not (options.realms or is_earth)


def plan_realms(
    plan: Plan, own: DrawnRealms, is_earth: bool, planet: Planet | None, notes: list[str]
) -> RealmPlan:
    """Read the realms that the options ask for. What the user should know is added to `notes`."""
    options, year = plan.options, plan.options.year
    given: RealmMap | None = None
    if options.realm_files:
        from geohex.sources.files.realms import read_realms

        given = read_realms(options.realm_files, year, planet, notes).at
    elif is_earth and year is not None and not options.realms:
        given = _recorded(year, notes)
    return RealmPlan(given, generates_realms(options, is_earth), own)


def _recorded(year: int, notes: list[str]) -> RealmMap | None:
    from geohex.sources.earth.history.realms import dates_for, realms_at

    if not FIRST_YEAR <= year <= LAST_YEAR:
        notes.append(
            f"No realms are on record for {year_name(year)}. Give a file of your own as `realms`."
        )
        return None
    nearest, *other = map(year_name, dates_for(year))
    note = f"Where no holder is on record for the year, the realms are those of {nearest}"
    if other:
        note += f", or of {other[0]} where one of them did not exist in {year_name(year)}"
    notes.append(f"{note}. Their borders are approximate.")
    return partial(realms_at, year)
