"""What the classes of a land cover file mean. Their numbers alone never prove a legend."""

import re
import tomllib
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import rasterio.shutil
from rasterio.io import MemoryFile

from geohex.errors import GeohexError, did_you_mean
from geohex.model.rules.cover import COVER_WORDS, CoverRules
from geohex.sources.dem.tile import Tile

_TABLES = tomllib.loads(Path(__file__).with_name("legends.toml").read_text(encoding="utf-8"))
_SIGNS = _TABLES.pop("signs")
_LEGENDS = {
    legend: {str(code): word for word, codes in table.items() for code in codes}
    for legend, table in _TABLES.items()
}
_WORDS = _LEGENDS.pop("names") | {word: word for word in COVER_WORDS}


class Told(NamedTuple):
    """What a file says of its classes."""

    names: dict[str, str]
    signs: str
    """Its name, fields, metadata and colours, in which a known legend may show."""


def class_name(value: object) -> str:
    """Return 12, 12.0 and "12" as 12, and "Semi-desert" as semi_desert."""
    return re.sub(r"(?<=.)[\W_]+", "_", str(value).strip().lower().removesuffix(".0")).rstrip("_")


def told_by(tile: Tile) -> Told:
    """Read a raster's category names, its attribute table or its CF flags."""
    with tile.opened() as dataset, MemoryFile(ext="vrt") as copy:
        rasterio.shutil.copy(dataset, copy.name, driver="VRT")  # Rasterio shows them no other way.
        vrt, tags = ElementTree.fromstring(copy.read()), dataset.tags() | dataset.tags(1)
    names = {str(n): item.text or "" for n, item in enumerate(vrt.iterfind(".//Category"))}
    flags = re.findall(r"-?[\d.]+", tags.get("flag_values", ""))
    names |= dict(zip(flags, tags.get("flag_meanings", "").split(), strict=False))
    fields = [field.findtext("Name", "") for field in vrt.iterfind(".//FieldDefn")]
    rows = [[cell.text for cell in row] for row in vrt.iterfind(".//Row")]
    if (side := Path(f"{tile.source.path}.vat.dbf")).is_file():  # As ArcGIS saves the table.
        import pyogrio

        table = pyogrio.read_dataframe(side)
        fields, rows = list(table), table.to_numpy(object).tolist()
    for number, row in enumerate(rows):
        cells = dict(zip(map(str.lower, fields), row, strict=False))
        words = [cell for cell in row if isinstance(cell, str) and re.match(r"[^\W\d]{2}", cell)]
        known = [word for word in words if class_name(word) in _WORDS]
        names[str(cells.get("value", number))] = [*known, *words, ""][0]
    colours = enumerate(vrt.iterfind(".//ColorTable/Entry"))
    signs = [Path(tile.source.label).name, *tags.values(), vrt.findtext(".//Description", "")]
    signs += ["{}={c1},{c2},{c3}".format(code, **entry.attrib) for code, entry in colours]
    return Told({class_name(k): class_name(v) for k, v in names.items() if v}, " ".join(signs))


def meanings(
    classes: list[str], told: Told, rules: CoverRules, label: str, notes: list[str]
) -> list[str]:
    """Return the word for each class: by the rules, by its name, or by a legend that the file shows."""
    own = {class_name(name): word for name, word in rules.classes.items()}
    known = {code: _WORDS[name] for code, name in told.names.items() if name in _WORDS}
    known = _WORDS | known | _LEGENDS.get(rules.legend, {})
    known |= {code: own[name] for code, name in told.names.items() if name in own} | own
    shown = [name for name, sign in _SIGNS.items() if re.search(sign, told.signs, re.IGNORECASE)]
    if rules.legend == "auto" and len(shown) == 1 and set(classes) - known.keys():
        known = _LEGENDS[shown[0]] | known
        notes.append(
            f"{label} says that its classes are {shown[0]}'s. The rule cover.legend overrules this."
        )
    if missing := sorted(set(classes) - known.keys(), key=lambda name: (len(name), name)):
        listed = ", ".join(f"{code} {told.names.get(code, '')}".strip() for code in missing[:12])
        fitting = [f'"{name}"' for name, codes in _LEGENDS.items() if set(missing) <= codes.keys()]
        legend = (
            f"legend = {' or '.join(fitting)} under [cover] if it is that, or else "
            if fitting
            else ""
        )
        raise GeohexError(
            f"{label} has classes of unknown meaning ({listed}).{did_you_mean(missing[0], COVER_WORDS)} "
            f'In a file of `rules`, write {legend}lines such as "{missing[0]}" = "grassland" '
            "under [cover.classes]."
        )
    return [known[name] for name in classes]
