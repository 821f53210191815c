"""Painting hexes, giving them to a realm, and naming the map."""

from typing import Annotated, Any

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.core.names import fold
from geohex.core.plurals import counted
from geohex.editing.edit import Edit, Help
from geohex.errors import GeohexError, did_you_mean
from geohex.geo.shapes import mended, only
from geohex.geo.sphere import LONLAT
from geohex.model.atlas import Atlas
from geohex.model.edits import located
from geohex.model.schema import LAYERS
from geohex.model.steps import Step
from geohex.play.lookup import find_place, realms_meant
from geohex.play.realms import realms_of
from geohex.play.session import Session, check_range, checked_name

_NEEDS = {"rapids": "river_points", "coast_access": "shore", "harbour": "shore"}


def edit_hex(
    atlas: Atlas,
    *hexes: str,
    vegetation: Annotated[str | None, Help("Such as swamp or evergreen_forest.", "NAME")] = None,
    elev_ft: Annotated[int | None, Help("Its height.", "FEET")] = None,
    rapids: Annotated[str | None, Help("none, rapids or impassable.", "NAME")] = None,
    coast_access: Annotated[str | None, Help("tidal, good, moderate or difficult.", "NAME")] = None,
    harbour: Annotated[str | None, Help("good, poor or none.", "NAME")] = None,
    clear: Annotated[bool, Help("Take off what was painted.")] = False,
) -> Edit:
    """Paint hexes, in `my_hexes`, and rebuild. `clear` first takes off what was painted before."""
    asked = dict(locals())
    session = Session.of(atlas)
    columns = {name: c for name, c in LAYERS["my_hexes"].columns.items() if c.overridable}
    given: dict[str, Any] = {name: asked[name] for name in columns if asked[name] is not None}
    if not hexes or not (given or clear):
        options = ", ".join(f"`{name}`" for name in columns)
        raise GeohexError(f"There is nothing to paint. Give hexes, and {options} or `clear`.")
    for name, value in given.items():
        if choices := columns[name].choices:
            given[name] = fold(str(value)).replace(" ", "_")
            if given[name] not in choices:
                cure = did_you_mean(given[name], choices) or f" Use one of {', '.join(choices)}."
                raise GeohexError(f"`{name}` {value}: there is no such value.{cure}")
    check_range("elev_ft", elev_ft or 0, -40_000, 90_000)
    found = [find_place(atlas, where) for where in hexes]
    rows = list(dict.fromkeys(place.row for place in found))
    for facts in (session.hexes[row] for row in rows):
        for name in given:
            if facts["surface"] != "land":
                raise GeohexError(
                    f"Hex {facts['label']} is open {facts['surface']}. Paint only land."
                )
            if name in _NEEDS and not facts[_NEEDS[name]]:
                lacked = _NEEDS[name].removesuffix("_points")
                raise GeohexError(
                    f"`{name}`: hex {facts['label']} has no {lacked}. Choose another."
                )

    step = Step()
    marks = located(atlas, "my_hexes")
    marks = marks[marks["key"].isin(session.keys[rows])]
    if clear:
        step.update("my_hexes", pd.DataFrame(dict.fromkeys(columns), index=marks.index))
    if given:
        last = marks.drop_duplicates("key", keep="last").index
        step.update("my_hexes", pd.DataFrame(given, index=last))
        fresh = [session.hexes[row] for row in rows if session.keys[row] not in marks["key"].array]
        centres = [shapely.Point(facts["lon"], facts["lat"]) for facts in fresh]
        if fresh:
            step.append(
                "my_hexes", GeoDataFrame([given] * len(fresh), geometry=centres, crs=LONLAT)
            )

    values = ", ".join(f"{name} {value}" for name, value in given.items())
    step.what = (
        f"Painted {_listed(session, rows)}: {values}."
        if given
        else f"Cleared {_listed(session, rows)}."
    )
    return Edit(step, [place.note for place in found])


