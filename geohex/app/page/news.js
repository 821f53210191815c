// What a place has heard by the party's day.
/** @import {Table} from "./table.js" */
import { field, form, hint } from "./forms.js";
import { element, fill } from "./map/dom.js";

/** @param {any} item */
function told({ date, label, text, is_true }) {
  const where = element("a", { href: `#${label}`, "data-hex": label }, `hex ${label}`);
  return element("p", {}, element("small", {}, `${date} · `, where, !is_true && element("b", { className: "short" }, " · false")), text);
}

/** @param {Table} table @param {any} party */
export async function news(table, party) {
  const list = element("div", { id: "news" });
  async function hear(values) {
    const { place, since, news: items } = await table.ask("news", { party: party.name, ...values });
    fill(list, hint(`${items.length ? "Heard" : "Nothing is heard"} at ${place} since ${since}.`), ...items.reverse().map(told));
  }
  await hear({});
  const parts = [field("Heard at", "where", { placeholder: "Here" }), field("Since", "since", { placeholder: "60 days ago" })];
  return [element("div", { id: "news-form" }, form(parts, { Ask: hear })), list];
}
