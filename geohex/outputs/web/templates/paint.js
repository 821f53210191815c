// Drawing the map on a canvas. A view puts the point (x, y), in hexes, at
// (view.x + x * view.scale, view.y + y * view.scale), in CSS pixels.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const theme = data.theme;
const PX_PER_MM = 4;
const PATCH_HEXES = 8;
const hiddenParts = new Set();
const relief = new Image();
let style = data.style;
let chosen = -1;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const growthAt = (hexMm, [power, low, high]) => clamp((hexMm / theme.usualHexMm) ** power, low, high);

function* pointsOf(run) {
  for (let i = 0, x = 0, y = 0; i < run.length; i += 2) {
    yield [(x += run[i]) / data.steps, (y += run[i + 1]) / data.steps];
  }
}

function newPatch() {
  return { path: new Path2D(), rows: [], box: [Infinity, Infinity, -Infinity, -Infinity] };
}

function addShape(patch, shape) {
  const { path, box } = patch;
  for (const run of shape) {
    let step = "moveTo";
    for (const [x, y] of pointsOf(run)) {
      path[step](x, y);
      step = "lineTo";
      box[0] = Math.min(box[0], x);
      box[1] = Math.min(box[1], y);
      box[2] = Math.max(box[2], x);
      box[3] = Math.max(box[3], y);
    }
  }
  return patch;
}

const outline = addShape(newPatch(), data.outline.flat()).path;
const hexPath = (row) => addShape(newPatch(), data.shapes.hexes[row]).path;

// An entry's rows are grouped by neighbourhood, so that what is off the screen costs nothing.
function patchesOf(layer, entry) {
  if (!entry.patches) {
    const patches = new Map();
    for (const row of entry.rows) {
      const shape = data.shapes[layer][row];
      const place = shape[0].slice(0, 2).map((n) => Math.floor(n / data.steps / PATCH_HEXES)).join();
      if (!patches.has(place)) patches.set(place, newPatch());
      addShape(patches.get(place), shape).rows.push(row);
    }
    entry.patches = [...patches.values()];
  }
  return entry.patches;
}

const scenery = data.scenery;
for (const part of [...scenery.ground, ...scenery.borders]) {
  if (part.runs) part.path = addShape(newPatch(), part.runs).path;
  else part.picture = Object.assign(new Image(), { src: part.url });
}
if (data.relief) relief.src = data.relief.url;
const pictures = [relief, ...scenery.ground.map((part) => part.picture)].filter((picture) => picture?.src);
const picturesLoaded = Promise.allSettled(pictures.map((picture) => picture.decode()));

const sprites = new Map();
function sprite(glyph, pixels) {
  const size = clamp(Math.ceil(pixels), 2, 700);
  const name = `${glyph} ${size}`;
  if (!sprites.has(name)) {
    if (sprites.size > 900) sprites.clear();
    const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
    const pen = canvas.getContext("2d");
    pen.setTransform(size / 100, 0, 0, size / 100, size / 2, size / 2);
    pen.lineCap = pen.lineJoin = "round";
    for (const [steps, fill, line, width] of data.glyphs[glyph]) {
      const path = new Path2D(steps);
      Object.assign(pen, { fillStyle: fill, strokeStyle: line, lineWidth: width });
      if (fill) pen.fill(path);
      if (line) pen.stroke(path);
    }
    sprites.set(name, canvas);
  }
  return sprites.get(name);
}

function stroke(pen, path, how, mm, growth) {
  pen.strokeStyle = how.colour;
  pen.globalAlpha = how.opacity;
  pen.lineWidth = how.width_mm * growth * mm;
  pen.lineCap = how.dash_mm || how.opacity < 1 ? "butt" : "round";
  pen.setLineDash((how.dash_mm || []).map((length) => length * mm));
  pen.stroke(path);
  pen.setLineDash([]);
  pen.globalAlpha = 1;
}

