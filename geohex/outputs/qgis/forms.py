"""What QGIS shows of a row: the names of its fields, its form and its tip on hovering."""

from collections.abc import Sequence
from functools import cache

from geohex.model.layer_types import Column, Layer
from geohex.model.schema import LAYERS
from geohex.outputs.qgis.markup import Element, leaf, option, tag

_NULL_CHOICE = "{2839923C-8B7D-419E-B84B-CA2FE9B80EC7}"
"""The value that QGIS's drop-down lists save as NULL."""
_NAMING_COLUMNS = ("label", "name", "note", "hex_id")
_CHOICE_LABELS = {"authority": "Hamlet (authority centre)"}


def _widget(name: str, column: Column) -> tuple[str, dict[str, object]]:
    if column.choices:
        choices = [
            {_CHOICE_LABELS.get(value, value.replace("_", " ").capitalize()): value}
            for value in column.choices
        ]
        return "ValueMap", {"map": [{"(as the rules decide)": _NULL_CHOICE}, *choices]}
    if column.kind == "bool":
        return "CheckBox", {}
    return "TextEdit", {"IsMultiline": name == "note"}


def _field(name: str, kind: str, config: dict[str, object]) -> Element:
    return tag("field", tag("editWidget", tag("config", option(config)), type=kind), name=name)


def relation_id(name: str) -> str:
    """Return the id of the join from a layer's `hex_id` to the hexes."""
    return f"geohex_layer_{name}_in_hex"


def _tabs(layer: Layer, added: Sequence[str], listed: Sequence[str]) -> Element:
    """Return a form with the layer's own tabs, one of `added` columns and one for each `listed` layer."""
    columns = layer.columns_by_tab()
    columns.setdefault("Yours", []).extend(added)
    tabs = {
        title: [tag("attributeEditorField", name=name, showLabel=1) for name in names]
        for title, names in columns.items()
    }
    for name in listed:
        join = {"name": relation_id(name), "relation": relation_id(name), "showLabel": 0}
        widget = tag("attributeEditorRelation", relationWidgetTypeId="relation_editor", **join)
        tabs[LAYERS[name].title] = [widget]
    containers = (
        tag("attributeEditorContainer", *items, name=title, groupBox=0, columnCount=1, showLabel=1)
        for title, items in tabs.items()
        if items
    )
    return leaf("editorlayout", "tablayout") + tag("attributeEditorForm", *containers)


def _plain(column: str) -> str:
    """Return an expression for a column's text that HTML will not take for markup."""
    return f"replace(\"{column}\", array('&', '<', '>'), array('&amp;', '&lt;', '&gt;'))"


def _words(column: str) -> str:
    return f"replace({_plain(column)}, array('_', ','), array(' ', ', '))"


def _tip(heading: str, *lines: str) -> str:
    # || gives NULL if any part is NULL, and concat leaves NULLs out.
    body = ", ".join(f"'<br>' || {line}" for line in lines)
    return f"[% concat('<b>' || {heading} || '</b>', {body}) %]"


_TIPS = {
    "hexes": _tip(
        f"'Hex ' || {_plain('label')}",
        f"coalesce({_words('vegetation')}, {_plain('surface')}) || ', ' || "
        "format_number(elev_ft, 0) || ' ft'",
        _words("topography"),
        f"concat({_plain('river_name')} || ': ', if(is_wadi, 'wadi, ', '') || "
        f"{_plain('river_class')} || if(river_points > 2, ' river', '')) || ' (' || "
        "river_points || ' pt)' || if(rapids != 'none', ', ' || "
        "if(rapids = 'rapids', 'rapids', 'impassable falls'), '')",
        _words("water_features"),
        f"{_plain('shore')} || ' shore: ' || {_plain('coast_access')} || ' access' || "
        f"coalesce(', harbour ' || {_plain('harbour')}, '')",
        "if(has_road, concat('road', if(is_crossroads, ', crossroads', ''), "
        "if(is_bridge, ', bridge', ''), if(is_pass, ', pass', '')), NULL)",
        "CASE WHEN habitation IN ('city', 'town', 'village') "
        f"THEN concat(habitation, ' of ' || {_plain('ctv_name')}) "
        "WHEN ac_count > 0 THEN ac_count || if(ac_count = 1, ' hamlet', ' hamlets') "
        f"WHEN habitation = 'scattered' THEN 'scattered folk' ELSE {_plain('habitation')} END",
    ),
    "settlements": _tip(
        _plain("name"),
        f"if(kind = 'authority', 'hamlet', {_plain('kind')})",
        "format_number(population, 0) || ' people'",
        _words("structure"),
    ),
    "rivers": _tip(
        f"coalesce({_plain('name')}, if(is_wadi, 'Wadi', 'Watercourse'))",
        "width_yd || ' yd wide, ' || depth_ft || ' ft deep'",
        f"'largest craft: ' || {_words('navigation')}",
    ),
    "my_hexes": _tip("'Note'", _plain("note")),
}


@cache
def _names_and_widgets(name: str) -> Element:
    columns, is_users = LAYERS[name].columns, LAYERS[name].owner != "build"
    parts = [tag("aliases", *(tag("alias", field=x, name=columns[x].heading) for x in columns))]
    if name in _TIPS:
        parts.append(leaf("mapTip", _TIPS[name]))
    if is_users:
        fields = (_field(x, *_widget(x, column)) for x, column in columns.items())
        parts.append(tag("fieldConfiguration", _field("fid", "Hidden", {}), *fields))
    elif "hex_id" in columns:  # In a joined layer, QGIS would show the hex's number in its place.
        parts.append(tag("fieldConfiguration", _field("hex_id", "TextEdit", {})))
    if is_users and "note" in columns:  # Or a box of several lines opens with the word NULL in it.
        parts.append(tag("defaults", tag("default", field="note", expression="''")))
    if naming := [f'"{column}"' for column in _NAMING_COLUMNS if column in columns]:
        # A bridge or a lair has no name.
        choices = [naming[0], '"kind"'] if "kind" in columns else naming[:1]
        parts.append(leaf("previewExpression", f"coalesce({', '.join(choices)})"))
    return "".join(parts)


def row_display(name: str, added: Sequence[str], listed: Sequence[str] = ()) -> Element:
    """Return all that a layer's styles share. A hex's form has `added` columns and `listed` layers."""
    return _names_and_widgets(name) + (
        _tabs(LAYERS[name], added, listed) if name == "hexes" else ""
    )
