"""The toolbar button that shows the key of each hex that is clicked."""

from __future__ import annotations

import json
from html import escape
from typing import Any

import processing
from qgis.core import QgsPointXY, QgsProcessingException, QgsReferencedPointXY
from qgis.gui import QgsMapToolEmitPoint
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QIcon
from qgis.PyQt.QtWidgets import (
    QAction,
    QComboBox,
    QDockWidget,
    QTextEdit,
    QVBoxLayout,
    QWidget,
)

from .play import SEASONS


def _key_html(facts: dict[str, Any]) -> str:
    """Lay out what `geohex show --json` gives. An indented line is an aside."""
    parts = [f"<h3>Hex {escape(facts['label'])}</h3>"]
    for heading, lines in facts["key"].items():
        shown = (f"<small>{escape(x)}</small>" if x.startswith(" ") else escape(x) for x in lines)
        mark = "*" if heading in facts["ours"] else ""
        parts.append(f"<p style='margin: 10px 0 0'><b>{escape(heading)}{mark}</b></p>")
        parts += [f"<p style='margin: 3px 0 0'>{line}</p>" for line in shown]
    if facts["ours"]:
        parts.append(
            "<p><small>* Invented by geohex, as are the brackets and most secrets.</small></p>"
        )
    return "".join(parts)


class KeyOnClick:
    """A map tool, its button, and the panel in which the key appears."""

    def __init__(self, iface: Any, icon: QIcon) -> None:
        self._iface, window = iface, iface.mainWindow()
        self._season, self._text, body = QComboBox(), QTextEdit(), QWidget()
        self._season.addItems([season.capitalize() for season in SEASONS])
        self._text.setReadOnly(True)
        self._text.setPlaceholderText("Choose Hex key on the toolbar, and click a hex.")
        column = QVBoxLayout(body)
        column.addWidget(self._season)
        column.addWidget(self._text)
        self._panel = QDockWidget("Hex key", window)
        self._panel.setObjectName("geohex_key")
        self._panel.setWidget(body)
        iface.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self._panel)
        self._panel.hide()

        self._button = QAction(icon, "Hex key", window)
        self._button.setCheckable(True)
        self._tool = QgsMapToolEmitPoint(iface.mapCanvas())
        self._tool.setAction(self._button)
        self._tool.canvasClicked.connect(self._tell)
        self._button.triggered.connect(lambda: iface.mapCanvas().setMapTool(self._tool))
        iface.addToolBarIcon(self._button)

    def remove(self) -> None:
        """Take the tool, the button and the panel away."""
        self._iface.mapCanvas().unsetMapTool(self._tool)
        self._iface.removeToolBarIcon(self._button)
        self._iface.removeDockWidget(self._panel)
        self._panel.deleteLater()

    def _tell(self, point: QgsPointXY, _button: object) -> None:
        crs = self._iface.mapCanvas().mapSettings().destinationCrs()
        asked = {
            "HEX_POINT": QgsReferencedPointXY(point, crs),
            "SEASON": self._season.currentIndex(),
            "JSON": True,
        }
        try:
            said = processing.run("geohex:show", asked)["REPORT"]
            # A library's warning may come before the JSON.
            self._text.setHtml(_key_html(json.loads(said[said.index("{\n") :])))
        except QgsProcessingException as error:
            self._text.setPlainText(str(error))
        self._panel.show()
