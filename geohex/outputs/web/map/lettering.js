// Names and hex numbers. The greater are placed first, and one that has no room is left out.
/** @import {Look, Sheet} from "./paint.js" */
import { clamp } from "./dom.js";
import { growthAt, PX_PER_MM } from "./picture.js";

const PX_PER_PT = 1.4;
const CELL_PX = 4;
const REPEAT_PX = 380;
const [MARK, NAME, NOTHING] = [1, 2, 3]; // What a cell holds. Spaced capitals count as marks, and nothing stops them.
const SIDES = [[1, 0], [1, -1], [1, 1], [-1, 0], [0, 1], [0, -1], [-1, -1], [-1, 1]];

/** @param {Sheet} sheet @param {Look} look */
export function letter({ picture: { data }, pen, view, width, height, ratio, hexMm, growth, marks }, { hidden }) {
  const { theme, scenery } = data;
  const markPx = growth * PX_PER_MM;
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  const columns = Math.ceil(width / CELL_PX);
  const rows = Math.ceil(height / CELL_PX);
  const taken = new Uint8Array(columns * rows);
  const onScreen = (x, y) => [view.x + x * view.scale, view.y + y * view.scale];
  const isSeen = (x, y) => x > -20 && x < width + 20 && y > -20 && y < height + 20;

  function cellsOf(x, y, halfWidth, halfHeight) {
    const cells = [];
    const [first, last] = [x - halfWidth, x + halfWidth].map((px) => clamp(Math.floor(px / CELL_PX), 0, columns - 1));
    const [top, bottom] = [y - halfHeight, y + halfHeight].map((px) => clamp(Math.floor(px / CELL_PX), 0, rows - 1));
    for (let row = top; row <= bottom; row++) {
      for (let column = first; column <= last; column++) cells.push(row * columns + column);
    }
    return cells;
  }

  function write(how, text, x, y, across, size, angle = 0, stoppedBy = MARK) {
    const [cos, sin] = [Math.cos(angle), Math.abs(Math.sin(angle))];
    const cells = cellsOf(x, y, (across * cos + size * sin) / 2, (across * sin + size * cos) * 0.42);
    if (cells.some((cell) => taken[cell] >= stoppedBy)) return false;
    for (const cell of cells) taken[cell] = stoppedBy === NOTHING ? MARK : NAME;
    pen.save();
    pen.translate(x, y);
    pen.rotate(angle);
    if (how.halo) pen.strokeText(text, 0, 0);
    pen.fillText(text, 0, 0);
    pen.restore();
    return true;
  }

  function setFont(how, size) {
    pen.font = `${how.face === "regular" ? "" : how.face} ${size}px ${theme.fonts}`;
    Object.assign(pen, { fillStyle: how.colour, strokeStyle: `${theme.paper}e0`, lineWidth: size * 0.26 });
  }

  function number(how, size) {
    const { centres } = data.hexes;
    const labels = scenery.numbers ?? data.hexes.labels;
    const across = pen.measureText(labels.find(Boolean) ?? "").width;
    const shrink = Math.min(1, (0.62 * view.scale) / across);
    if (size * shrink < 6) return;
    setFont(how, size * shrink);
    const look = { ...how, halo: how.halo || "plans" in data.layers };
    centres.forEach((centre, row) => {
      const [x, y] = onScreen(centre[0], centre[1]);
      const rise = theme.numberRise * view.scale;
      if (!labels[row] || !isSeen(x, y - rise)) return;
      // The foot of a close-up's hex may be cut off.
      (scenery.numbers ? [-rise] : [-rise, rise]).some((down) => write(look, labels[row], x, y + down, across * shrink, size * shrink));
    });
  }

  for (const [x, y, radius] of marks) {
    const [px, py] = onScreen(x, y);
    if (!isSeen(px, py)) continue;
    for (const cell of cellsOf(px, py, radius * view.scale, radius * view.scale)) taken[cell] = MARK;
  }
  Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
  for (const how of scenery.capitals) {
    const size = Math.min(how.size * view.scale, 44);
    if (size < 8 || hidden.has(how.layer) || hidden.has("names")) continue;
    setFont(how, size);
    for (const [text, east, south, angle] of how.letters) {
      const [x, y] = onScreen(east, south);
      const across = pen.measureText(text).width;
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      const middle = [x + (across * cos) / 2 + 0.33 * size * sin, y + (across * sin) / 2 - 0.33 * size * cos];
      if (isSeen(x, y)) write(how, text, middle[0], middle[1], across, size, angle, NOTHING);
    }
  }
  const written = [];
  const ranked = Object.values(data.lettering).flat().sort((a, b) => b.rank - a.rank);
  for (const how of ranked) {
    const part = how.place === "top" ? "numbers" : "names";
    if (how.from_hex_mm > hexMm || hidden.has(how.layer) || hidden.has(part)) continue;
    const size = how.size_pt * PX_PER_PT * growthAt(hexMm, theme.usualHexMm, theme.textGrowth);
    setFont(how, size);
    if (how.place === "top") number(how, size);
    for (const [text, east, south, extent, angle] of how.spots) {
      const [x, y] = onScreen(east, south);
      if (!isSeen(x, y)) continue;
      const across = pen.measureText(text).width;
      if (how.place === "beside") {
        const gap = extent * markPx * 0.44 + CELL_PX;
        const fitsAround = (stoppedBy) => SIDES.some(([right, down]) => {
          const middle = x + right * (gap + across / 2);
          const fits = middle > across / 2 && middle < width - across / 2;
          return fits && write(how, text, middle, y + down * (gap + size / 2) * (right ? 0.55 : 1), across, size, 0, stoppedBy);
        });
        if (!fitsAround(MARK) && how.rank >= theme.foremost) fitsAround(NAME);
      } else if (extent && extent * view.scale < across * 0.9) {
        continue;
      } else if (how.place === "within") {
        // In a wide area, a name may move a few lines to find room.
        const lines = [0, 1, -1, 2, -2, 3, -3, 4, -4].filter((line) => Math.abs(line) * size * 10 <= extent * view.scale);
        lines.some((line) => write(how, text, x, y + line * size, across, size));
      } else if (!written.some((old) => old.text === text && Math.hypot(old.x - x, old.y - y) < REPEAT_PX)) {
        const lift = size * 0.85;
        if (write(how, text, x + Math.sin(angle) * lift, y - Math.cos(angle) * lift, across, size, angle)) {
          written.push({ text, x, y });
        }
      }
    }
  }
}
