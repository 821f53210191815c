// Laying out a hex's key.
/** @import {Book, Key} from "./types.js" */
import { element } from "./dom.js";

/** The words that a sentence is found by, in each tab: a name, a good, or else what comes before a colon. */
const LEADS = { People: /^[^:,]{1,60}(?=[:,])/, Market: /^.{1,60}?(?= at )/, other: /^[^:,.]{1,30}:/ };
const SECRET_HEADINGS = ["Secret", "Hidden"];
/** The tab that was last chosen. It stays open from hex to hex. */
let wanted = "";

/** @param {Book} book @param {number} row @returns {Key} */
export function keyFrom({ keys, sentences }, row) {
  const [title, links, ...sections] = keys[row];
  return {
    title: sentences[title],
    sections: sections.map(([tab, heading, ...lines]) => [sentences[tab], sentences[heading], lines.map((line) => sentences[line])]),
    links: links.map(([name, label]) => ({ name: sentences[name], label })),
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

/**
 * Return a key's tabs, and under them its sentences.
 * @param {Key} key
 * @param {Map<string, number>} rowOf
 * @param {(sentence: string, heading: string) => Node[]} beside What follows a sentence.
 */
export function keyText({ sections, links }, rowOf, beside) {
  function line(tab, heading, sentence) {
    const [first, ...rest] = withLinks(sentence, rowOf, links);
    const [lead] = (typeof first === "string" && !sentence.startsWith(" ") && (LEADS[tab] ?? LEADS.other).exec(first)) || [""];
    const parts = [lead && element("strong", {}, lead), String(first).slice(lead.length), ...rest, ...beside(sentence, heading)];
    return element("dd", { className: sentence.startsWith(" ") ? "aside" : "" }, ...parts);
  }
  const tabs = [...new Set(sections.map(([tab]) => tab))];
  const blocks = sections.map(([tab, heading, sentences]) => {
    const properties = { "data-tab": tab, className: SECRET_HEADINGS.includes(heading) ? "secret" : "" };
    return element("div", properties, element("dt", {}, heading), ...sentences.map((sentence) => line(tab, heading, sentence)));
  });
  const buttons = tabs.map((tab) => element("button", { type: "button", role: "tab", onclick: () => show((wanted = tab)) }, tab));
  function show(tab) {
    for (const each of buttons) each.ariaSelected = String(each.textContent === tab);
    for (const each of blocks) each.hidden = each.dataset.tab !== tab;
  }
  show(tabs.includes(wanted) ? wanted : tabs[0]);
  return [tabs.length > 1 && element("div", { id: "key-tabs", role: "tablist" }, ...buttons), element("dl", { id: "key-text" }, ...blocks)];
}
