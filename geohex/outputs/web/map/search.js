// The search box.
/** @import {Place} from "./types.js" */
import { element, fill } from "./dom.js";

const MOST_FOUND = 8;
const PLAIN = { ø: "o", æ: "ae", œ: "oe", ð: "d", đ: "d", þ: "th", ł: "l", ı: "i", ß: "ss", ς: "σ" };
const GENERIC = /^(hex|river|lake|mount|mt) | river$/;

/** Return a name without case, accents or punctuation, as `core/names.py` does. @param {string} text */
export function fold(text) {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]|['’‘ʻʼ`.]/g, "")
    .replace(/[øæœðđþłıßς]/g, (letter) => PLAIN[letter])
    .replace(/[\s\-–_/|,()]+/g, " ")
    .trim()
    .replace(/^the /, "")
    .replace(/(^| )st /g, "$1saint ");
}

/** @param {Place[]} places @param {string[]} labels */
function indexOf(places, labels) {
  /** @type {Place[]} */
  const hexes = labels.map((label, row) => [label, "hex", row]);
  return [...places, ...hexes].map(([name, kind, row, others = ""]) => ({ name, kind, row, others, folded: fold(name) }));
}

/** Return the best matches: whole names, then beginnings, then any part. @param {ReturnType<typeof indexOf>} index @param {string} text */
function matches(index, text) {
  const wanted = fold(text);
  const bare = wanted.replace(GENERIC, "");
  const words = bare.split(" ");
  const closeness = ({ folded, others, kind }) => {
    if (folded === wanted || (folded === bare && wanted.includes(kind))) return 6;
    if (others.includes(`|${wanted}|`)) return 5;
    if (folded === bare) return 4;
    if (folded.startsWith(bare)) return 3;
    if (words.every((word) => folded.includes(word))) return 2;
    return Number(wanted.length > 3 && others.includes(`|${wanted}`));
  };
  const scored = wanted ? index.map((item) => ({ item, score: closeness(item) })).filter(({ score }) => score) : [];
  return scored.sort((a, b) => b.score - a.score).slice(0, MOST_FOUND).map(({ item }) => item);
}

/**
 * @param {() => Place[] | Promise<Place[]>} places The same array, for as long as the map is the same.
 * @param {() => string[]} labels
 * @param {(row: number) => void} choose
 */
export function searchBox(places, labels, choose) {
  const label = "Place, hex number or note";
  const input = element("input", {
    id: "search", type: "search", placeholder: label, autocomplete: "off",
    role: "combobox", "aria-label": label, "aria-controls": "found", "aria-expanded": false,
  });
  const list = element("div", { id: "found", role: "listbox", "aria-label": "Found" });
  const indexes = new WeakMap();
  /** @type {HTMLElement[]} */
  let options = [];
  let active = 0;

  function activate(number) {
    active = number;
    options.forEach((option, n) => option.setAttribute("aria-selected", String(n === active)));
    input.setAttribute("aria-activedescendant", options[active]?.id ?? "");
    input.setAttribute("aria-expanded", String(options.length > 0));
  }

  function close() {
    options = [];
    fill(list);
    activate(0);
  }

  async function search() {
    const all = await places();
    if (!indexes.has(all)) indexes.set(all, indexOf(all, labels()));
    options = matches(indexes.get(all), input.value).map(({ name, kind, row }, n) => {
      const onclick = () => {
        close();
        input.blur();
        choose(row);
      };
      const about = element("small", {}, kind === "hex" ? kind : `${kind}, ${labels()[row]}`);
      return element("div", { id: `found-${n}`, role: "option", onclick }, element("bdi", {}, name), about);
    });
    fill(list, ...options, !options.length && fold(input.value) && "Not on this map.");
    activate(0);
  }

  input.oninput = search;
  input.onfocus = () => places();
  input.onkeydown = async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    if (!options.length) await search();
    else if (step) activate((active + step + options.length) % options.length);
    if (!step) options[active]?.click();
  };
  return { element: element("div", { id: "find", role: "search" }, input, list), close };
}
