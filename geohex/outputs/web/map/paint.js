// Drawing the map on a canvas.
/** @import {Entry, Paint, Pen, Stroke, View} from "./types.js" */
/** @import {Patch, Picture} from "./picture.js" */
import { penOf } from "./dom.js";
import { growthAt, PX_PER_MM } from "./picture.js";

/** @typedef {{style: string, hidden: Set<string>}} Look The style of the hexes, and the parts that are switched off. */

/** @param {CanvasRenderingContext2D} pen @param {Path2D} path @param {Pen} how @param {number} mm One millimetre, in the pen's units. */
export function stroke(pen, path, how, mm, growth = 1) {
  pen.strokeStyle = how.colour;
  pen.globalAlpha = how.opacity;
  pen.lineWidth = how.width_mm * growth * mm;
  pen.lineCap = how.dash_mm || how.opacity < 1 ? "butt" : "round";
  pen.setLineDash((how.dash_mm || []).map((length) => length * mm));
  pen.stroke(path);
  pen.setLineDash([]);
  pen.globalAlpha = 1;
}

/** A cleared canvas, with a pen that draws in hexes. */
export class Sheet {
  /** The places of the larger marks, as x, y and radius, for names to keep clear of. @type {number[][]} */
  marks = [];

  /** @param {HTMLCanvasElement} canvas @param {Picture} picture @param {View} view @param {number[]} size In CSS pixels. @param {number} ratio */
  constructor(canvas, picture, view, [width, height], ratio) {
    const [across, down] = [width, height].map((px) => Math.max(Math.round(px * ratio), 1));
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
    const { theme } = picture.data;
    this.picture = picture;
    this.view = { ...view };
    this.width = width;
    this.height = height;
    this.ratio = ratio;
    this.dots = view.scale * ratio;
    this.hexMm = view.scale / PX_PER_MM;
    this.mm = 1 / this.hexMm;
    this.growth = growthAt(this.hexMm, theme.usualHexMm, theme.growth);
    const [left, top] = [-view.x / view.scale - 1, -view.y / view.scale - 1];
    this.box = [left, top, left + width / view.scale + 2, top + height / view.scale + 2];
    this.pen = penOf(canvas);
    this.pen.resetTransform();
    this.pen.clearRect(0, 0, across, down);
    this.pen.setTransform(this.dots, 0, 0, this.dots, view.x * ratio, view.y * ratio);
    this.pen.lineJoin = "round";
  }

  /** @param {Path2D} path @param {string} colour @param {number} opacity */
  fill(path, colour, opacity) {
    Object.assign(this.pen, { fillStyle: colour, globalAlpha: opacity });
    this.pen.fill(path, "evenodd");
    this.pen.globalAlpha = 1;
  }

  /** Draw a line that stands out from the map. @param {Path2D} path @param {string} colour */
  highlight(path, colour, width_mm = 0.8) {
    stroke(this.pen, path, { colour: this.picture.data.theme.paper, width_mm: width_mm + 0.8, opacity: 1 }, this.mm);
    stroke(this.pen, path, { colour, width_mm, opacity: 1 }, this.mm);
  }

  /** @param {number} glyph @param {number} x @param {number} y @param {number} size */
  stamp(glyph, x, y, size) {
    const { box, dots, ratio, view } = this;
    if (x < box[0] || y < box[1] || x > box[2] || y > box[3]) return;
    // On whole pixels a sprite is copied, which is sharper and quicker than stretching it.
    const sprite = this.picture.sprite(glyph, size * dots);
    const width = Math.max(sprite.width / dots, size);
    const snap = (at, start) => (Math.round((at - width / 2) * dots + start * ratio) - start * ratio) / dots;
    this.pen.drawImage(sprite, snap(x, view.x), snap(y, view.y), width, width);
  }

