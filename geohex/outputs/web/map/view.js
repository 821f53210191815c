// Panning and zooming. While the view moves, the last picture slides over one of the whole map;
// it is painted afresh when the view rests, so moving costs the same for any number of hexes.
/** @import {View} from "./types.js" */
/** @import {Picture} from "./picture.js" */
/** @import {Look} from "./paint.js" */
import { clamp, element } from "./dom.js";
import { letter } from "./lettering.js";
import { paintMap, Sheet } from "./paint.js";

const MOST_SCALE = 420;
const REST_MS = 70;
const TAP_PX = 8;
/** @type {Record<string, [number, number, number?]>} */
const KEYS = {
  ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60],
  "+": [0, 0, 1.5], "=": [0, 0, 1.5], "-": [0, 0, 1 / 1.5],
};

export class MapView {
  /** @type {View} */
  view = { x: 0, y: 0, scale: 1 };
  /** @type {Look} */
  look = { style: "", hidden: new Set() };
  /** What is drawn over the map, by name. @type {Map<string, (sheet: Sheet) => void>} */
  overlays = new Map();
  /** What is drawn over the land and under its names. @type {((sheet: Sheet) => void) | null} */
  veil = null;
  /** Called with the row that was pointed at, or -1, and the point. @type {(row: number, at: number[]) => void} */
  onTap = () => {};
  /** While there is one, dragging calls it and does not pan. @type {((row: number) => void) | null} */
  onSweep = null;
  overview = element("canvas", { id: "overview" });
  scaleBar = element("div", { id: "scale" });
  #detail = element("canvas", { id: "detail" });
  #overlay = element("canvas", { id: "overlay" });
  /** @type {Map<HTMLCanvasElement, View>} */
  #painted = new Map();
  /** @type {Map<number, number[]>} */
  #pointers = new Map();
  #dragged = 0;
  #resting = 0;
  #overviewDue = 0;