function paintMap(canvas, view, width, height, ratio, lettered) {
  const [across, down] = [width, height].map((px) => Math.max(Math.round(px * ratio), 1));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const pen = canvas.getContext("2d", { alpha: false });
  const dots = view.scale * ratio;
  const hexMm = view.scale / PX_PER_MM;
  const mm = 1 / hexMm;
  const growth = growthAt(hexMm, theme.growth);
  const [left, top] = [-view.x / view.scale - 1, -view.y / view.scale - 1];
  const [right, bottom] = [left + width / view.scale + 2, top + height / view.scale + 2];
  const inView = ({ box }) => box[2] > left && box[0] < right && box[3] > top && box[1] < bottom;
  const marks = [];

  function stamp(glyph, x, y, size, opacity) {
    if (x < left || x > right || y < top || y > bottom) return;
    // On whole pixels a sprite is copied, which is sharper and quicker than stretching it.
    const picture = sprite(glyph, size * dots);
    const width = Math.max(picture.width / dots, size);
    const snap = (at, start) => (Math.round((at - width / 2) * dots + start * ratio) - start * ratio) / dots;
    pen.globalAlpha = opacity;
    pen.drawImage(picture, snap(x, view.x), snap(y, view.y), width, width);
    pen.globalAlpha = 1;
  }

  const painters = {
    fill(paint, patch) {
      pen.fillStyle = pen.strokeStyle = paint.colour;
      Object.assign(pen, { lineWidth: 0.9 / dots, lineCap: "round" });
      pen.fill(patch.path, "evenodd");
      pen.stroke(patch.path);
    },
    pen: (paint, patch) => stroke(pen, patch.path, paint, mm, growth),
    mark(paint, patch, layer) {
      const size = paint.size_mm * growth * mm;
      for (const row of patch.rows) {
        const [x, y] = data.shapes[layer][row][0].map((n) => n / data.steps);
        stamp(paint.glyph, x, y, size, 1);
        if (paint.size_mm > 2.5) marks.push([x, y, size * 0.4]);
      }
    },
  };

  function paintScenery(parts) {
    for (const part of parts) {
      if (part.picture) {
        const [x0, y0, x1, y1] = part.box;
        pen.drawImage(part.picture, x0, y0, x1 - x0, y1 - y0);
      } else if (part.pen) {
        stroke(pen, part.path, part.pen, mm, growth);
      } else {
        Object.assign(pen, { fillStyle: part.fill, globalAlpha: part.opacity });
        pen.fill(part.path, "evenodd");
        pen.globalAlpha = 1;
      }
    }
  }

  // Each symbol is five numbers: x, y and size in hundredths of a hex, its glyph, and if it is tall.
  function paintSymbols(all) {
    const shrink = Math.min(1, (hexMm / theme.usualHexMm / 2) ** (theme.symbolGrowth - 1)) / 100;
    for (let i = 0; i < all.length; i += 5) {
      if (hexMm >= (all[i + 4] ? 3 : 6)) stamp(all[i + 3], all[i] / 100, all[i + 1] / 100, all[i + 2] * shrink, 1);
    }
  }

  function paintLayer(layer, entries, kinds) {
    for (let level = 0; entries.some((entry) => entry.paints[level]); level++) {
      for (const entry of entries) {
        const paint = entry.paints[level];
        if (!paint || entry.fromMm > hexMm || !kinds.includes(paint.kind)) continue;
        for (const patch of patchesOf(layer, entry).filter(inView)) painters[paint.kind](paint, patch, layer);
      }
    }
  }

  pen.resetTransform();
  pen.fillStyle = theme.paper;
  pen.fillRect(0, 0, across, down);
  pen.setTransform(dots, 0, 0, dots, view.x * ratio, view.y * ratio);
  pen.lineJoin = "round";
  const ground = data.styles[style];
  const isPictorial = theme.pictorial.includes(style);
  const [x0, y0, x1, y1] = scenery.frame;
  pen.save();
  pen.beginPath();
  pen.rect(x0, y0, x1 - x0, y1 - y0);
  pen.clip();
  paintScenery(scenery.ground);
  pen.restore();
  // The scenery has the terrain's colours already, but for its lakes.
  const isWanted = ({ paints }) => !isPictorial || paints[0].colour === theme.lake;
  for (const layer in ground) paintLayer(layer, ground[layer].filter(isWanted), ["fill"]);
  if (relief.naturalWidth && !hiddenParts.has("relief")) {
    const [x0, y0, x1, y1] = data.relief.box;
    pen.save();
    pen.clip(outline, "evenodd");
    pen.drawImage(relief, x0, y0, x1 - x0, y1 - y0);
    pen.restore();
  }
  if (style !== theme.withoutBorders && !hiddenParts.has("frontiers")) paintScenery(scenery.borders);
  if (!hiddenParts.has("grid")) paintLayer("hexes", ground.hexes, ["pen"]);
  if (isPictorial && !hiddenParts.has("emblems")) paintSymbols(scenery.symbols);
  stroke(pen, outline, theme.edge, mm, growth);
  for (const layer in data.layers) {
    if (!hiddenParts.has(layer)) paintLayer(layer, data.layers[layer].entries, ["fill", "pen", "mark"]);
  }
  for (const [, x, y, size] of hiddenParts.has("settlements") ? [] : scenery.farTowns.spots) {
    stamp(scenery.farTowns.glyph, x, y, size * growth * mm, 1);
  }
  if (!lettered) return;
  if (chosen >= 0) {
    stroke(pen, hexPath(chosen), { colour: theme.paper, width_mm: 1.6, opacity: 1 }, mm, 1);
    stroke(pen, hexPath(chosen), { colour: theme.chosen, width_mm: 0.8, opacity: 1 }, mm, 1);
  }
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  letter(pen, view, width, height, marks);
}

