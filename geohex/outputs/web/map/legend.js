// The menu of styles and layers, with the legend of what is switched on.
/** @import {Entry} from "./types.js" */
/** @import {MapView} from "./view.js" */
/** @import {Picture} from "./picture.js" */
import { element, penOf } from "./dom.js";
import { stroke } from "./paint.js";
import { PX_PER_MM } from "./picture.js";

const PARTS = { names: "Names", numbers: "Hex numbers", grid: "Grid", emblems: "Symbols", relief: "Relief" };

/** @param {Picture} picture @param {Entry} entry @param {number} pxPerMm Of marks. */
function sample(picture, { paints }, pxPerMm) {
  const canvas = element("canvas", { width: 60, height: 60 });
  const pen = penOf(canvas);
  const path = new Path2D(paints[0].kind === "fill" ? "M4 30 17 8H43L56 30 43 52H17Z" : "M4 34Q17 18 30 30T56 26");
  for (const paint of paints) {
    if (paint.kind === "fill") {
      pen.fillStyle = paint.colour;
      pen.fill(path);
    } else if (paint.kind === "pen") {
      stroke(pen, path, paint, 2 * PX_PER_MM);
    } else {
      const size = paint.size_mm ? paint.size_mm * pxPerMm : 76;
      pen.drawImage(picture.sprite(paint.glyph, size), 30 - size / 2, 30 - size / 2, size, size);
    }
  }
  return canvas;
}

/** @param {MapView} map */
export function legend({ picture, look: { style, hidden } }) {
  const { styles, layers, legends } = picture.data;
  const entryOf = ([layer, label]) => (styles[style][layer] ?? layers[layer].entries).filter((entry) => entry.label === label);
  return legends[style].flatMap(([title, rows]) => {
    const entries = rows.filter(([layer]) => !hidden.has(layer)).flatMap(entryOf);
    // One scale for the marks under a heading, so that a greater one looks greater.
    const pxPerMm = Math.min(11, ...entries.flatMap(({ paints }) => paints.map(({ size_mm }) => 60 / (size_mm || 1))));
    const lines = entries.map((entry) => element("div", {}, sample(picture, entry, pxPerMm), entry.label));
    return lines.length ? [element("h3", {}, title), ...lines] : [];
  });
}

/** Return controls that show a map's look and change it. @param {MapView} map @param {() => void} changed */
export function controls({ picture: { data }, look }, changed) {
  const styles = Object.keys(data.styles).map((name) => new Option(name, name));
  const select = element("select", { id: "style", autocomplete: "off", value: look.style }, ...styles);
  select.onchange = () => {
    look.style = select.value;
    changed();
  };
  const parts = [...Object.entries(data.layers).map(([name, { title }]) => [name, title]).reverse(), ...Object.entries(PARTS)];
  const switches = parts.map(([name, title]) => {
    const box = element("input", { type: "checkbox", autocomplete: "off", checked: !look.hidden.has(name) });
    box.onchange = () => {
      look.hidden[box.checked ? "delete" : "add"](name);
      changed();
    };
    return element("label", {}, box, title);
  });
  return [element("label", {}, "Style ", select), element("div", { id: "switches" }, ...switches)];
}
