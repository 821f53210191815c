// A map's data made ready to draw. Paths are made when first wanted, and kept while their data stands.
/** @import {Entry, MapData, Mend, Shape} from "./types.js" */
import { clamp, element, penOf } from "./dom.js";

export const PX_PER_MM = 4;
const PATCH_HEXES = 8;
const WIDTH_STEPS = 10;
const probe = penOf(element("canvas"));

/** @param {number} hexMm @param {number} usualMm @param {number[]} law A power, and the least and most growth. */
export const growthAt = (hexMm, usualMm, [power, low, high]) => clamp((hexMm / usualMm) ** power, low, high);

/** @typedef {{path: Path2D, rows: number[], box: number[], share: number}} Patch Its lines have a `share` of their pen's width. */
/** @returns {Patch} */
const newPatch = (share = 1) => ({ path: new Path2D(), rows: [], box: [Infinity, Infinity, -Infinity, -Infinity], share });

/** Cut a line into pieces that swell from the share `start` of its width. @param {Shape} shape @returns {[Shape, number][]} */
function swelling(shape, start = 1) {
  if (start === 1) return [[shape, 1]];
  const sides = shape.flatMap((run) => {
    const found = [];
    for (let i = 2, [x, y] = run; i < run.length; x += run[i++], y += run[i++]) found.push([x, y, run[i], run[i + 1]]);
    return found;
  });
  return sides.map((side, i) => [[side], Math.round((start + ((1 - start) * (i + 0.5)) / sides.length) * WIDTH_STEPS) / WIDTH_STEPS]);
}

export class Picture {
  /** @type {WeakMap<object, any>} */
  #made = new WeakMap();
  /** @type {Map<string, HTMLCanvasElement>} */
  #sprites = new Map();

  /** @param {MapData} data */
  constructor(data) {
    this.data = data;
    this.rowOf = new Map(data.hexes.labels.map((label, row) => [label, row]));
  }

  /** @template T @param {object} source @param {() => T} make @returns {T} */
  #once(source, make) {
    if (!this.#made.has(source)) this.#made.set(source, make());
    return this.#made.get(source);
  }

  /** @param {Patch} patch @param {Shape} shape */
  #add(patch, shape) {
    const { path, box } = patch;
    const { steps } = this.data;
    for (const run of shape) {
      for (let i = 0, east = 0, south = 0; i < run.length; i += 2) {
        const x = (east += run[i]) / steps;
        const y = (south += run[i + 1]) / steps;
        if (i) path.lineTo(x, y);
        else path.moveTo(x, y);
        box[0] = Math.min(box[0], x);
        box[1] = Math.min(box[1], y);
        box[2] = Math.max(box[2], x);
        box[3] = Math.max(box[3], y);
      }
    }
    return patch;
  }

  /** @param {Shape} shape */
  pathOf(shape) {
    return this.#once(shape, () => this.#add(newPatch(), shape).path);
  }

  get outline() {
    return this.#once(this.data.outline, () => this.#add(newPatch(), this.data.outline.flat()).path);
  }

  /** @param {number[]} rows */
  hexes(rows) {
    return this.#once(rows, () => rows.reduce((patch, row) => this.#add(patch, this.data.shapes.hexes[row]), newPatch()));
  }

  /** Return the row of the hex at a point, or -1. @param {number} x @param {number} y */
  rowAt(x, y) {
    return this.data.hexes.centres.findIndex(
      ([east, south], row) =>
        Math.abs(east - x) + Math.abs(south - y) < 3 && probe.isPointInPath(this.pathOf(this.data.shapes.hexes[row]), x, y),
    );
  }

  /** Group an entry's rows by neighbourhood, so that what is off the screen costs nothing. @param {string} layer @param {Entry} entry */
  patchesOf(layer, entry) {
    return this.#once(entry, () => {
      /** @type {Map<string, Patch>} */
      const patches = new Map();
      const side = this.data.steps * PATCH_HEXES;
      for (const [i, row] of entry.rows.entries()) {
        const shape = this.data.shapes[layer][row];
        if (!shape.length) continue; // A close-up is cut to its hexagon, which may leave nothing of a subhex.
        const place = Math.floor(shape[0][0] / side) * 1e5 + Math.floor(shape[0][1] / side);
        for (const [piece, share] of swelling(shape, entry.starts?.[i])) {
          const key = `${place} ${share}`;
          const patch = this.#add(patches.get(key) ?? newPatch(share), piece);
          patches.set(key, patch);
          patch.rows.push(row);
        }
      }
      return [...patches.values()];
    });
  }

  /** @param {{url?: string}} part */
  imageOf(part) {
    return this.#once(part, () => element("img", { src: part.url }));
  }

  /** Wait for the pictures of the ground. */
  loaded() {
    const { scenery, mends, relief } = this.data;
    const parts = [relief, ...[scenery, ...mends].flatMap(({ ground }) => ground)];
    const decoding = parts.map((part) => part?.url && this.#once(this.imageOf(part), () => this.imageOf(part).decode()));
    return Promise.allSettled(decoding);
  }

  /** The scenery's symbols, with those of each mend in place of the older ones in its hexes. */
  get symbols() {
    return this.data.mends.reduce(
      (older, mend) => this.#once(mend, () => this.#mended(older, mend)),
      this.data.scenery.symbols,
    );
  }

  /** @param {number[]} older @param {Mend} mend */
  #mended(older, mend) {
    const { path, box } = this.hexes(mend.rows);
    const isWithin = (x, y) => x > box[0] && y > box[1] && x < box[2] && y < box[3] && probe.isPointInPath(path, x, y);
    const kept = [];
    for (const [all, isNew] of /** @type {const} */ ([[older, false], [mend.symbols, true]])) {
      for (let i = 0; i < all.length; i += 5) {
        if (isWithin(all[i] / 100, all[i + 1] / 100) === isNew) kept.push(all[i], all[i + 1], all[i + 2], all[i + 3], all[i + 4]);
      }
    }
    return kept;
  }

  /** @param {number} glyph @param {number} pixels */
  sprite(glyph, pixels) {
    const size = clamp(Math.ceil(pixels), 2, 700);
    const name = `${glyph} ${size}`;
    let canvas = this.#sprites.get(name);
    if (!canvas) {
      if (this.#sprites.size > 900) this.#sprites.clear();
      canvas = element("canvas", { width: size, height: size });
      const pen = penOf(canvas);
      pen.setTransform(size / 100, 0, 0, size / 100, size / 2, size / 2);
      pen.lineCap = pen.lineJoin = "round";
      for (const [steps, fill, line, width] of this.data.glyphs[glyph]) {
        const path = new Path2D(steps);
        Object.assign(pen, { fillStyle: fill, strokeStyle: line, lineWidth: width });
        if (fill) pen.fill(path);
        if (line) pen.stroke(path);
      }
      this.#sprites.set(name, canvas);
    }
    return canvas;
  }
}
