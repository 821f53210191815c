// Applying what `live_map.py` sends. What has not changed stays the same object, and keeps its paths.
/** @import {MapData} from "./map/types.js" */

/** @param {MapData} data @param {any} change */
export function applyChange(data, change) {
  for (const [name, rows] of Object.entries(change.shapes)) {
    data.shapes[name] = rows.map((shape) => (typeof shape === "number" ? data.shapes[name][shape] : shape));
  }
  const inOrder = (old, fresh) => Object.fromEntries(change.order.map((name) => [name, fresh[name] ?? old[name]]));
  data.title = change.title;
  data.layers = inOrder(data.layers, change.layers);
  data.lettering = { hexes: data.lettering.hexes, ...inOrder(data.lettering, change.lettering) };
  Object.assign(data.styles, change.styles);
  Object.assign(data.scenery, change.scenery);
  data.mends.push(...change.mends);
  data.glyphs.push(...change.glyphs);
}