def edit_realm(
    atlas: Atlas,
    name: str,
    *hexes: str,
    capital: Annotated[str | None, Help("The town that it is ruled from.", "TOWN")] = None,
    overlord: Annotated[str | None, Help("The realm that it is subject to.", "REALM")] = None,
    rename: Annotated[str | None, Help("Its new name.", "NEW")] = None,
    remove: Annotated[bool, Help("Leave the hexes to no state.")] = False,
) -> Edit:
    """Give hexes to a realm, new or old, in `my_realms`, and rebuild.

    `remove` leaves those hexes of it, or all of it, to no state.
    """
    session = Session.of(atlas)
    if "realms" not in atlas.layers:
        raise GeohexError("This atlas was made before there were realms. Rebuild it first.")
    table, name = session.atlas["hexes"], checked_name("The name", name)
    known = {fold(realm): realm for realm in table["realm"].dropna().unique()}
    # With hexes, a short form such as Sicily may be meant as a new realm's name.
    if fold(name) not in known and (remove or rename or not hexes):
        name = next((x.name for x in realms_meant(atlas, name)), name)
    name, is_known = known.get(fold(name), name), fold(name) in known
    if not is_known and (remove or rename or not hexes):
        cure = did_you_mean(name, known.values()) or " To found it, give its hexes."
        raise GeohexError(f'No realm on this map is called "{name}".{cure}')
    if not (hexes or capital or overlord or rename or remove):
        raise GeohexError(
            f"Say what to do with {name}: hexes, `capital`, `overlord`, `rename` or `remove`."
        )
    if remove and (capital or overlord or rename):
        raise GeohexError("`remove` takes land away, so nothing else can be set. Give one.")
    found = [find_place(atlas, where) for where in hexes]
    held = np.flatnonzero(table["realm"].isin([name])).tolist()
    rows = [place.row for place in found if session.hexes[place.row]["surface"] == "land"]
    rows = [row for row in dict.fromkeys(rows) if row in held or not remove]
    if hexes and not rows:
        raise GeohexError(
            f"None of those hexes is {f'in {name}' if remove else 'land'}. Give others."
        )
    given: dict[str, str | bool | None] = {
        "name": checked_name("`rename`", rename) if rename else name
    }
    if is_known and not remove:
        facts = session.once(realms_of)[name]
        given |= {
            part: facts[part] for part in ("capital", "overlord", "former") if facts.get(part)
        }
        if rename and known.get(fold(rename), name) == name:
            given.setdefault("former", name)
        elif rename:  # It is merged into another.
            facts = session.once(realms_of)[known[fold(rename)]]
            given["former"] = facts.get("former")
        if given.get("former") and facts["evidence"] == "invented":
            given["was_generated"] = True
    if capital:
        towns = {fold(town): town for town in atlas["settlements"]["name"].dropna()}
        given["capital"] = towns.get(fold(capital), checked_name("`capital`", capital))
    if overlord:
        given["overlord"] = known.get(fold(overlord), checked_name("`overlord`", overlord))
    claimed = [*rows, *held] if rename or not hexes else rows

    step = Step()
    land = shapely.union_all(mended(table.geometry.to_numpy()[claimed]))
    if len(own := atlas["my_realms"].to_crs(table.crs)):
        _give_up(step, own, land)
        same = own.index[own["name"].isin([name]) & ~own.index.isin(_emptied(own, land))]
        if not remove:
            step.update("my_realms", pd.DataFrame(given, index=same))
        if rename and len(vassals := own.index[own["overlord"].isin([name])]):
            step.update("my_realms", pd.DataFrame({"overlord": given["name"]}, index=vassals))
    values = {"name": None} if remove else given
    step.append("my_realms", GeoDataFrame([values], geometry=[land], crs=table.crs))

    parts = {
        f"{'loses' if remove else 'gains'} {_listed(session, rows or held)}": hexes or remove,
        f"renamed {rename}": rename,
        f"ruled from {given.get('capital')}": capital,
        f"under {given.get('overlord')}": overlord,
    }
    step.what = f"{name}: {', '.join(part for part, is_so in parts.items() if is_so)}."
    return Edit(step, [place.note for place in found])


def _left(own: GeoDataFrame, land: shapely.Geometry) -> np.ndarray:
    return only(shapely.difference(mended(own.geometry.to_numpy()), land), 2)


def _emptied(own: GeoDataFrame, land: shapely.Geometry) -> pd.Index:
    is_sliver = shapely.area(_left(own, land)) <= 1e-6 * shapely.area(own.geometry.to_numpy())
    return own.index[is_sliver]


def _give_up(step: Step, own: GeoDataFrame, land: shapely.Geometry) -> None:
    """Take the land out of the polygons that were drawn before."""
    emptied = _emptied(own, land)
    cut = own[own.intersects(land) & ~own.touches(land)].drop(emptied, errors="ignore")
    step.update("my_realms", GeoDataFrame(geometry=_left(cut, land), index=cut.index, crs=own.crs))
    step.delete("my_realms", emptied)


def edit_title(atlas: Atlas, title: str) -> Edit:
    """Give the map a title, and rebuild. "" brings back ours, which follows the map."""
    old, new = atlas.record.own_title, title.strip() and checked_name("The title", title)
    what = f'Titled the map "{new}".' if new else "Took your title off the map."
    return Edit(Step(what, titles=(old, new or None) if old != (new or None) else None))


def _listed(session: Session, rows: list[int]) -> str:
    if len(rows) > 4:
        return counted(len(rows), "hex", "hexes")
    labels = ", ".join(session.hexes[row]["label"] for row in rows)
    return f"{'hex' if len(rows) == 1 else 'hexes'} {labels}"
