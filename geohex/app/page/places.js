// The forms that add a place to a hex, and change, move or remove those in it.
/** @import {Table} from "./table.js" */
/** @import {Spot} from "./pointing.js" */
import { field, form, number, paragraph, row, tick } from "./forms.js";
import { element } from "./map/dom.js";
import { nextClick } from "./pointing.js";
import { Fault } from "./server.js";

const wordOf = ({ kind, subkind }) => subkind ?? kind.replace("authority", "hamlet");

/** @param {Table} table @param {string} nameOption @param {Record<string, any>} values */
function fields(table, nameOption, values) {
  return [
    field("Name", nameOption, { value: values[nameOption] ?? "" }),
    row(
      field("Kind", "kind", { value: values.kind ?? "", placeholder: "village, inn, ruin…", suggestions: table.state.kinds }),
      number("People", "population", values.population),
    ),
    paragraph("What its key says", "text", values.text, "The players never see it."),
    tick("Hidden from the players", "secret", values.secret),
  ];
}

/** @param {Table} table @param {string} label @param {any} place @param {(spot: Spot) => unknown} moved */
function changing(table, label, place, moved) {
  const was = { rename: place.name, kind: wordOf(place), population: place.population, text: place.text ?? "", secret: Boolean(place.is_secret) };
  const name = `${place.name}, ${label}, ${was.kind}`; // It may have namesakes.
  const actions = {
    Change(values) {
      const changes = Object.entries({ text: "", ...values }).filter(([option, value]) => value !== was[option]);
      if (!changes.length) throw new Fault("Nothing here is different yet.");
      return table.do("old_place", { name, ...Object.fromEntries(changes) });
    },
    Move: () => nextClick(table, `Click where ${place.name} should go.`, (at) => table.do("old_place", { name, at }).then(() => moved(at))),
    Remove: () => table.do("old_place", { name, remove: true }),
  };
  const summary = element("summary", {}, element("bdi", {}, place.name), element("small", {}, ` ${was.kind}`));
  return element("details", { name: "place", "data-draft": name }, summary, form(fields(table, "rename", was), actions));
}

/**
 * @param {Table} table
 * @param {number} hex
 * @param {() => Spot | string} where The very spot that was last pointed at, or else its hex.
 * @param {(spot: Spot) => unknown} moved
 */
export async function placeForms(table, hex, where, moved) {
  const [label, { places }] = [table.labelOf(hex), await table.keyOf(hex)];
  async function add(values) {
    if (!values.name) throw new Fault("Give it a name.", "name");
    await table.do("new_place", { ...values, secret: values.secret || null, at: where() });
  }
  // A new place's form follows the clicks, so it may be filled in before its spot is settled.
  const adding = element("div", { "data-draft": "new place" }, form(fields(table, "name", {}), { "Add the place": add }));
  return [...places.map((place) => changing(table, label, place, moved)), element("h3", {}, "A new place here"), adding];
}
