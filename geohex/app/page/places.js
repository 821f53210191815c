// The forms that add a place to a hex, and change, move or remove those in it.
/** @import {Table} from "./table.js" */
import { field, form, number, paragraph, row, tick } from "./forms.js";
import { element } from "./map/dom.js";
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

/** @param {Table} table @param {string} label @param {any} place @param {(hex: number, at: number[] | null) => unknown} pointAt */
function changing(table, label, place, pointAt) {
  const { name } = place;
  const was = { rename: name, kind: wordOf(place), population: place.population, text: place.text ?? "", secret: Boolean(place.is_secret) };
  const actions = {
    Change(values) {
      const changes = Object.entries({ text: "", ...values }).filter(([option, value]) => value !== was[option]);
      if (!changes.length) throw new Fault("Nothing here is different yet.");
      return table.do("place", { name, at: label, ...Object.fromEntries(changes) });
    },
    Move() {
      table.reader.tell(`Click where ${name} should go.`);
      table.reader.tool = (hex, at) => table.telling(table.do("place", { name, at }).then(() => pointAt(hex, null)));
    },
    Remove: () => table.do("place", { name, at: label, remove: true }),
  };
  const summary = element("summary", {}, element("bdi", {}, name), element("small", {}, ` ${was.kind}`));
  return element("details", { name: "place" }, summary, form(fields(table, "rename", was), actions));
}

/**
 * @param {Table} table
 * @param {number} hex
 * @param {() => number[] | null} spot The very spot, if one was pointed at.
 * @param {(hex: number, at: number[] | null) => unknown} pointAt
 */
export async function placeForms(table, hex, spot, pointAt) {
  const [label, { places }] = [table.labelOf(hex), await table.keyOf(hex)];
  async function add(values) {
    if (!values.name) throw new Fault("Give it a name.", "name");
    await table.do("new_place", { ...values, secret: values.secret || null, at: spot() ?? label });
  }
  const adding = form(fields(table, "name", {}), { "Add the place": add });
  return [...places.map((place) => changing(table, label, place, pointAt)), element("h3", {}, "A new place here"), adding];
}
