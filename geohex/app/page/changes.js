// Applying what `live_map.py` sends. What has not changed stays the same object, and keeps its paths.
/** @import {MapData} from "./map/types.js" */

/** @param {MapData} data @param {any} change */
export function applyChange(data, change) {
  for (const [name, rows] of Object.entries(change.shapes)) {
    data.shapes[name] = rows.map((shape) => (typeof shape === "number" ? data.shapes[name][shape] : shape));
  }
  data.title = change.title;
  for (const name of Object.keys(data.layers).filter((old) => !change.order.includes(old))) delete data.lettering[name];
  Object.assign(data.lettering, change.lettering);
  data.layers = Object.fromEntries(change.order.map((name) => [name, change.layers[name] ?? data.layers[name]]));
  Object.assign(data.styles, change.styles);
  Object.assign(data.legends, change.legends);
  Object.assign(data.scenery, change.scenery);
  data.mends.push(...change.mends);
  data.glyphs.push(...change.glyphs);
}
