import json
import re
import shutil
import subprocess

import numpy as np
import pytest
import shapely
from atlases import altered, built, inner

from geohex.geo.raster import Raster
from geohex.outputs.formats import export_atlas
from geohex.outputs.players import version_for
from geohex.outputs.print.maps import render_map

TEXTS = [("web", "a.html"), ("gazetteer", "a.md"), ("gazetteer", "a.html")]
SECRETS = (b"doppelganger", b"Wyrm of the Aare", b"Door of Nod", b"Chance of hamlets")


@pytest.mark.parametrize(("to", "name"), TEXTS)
def test_secrets_are_in_the_masters_file_and_in_no_byte_of_the_players(
    cli, campaign, tmp_path, to, name
):
    assert cli("export", campaign.path, "--to", to, "-o", name, "--workings")[0] == 0
    masters = (tmp_path / name).read_bytes()
    assert cli("export", campaign.path, "--to", to, "-o", name, "--players", "--workings")[0] == 0
    players = (tmp_path / name).read_bytes()
    assert all(secret in masters for secret in SECRETS if b"Nod" not in secret)
    assert b"Geneva" in players and not any(secret in players for secret in SECRETS)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler-utils")
def test_a_players_map_has_no_lairs_or_notes(cli, campaign):
    def words(*flags):
        assert cli("render", campaign.path, "--hex-mm", 22, "-o", "a.pdf", *flags)[0] == 0
        return subprocess.run(["pdftotext", "a.pdf", "-"], capture_output=True).stdout

    masters, players = words(), words("--players")
    assert all(word in masters and word not in players for word in (b"Wyrm", b"Lair", b"Note"))


def test_a_new_layer_or_column_is_hidden_and_a_dungeon_is_only_a_rumour():
    atlas = built("Alps")
    layers = {**atlas.layers, "plots": atlas.sites, "hexes": atlas.hexes.assign(curse="x")}
    known = version_for(altered(atlas, layers=layers), True, False, None)
    assert set(known.layers) == {
        "hexes",
        "fringes",
        "lakes",
        "rivers",
        "coast",
        "crossings",
        "realms",
        "frontiers",
        "roads",
        "rapids",
        "features",
        "sites",
        "settlements",
        "borders",
        "climate",
    }
    assert "curse" not in known.hexes
    dungeons = known.sites.query("kind == 'dungeon'")
    assert len(dungeons) and dungeons.rumour.notna().all() and dungeons["size"].notna().all()
    assert dungeons["form"].notna().all() and dungeons["text"].isna().all()


def scrambled_beyond(atlas, labels):
    """Return the atlas with all that lies beyond these hexes changed, but for the dungeons."""
    hexes = atlas.hexes.copy()
    seen = hexes.label.isin(labels)
    ids = hexes.hex_id[seen]
    hexes.loc[~seen, ["elev_ft", "vegetation", "river_name"]] = 1, "jungle", "Styx"
    hexes.loc[~seen, "label"] = "9" + hexes.label[~seen]
    hexes.loc[~hexes.flows_to.isin(ids), "drop_ft"] += 7
    hexes["ctv_name"] = "Dis"
    layers = {**atlas.layers, "hexes": hexes}
    for name in ("settlements", "sites", "rapids", "fringes"):
        is_rumoured = atlas[name].get("kind", np.array("")) == "dungeon"
        layers[name] = atlas[name][atlas[name].hex_id.isin(ids) | is_rumoured]
    for name in ("rivers", "roads", "lakes", "coast"):
        layers[name] = atlas[name][atlas[name].intersects(hexes[seen].union_all())]
    relief = atlas.relief
    values = np.where(relief.burn(hexes.geometry[seen]), relief.values, 9).astype(np.uint8)
    other = Raster(values, relief.west, relief.north, relief.pixel, relief.crs)
    return altered(atlas, layers=layers, read_relief=lambda: other)


@pytest.mark.parametrize(
    ("to", "name"),
    [*TEXTS[:2], ("foundry", "a.json"), ("textmapper", "a.txt"), (None, "a.svg"), (None, "a.pdf")],
)
def test_a_revealed_file_is_the_same_whatever_is_in_the_hidden_hexes(campaign, tmp_path, to, name):
    def files(atlas, folder):
        atlas, path = version_for(atlas, False, True, None), tmp_path / folder / name
        export_atlas(inner(atlas), path, to) if to else render_map(inner(atlas), path)
        return {file.name: file.read_bytes() for file in path.parent.iterdir()}

    ours = files(campaign.atlas, "real")
    assert ours == files(scrambled_beyond(campaign.atlas, campaign.revealed), "scrambled")
    assert not any(secret in data for secret in SECRETS for data in ours.values())


@pytest.mark.parametrize(("place", "options"), [("Alps", {}), ("Fiji", {"grid": "h3"})])
def test_lines_and_relief_stop_at_the_revealed_hexes(place, options):
    atlas = built(place, **options)
    labels = atlas.hexes.label[atlas.hexes.has_road.fillna(False)].iloc[:3]
    seen = version_for(atlas, False, False, ",".join(labels))
    ground = shapely.union_all(seen.hexes.geometry.to_numpy())
    ground = ground.buffer(ground.length * 1e-7)
    assert set(seen.hexes.label) == set(labels) and len(seen.roads)
    for name in ("rivers", "roads", "lakes", "coast", "settlements", "sites", "fringes"):
        assert (seen[name].covered_by(ground) | seen[name].is_empty).all(), name
    assert 0 < np.count_nonzero(seen.relief.values) < np.count_nonzero(atlas.relief.values) / 2


def test_a_list_adds_to_the_marked_hexes(cli, campaign, tmp_path):
    first, second = sorted(set(campaign.atlas.hexes.label) - campaign.revealed)[:2]
    (tmp_path / "seen.txt").write_text(f"# first evening\n{first} {second}\nBern\n")

    def shown(*flags):
        assert cli("export", campaign.path, "--to", "web", "-o", "a.html", *flags)[0] == 0
        data = re.search(r'id="data">(.*?)</script>', (tmp_path / "a.html").read_text("utf-8"))
        return set(json.loads(data[1])["hexes"]["labels"])

    assert shown("--revealed") == campaign.revealed
    assert shown("--revealed-list", "seen.txt") == {first, second, campaign.noted}
    assert shown("--revealed", "--revealed-list", first) == {first, *campaign.revealed}


def test_a_realm_that_only_borders_on_the_revealed_hexes_is_not_named():
    atlas = built("Bavaria", year=1500)
    for realm, hexes in [*atlas.hexes.groupby("realm")][:4]:
        seen = version_for(atlas, False, False, ",".join(hexes.label))
        assert set(seen["realms"].name) == {realm}
