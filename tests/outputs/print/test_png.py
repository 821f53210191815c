"""What is saved is what Pillow reads back."""

import numpy as np
import pytest
from PIL import Image

from geohex.outputs.print.png import save_png


@pytest.mark.parametrize("shape", [(1, 1), (63, 5), (64, 2), (65, 7), (200, 301)])
def test_every_pixel_is_kept(tmp_path, shape):
    rgba = np.random.default_rng(0).integers(0, 256, (*shape, 4), np.uint8)
    save_png(rgba, tmp_path / "map.png", 10, "geohex")
    with Image.open(tmp_path / "map.png") as picture:
        assert np.array_equal(picture, rgba[..., :3])
        assert picture.info == {"dpi": pytest.approx((254, 254)), "Software": "geohex"}
