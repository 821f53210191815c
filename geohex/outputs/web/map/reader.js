// A map with its search, menu and key: all of the web atlas, and the middle of the app.
// The address holds what is shown, as in #0712&style=Elevation&hide=roads,grid.
/** @import {Key, MapData, Place} from "./types.js" */
import { element, fill, signButton } from "./dom.js";
import { keyText } from "./key.js";
import { controls, legend } from "./legend.js";
import { Picture } from "./picture.js";
import { searchBox } from "./search.js";
import { MapView } from "./view.js";

const READING_SCALE = 84;
const NOTICE_MS = 7000;

/**
 * @typedef {object} Source
 * @property {(row: number) => Key | Promise<Key>} keyOf
 * @property {() => Place[] | Promise<Place[]>} places
 * @property {(row: number, key: any) => Node} [actions] What goes under a key's title.
 * @property {(key: any, sentence: string, heading: string) => Node[]} [beside] What follows one of its sentences.
 */

export class Reader {
  chosen = -1;
  /** While there is one, it takes the taps that would choose a hex. @type {((row: number, at: number[]) => void) | null} */
  tool = null;
  #title = element("h1", { dir: "auto" });
  #key = element("aside", { id: "key", className: "card", "aria-live": "polite", hidden: true });
  #menu = element("aside", { id: "layers", className: "card", hidden: true });
  #legend = element("div", { id: "legend" });
  #notice = element("div", { id: "notice", className: "card", role: "status" });
  #menuButton = signButton("show-layers", "☰", "Layers and legend", () => this.#showMenu(Boolean(this.#menu.hidden)));
  #noticeDue = 0;
  #asked = 0;

