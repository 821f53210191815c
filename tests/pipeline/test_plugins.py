"""Enrichers and exporters, found through real entry points."""

import shutil
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from atlases import altered, built, inner

import geohex
from geohex.pipeline.enrich import enriched

EXAMPLE = Path(__file__).parents[2] / "pipelines/example_plugin"


@pytest.fixture
def site(tmp_path, monkeypatch):
    """Install the example, and an enricher `odd` that is whatever `geohex_beacons.odd` is set to."""
    (info := tmp_path / "site/geohex_beacons-1.0.dist-info").mkdir(parents=True)
    groups = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"]
    groups["geohex.enrichers"]["odd"] = "geohex_beacons:odd"
    lines = []
    for group, entries in groups.items():
        lines += [f"[{group}]", *(f"{name} = {value}" for name, value in entries.items())]
    (info / "entry_points.txt").write_text("\n".join(lines))
    (info / "METADATA").write_text("Name: geohex-beacons\nVersion: 1.0\n")
    shutil.copy(EXAMPLE / "geohex_beacons.py", info.parent)
    monkeypatch.syspath_prepend(info.parent)
    yield info
    sys.modules.pop("geohex_beacons", None)


def run_odd(function):
    import geohex_beacons

    geohex_beacons.odd = function
    return enriched(inner(built("Corsica")), ["odd"], None)


def test_an_enricher_runs_on_every_build_and_its_values_outlast_it(cli, site, tmp_path):
    assert cli("build", "Corsica", "--enrich", "beacons", "-o", "a.gpkg")[0] == 0
    first = geohex.open("a.gpkg")
    hexes, beacons = len(first.hexes), len(first.beacons)
    assert beacons and first.hexes.relief_ft.max() > 3000

    assert cli("rebuild", "a.gpkg", "--grow", 60)[0] == 0
    grown = geohex.open("a.gpkg")
    old, old_beacons = grown.hexes.set_index("hex_id").relief_ft, len(grown.beacons)
    assert len(old) > hexes and old_beacons > beacons
    assert old.isna().sum() == grown.hexes.elev_max_ft.isna().sum()

    shutil.rmtree(site)
    status, _, err = cli("rebuild", "a.gpkg", "--grow", 20)
    assert status == 0 and "beacons is not installed" in err
    kept = geohex.open("a.gpkg")
    now = kept.hexes.set_index("hex_id").relief_ft
    assert now[old.index].equals(old) and now.drop(old.index).isna().all()
    assert len(kept.beacons) == old_beacons and not list(tmp_path.glob("*backup*"))


def test_an_exporter_is_given_what_the_players_may_see(cli, site, tmp_path):
    geohex.build("Corsica", enrich="beacons").write("a.gpkg")
    flags = "--to", "town-list", "--revealed-list", "Ajaccio", "-o", "towns.txt"
    assert cli("export", "a.gpkg", *flags)[0] == 0
    text = (tmp_path / "towns.txt").read_text("utf-8")
    assert text.startswith("Ajaccio") and "Bastia" not in text
    assert "Did you mean town-list" in cli("export", "a.gpkg", "--to", "townlist", "-o", "a")[2]


def test_an_atlas_can_name_only_an_installed_entry_point(site, tmp_path):
    name, atlas = "geohex_beacons:add_beacons", built("Corsica")
    record = replace(atlas.record, inputs=atlas.record.inputs | {"enrich": [name]})
    altered(atlas, record=record).write(tmp_path / "a.gpkg")
    with pytest.raises(geohex.GeohexError, match="no installed enricher"):
        geohex.rebuild(tmp_path / "a.gpkg")
    assert "geohex_beacons" not in sys.modules


def test_values_are_matched_by_hex_id_and_changes_in_passing_are_dropped(site):
    def odd(atlas):
        atlas.hexes["elev_ft"] = 0
        return {"name_again": atlas.hexes.set_index("hex_id").label.iloc[:0:-1]}

    hexes = run_odd(odd).hexes
    assert pd.isna(hexes.name_again[0]) and (hexes.name_again[1:] == hexes.label[1:]).all()
    assert hexes.elev_ft.max() > 0


@pytest.mark.parametrize(
    ("function", "said"),
    [
        (lambda atlas: {"elev_ft": atlas.hexes.lat}, "already has something called elev_ft"),
        (lambda atlas: {"my_hexes": atlas.hexes}, "no name for a column or layer"),
        (lambda atlas: {"x": pd.Series([1], ["nowhere"])}, "by hex_id"),
        (lambda atlas: {"x": [1, 2]}, "neither a Series"),
        (lambda atlas: None, "not a dict"),
        (lambda atlas: 1 / 0, "odd .* failed with ZeroDivisionError"),
    ],
)
def test_a_faulty_enricher_is_named(site, function, said):
    with pytest.raises(geohex.GeohexError, match=said):
        run_odd(function)
