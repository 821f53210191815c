"""The public interface, as an editor and `help()` see it."""

import doctest
import inspect
from importlib import import_module
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints, is_typeddict

import jedi
import pytest
from atlases import built

import geohex
from geohex.model.options import BuildOptions
from geohex.model.schema import LAYERS

PACKAGE = Path(geohex.__file__).parent
WITH_EXAMPLES = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
    for path in sorted(PACKAGE.rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]


@pytest.fixture
def malta(tmp_path):
    built("Malta", hex_miles=3).write(tmp_path / "malta.gpkg")
    return geohex.open(tmp_path / "malta.gpkg")


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_examples_in_docstrings_run(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, tried = doctest.testmod(import_module(module))
    assert tried and not failed


def test_build_shows_every_option():
    shown = set(inspect.signature(geohex.build).parameters) - {"over", "progress"}
    assert shown == {*BuildOptions.model_fields, "jobs", "scheduler"}
    assert set(geohex.__all__) <= set(dir(geohex))
    assert "hex_miles: The width of a flat hex" in geohex.build.__doc__


def test_an_editor_completes_every_argument_of_build():
    script = jedi.Script("import geohex\ngeohex.build(", project=jedi.Project(PACKAGE.parent))
    offered = {parameter.name for parameter in script.get_signatures()[0].params}
    assert offered == set(inspect.signature(geohex.build).parameters)
    assert offered == set(import_module(geohex.build.__module__)._Arguments.model_fields)


def test_a_misspelt_option_is_answered_with_the_right_one():
    with pytest.raises(geohex.GeohexError, match="Did you mean hex_miles"):
        geohex.build("Malta", hex_mile=3)


def assert_is(value, kind):
    if is_typeddict(kind):
        hints = get_type_hints(kind)
        assert type(value) is dict and hints.keys() <= value.keys()
        assert value.keys() - hints.keys() <= LAYERS["hexes"].columns.keys()
        for name, hint in hints.items():
            assert_is(value[name], hint)
    elif get_origin(kind) is UnionType:
        if value is not None or type(None) not in get_args(kind):
            assert_is(value, get_args(kind)[0])
    elif get_origin(kind) in (list, dict):
        assert type(value) is get_origin(kind)
        for item in value.values() if isinstance(value, dict) else value:
            assert_is(item, get_args(kind)[-1])
    elif kind is not Any:
        assert isinstance(value, int | float if kind is float else kind), (value, kind)


def test_play_returns_what_its_types_say(malta):
    sicily = built("Sicily")
    for function, *arguments in (
        (geohex.show, sicily, "Catania"),
        (geohex.navigate, sicily, "Catania"),
        (geohex.route, sicily, "Palermo", "Catania"),
        (geohex.economy, sicily, "Palermo"),
        (geohex.mark, malta, "Valletta"),
    ):
        options = {"pin": True} if function is geohex.mark else {}
        kind = get_type_hints(function)["return"]
        assert is_typeddict(kind)
        assert_is(function(*arguments, **options), kind)


def test_an_open_atlas_follows_its_my_layers(malta):
    assert malta.my_hexes.empty and "my_routes" not in malta.layers
    geohex.mark(malta, "Valletta", note="One")
    geohex.mark(geohex.open(malta.path), "Valletta", note="Two")
    assert malta.my_hexes.note.tolist() == ["One\nTwo"]
    assert geohex.show(malta, "Valletta")["key"]["Notes"] == ["One", "Two"]
    geohex.route(malta, "Valletta", "35.88,14.40", save=True)
    assert len(malta.my_routes) and "my_routes" in list(malta.layers)


def test_a_change_made_in_python_stays_while_the_stored_layer_does(malta):
    geohex.mark(malta, "Valletta", note="One")
    malta.my_hexes["note"] = "Mine"
    geohex.route(malta, "Valletta", "35.88,14.40", save=True)
    assert malta.my_hexes.note.tolist() == ["Mine"]


def test_every_function_takes_an_atlas_or_a_path(malta):
    for function in set(geohex.__all__) - {"Atlas", "GeohexError", "build", "invent"}:
        first, *others = inspect.signature(getattr(geohex, function)).parameters
        assert first == "atlas", function
        with pytest.raises(geohex.GeohexError, match="atlas or the path of one, not a int"):
            getattr(geohex, function)(5, *["Valletta"] * (others[:1] == ["where"]))
    assert geohex.show(str(malta.path), "Valletta") == geohex.show(malta, "Valletta")


def test_an_open_atlas_is_never_stale(malta):
    names = set(malta.settlements.name)
    geohex.edit_place(malta.path, "Humilissima", at="Valletta", kind="inn")
    assert "Humilissima" in set(malta.settlements.name) - names
    assert "Humilissima" in geohex.show(malta, "Humilissima")["took"]
    geohex.undo(malta)
    assert set(malta.settlements.name) == names
    geohex.edit_title(malta, "The Rock")
    assert malta.record.title == "The Rock"


def test_a_built_atlas_is_edited_in_the_file_that_it_was_written_to(tmp_path):
    atlas = geohex.build("Malta")
    with pytest.raises(geohex.GeohexError, match="Write it first"):
        geohex.mark(atlas, "Valletta", pin=True)
    atlas.write(tmp_path / "a.gpkg")
    geohex.mark(atlas, "Valletta", note="One")
    assert atlas.my_hexes.note.tolist() == ["One"]


def test_an_edit_does_not_pass_over_changes_made_in_python(malta):
    malta.hexes["tithe"] = 9
    with pytest.raises(geohex.GeohexError, match="Write it first"):
        geohex.edit_title(malta, "The Rock")
    malta.write(malta.path)
    geohex.edit_place(malta, "Humilissima", at="Valletta", kind="inn")
    assert set(malta.hexes.tithe) == {9}
