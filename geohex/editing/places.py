"""Adding, changing, moving and removing a place of any kind, as rows of `my_places`."""

from difflib import SequenceMatcher, get_close_matches
from typing import Annotated, Any

import numpy as np
import pandas as pd
import shapely
from geopandas import GeoDataFrame

from geohex.editing.edit import Edit, Help
from geohex.editing.spots import dry_ground, free_spot
from geohex.errors import GeohexError
from geohex.geo.position import parse_position
from geohex.geo.shapes import reprojected, vectors_of
from geohex.geo.sphere import LONLAT, distance_km
from geohex.model.atlas import Atlas
from geohex.model.edits import HAMLET_REACH_HEXES, Edits, positions, read_edits
from geohex.model.excerpts import select
from geohex.model.steps import Step
from geohex.model.terms import CTV_KINDS, HAMLET_KINDS, OWN_SITES, PLACE_KINDS, SUBKINDS
from geohex.play.directory import REAL_TOWN, Named
from geohex.play.lookup import NoSuchPlaceError, find_place, own_places, places_meant, suggestions
from geohex.play.rows import Facts, plain_rows
from geohex.play.session import Session, check_range, checked_name

_COLUMNS = ("name", "kind", "population", "subkind", "text", "is_secret")
_BY_THE_ROAD = ("inn", "caravanserai", "tollhouse")


def edit_place(
    atlas: Atlas,
    name: str,
    *,
    at: Annotated[str | None, Help("Where to add or move it: a hex or LAT,LON.", "HEX")] = None,
    kind: Annotated[
        str | None,
        Help("city, town, hamlet, dungeon, castle, inn or any word.", "KIND"),
    ] = None,
    population: Annotated[int | None, Help("How many live there.", "N")] = None,
    rename: Annotated[str | None, Help("Its new name.", "NEW")] = None,
    text: Annotated[str | None, Help("What its key says, for you alone.", "TEXT")] = None,
    secret: Annotated[bool | None, Help("Keep it off the players' maps.")] = None,
    remove: Annotated[bool, Help("Take it away.")] = False,
) -> Edit:
    """Add a place `at` a hex or LAT,LON, or change, move or `remove` the one of this name. Rebuild.

    `kind` is city, town, village, hamlet, outpost, dungeon or any other word, such as castle, inn or
    shrine. `text` is what its key says, and "" brings ours back. Players' maps omit a `secret` place.
    Among namesakes, say which as in "Newton, 0712". With `at` that same hex, this adds one there.

    >>> import geohex
    >>> _ = geohex.build("Malta").write("malta.gpkg")
    >>> geohex.edit_place("malta.gpkg", "Ħal Luqa", at="Valletta", kind="inn")["done"][:21]
    'Added Ħal Luqa (inn) '
    >>> geohex.undo("malta.gpkg")["done"][:22]
    'Undone: Added Ħal Luqa'
    """
    session = Session.of(atlas)
    name = checked_name("The name", name)
    given: Facts = _kinds(kind, population) if kind is not None else {}
    if population is not None:
        check_range("population", population, 1, 100_000_000)
        given["population"] = population
    if rename is not None:
        given["name"] = checked_name("`rename`", rename)
    if text is not None:
        given["text"] = text.strip() or None
    if secret is not None:
        given["is_secret"] = secret
    if remove and given:
        raise GeohexError("`remove` takes the place away, so nothing else can be set. Give one.")
    found = find_place(atlas, at) if at is not None else None
    name, old = _place_called(
        session, name, found.row if found else None, at is None or remove or bool(rename)
    )
    if old and not (given or remove or found):
        raise GeohexError(
            f"Say what to do with {old['name']}: `rename`, `at`, `kind`, `population`, `text` or `remove`."
        )
    if old and remove and found and found.row != old["row"]:
        raise GeohexError(f"`at` {at}: {old['name']} is in hex {old['label']}. Leave it out.")

    finds = atlas["my_finds"]
    finds = finds.index[
        (finds["name"] == name) & (finds["hex_id"] == (old or {}).get("hex_id", ""))
    ]
    if len(finds) and not remove:  # It stays found, under any name and wherever it goes.
        given = {"is_secret": False} | given
    was = old or {"name": name, "kind": "village"}
    new: Facts = {column: was.get(column) for column in _COLUMNS} | given
    row = found.row if found else was["row"]
    moves = old is None or row != old["row"] or bool(at and parse_position(at))
    is_anew = moves or _family(new["kind"]) != _family(was["kind"])
    point = _spot(session, row, at, new, old) if moves and not remove else was["point"]
    if is_anew and not remove:
        _check_room(session, row, point, new, old)
    if new["kind"] in CTV_KINDS:
        if population is not None and kind is None and not new["subkind"]:
            new["kind"] = None  # It follows from the population.
        elif is_anew and was["kind"] not in CTV_KINDS and population is None:
            new["population"] = None
    elif is_anew and was["kind"] in CTV_KINDS and population is None:
        new["population"] = None

    step = Step(_told(old, new, given, session.hexes[row]["label"], moves=moves, remove=remove))
    own = _own_rows(read_edits(atlas), old, atlas) if old else pd.Index([])
    if old and (remove or is_anew):
        step.delete("my_places", own if remove else own[:-1])
        if old["kind"] != "landmark":
            gone = {"kind": old["kind"], "subkind": old["subkind"], "remove": True}
            step.append("my_places", _as_row(atlas, gone, old["point"]))
    if not remove and (is_anew or not len(own)):
        is_light = not is_anew and was["kind"] in CTV_KINDS and not new["subkind"]
        values = _as_row(atlas, given if is_light else new, point)
        step.append("my_places", values, like=own[-1] if len(own) else None)
        step.delete("my_places", own[-1:])
    elif not remove:
        # The kind and the subkind go together, and a town's kind follows its population.
        names = {*given, "kind", "subkind"} if kind or population else set(given)
        values = _as_row(atlas, {column: new[column] for column in names}, point)
        values = pd.DataFrame(values)[values.columns.intersection([*names])]
        step.update("my_places", values.iloc[[0] * len(own)].set_axis(own))
    if len(finds):
        step.delete("my_finds", finds)
    seats = atlas["my_realms"].index[atlas["my_realms"]["capital"].isin([was["name"]])]
    if old and len(seats) and (remove or rename) and len(own_places(atlas, was["name"])) == 1:
        step.update("my_realms", pd.DataFrame({"capital": None if remove else new["name"]}, seats))
    return Edit(step, [found.note if found else None])


