import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from atlases import built, inner
from PIL import Image

from geohex.batch.plan import read_batch
from geohex.batch.run import run_batch
from geohex.outputs.cartography.chart import chart_of
from geohex.outputs.cartography.drawing.ink import Areas, Words
from geohex.outputs.cartography.drawing.whole_map import draw_map
from geohex.outputs.cartography.style import palette
from geohex.outputs.cartography.style.hex_styles import HEX_STYLES
from geohex.outputs.print import tiles
from geohex.outputs.print.furniture import scale_bar
from geohex.outputs.targets import preview_path

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler-utils")


@pytest.fixture(scope="module")
def crete(tmp_path_factory):
    path = tmp_path_factory.mktemp("render") / "crete.gpkg"
    built("Crete").write(path)
    return path


def share_of(picture, colour):
    pixels = np.asarray(Image.open(picture).convert("RGB"))
    return (pixels == list(bytes.fromhex(colour[1:]))).all(axis=2).mean()


def pdf_pages(path):
    text = subprocess.run(["pdftotext", path, "-"], capture_output=True, check=True).stdout
    return text.decode().split("\f")[:-1]


def test_preview_draws_land_and_sea_beside_the_atlas(cli):
    status, out, err = cli("build", "Malta", "-o", "malta.gpkg", "--preview")
    assert (status, err) == (0, "") and "malta.png" in out
    assert share_of("malta.png", palette.SEA) + share_of("malta.png", palette.SHALLOWS) > 0.1
    assert share_of("malta.png", palette.WALL) > 0


def test_preview_replaces_its_own_picture_and_no_other(cli, tmp_path):
    Image.new("L", (4, 4)).save("malta.png")
    mine = (tmp_path / "malta.png").read_bytes()
    assert "malta.preview.png" in cli("build", "Malta", "-o", "malta.gpkg", "--preview")[1]
    assert (tmp_path / "malta.png").read_bytes() == mine
    (tmp_path / "malta.preview.png").replace("malta.png")
    assert preview_path(tmp_path / "malta.gpkg").name == "malta.png"


def test_hexes_too_small_for_numbers_are_reported(cli, crete):
    status, _, err = cli("render", crete, "--hex-mm", 6, "-o", "map.png")
    assert status == 0 and "too small for their numbers" in err


