// Pointing at the map.
/** @import {Table} from "./table.js" */

/** @typedef {[label: string, right: number, down: number]} Spot A point, from the middle of its hex. It stays the same when the map grows. */

/** @param {Table} table @param {number} hex @param {number[]} at @returns {Spot} */
export function spotOf(table, hex, [x, y]) {
  const [east, south] = table.reader.data.hexes.centres[hex];
  return [table.labelOf(hex), x - east, y - south];
}

/** Take just the next click on the map, unless Escape comes first. @param {Table} table @param {string} words @param {(spot: Spot) => Promise<unknown>} then */
export function nextClick(table, words, then) {
  const { reader } = table;
  // An earlier wait, if there is one, ends with this.
  const before = reader.tool?.["isOnce"] ? reader.tool["before"] : reader.tool;
  const tool = (hex, at) => {
    if (hex < 0) return;
    end();
    table.telling(then(spotOf(table, hex, at)));
  };
  const onKey = ({ key }) => key === "Escape" && end() && reader.tell("Cancelled.");
  function end() {
    removeEventListener("keydown", onKey);
    const wasWaiting = reader.tool === tool;
    if (wasWaiting) reader.tool = before;
    return wasWaiting;
  }
  reader.tool = Object.assign(tool, { isOnce: true, before });
  reader.tell(`${words} Escape cancels.`);
  addEventListener("keydown", onKey);
}
