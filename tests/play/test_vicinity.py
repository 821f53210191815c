"""A large atlas answers from the hexes round the question, as it would from all of them."""

import shutil

import pytest

import geohex
from geohex.api import calls
from geohex.errors import GeohexError
from geohex.store.file import AtlasFile


@pytest.fixture(scope="module")
def strip(tmp_path_factory):
    path = tmp_path_factory.mktemp("strip") / "a.gpkg"
    rules = {"qhexes": {"max_square_miles": 0}}
    geohex.build(bbox=(-1, 45.5, 40, 52), year=1300, rules=rules).write(path)
    return path


@pytest.fixture
def both_ways(monkeypatch):
    """Return a question's answers from the whole atlas and from its vicinity, and the share read."""

    def ask(path, question, other_path=None):
        def answer(file):
            try:
                return question(geohex.open(file))
            except GeohexError as error:
                return str(error)

        whole, counts, read = answer(path), [0], AtlasFile._rows

        def counting(self, record, edition, name, query):
            rows = read(self, record, edition, name, query)
            counts.append(len(rows) if name == "hexes" and query.columns is None else 0)
            return rows

        with monkeypatch.context() as patch:
            patch.setattr(calls, "LARGE_HEXES", 0)
            patch.setattr(AtlasFile, "_rows", counting)
            near = answer(other_path or path)
        assert near == whole
        assert max(counts) < 0.6 * len(geohex.open(path).hexes)
        assert max(counts) or isinstance(near, str)
        return near

    return ask


@pytest.mark.parametrize(
    "where",
    ["Paris", "3015", "48.2,16.4", "Wien", "Mt Blanc", "Bohemia", "Lake Geneva", "Pariz", "Madrid"],
)
def test_a_key_is_the_same(strip, both_ways, where):
    both_ways(strip, lambda atlas: geohex.show(atlas, where))


@pytest.mark.parametrize(
    ("start", "end", "by"),
    [("Paris", "Reims", "horse"), ("Mainz", "Cologne", "any"), ("Paris", "London", "foot")],
)
def test_a_route_is_the_same(strip, both_ways, monkeypatch, start, end, by):
    monkeypatch.setattr(calls, "DETOUR_HEXES", 24)
    answer = both_ways(strip, lambda atlas: geohex.route(atlas, start, end, by=by))
    assert isinstance(answer, str) == (end == "London")


def test_a_journey_is_played_on_day_by_day(strip, both_ways, tmp_path):
    one, other = (shutil.copy(strip, tmp_path / name) for name in ("one.gpkg", "other.gpkg"))
    both_ways(one, lambda atlas: geohex.route(atlas, "Paris", "Dijon", play=2), other)
    assert len(both_ways(one, lambda atlas: geohex.route(atlas, play=2), other)["days"]) == 2
    both_ways(one, lambda atlas: geohex.weather(atlas, "Kiev", days=3), other)