def _kinds(word: str, population: int | None) -> Facts:
    """Return the released `kind` that is nearest to a word, and the word as its `subkind`."""
    word = checked_name("`kind`", word).lower()
    word = {"hamlet": "authority"}.get(word, word)
    if word in PLACE_KINDS:
        return {"kind": word, "subkind": None}
    known = [*PLACE_KINDS, "hamlet", *SUBKINDS]
    for near in get_close_matches(word, known, 1, 0.75) if word not in known else ():
        if set(word) == set(near) or SequenceMatcher(None, word, near).ratio() > 0.85:
            raise GeohexError(f"`kind` {word}: there is no such kind. Did you mean {near}?")
    return {"kind": SUBKINDS.get(word, "authority" if population else "landmark"), "subkind": word}


def _family(kind: str) -> tuple[str, ...]:
    return next((kinds for kinds in (CTV_KINDS, HAMLET_KINDS) if kind in kinds), (kind,))


def _word(place: Facts) -> str:
    return str(place["subkind"] or place["kind"] or "town").replace("authority", "hamlet")


def _places(session: Session, layer: str, rows: GeoDataFrame) -> list[Facts]:
    homes = session.rows_of(rows["hex_id"]).tolist()
    return [
        {"subkind": None}
        | facts
        | {"point": point, "row": row, "label": session.hexes[row]["label"]}
        for facts, point, row in zip(plain_rows(rows, layer), rows.geometry, homes, strict=True)
    ]


def _place_called(
    session: Session, text: str, row: int | None, must_exist: bool
) -> tuple[str, Facts | None]:
    """Return the name in `text`, and the place that has it. None if one is to be added in `row`.

    Of several with the name, it is the one in that hex, or the only town.
    """
    atlas, here = session.atlas, None if row is None else session.hexes[row]
    name, _, which = text.partition(",")
    if not (same := own_places(atlas, text)) and not must_exist:
        if here and which.strip() == here["label"]:
            return name.strip(), None
        if not (which and own_places(atlas, name)):
            return text, None
    same = same or _places_meant(atlas, text)
    places = [
        place
        for x in dict.fromkeys(same)
        for place in _places(session, x.layer, select(atlas, x.layer, hex_ids=[x.hex_id]))
        if (place["name"], place["point"]) == (x.name, x.point)
    ]
    for narrowed in (
        [x for x in places if x["row"] == row],
        [x for x in places if x["kind"] in CTV_KINDS],
    ):
        places = narrowed if len(narrowed) == 1 else places
    if len(places) > 1:
        labels = [*dict.fromkeys(place["label"] for place in places[:6])]
        which = labels[0] if len(labels) > 1 else "KIND or LAT,LON"
        raise GeohexError(
            f'"{text}" names several places, in {", ".join(labels)}. Say which, as in "{name}, {which}".'
        )
    return places[0]["name"], places[0]


