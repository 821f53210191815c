"""The one look-up of a place: by hex number, by position or by name, for commands, edits and lists.

Among namesakes, a caller says which after a comma: "Newton, 0712", "Newton, inn" or "Newton, Kent".
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from geohex.core.names import fold, fold_all
from geohex.core.units import Floats
from geohex.errors import GeohexError, did_you_mean, suggesting
from geohex.geo.position import parse_position
from geohex.geo.sphere import to_vectors
from geohex.model.atlas import Atlas
from geohex.model.excerpts import select
from geohex.model.terms import CTV_KINDS
from geohex.play import directory
from geohex.play.directory import Fits, Named
from geohex.sources.earth.gazetteer import find_towns, summits_also_called

_GENERIC = re.compile(
    r"\b(mount|monte?|mt|mountains?|lake|lago( d[ie])?|lac|pass|volcano|cape|desert|river)\b"
)
_STATE = r"(realm|kingdom|empire|(grand )?duchy|county|republic|principality|\w+ate)"
_STYLE = re.compile(rf"^(the )?({_STATE} of (the )?)?| {_STATE}$")
"""What a realm's name can do without."""
_RUIN = re.compile("^(ruins?|old camp) of ")
_TELLING = ("hex_id", "label", "province", "country", "realm")
"""The columns of `hexes` by which namesakes are told apart."""


class NoSuchPlaceError(GeohexError):
    """Nothing on the map has the name."""


class Found(NamedTuple):
    """A row of the `hexes` layer, counted from 0, and a sentence that says what was taken."""

    row: int
    note: str | None = None
    at: Floats | None = None
    """The unit vector of the spot, if the text names one and not the whole hex."""
    realm: str | None = None
    """The realm that the text names, if it names one."""
    named: Named | None = None
    """What the text names, if that is not a hex."""


def find_place(atlas: Atlas, text: str, date: str | None = None) -> Found:
    """Return the hex that `text` names. Of several places with the name, the chief one.

    A band is where it hides on the `date`, or else on the party's.
    """
    best, *others = places_meant(atlas, text, date)
    ids = atlas["hexes"]["hex_id"].to_numpy(object)
    row = int(np.flatnonzero(ids == best.hex_id)[0])
    at = best.spot(atlas) if best.point or best.lonlat else None
    if best.kind == "hex":
        return Found(row, None, at)
    here, told = atlas["hexes"].iloc[row], best.told
    # H3's numbers do not tell Dover in Kent from Dover in Delaware.
    if atlas.record.grid["kind"] == "h3" and best.layer == "settlements":
        told += f", {here['country']}" if isinstance(here["country"], str) else ""
    # A plan's hexes are never drawn.
    note = f"Took {told}." if atlas.record.plan else f"Took {told}, in hex {here['label']}."
    if best.layer in ("settlements", "sites") and fold(text) == fold(best.name):
        others = own_places(atlas, text)
    twins = [x.hex_id for x in others if x.name == best.name and x.hex_id != best.hex_id]
    if labels := labels_of(atlas, twins[:3]):
        note += f' The name is also in {", ".join(labels)}: write "{best.name}, {labels[0]}".'
    return Found(row, note, at, best.name if best.kind == "realm" else None, best)


def places_meant(
    atlas: Atlas, text: str, date: str | None = None, *, rolled: bool = True
) -> list[Named]:
    """Return what `text` may mean, the likeliest first, or refuse it.

    It reads no more than names, so it serves on a planet, if the `rolled` sites are left out.
    """
    text = text.strip()
    if found := _hex(atlas, text) or next(filter(None, _searches(atlas, text, rolled, date)), []):
        return found
    name, _, which = text.partition(",")
    if which and (named := [x for some in _searches(atlas, name, rolled, date) for x in some]):
        if found := narrowed(atlas, named, which):
            return found
        labels = ", ".join(labels_of(atlas, [x.hex_id for x in named[:6]]))
        raise GeohexError(f'No {name} on this map fits "{which.strip()}". It is in {labels}.')
    raise _not_found(atlas, text)


def own_places(atlas: Atlas, text: str) -> list[Named]:
    """Return the settlements and sites, which can be edited, that have just this name."""

    def called(name: str) -> list[Named]:
        return [
            x
            for layer in ("settlements", "sites")
            for x in directory.places(atlas, layer, _is(name))
        ]

    cuts = [comma.start() for comma in re.finditer(",", text)]  # The name may have commas too.
    namesakes = (narrowed(atlas, called(text[:cut]), text[cut + 1 :]) for cut in cuts)
    return called(text) or next(filter(None, namesakes), [])


def realms_meant(atlas: Atlas, name: str) -> list[Named]:
    """Return the realms that have a name, with or without a style such as "Kingdom of"."""
    return directory.realms(atlas, _is(name, without=_STYLE))


