// An open atlas: its map and its state, kept up with the file.
/** @import {MapData, Place} from "./map/types.js" */
/** @import {Sheet} from "./map/paint.js" */
import { applyChange } from "./changes.js";
import { deedButtons } from "./deeds.js";
import { worded } from "./forms.js";
import { stroke } from "./map/paint.js";
import { Reader } from "./map/reader.js";
import { ask, Fault } from "./server.js";

const FOG_OPACITY = 0.4;
const POLL_MS = 1000;

/** @param {string} text It names columns. */
const inPlainWords = (text) => text.replace(/elev_ft (-?\d+)/, "$1 ft high").replaceAll("_", " ");

/** @param {Sheet} sheet @param {number[]} revealed */
function drawFog(sheet, revealed) {
  const { picture } = sheet;
  const [unseen, seen] = [new Path2D(picture.outline), picture.hexes(revealed).path];
  unseen.addPath(seen);
  sheet.fill(unseen, picture.data.theme.fog, FOG_OPACITY);
  sheet.within(unseen, () => stroke(sheet.pen, seen, { colour: picture.data.theme.ink, width_mm: 1, opacity: 1 }, sheet.mm));
}

/** Mark where each lost party believes that it is. @param {Sheet} sheet @param {any[]} parties */
function drawBeliefs(sheet, parties) {
  const { picture, pen, view, ratio } = sheet;
  const { chosen, paper, fonts } = picture.data.theme;
  for (const { name, thinks_label } of parties.filter((party) => party.thinks_label)) {
    const row = picture.rowOf.get(thinks_label) ?? 0;
    const [x, y] = picture.data.hexes.centres[row];
    stroke(pen, picture.hexes([row]).path, { colour: chosen, width_mm: 0.8, opacity: 1, dash_mm: [1.5, 1.5] }, sheet.mm);
    pen.save();
    pen.setTransform(ratio, 0, 0, ratio, (view.x + x * view.scale) * ratio, (view.y + y * view.scale) * ratio);
    Object.assign(pen, { font: `italic bold 13px ${fonts}`, textAlign: "center", lineWidth: 4, strokeStyle: paper, fillStyle: chosen, globalAlpha: 1 });
    pen.setLineDash([]);
    for (const paint of ["strokeText", "fillText"]) pen[paint](`${name}?`, 0, 4);
    pen.restore();
  }
}

export class Table {
  /** Called after the file has changed. @type {Set<() => unknown>} */
  listeners = new Set();
  /** @type {Promise<Place[]> | null} */
  #places = null;
  /** @type {Promise<unknown>} */
  #catchingUp = Promise.resolve();
  #version;
  #working = 0;
  #partyName = "";

  /**
   * @param {string} path Of the atlas's routes.
   * @param {{version: number, data: MapData, state: any}} news
   * @param {HTMLElement} root
   * @param {(row: number, key: any) => Node} actions
   */
  constructor(path, { version, data, state }, root, actions) {
    this.path = path;
    this.state = state;
    this.#version = version;
    const keyOf = (row) => this.keyOf(row).catch((fault) => ({ title: worded(fault.message), sections: [] }));
    this.reader = new Reader(root, data, { keyOf, places: () => this.places(), actions, beside: (key, sentence) => deedButtons(this, key, sentence) });
    this.reader.map.overlays.set("beliefs", (sheet) => drawBeliefs(sheet, this.state.parties));
    this.#keepParty(sessionStorage.getItem(`party ${path}`));
  }

  /** The party that is being played, on whose day the keys are. Only the game master changes which. */
  get party() {
    return this.state.parties.find(({ name }) => name === this.#partyName);
  }

  /** @param {string} name */
  chooseParty(name) {
    this.#keepParty(name);
    return this.reader.choose(this.reader.chosen);
  }

  /** Take the first of these that is a party's name, or else any party. @param {...(string | null)} wanted */
  #keepParty(...wanted) {
    const names = this.state.parties.map(({ name }) => name);
    this.#partyName = wanted.find((name) => names.includes(name)) ?? names[0] ?? "";
    sessionStorage.setItem(`party ${this.path}`, this.#partyName);
  }

  /** @param {number} row */
  labelOf(row) {
    return this.reader.data.hexes.labels[row];
  }

  /** @param {number} row */
  keyOf(row) {
    const whose = this.party ? `?party=${encodeURIComponent(this.party.name)}` : "";
    return ask(`${this.path}/keys/${encodeURIComponent(this.labelOf(row))}${whose}`);
  }

  places() {
    return (this.#places ??= ask(`${this.path}/places`).catch(() => {
      this.#places = null;
      return [];
    }));
  }

  /** Ask something that changes nothing. @param {string} question @param {object} options */
  ask(question, options) {
    return this.#atWork(() => ask(`${this.path}/do/${question}`, options));
  }

  /** Change the file, show the result, and say what was done. @param {string} action @param {object} options */
  do(action, options) {
    return this.#atWork(async () => {
      const { done = "", notes = [] } = await ask(`${this.path}/do/${action}`, options);
      await this.catchUp();
      this.reader.tell(`${/^(\w+: )?Painted /.test(done) ? inPlainWords(done) : done} ${worded(notes.join(" "))}`.trim());
    });
  }

  /** Tell of a mistake that has no form to stand in. @param {Promise<unknown>} work */
  async telling(work) {
    try {
      await work;
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      this.reader.tell(worded(error.message), true);
    }
  }

  /** Draw something over the map, or with null stop. @param {string} name @param {((sheet: Sheet) => void) | null} draw */
  overlay(name, draw) {
    const { map } = this.reader;
    if (draw) map.overlays.set(name, draw);
    else map.overlays.delete(name);
    map.paintOverlays();
  }

  /** Veil what the players have not seen, or stop. @param {boolean} isOn */
  showFog(isOn) {
    const { map } = this.reader;
    if (isOn === Boolean(map.veil)) return;
    map.veil = isOn ? (sheet) => drawFog(sheet, this.state.revealed) : null;
    map.repaint();
  }

  /** Fetch what has changed. One fetch follows another, since a change must be applied just once. */
  catchUp() {
    const fetchNews = () => this.#fetchNews();
    return (this.#catchingUp = this.#catchingUp.then(fetchNews, fetchNews));
  }

  async watch() {
    for (;;) {
      if (!this.#working) await this.telling(this.catchUp());
      await new Promise((resume) => setTimeout(resume, POLL_MS));
    }
  }

  async #fetchNews() {
    const { version, data, changes = [], state } = await ask(`${this.path}/news?version=${this.#version}`);
    if (!state) return;
    this.#version = version;
    this.#places = null;
    const before = this.state.parties.map(({ name }) => name);
    this.state = state;
    this.#keepParty(this.#partyName, ...state.parties.map(({ name }) => name).filter((name) => !before.includes(name)));
    for (const change of changes) applyChange(this.reader.data, change);
    await this.reader.refresh(data);
    if (state.fault) this.reader.tell(worded(state.fault), true);
    for (const listener of this.listeners) listener();
  }

  /** @template T @param {() => Promise<T>} work */
  async #atWork(work) {
    document.body.classList.toggle("working", ++this.#working > 0);
    try {
      return await work();
    } finally {
      document.body.classList.toggle("working", --this.#working > 0);
    }
  }
}