  /** @param {Paint} paint @param {Patch} patch @param {string} layer */
  #paint(paint, { path, rows, share }, layer) {
    const { pen, mm, growth } = this;
    const { shapes, steps } = this.picture.data;
    if (paint.kind === "pen") {
      stroke(pen, path, paint, mm, growth * share);
    } else if (paint.kind === "fill") {
      this.fill(path, paint.colour, 1);
      Object.assign(pen, { strokeStyle: paint.colour, lineWidth: 0.9 / this.dots, lineCap: "round" });
      pen.stroke(path);
    } else {
      const size = paint.size_mm * growth * mm;
      for (const row of rows) {
        const [x, y] = shapes[layer][row][0];
        this.stamp(paint.glyph, x / steps, y / steps, size);
        if (paint.size_mm > 2.5) this.marks.push([x / steps, y / steps, size * 0.4]);
      }
    }
  }

  /** @param {string} layer @param {Entry[]} entries */
  layer(layer, entries, kinds = ["fill", "pen", "mark"]) {
    const [left, top, right, bottom] = this.box;
    const inView = ({ box }) => box[2] > left && box[0] < right && box[3] > top && box[1] < bottom;
    for (let level = 0; entries.some((entry) => entry.paints[level]); level++) {
      for (const entry of entries) {
        const paint = entry.paints[level];
        if (!paint || entry.fromMm > this.hexMm || !kinds.includes(paint.kind)) continue;
        for (const patch of this.picture.patchesOf(layer, entry).filter(inView)) this.#paint(paint, patch, layer);
      }
    }
  }

  /** @param {{url?: string, box: number[]}} part */
  image(part) {
    const [left, top, right, bottom] = part.box;
    const image = this.picture.imageOf(part);
    if (image.naturalWidth) this.pen.drawImage(image, left, top, right - left, bottom - top);
  }

  /** @param {Stroke[]} parts */
  strokes(parts) {
    for (const part of parts) {
      if (!part.runs) this.image(part);
      else if (part.pen) stroke(this.pen, this.picture.pathOf(part.runs), part.pen, this.mm, this.growth);
      else this.fill(this.picture.pathOf(part.runs), part.fill, part.opacity);
    }
  }

  /** @param {Path2D} path @param {() => void} draw */
  within(path, draw) {
    this.pen.save();
    this.pen.clip(path, "evenodd");
    draw();
    this.pen.restore();
  }

  symbols() {
    const { hexMm, picture } = this;
    const { theme } = picture.data;
    const shrink = Math.min(1, (hexMm / theme.usualHexMm / 2) ** (theme.symbolGrowth - 1)) / 100;
    for (let i = 0, all = picture.symbols; i < all.length; i += 5) {
      if (hexMm >= (all[i + 4] ? 3 : 6)) this.stamp(all[i + 3], all[i] / 100, all[i + 1] / 100, all[i + 2] * shrink);
    }
  }
}

/** Draw all of the map but its lettering. @param {Sheet} sheet @param {Look} look */
export function paintMap(sheet, { style, hidden }) {
  const { picture, pen, mm, growth } = sheet;
  const { theme, scenery, mends, relief, styles, layers } = picture.data;
  const boxPath = (box) => new Path2D(`M${box[0]} ${box[1]}H${box[2]}V${box[3]}H${box[0]}Z`);
  sheet.fill(boxPath(sheet.box), theme.paper, 1);
  sheet.within(boxPath(scenery.frame), () => sheet.strokes(scenery.ground));
  for (const { rows, corner, ground } of mends) {
    sheet.within(picture.hexes(rows).path, () => {
      pen.translate(corner[0], corner[1]);
      sheet.strokes(ground);
    });
  }
  const isPictorial = theme.pictorial.includes(style);
  // The scenery has the terrain's colours already, but for its lakes.
  const isWanted = ({ paints }) => !isPictorial || paints[0].colour === theme.lake;
  for (const [layer, entries] of Object.entries(styles[style])) sheet.layer(layer, entries.filter(isWanted), ["fill"]);
  if (relief && !hidden.has("relief")) sheet.within(picture.outline, () => sheet.image(relief));
  if (style !== theme.withoutBorders && !hidden.has("frontiers")) sheet.strokes(scenery.borders);
  const grid = () => hidden.has("grid") || sheet.layer("hexes", styles[style].hexes, ["pen"]);
  if (!layers.plans) grid();
  if (isPictorial && !hidden.has("emblems")) sheet.symbols();
  stroke(pen, picture.outline, theme.edge, mm, growth);
  for (const [layer, { entries }] of Object.entries(layers)) {
    if (!hidden.has(layer)) sheet.layer(layer, entries);
    if (layer === "plans") grid(); // Fields and streets would hide it.
  }
}
