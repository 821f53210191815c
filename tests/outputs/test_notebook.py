from io import BytesIO

import matplotlib.pyplot as plt
import pytest
from atlases import built
from PIL import Image

import geohex


@pytest.fixture(autouse=True)
def no_windows():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def test_an_atlas_shows_itself_as_a_map():
    picture = Image.open(BytesIO(built("Sicily")._repr_png_()))
    assert max(picture.size) == 1400 and len(picture.getcolors(10**7)) > 1000


def test_a_plot_lies_in_the_coordinates_of_the_layers():
    atlas = built("Sicily")
    west, east, south, north = atlas.plot().images[0].get_extent()
    assert [west, south, east, north] == pytest.approx(atlas.hexes.total_bounds)


def test_a_column_is_plotted_and_a_misspelt_one_is_refused():
    atlas = built("Sicily")
    colours = atlas.plot("elev_ft", cmap="terrain").collections[0].get_array()
    assert colours.max() == atlas.hexes.elev_ft.max()
    with pytest.raises(geohex.GeohexError, match="Did you mean elev_ft"):
        atlas.plot("elev")