  /** @param {Picture} picture */
  constructor(picture) {
    this.picture = picture;
    const help = "Map. Arrow keys move it, plus and minus zoom, and Enter chooses the hex in the middle.";
    const properties = { id: "map", tabIndex: 0, role: "application", "aria-label": help };
    this.element = element("div", properties, this.overview, this.#detail, this.#overlay);
    this.#listen();
  }

  get size() {
    return [this.element.clientWidth, this.element.clientHeight];
  }

  /** @returns {View} */
  get whole() {
    const [[width, height], [across, down]] = [this.size, this.picture.data.size];
    const scale = clamp(Math.min((width - 24) / across, (height - 130) / down), 0.1, MOST_SCALE / 2);
    return { scale, x: (width - across * scale) / 2, y: (height + 90 - down * scale) / 2 };
  }

  /** Return where the middle of a hex is, in pixels from the map's corner. @param {number} row */
  pixelOf(row) {
    const [x, y] = this.picture.data.hexes.centres[row];
    return [this.view.x + x * this.view.scale, this.view.y + y * this.view.scale];
  }

  /** Put a hex at a pixel. @param {number} row @param {number[]} pixel */
  bring(row, [right, down], scale = this.view.scale) {
    const [x, y] = this.picture.data.hexes.centres[row];
    this.view = { scale, x: right - x * scale, y: down - y * scale };
    this.paint();
  }

  showWhole() {
    this.view = this.whole;
    this.paint();
  }

  /** Paint what is in view now, and the picture of the whole map soon. */
  repaint() {
    this.paint();
    clearTimeout(this.#overviewDue);
    this.#overviewDue = setTimeout(() => this.paintOverview(), 400);
  }

  paintOverview() {
    const { size } = this.picture.data;
    const view = { x: 0, y: 0, scale: Math.min(1600 / Math.max(...size), 60) };
    const sheet = new Sheet(this.overview, this.picture, view, size.map((hexes) => hexes * view.scale), 1);
    paintMap(sheet, this.look);
    this.veil?.(sheet);
    this.#painted.set(this.overview, view);
    this.#slide();
  }

  paint() {
    clearTimeout(this.#resting);
    const sheet = this.#sheet(this.#detail);
    paintMap(sheet, this.look);
    this.veil?.(sheet);
    letter(sheet, this.look);
    this.paintOverlays();
    const milesPerPx = this.picture.data.hexMiles / this.view.scale;
    const inFeet = milesPerPx * 140 < 1;
    const perPx = milesPerPx * (inFeet ? 5280 : 1);
    const power = 10 ** Math.floor(Math.log10(perPx * 140));
    const length = [5, 2].map((n) => n * power).find((n) => n <= perPx * 140) ?? power;
    this.scaleBar.style.width = `${length / perPx}px`;
    this.scaleBar.textContent = `${length.toLocaleString("en")} ${inFeet ? "ft" : length === 1 ? "mile" : "miles"}`;
  }

  paintOverlays() {
    const sheet = this.#sheet(this.#overlay);
    for (const draw of this.overlays.values()) draw(sheet);
    this.#slide();
  }

  /** Pan by some pixels, and zoom about a pixel. @param {number} right @param {number} down */
  move(right, down, zoom = 1, [x, y] = this.size.map((px) => px / 2)) {
    const { view, size: [width, height] } = this;
    const [across, tall] = this.picture.data.size;
    const scale = clamp(view.scale * zoom, Math.min(this.whole.scale * 0.7, view.scale), MOST_SCALE);
    const change = scale / view.scale;
    view.x = clamp(x + (view.x - x) * change + right, 60 - across * scale, width - 60);
    view.y = clamp(y + (view.y - y) * change + down, 60 - tall * scale, height - 60);
    view.scale = scale;
    this.#slide();
    clearTimeout(this.#resting);
    this.#resting = setTimeout(() => this.paint(), REST_MS * (this.#pointers.size ? 3 : 1));
  }

  /** @param {HTMLCanvasElement} canvas */
  #sheet(canvas) {
    this.#painted.set(canvas, { ...this.view });
    return new Sheet(canvas, this.picture, this.view, this.size, Math.min(devicePixelRatio, 2.5));
  }

  #slide() {
    const { view } = this;
    for (const [canvas, old] of this.#painted) {
      const zoom = view.scale / old.scale;
      canvas.style.transform = `translate(${view.x - old.x * zoom}px, ${view.y - old.y * zoom}px) scale(${zoom})`;
    }
  }

  /** @param {MouseEvent} event */
  #pixel({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /** @param {number[]} pixel @returns {[number, number[]]} */
  #under([right, down]) {
    const [x, y] = [(right - this.view.x) / this.view.scale, (down - this.view.y) / this.view.scale];
    return [this.picture.rowAt(x, y), [x, y]];
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const old = this.#pointers.get(event.pointerId);
    if (!old) return;
    const [x, y] = this.#pixel(event);
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    this.#pointers.set(event.pointerId, [x, y]);
    this.#dragged += Math.hypot(x - old[0], y - old[1]);
    if (other) {
      const apart = (from) => Math.max(Math.hypot(from[0] - other[0], from[1] - other[1]), 1);
      const middle = [(old[0] + other[0]) / 2, (old[1] + other[1]) / 2];
      this.move((x - old[0]) / 2, (y - old[1]) / 2, apart([x, y]) / apart(old), middle);
    } else if (!this.onSweep || event.shiftKey || this.#dragged === Infinity) {
      this.move(x - old[0], y - old[1]);
    } else if (this.#dragged >= TAP_PX) {
      for (const pixel of [old, [x, y]]) this.onSweep(this.#under(pixel)[0]);
    }
  }

  #listen() {
    const map = this.element;
    map.onpointerdown = (event) => {
      if (event.button) return;
      map.setPointerCapture(event.pointerId);
      this.#dragged = this.#pointers.size ? Infinity : 0;
      this.#pointers.set(event.pointerId, this.#pixel(event));
    };
    map.onpointermove = (event) => this.#drag(event);
    map.onpointerup = map.onpointercancel = (event) => this.#pointers.delete(event.pointerId);
    map.onclick = (event) => {
      if (this.#dragged < TAP_PX) this.onTap(...this.#under(this.#pixel(event)));
    };
    map.onwheel = (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 5 : 1);
      this.move(0, 0, Math.exp(-clamp(pixels, -300, 300) / 400), this.#pixel(event));
    };
    map.onkeydown = ({ key, shiftKey }) => {
      const [right, down, zoom] = KEYS[key] ?? [];
      const share = shiftKey ? 0.2 : 1;
      if (key in KEYS) this.move(right * share, down * share, zoom);
      if (key === "Enter") this.onTap(...this.#under(this.size.map((px) => px / 2)));
    };
    let before = [0, 0];
    new ResizeObserver(() => {
      const [width, height] = this.size;
      if (before[0] && width) this.move((width - before[0]) / 2, (height - before[1]) / 2);
      before = this.size;
    }).observe(map);
  }
}