def _places_meant(atlas: Atlas, text: str) -> list[Named]:
    """Return the places that another name or a short form leads to, or refuse it."""
    try:
        meant = places_meant(atlas, text)
    except NoSuchPlaceError:
        cure = suggestions(atlas, text) or " To add it, give `at` HEX."
        raise GeohexError(f'No place on this map is called "{text}".{cure}') from None
    if meant[0].kind == REAL_TOWN:
        meant = own_places(atlas, f"{meant[0].name}, {meant[0].hex_id}") or meant
    if not (places := [x for x in meant if x.layer in ("settlements", "sites")]):
        raise GeohexError(
            f"{meant[0].name} ({meant[0].kind}) is no settlement or site of the atlas, so it cannot be "
            "edited. To add a place of that name, give `at` HEX."
        )
    return places


def _others(session: Session, row: int, old: Facts | None) -> list[Facts]:
    hex_id, atlas = session.hexes[row]["hex_id"], session.atlas
    return [
        place
        for layer in ("settlements", "sites")
        for place in _places(session, layer, atlas[layer][atlas[layer]["hex_id"] == hex_id])
        if place != old
    ]


def _spot(
    session: Session, row: int, at: str | None, new: Facts, old: Facts | None
) -> shapely.Point:
    if position := parse_position(at or ""):
        if not session.hexes[row]["land_fraction"]:
            dry_ground(session.atlas, row)
        return reprojected(shapely.points([position[::-1]]), LONLAT, session.tiling.crs)[0]
    taken = np.array([place["point"] for place in _others(session, row, old)], object)
    return free_spot(session.atlas, row, taken, by_road=new["subkind"] in _BY_THE_ROAD)


def _check_room(
    session: Session, row: int, point: shapely.Point, new: Facts, old: Facts | None
) -> None:
    """Refuse a row that a rebuild would take for a change to some other place."""
    for other in _others(session, row, old):
        if new["kind"] in CTV_KINDS and other["kind"] in CTV_KINDS:
            raise GeohexError(
                f"Hex {other['label']} holds {other['name']}, and has room for one city, town or village. "
                "Edit that one, or give another `kind`, such as hamlet."
            )
        if new["kind"] in HAMLET_KINDS and other["kind"] in HAMLET_KINDS:
            ends = vectors_of(np.array([point, other["point"]]), session.tiling.crs)
            if distance_km(ends[0], ends[1]) <= HAMLET_REACH_HEXES * session.tiling.hex_km:
                raise GeohexError(
                    f"{other['name']} stands on that spot. Edit that one, or give `at` another LAT,LON."
                )


def _own_rows(edits: Edits, place: Facts, atlas: Atlas) -> pd.Index:
    """Return the ids of the rows of `my_places` that made or changed a place."""
    session, kind = Session.of(atlas), place["kind"]
    tables = {CTV_KINDS: edits.towns, HAMLET_KINDS: edits.hamlets, ("dungeon",): edits.dungeons}
    rows = tables.get(_family(kind), edits.sites)
    rows = rows[rows["key"] == session.keys[place["row"]]]
    if kind in CTV_KINDS:
        rows = rows[rows["row"] > max(rows["row"][rows["remove"].astype(bool)], default=0)]
    elif len(rows):
        at = vectors_of(np.array([place["point"]]), session.tiling.crs)
        reach_km = HAMLET_REACH_HEXES * session.tiling.hex_km if kind in HAMLET_KINDS else 0.05
        is_near = distance_km(positions(rows), at) <= reach_km
        rows = rows[(is_near | rows["name"].isin([place["name"]])) & ~rows["remove"].astype(bool)]
    return pd.Index(rows["row"])


def _as_row(atlas: Atlas, values: dict[str, Any], point: shapely.Point) -> GeoDataFrame:
    """A site that is no dungeon has no `kind` in `my_places`: its subkind tells it."""
    if values.get("kind") in OWN_SITES:
        values = values | {"kind": None, "subkind": values["subkind"] or values["kind"]}
        if SUBKINDS.get(values["subkind"]) is None:
            values["population"] = None
    return GeoDataFrame([values], geometry=[point], crs=atlas["hexes"].crs)


def _told(
    old: Facts | None, new: Facts, given: Facts, label: str, *, moves: bool, remove: bool
) -> str:
    if old is None:
        return f"Added {new['name']} ({_word(new)}) in hex {label}."
    if remove:
        return f"Removed {old['name']} from hex {label}."
    parts = {
        f"renamed {new['name']}": "name" in given,
        f"moved to hex {label}": moves,
        f"now of kind {_word(new)}": "kind" in given,
        f"now of {given.get('population', 0):,} people": "population" in given,
        "with your text" if new["text"] else "with our text": "text" in given,
        "secret" if new["is_secret"] else "known to the players": "is_secret" in given,
    }
    return f"{old['name']}: {', '.join(part for part, is_so in parts.items() if is_so)}."