def test_a_build_without_preview_loads_no_drawing_code(tmp_path):
    script = (
        "import sys; from geohex.cli import run; run(['build', 'Malta', '-o', 'm.gpkg']);"
        "print([m for m in sys.modules if m.startswith(('matplotlib', 'geohex.outputs.print'))])"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert done.stdout.splitlines()[-1] == b"[]"


def test_a_batch_draws_a_preview_that_is_missing(tmp_path):
    config, region = tmp_path / "batch.toml", '[[region]]\nplace = "Malta"\noutput = "m.gpkg"\n'
    config.write_text(region)
    (job,) = read_batch(config)
    assert job.finish(job.build, 0).status == "built" and not (tmp_path / "m.png").exists()
    config.write_text(region + "preview = true\n")
    assert [run_batch(read_batch(config))[0].status for _ in "12"] == ["built", "up to date"]
    assert Image.open(tmp_path / "m.png").width > 1000


@needs_poppler
def test_a_pdf_has_its_title_legend_scale_numbers_and_credits_as_text(cli, crete):
    assert cli("render", crete, "-o", "map.pdf")[0] == 0
    (page,) = pdf_pages("map.pdf")
    atlas = built("Crete")
    largest = atlas.settlements.nlargest(1, "population")["name"].item()
    for words in ("Crete", "Coastal waters", "miles", "GeoNames", largest, *atlas.hexes.label):
        assert words in page


def test_an_svg_stands_alone_and_is_the_same_each_time(cli, crete, tmp_path):
    assert cli("render", crete, "-o", "a.svg")[0] == cli("render", crete, "-o", "b.svg")[0] == 0
    text = (tmp_path / "a.svg").read_text("utf-8")
    assert text == (tmp_path / "b.svg").read_text("utf-8") and palette.SEA in text
    assert ElementTree.fromstring(text).find("{*}title").text == "Crete"
    assert not re.search(r'href="(?!#|data:)', text)


def test_each_style_colours_the_hexes_its_own_way(cli, crete):
    chart = chart_of(inner(built("Crete")))
    box = (0, 0, *chart.size)
    colours = {
        frozenset(
            ink.colour for ink in draw_map(chart, style, 15, box).ink if isinstance(ink, Areas)
        )
        for style in HEX_STYLES
    }
    assert len(colours) == len(HEX_STYLES)
    assert cli("render", crete, "--style", "coast-access", "-o", "map.png")[0] == 0
    assert share_of("map.png", palette.SHALLOWS) == 0 < share_of("map.png", palette.SEA)


@pytest.mark.parametrize("hex_mm", [6, 15, 36])
def test_no_two_labels_touch_and_every_city_is_named(hex_mm):
    alps = built("Alps")
    chart, spare = chart_of(inner(alps)), 9 / hex_mm
    labels = draw_map(chart, "Terrain", hex_mm, (-spare, -spare, *np.add(chart.size, spare))).labels
    shapes = [shapely.union_all(shapely.box(*np.transpose(label.boxes))) for label in labels]
    first, second = shapely.STRtree(shapes).query(shapes, "intersects")
    assert (first == second).all()
    texts = {label.text for label in labels}
    assert set(alps.settlements.query("kind == 'city'")["name"]) <= texts
    if hex_mm >= 15:
        assert {"Rhône", "Danube"} <= texts and alps.hexes.label.isin(texts).mean() > 0.98


def test_h3_hexes_keep_their_shape_across_180_degrees():
    chart = chart_of(inner(built("Fiji", grid="h3")))
    cells = chart.layers["hexes"].shapes
    assert max(chart.size) < 40 and (shapely.get_num_geometries(cells) == 1).all()
    assert (shapely.area(cells) / shapely.length(cells) ** 2 > 0.068).all()  # Regular: 0.072.


@pytest.mark.parametrize(("hex_miles", "unit"), [(20, "miles"), (1.25, "miles"), (0.002, "ft")])
def test_the_scale_bar_is_true(hex_miles, unit):
    ink = scale_bar(hex_miles, 15, 1).ink
    *_, most, named = (words.text for words in ink if isinstance(words, Words))
    length_mm = max(bar.shapes[0].bounds[2] for bar in ink if isinstance(bar, Areas))
    miles = float(most.replace(",", "")) / (5280 if unit == "ft" else 1)
    assert named == unit and length_mm / 15 * hex_miles == pytest.approx(miles)


@pytest.mark.parametrize("paper", tiles.PAPERS_MM)
def test_tiles_cover_every_hex_and_overlap(paper):
    chart = chart_of(inner(built("Alps")))
    boxes = tiles.lay_tiles(chart, 25, paper).boxes
    cells = shapely.transform(chart.layers["hexes"].shapes, lambda xy: xy * 25)
    assert shapely.covers(shapely.union_all([*boxes.values()]), cells).all()
    overlaps = [
        box.bounds[2] - boxes[column + 1, row].bounds[0]
        for (column, row), box in boxes.items()
        if (column + 1, row) in boxes
    ]
    assert overlaps and np.allclose(overlaps, tiles.OVERLAP_MM)


@needs_poppler
def test_a_tiled_pdf_has_an_index_and_hexes_of_the_chosen_size(cli, crete):
    assert cli("render", crete, "--paper", "letter", "--hex-mm", 40, "-o", "map.pdf")[0] == 0
    index, *pages = pdf_pages("map.pdf")
    assert len(pages) > 1 and "40 mm" in index
    assert all(re.search(r"([A-Z]\d) +Crete", page)[1] in index for page in pages)
    assert all(label in "".join(pages) for label in built("Crete").hexes.label)
    command = ["pdftotext", "-bbox", "-f", "2", "-l", "2", "map.pdf", "-"]
    words = subprocess.run(command, capture_output=True, check=True).stdout.decode()
    assert re.search(r'width="(612|792)\.0+" height="(792|612)\.0+"', words)
    top_pt = {int(n): float(y) for y, n in re.findall(r'yMin="([\d.]+)"[^>]*>(\d{4})<', words)}
    gaps_pt = [top_pt[n + 1] - y for n, y in top_pt.items() if n + 1 in top_pt]
    assert np.median(gaps_pt) / 72 * 25.4 == pytest.approx(40, abs=0.05)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["-o", "map.jpg"], ".png"),
        (["-o", "map.png", "--style", "elevatoin"], "Did you mean elevation"),
        (["-o", "map.png", "--paper", "a4"], "Write a .pdf"),
        (["-o", "map.pdf", "--paper", "a0"], "a4 or letter"),
        (["-o", "map.pdf", "--hex-mm", "nan"], "out of range"),
        (["-o", "map.png", "--hex-mm", "300"], "too large"),
        (["-o", "folder.png"], "is a folder"),
        (["-o", "atlas.png"], "is an atlas"),
        (["-o", "atlas.png/map.png"], "cannot be written"),
        (["-o", "map.png", "--revealed"], "No hex is revealed"),
        (["-o", "map.png", "--revealed-list", "9999"], "no hex 9999"),
        (["-o", "map.png", "--revealed-list", "seen.txt"], "no such file"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(cli, crete, tmp_path, flags, said):
    (tmp_path / "folder.png").mkdir()
    shutil.copy(crete, "atlas.png")
    status, _, err = cli("render", crete, *flags)
    assert status == 2 and said in err and err.count("\n") == 1
    assert {path.name for path in tmp_path.iterdir()} == {"folder.png", "atlas.png"}
    assert (tmp_path / "atlas.png").read_bytes() == crete.read_bytes()
