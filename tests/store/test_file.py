from atlases import built
from geopandas.testing import assert_geodataframe_equal

import geohex
from geohex.store.file import AtlasFile

LAYERS = ("hexes", "settlements", "sites", "roads")


def test_layers_kept_through_edits_are_those_of_the_file(tmp_path):
    built("Sicily", year=1300).write(path := tmp_path / "a.gpkg")
    atlas = geohex.Atlas(file := AtlasFile(path))
    river = file.read()["rivers"].geometry.iloc[0]
    assert all(len(atlas[name]) for name in LAYERS)
    geohex.edit_place(atlas, "Trapani", remove=True)
    geohex.edit_place(atlas, "Old Stones", at="Enna", kind="ruin")
    assert file.read()["rivers"].geometry.iloc[0] is river
    for name in LAYERS:
        assert_geodataframe_equal(atlas[name], geohex.open(path)[name])
    assert "Old Stones" in set(atlas.sites.name)
