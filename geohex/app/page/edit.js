// The tools of editing. Each change goes straight into the file.
/** @import {Table} from "./table.js" */
/** @import {Spot} from "./pointing.js" */
import { button, choice, clearFaults, field, form, hint, number, paragraph, plain, row, tabs } from "./forms.js";
import { element, fill } from "./map/dom.js";
import { placeForms } from "./places.js";
import { spotOf } from "./pointing.js";
import { Fault, runJob } from "./server.js";

const SWEEPING = "Click hexes, or drag over them. To move the map, hold Shift or use two fingers.";
const OLD = "Another version of geohex made this atlas. An edit changes only what it touches. To bring in newer data, and roads to a new town, rebuild it.";

/** The hexes that a tool has been pointed at, shown on the map. */
class Picked {
  /** Growing the map renumbers its rows, and never its hexes. @type {string[]} */
  labels = [];

  /** @param {Table} table @param {{isJoined?: boolean, sweeps?: boolean}} how */
  constructor(table, { isJoined = false, sweeps = false }) {
    this.table = table;
    this.isJoined = isJoined;
    this.element = element("p", { className: "picked", role: "status" });
    const { reader } = table;
    reader.tool = (hex) => this.set(this.rows.includes(hex) ? this.rows.filter((old) => old !== hex) : [...this.rows, hex]);
    reader.map.onSweep = sweeps ? (hex) => this.rows.includes(hex) || this.set([...this.rows, hex]) : null;
    this.set([]);
  }

  get rows() {
    return this.labels.flatMap((label) => this.table.reader.map.picture.rowOf.get(label) ?? []);
  }

  /** @param {number[]} rows */
  set(rows) {
    this.labels = rows.filter((hex) => hex >= 0).map((hex) => this.table.labelOf(hex));
    const count = this.rows.length;
    fill(this.element, count ? `${count} ${count === 1 ? "hex" : "hexes"} chosen ` : "No hex chosen", count > 0 && button("Clear", () => this.set([])));
    this.table.overlay("tool", (sheet) => {
      const { hexes, theme } = sheet.picture.data;
      const { path } = sheet.picture.hexes(this.rows);
      sheet.fill(path, theme.chosen, 0.25);
      sheet.highlight(path, theme.chosen, 0.4);
      if (this.isJoined && count) sheet.highlight(new Path2D(`M${this.rows.map((hex) => hexes.centres[hex])}`), theme.chosen);
    });
  }

  /** Do something to the hexes, and then let them go. @param {string} action @param {(labels: string[]) => object} options */
  async apply(action, options, least = 1) {
    if (this.rows.length < least) throw new Fault(`First click ${least > 1 ? "both ends" : "some hexes"} on the map.`);
    await this.table.do(action, options(this.labels));
    this.set([]);
  }
}

/** @param {Table} table */
function roads(table) {
  const picked = new Picked(table, { isJoined: true });
  const lay = (remove) => () => picked.apply("road", (through) => ({ through, remove }), 2);
  const help = hint("Click its two ends in turn, with any hexes to go by between them. It finds the easiest ground.");
  return [help, form([picked.element], { "Draw the road": lay(false), "Remove the road": lay(true) })];
}

/** @param {Table} table */
function terrain(table) {
  const picked = new Picked(table, { sweeps: true });
  const { vegetation, ...waters } = table.state.paints;
  const [first, ...others] = Object.entries({ vegetation, ...waters }).map(([name, values]) => choice(plain(name), name, [["", "As it is"], ...values]));
  const parts = [first, number("Height, in feet", "elev_ft", null, { placeholder: "As it is" }), element("details", {}, element("summary", {}, "Rivers and shores"), ...others)];
  const paint = (values) => {
    if (!Object.keys(values).length) throw new Fault("Choose what to paint.", "vegetation");
    return picked.apply("hex", (hexes) => ({ hexes, ...values }));
  };
  const clear = () => picked.apply("hex", (hexes) => ({ hexes, clear: true }));
  return [hint(SWEEPING), form([...parts, picked.element], { Paint: paint, "Take my paint off": clear })];
}

/** @param {Table} table */
function realms(table) {
  const picked = new Picked(table, { sweeps: true });
  const suggestions = table.state.realms;
  const more = [field("Capital", "capital"), field("Overlord", "overlord", { suggestions }), field("New name", "rename")];
  const parts = [
    field("Realm", "name", { suggestions, hint: "One of the map's, or a new name." }),
    element("details", {}, element("summary", {}, "Capital, overlord and name"), ...more),
    picked.element,
  ];
  const give = (values) => {
    if (!values.name) throw new Fault("Name the realm.", "name");
    return picked.apply("realm", (hexes) => ({ hexes, ...values }), Number(Object.keys(values).length === 1));
  };
  const take = ({ name }) => picked.apply("realm", (hexes) => ({ hexes, name, remove: true }));
  return [hint(SWEEPING), form(parts, { "Give to the realm": give, "Take from it": take }, "name")];
}

