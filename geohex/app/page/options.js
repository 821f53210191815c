// The fields of a build, made from the one declaration of its options in `model/options.py`.
import { choice, field, number } from "./forms.js";
import { element } from "./map/dom.js";
import { Fault, upload } from "./server.js";

/**
 * @typedef {{name: string, group: string, label: string, help: string, kind: string, default: any, repeats: boolean,
 *   choices: Record<string, string> | null, endings: string[] | null, words: string[]}} Option
 */

const WORDS = { generate: "Invented", none: "None" };
const COLUMN = "Their columns, as rain:mean, one for each file";

/** @param {Option} option @param {string[][]} atlases Files and their titles. @returns {HTMLElement} */
export function fieldOf({ name, label, help, kind, choices, endings, words, default: usual }, atlases) {
  if (endings) {
    const files = field(label, name, { type: "file", multiple: true, accept: endings.join(), hint: endings.join(" ") });
    const instead = words.length > 0 && choice(`${label}, with no file`, `${name}:word`, [["", "As on record"], ...words.map((word) => [word, WORDS[word]])]);
    return element("div", {}, files, instead, name === "layer" && field(COLUMN, "layer:columns", { placeholder: "Named after the files", hint: help.replace(/.*(HOW is[^:]*).*/, "As NAME:HOW:FIELD. $1.") }));
  }
  if (kind === "flag") return field(label, name, { type: "checkbox", hint: help });
  if (kind === "atlas") return choice(label, name, [["", "None"], ...atlases]);
  if (choices) return choice(label, name, Object.entries(choices).map(([value, text], n) => [n ? value : "", text]));
  const hint = help.replace(/ (Default|Repeatable).*/, "");
  return ["number", "whole"].includes(kind) ? number(label, name, null, { hint, placeholder: usual ?? "" }) : field(label, name, { hint });
}

/** Return the fields of some options, folded away by group. @param {Option[]} options @param {string[][]} atlases */
export function folded(options, atlases) {
  const groups = [...new Set(options.map(({ group }) => group))].map((group) => {
    const fields = options.filter((option) => option.group === group).map((option) => fieldOf(option, atlases));
    return element("details", {}, element("summary", {}, group), element("div", { className: "fields" }, ...fields));
  });
  return element("details", { className: "more" }, element("summary", {}, "More options"), ...groups);
}

/** Return a form's values as options. A box that is not ticked is left out. @param {Record<string, any>} values */
export const given = (values) => Object.fromEntries(Object.entries(values).filter(([name, value]) => value !== false && !name.includes(":")));

/**
 * Upload a form's files, and return its options with their names.
 * @param {HTMLFormElement} form @param {Record<string, any>} values @param {number} mostBytes
 * @param {string[]} sent Each name is added, as soon as its file is there.
 */
export async function withUploads(form, values, mostBytes, sent) {
  const order = given(values);
  for (const { name, files } of /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[type=file]"))) {
    const names = values[`${name}:word`] ? [values[`${name}:word`]] : [];
    const columns = values[`${name}:columns`]?.split(",") ?? [];
    if (columns.length > (files?.length ?? 0)) throw new Fault("Choose a file for each column.", name);
    for (const [n, file] of [...(files ?? [])].entries()) {
      const kept = await upload(file, mostBytes, name);
      sent.push(kept);
      names.push(name === "layer" ? `${columns[n]?.trim() || file.name.split(".")[0].toLowerCase().replace(/\W+/g, "_")}=${kept}` : kept);
    }
    if (names.length) order[name] = names;
  }
  if (order.enrich) order.enrich = order.enrich.split(/[, ]+/).filter(Boolean);
  return order;
}
