from atlases import built
from geopandas.testing import assert_geodataframe_equal

import geohex
from geohex.store.memory import Memory

LAYERS = ("hexes", "settlements", "sites", "roads")


def test_layers_kept_through_edits_are_those_of_the_file(tmp_path):
    built("Sicily", year=1300).write(path := tmp_path / "a.gpkg")
    memory = Memory(path)
    rivers = geohex.open(path).rivers.geometry.iloc[0]
    assert all(len(geohex.open(path)[name]) for name in LAYERS)
    geohex.edit_place(path, "Trapani", remove=True)
    geohex.edit_place(path, "Old Stones", at="Enna", kind="ruin")
    kept = {name: geohex.open(path)[name] for name in LAYERS}
    assert geohex.open(path).rivers.geometry.iloc[0] is rivers
    del memory
    for name in LAYERS:
        assert_geodataframe_equal(kept[name], geohex.open(path)[name])
    assert "Old Stones" in set(kept["sites"].name)