/** @param {Table} table */
function whole(table) {
  const rebuild = async (title, grow) => {
    const made = await runJob(title, `${table.path}/grow`, { grow });
    await table.catchUp();
    if (made && grow) table.reader.map.showWhole();
  };
  const enlarge = ({ grow }) => {
    if (!grow) throw new Fault("Give the miles to grow by.", "grow");
    return rebuild("Growing the map", grow);
  };
  const growing = { "Grow the map": enlarge, "Only rebuild": () => rebuild("Rebuilding", 0) };
  return [
    form([field("Title", "title", { value: table.reader.data.title })], { "Change the title": (values) => table.do("title", values) }),
    element("h3", {}, "More land"),
    form([number("Grow, in miles all round", "grow", 60, { hint: "Your hexes and edits stay as they are." })], growing),
  ];
}

/** @param {Table} table @param {number} hex */
async function notes(table, hex) {
  const [where, { note, title }] = [table.labelOf(hex), await table.keyOf(hex)];
  const write = (values) => table.do("mark", { where, note: values.note, old_note: note });
  const made = form([paragraph("Note", "note", note, "The players never see it.")], { "Write the note": write });
  return [element("div", { "data-draft": `note ${where}` }, table.state.plan && element("h2", {}, title), made)];
}

/** @param {Table} table */
export function editor(table) {
  const [body, warning] = [element("div", { tabIndex: -1 }), element("p", { className: "picked", hidden: true }, OLD)];
  const onMany = { Roads: roads, Terrain: terrain, Realms: realms, Map: whole };
  const onOne = { Places: placeForms, Notes: notes };
  const names = table.state.closeUp ? ["Notes"] : ["Places", "Roads", "Terrain", "Realms", "Notes", "Map"];
  let [tool, asked] = [names[0], 0];
  /** @type {{label: string, at: Spot | null} | null} */
  let spot = null;
  /** The forms that were typed in and not sent, by their `data-draft`. @type {Map<string, HTMLElement>} */
  const drafts = new Map();
  let shown = "";

  async function showSpot() {
    const [mine, hex] = [++asked, table.reader.map.picture.rowOf.get(spot?.label ?? "") ?? -1];
    table.reader.tool = pointAt;
    table.overlay("tool", hex < 0 ? null : (sheet) => sheet.highlight(sheet.picture.hexes([hex]).path, sheet.picture.data.theme.chosen));
    if (hex < 0) return fill(body, hint(tool === "Notes" ? `Click ${table.state.plan ? "a room or a building" : "a hex"} to write a note on it.` : "Click where a place should go, or on a hex to change its places."));
    const [subject, heading] = [`${tool} ${spot?.label}`, !table.state.plan && row(element("h2", {}, `Hex ${spot?.label}`))];
    // Nothing must be typed into the last hex's form while this one's is fetched.
    if (subject !== shown) {
      fill(body, heading);
      for (const draft of drafts.values()) clearFaults(draft);
    }
    shown = subject;
    const wasSent = body.querySelector("[aria-busy]");
    const parts = await onOne[tool](table, hex, () => spot?.at ?? spot?.label, ([label]) => show({ label, at: null }));
    if (mine !== asked) return;
    const focused = body.contains(document.activeElement) && document.activeElement;
    // A form that has been opened and not sent stays open through a change from elsewhere.
    const opened = !wasSent && body.querySelector("details[open]")?.getAttribute("data-draft");
    for (const part of parts) {
      part.oninput = () => drafts.set(part.dataset.draft, part);
      if (opened && part.dataset.draft === opened) part.setAttribute("open", "");
    }
    fill(body, heading, ...parts.map((part) => drafts.get(part.dataset.draft) ?? part));
    if (focused instanceof HTMLElement) (focused.isConnected ? focused : body).focus({ preventScroll: true });
  }

  function changed() {
    warning.hidden = !table.state.isOld;
    for (const [name, draft] of drafts) if (draft.querySelector("[aria-busy]")) drafts.delete(name);
    // What is being typed is not swept away by a change from elsewhere.
    const typing = document.activeElement?.matches("#panel form:not([aria-busy]) :is(input, textarea)");
    if (tool in onOne && !typing) table.telling(showSpot());
  }

  /** @param {typeof spot} pointed */
  function show(pointed) {
    spot = pointed;
    return table.telling(showSpot());
  }

  /** @param {number} hex @param {number[]} at */
  function pointAt(hex, at) {
    if (hex >= 0) show({ label: table.labelOf(hex), at: spotOf(table, hex, at) });
  }

  const tools = tabs("Tools", names, (name) => {
    [tool, shown] = [name, ""];
    warning.hidden = !table.state.isOld;
    asked++;
    table.reader.tool = table.reader.map.onSweep = null;
    table.overlay("tool", null);
    if (name in onOne) table.telling(showSpot());
    else fill(body, ...onMany[name](table));
  });
  return {
    element: element("div", {}, tools.element, warning, body),
    open: () => tools.choose(tool),
    changed,
    /** @param {string} name @param {number} hex */
    openAt(name, hex) {
      spot = { label: table.labelOf(hex), at: null };
      tools.choose(name);
    },
  };
}