  /** @param {HTMLElement} root @param {MapData} data @param {Source} source */
  constructor(root, data, source) {
    this.root = root;
    this.source = source;
    const map = (this.map = new MapView(new Picture(data)));
    this.search = searchBox(source.places, () => this.data.hexes.labels, (row) => this.choose(row, true));
    this.header = element("header", { className: "card" }, this.#title, this.search.element);
    const buttons = [
      this.#menuButton,
      signButton("in", "+", "Zoom in", () => map.move(0, 0, 1.6)),
      signButton("out", "−", "Zoom out", () => map.move(0, 0, 1 / 1.6)),
      signButton("whole", "⌂", "Show the whole map", () => map.showWhole()),
    ];
    const left = element("div", { id: "left" }, this.header, this.#key);
    root.classList.add("reader");
    fill(root, map.element, left, element("nav", { "aria-label": "Map" }, ...buttons), map.scaleBar, this.#menu, this.#notice);
    this.#showMenu(false);
    map.overlays.set("chosen", (sheet) => {
      if (this.chosen >= 0) sheet.highlight(map.picture.hexes([this.chosen]).path, data.theme.chosen);
    });
    map.onTap = (row, at) => {
      this.search.close();
      if (!this.#menu.hidden) this.#showMenu(false);
      else if (this.tool) this.tool(row, at);
      else this.choose(row);
    };
    addEventListener("click", (event) => {
      const label = event.target instanceof HTMLElement && event.target.dataset.hex;
      if (!label || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.choose(map.picture.rowOf.get(label) ?? -1, true);
    });
    addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      this.search.close();
      if (this.#menu.hidden) this.choose(-1);
      else this.#showMenu(false);
    });
    addEventListener("popstate", () => this.#followAddress());
  }

  get data() {
    return this.map.picture.data;
  }

  /** @param {import("./types.js").View} [view] In place of the whole map. */
  async start(view) {
    await this.map.picture.loaded();
    this.map.view = view || this.map.whole;
    this.#entitle();
    await this.#followAddress();
    document.body.dataset.ready = "";
  }

  /** Show the map again after its data has changed, or show other data in its place. */
  async refresh(data = this.data) {
    const { map } = this;
    const label = this.data.hexes.labels[this.chosen];
    const wasWhole = map.view.scale === map.whole.scale && data !== this.data;
    const picture = data === this.data ? map.picture : new Picture(data);
    await picture.loaded();
    // Other data may have another corner, so a hex that both have is kept where it was.
    const shared = this.data.hexes.labels.findIndex((old) => picture.rowOf.has(old));
    if (shared >= 0) {
      const [x, y] = map.pixelOf(shared);
      const [east, south] = data.hexes.centres[picture.rowOf.get(this.data.hexes.labels[shared]) ?? 0];
      Object.assign(map.view, { x: x - east * map.view.scale, y: y - south * map.view.scale });
    }
    map.picture = picture;
    if (shared < 0 || wasWhole) map.view = map.whole;
    if (!(map.look.style in data.styles)) map.look.style = data.style;
    this.chosen = picture.rowOf.get(label) ?? -1;
    this.#entitle();
    this.#showMenu(!this.#menu.hidden);
    map.repaint();
    this.#showKey(true);
  }

  /** Open a hex's key, or with -1 close it. The map moves if asked to, or if the key hides the hex. @param {number} row */
  async choose(row, centred = false) {
    const isNew = row !== this.chosen;
    this.chosen = row;
    if (isNew) history.pushState(null, "", this.#address());
    this.#showMenu(false);
    this.map.paintOverlays();
    await this.#showKey(!isNew);
    if (row >= 0 && row === this.chosen) this.keepInSight(row, centred);
  }

  /** Move the map if a hex is hidden or, if it is to be `centred`, in any case. @param {number} row */
  keepInSight(row, centred = false) {
    const { map } = this;
    const corner = this.root.getBoundingClientRect();
    const [header, key] = [this.header, this.#key].map((part) => part.getBoundingClientRect());
    const [width, height] = map.size;
    const isSheet = key.width >= width - 1;
    const left = key.width && !isSheet ? key.right - corner.left : 0;
    const [top, bottom] = [left ? 0 : header.bottom - corner.top, isSheet ? key.top - corner.top : height];
    const [x, y] = map.pixelOf(row);
    const room = Math.min(map.view.scale * 0.6, (bottom - top) / 2.5);
    if (centred || x < left + room || x > width - 56 - room || y < top + room || y > bottom - room) {
      const scale = centred ? Math.max(map.view.scale, READING_SCALE) : map.view.scale;
      map.bring(row, [(left + width) / 2, (top + bottom) / 2], scale);
    }
  }

  /** Put a point of the map, on a hex or not, in the middle of the window, with no key over it. @param {number[]} point */
  async showPoint([east, south]) {
    await this.choose(-1);
    const { map } = this;
    const [[width, height], scale] = [map.size, Math.max(map.view.scale, READING_SCALE)];
    map.view = { scale, x: width / 2 - east * scale, y: height / 2 - south * scale };
    map.paint();
  }

  /** Say something for a while. @param {string} text */
  tell(text, isFault = false) {
    this.#notice.textContent = text;
    this.#notice.classList.toggle("fault", isFault);
    clearTimeout(this.#noticeDue);
    this.#noticeDue = setTimeout(() => fill(this.#notice), NOTICE_MS + text.length * 30);
  }

  #entitle() {
    document.title = this.#title.textContent = this.data.title;
  }

  /** @param {boolean} keepsPlace */
  async #showKey(keepsPlace) {
    const [row, asked] = [this.chosen, ++this.#asked];
    const key = row < 0 ? null : await this.source.keyOf(row);
    if (asked !== this.#asked) return;
    this.#key.hidden = !key;
    if (!key) return;
    const [label, scrolled] = [this.data.hexes.labels[row], keepsPlace ? this.#key.scrollTop : 0];
    fill(
      this.#key,
      signButton("close", "×", "Close the key", () => this.choose(-1)),
      !this.data.isPlan && element("a", { id: "link", href: `#${label}`, title: "A link to this hex", "data-hex": label }, `Hex ${label}`),
      element("h2", { id: "key-title", dir: "auto" }, key.title),
      this.source.actions?.(row, key),
      ...keyText(key, this.map.picture.rowOf, (...line) => this.source.beside?.(key, ...line) ?? []),
    );
    this.#key.scrollTop = scrolled;
  }

  /** @param {boolean} isOpen */
  #showMenu(isOpen) {
    this.#menu.hidden = !isOpen;
    this.#menuButton.setAttribute("aria-expanded", String(isOpen));
    if (!isOpen) return;
    const changed = () => {
      history.replaceState(null, "", this.#address());
      fill(this.#legend, ...legend(this.map));
      this.map.repaint();
    };
    const close = signButton("close-layers", "×", "Close the menu", () => {
      this.#showMenu(false);
      this.#menuButton.focus();
    });
    fill(this.#legend, ...legend(this.map));
    fill(this.#menu, close, ...controls(this.map, changed), this.#legend, element("p", {}, this.data.credits));
  }

  #address() {
    const { style, hidden } = this.map.look;
    const hash = [
      this.data.hexes.labels[this.chosen] ?? "",
      style === this.data.style ? "" : `&style=${encodeURIComponent(style)}`,
      hidden.size ? `&hide=${[...hidden]}` : "",
    ].join("");
    return location.href.split("#")[0] + (hash && `#${hash}`);
  }

  async #followAddress() {
    const { map, data } = this;
    const asked = new URLSearchParams(`hex=${location.hash.slice(1)}`);
    const [label, style, hide] = ["hex", "style", "hide"].map((name) => asked.get(name) ?? "");
    map.look.style = Object.hasOwn(data.styles, style) ? style : data.style;
    map.look.hidden = new Set(hide.split(",").filter(Boolean));
    this.chosen = map.picture.rowOf.get(label) ?? -1;
    if (label && this.chosen < 0) this.tell(`There is no hex ${label} on this map.`, true);
    this.#showMenu(!this.#menu.hidden);
    map.repaint();
    await this.#showKey(false);
    if (this.chosen >= 0) this.keepInSight(this.chosen, true);
  }
}
