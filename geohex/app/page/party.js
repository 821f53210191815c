// A party's state, and the forms that place and change one.
/** @import {Table} from "./table.js" */
import { choice, field, form, hint, number, row, tick } from "./forms.js";
import { element } from "./map/dom.js";
import { nextClick } from "./pointing.js";
import { Fault } from "./server.js";

const DATE = { placeholder: "1 May 1300" };

/** @param {any} party */
export function stateOf({ name, today, season, whereabouts, label, thinks_label, sky, supplies, purse, goods, fatigue }) {
  const link = (text, hex) => element("a", { href: `#${hex}`, "data-hex": hex }, text);
  const stores = supplies ? { "Days of food": supplies.food, "Days of water": supplies.water, ...(supplies.fodder && { "Days of fodder": supplies.fodder }) } : {};
  const tiles = Object.entries({ ...stores, Fatigue: fatigue }).map(([words, amount]) => {
    const className = words.startsWith("Days") && amount < 1 ? "short" : "";
    return element("div", { className }, element("strong", {}, amount.toLocaleString("en", { maximumFractionDigits: 1 })), words);
  });
  const money = supplies && (purse ?? `Money for ${Math.round(supplies.money).toLocaleString("en")} days' food`);
  const owned = [money, ...Object.entries(goods).map(([good, count]) => `${good.replaceAll("_", " ")} × ${count}`)];
  return [
    element("h2", { dir: "auto" }, name),
    element("p", { id: "today" }, `${today}, in ${season}. They are `, link(whereabouts, label), "."),
    thinks_label && element("p", { className: "short" }, "Astray: they think that they are in ", link(`hex ${thinks_label}`, thinks_label), "."),
    sky && element("p", { id: "sky" }, sky.text),
    element("div", { id: "supplies" }, ...tiles),
    element("p", { id: "owned" }, owned.filter(Boolean).join(" · ")),
  ];
}

/** @param {Table} table @param {() => void} placed */
export function newParty(table, placed) {
  const where = field("Where", "at", { placeholder: "Click a hex, or name a town" });
  const input = /** @type {HTMLInputElement} */ (where.querySelector("input"));
  table.reader.tool = (hex) => {
    input.value = table.labelOf(hex) ?? "";
    table.overlay("tool", hex < 0 ? null : (sheet) => sheet.highlight(sheet.picture.hexes([hex]).path, sheet.picture.data.theme.chosen));
  };
  async function place(values) {
    if (!values.at) throw new Fault("Click a hex on the map.", "at");
    await table.do("new_party", values);
    table.chooseParty(table.state.parties[0].name);
    placed();
  }
  const parts = [where, field("Name", "name", { placeholder: "The party" }), row(field("Date", "date", DATE), number("People", "people", 5))];
  return [element("h2", {}, "Put the party down"), hint("Click the hex where they begin."), form(parts, { "Put them here": place }, "at")];
}

/** @param {Table} table @param {any} party */
export function changeParty(table, { name, today: date, options, supplies }) {
  const { people, pack_animals, evasive, map } = options;
  const was = { rename: name, date, navigator: `d${options.navigator}`, people, pack_animals, evasive, map, ...supplies };
  const parts = [
    field("Name", "rename", { value: name }),
    row(field("Date", "date", { ...DATE, value: date }), number("People", "people", people)),
    supplies && row(number("Food, in days", "food", was.food), number("Water, in days", "water", was.water)),
    supplies && row(number("Fodder, in days", "fodder", was.fodder), number("Money, in days' food", "money", was.money)),
    choice("Navigator's die", "navigator", [...new Set(["d4", "d6", "d8", "d10", "d12", was.navigator])].map((die) => [die, die]), was.navigator),
    tick("They have pack animals", "pack_animals", pack_animals),
    tick("They have a map", "map", map),
    tick("They avoid being seen", "evasive", evasive),
  ];
  const actions = {
    Change: (values) => table.do("party", { name, ...Object.fromEntries(Object.entries(values).filter(([option, value]) => value !== was[option])) }),
    Move: () => nextClick(table, "Click where they should be.", ([at]) => table.do("party", { name, at })),
    Remove: () => table.do("party", { name, remove: true }),
  };
  return form(parts, actions);
}
