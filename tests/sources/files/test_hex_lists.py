"""Lists of hexes, as people write them."""

import pytest
from atlases import built, inner

from geohex.errors import GeohexError
from geohex.outputs.players import version_for

BOX = (10.5, 46.5, 12, 47.5)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "0202 0303",
        "0202,0303 # seen in May",
        "202\r\n303\r\n",
        "202.0\n303.0",
        '"0202";"0303"',
        '="0202"\n\'0303',
        "hex\n0202\n0303",
        "Seen so far\n\nname;Hex number;day\nA fort;202;101\nA ford;303;102",
        "{a.lat},{a.lon}\n{b.lat}, {b.lon}",
        "{a.lat}\t{a.lon}\n{b.lat} {b.lon}",
        "lon,lat\n{a.lon},{a.lat}\n{b.lon},{b.lat}",
        "{a.hex_id}\n0303",
    ],
)
def test_two_hexes(text, encoding, tmp_path):
    atlas = built(bbox=BOX)
    hexes = atlas.hexes.set_index("label")
    text = text.format(a=hexes.loc["0202"], b=hexes.loc["0303"])
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    for listing in (str(tmp_path / "a.csv"), text):
        assert version_for(inner(atlas), True, False, listing).hexes.label.tolist() == [
            "0202",
            "0303",
        ]


@pytest.mark.parametrize(
    ("listing", "cause"), [("0202 9999", "no hex 9999"), ("a.txt", "no such file")]
)
def test_a_fault_is_named(listing, cause):
    with pytest.raises(GeohexError, match=f"`revealed_list`: .*{cause}"):
        version_for(inner(built(bbox=BOX)), True, False, listing)