def narrowed(atlas: Atlas, named: list[Named], which: str) -> list[Named]:
    """Return the namesakes that fit a hex, a kind, a province, a country or a realm, or several.

    For a position, return the nearest.
    """
    if named and (position := parse_position(which.strip())):
        there = to_vectors(*np.array(position[::-1]))
        return [max(named, key=lambda x: float(x.spot(atlas) @ there))]
    hexes = select(atlas, "hexes", _TELLING, hex_ids=[x.hex_id for x in named]).fillna("")
    words = {row[0]: set(fold_all(row)) for row in hexes.to_numpy(object).tolist()}
    wanted = set(fold_all(which.split(",")))
    return [x for x in named if wanted <= words[x.hex_id] | {fold(x.kind)}]


def labels_of(atlas: Atlas, hex_ids: list[str]) -> list[str]:
    labels = dict(select(atlas, "hexes", ["hex_id", "label"], hex_ids=hex_ids).to_numpy(object))
    return [labels[hex_id] for hex_id in dict.fromkeys(hex_ids)]


def _hex(atlas: Atlas, text: str) -> list[Named]:
    if any(map(str.isdigit, text)):
        for among in (("label", [text.lower()]), ("hex_id", [text.lower()])):
            if len(rows := select(atlas, "hexes", ["hex_id"], among=among)):
                return [Named(text, "hex", rows["hex_id"].iloc[0])]
    if not (position := parse_position(text)):
        return []
    if not (hex_id := directory.hexes_at(atlas, [position[1]], [position[0]])[0]):
        raise GeohexError(f"{text} is off this map. Give LAT,LON, latitude first.")
    return [Named(text, "hex", hex_id, lonlat=position[::-1])]


def _searches(atlas: Atlas, name: str, rolled: bool, date: str | None) -> Iterator[list[Named]]:
    """Yield what has the name, by order of precedence. Each search is made only if it is reached."""
    if atlas.record.plan:
        yield directory.plan_places(atlas, _is(name))
        return
    # Nine places in ten are hamlets, and most questions are of towns.
    yield (towns := directory.places(atlas, "settlements", _is(name), CTV_KINDS))
    lesser = [x for x in directory.places(atlas, "settlements", _is(name)) if x not in towns]
    yield [x for x in lesser if not x.is_hamlet]
    summits = _is(name, *summits_also_called(name))
    yield directory.places(atlas, "sites", summits)
    yield directory.realms(atlas, _is(name))
    yield directory.places(atlas, "features", summits)
    # A real town comes before a hamlet whose invented name happens to be the same.
    yield directory.real_towns(atlas, find_towns(name) if atlas.record.is_earth else [])
    yield [x for x in lesser if x.is_hamlet]
    # Loosely, "Mt Fuji" is Fuji, "Brenner" the Brenner Pass, and "Sicily" the Kingdom of Sicily.
    loosely = _is(name, *summits_also_called(name), without=_GENERIC)
    yield directory.places(atlas, "sites", loosely)
    yield directory.places(
        atlas, "sites", lambda x: x.partition(" of ")[2] == fold(name), ["dungeon"]
    )
    yield directory.places(atlas, "features", loosely)
    yield realms_meant(atlas, name)
    yield directory.ways_and_waters(atlas, loosely)
    yield directory.places(atlas, "crossings", _is(name))
    if rolled:
        yield directory.rolled_sites(
            atlas, _is(name, without=_RUIN), date, is_band=fold(name).endswith(" band")
        )


def _is(*names: str, without: re.Pattern[str] | None = None) -> Fits:
    if without is None:
        return (set(fold_all(names)) - {""}).__contains__
    wanted = {without.sub("", name).strip() for name in fold_all(names)} - {""}
    return lambda folded: without.sub("", folded).strip() in wanted


def _not_found(atlas: Atlas, text: str) -> GeohexError:
    if atlas.record.plan:
        cure = did_you_mean(text.title(), [x.name for x in directory.plan_places(atlas, bool)])
        return NoSuchPlaceError(f'Nothing on this plan has the name or number "{text}".{cure}')
    if atlas.record.is_earth and (towns := find_towns(text)):
        return NoSuchPlaceError(
            f"{towns[0].name}, {towns[0].country}, is off this map. To widen it, use a rebuild with `grow`."
        )
    if text.replace(".", "").replace("-", "").isdigit():
        labels = select(atlas, "hexes", ["label"], most_rows=3)["label"]
        return GeohexError(
            f"There is no hex {text} on this map. Its numbers look like {labels.iloc[len(labels) // 2]}."
        )
    cure = suggestions(atlas, text) or " Give a hex number, a town or LAT,LON."
    return NoSuchPlaceError(f'No place on this map is called "{text}".{cure}')


def suggestions(atlas: Atlas, text: str) -> str:
    """Return a question that offers the names which hold these words, or else are spelt much alike."""
    layers = ("settlements", "sites", "features", "realms")
    names = [
        x for layer in layers for x in select(atlas, layer, ["name"])["name"].dropna().tolist()
    ]
    holding = [
        x for x, own in zip(names, fold_all(names), strict=True) if f" {fold(text)} " in f" {own} "
    ]
    return suggesting([*dict.fromkeys(holding)][:3]) or did_you_mean(text.title(), names)
