// Laying out a hex's key.
/** @import {Book, Key} from "./types.js" */
import { element } from "./dom.js";

/** @param {Book} book @param {number} row @returns {Key} */
export function keyFrom({ keys, sentences }, row) {
  const [title, ...sections] = keys[row];
  return {
    title: sentences[title],
    sections: sections.map(([heading, ...lines]) => [sentences[heading], lines.map((line) => sentences[line])]),
  };
}

/**
 * Return a sentence in parts, with a link for each hex number and each of the names.
 * @param {string} sentence
 * @param {Map<string, number>} rowOf
 * @param {{name: string, label: string}[]} names
 */
export function withLinks(sentence, rowOf, names = []) {
  const labelOf = new Map(names.map(({ name, label }) => [name, label]));
  const literals = [...labelOf.keys()].sort((a, b) => b.length - a.length).map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const any = [...literals, String.raw`(?<=\b[Hh]ex )[\-\w.]*\w`].join("|");
  return sentence.split(new RegExp(String.raw`(?<![\p{L}\d])(${any})(?![\p{L}\d])`, "u")).map((part, index) => {
    const label = labelOf.get(part) ?? part;
    return index % 2 && rowOf.has(label) ? element("a", { href: `#${label}`, "data-hex": label }, part) : part;
  });
}

/** @param {Key} key @param {Map<string, number>} rowOf */
export function keyText({ sections, links }, rowOf) {
  const lines = sections.flatMap(([heading, sentences]) => [
    element("dt", {}, heading),
    ...sentences.map((sentence) => element("dd", {}, ...withLinks(sentence, rowOf, links))),
  ]);
  return element("dl", { id: "key-text" }, ...lines);
}
