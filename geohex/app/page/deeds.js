// The buttons in a key that record what the table has done to a person, a trouble, a site or a realm.
/** @import {Table} from "./table.js" */
import { button, choice, field, form, paragraph } from "./forms.js";
import { element } from "./map/dom.js";
import { Fault } from "./server.js";

/** Ask in a window, which closes once one of the actions has worked. @param {string} title @param {Node[]} parts @param {Record<string, (values: any) => unknown>} actions */
function asking(title, parts, actions) {
  const dialog = element("dialog", { className: "card", onclose: () => dialog.remove(), onkeydown: (event) => event.stopPropagation() });
  const closing = Object.entries({ ...actions, Cancel: (values) => values }).map(([words, act]) => [words, async (values) => {
    await act(values);
    dialog.close();
  }]);
  dialog.append(element("h2", { dir: "auto" }, title), form(parts, Object.fromEntries(closing)));
  document.body.append(dialog);
  dialog.showModal();
}

/** The words on each kind's button, and what it does. @type {Record<string, [string, (deed: any, edit: (kind: string, options: object) => Promise<unknown>, table: Table) => unknown]>} */
const DEEDS = {
  person: ["Edit", ({ name, text: was }, edit) => {
    const changes = ({ rename = name, text = "" }) => ({ ...(rename !== name && { rename }), ...(text !== (was ?? "") && { text }) });
    const parts = [field("Name", "rename", { value: name }), paragraph("What the key says of them", "text", was, "The players never see it.")];
    asking(name, parts, {
      Change(values) {
        if (!Object.keys(changes(values)).length) throw new Fault("Nothing here is different yet.");
        return edit("person", changes(values));
      },
      "They die": () => edit("person", { kill: true }),
    });
  }],
  trouble: ["Settle", ({ name }, edit) => {
    const parts = [paragraph("How it ended", "text", "", "If this is left empty, it ends well.")];
    asking(`The trouble at ${name}`, parts, { "Settle it": (values) => edit("trouble", { ...values, settle: true }) });
  }],
  site: ["Clear", (_, edit, table) => table.telling(edit("site", { clear: true }))],
  war: ["Go to war", ({ name }, edit, table) => {
    const foes = table.state.realms.filter((realm) => realm !== name).map((realm) => [realm, realm]);
    const start = ({ foe, ...values }) => edit("war", { ...values, realms: [name, foe], start: true });
    asking(`${name} goes to war`, [choice("Against", "foe", foes), field("The war's name", "name")], { "Start the war": start });
  }],
  peace: ["Make peace", (_, edit, table) => table.telling(edit("war", { end: true }))],
};

/** Return the buttons beside one sentence. A deed counts from the key's day. @param {Table} table @param {any} key @param {string} sentence */
export function deedButtons(table, { deeds = [], date }, sentence) {
  return deeds.filter(({ line }) => line === sentence).map((deed) => {
    const [words, begin] = DEEDS[deed.kind];
    const edit = (kind, options) => table.do(kind, { ...deed.options, ...options, date });
    return button(words, () => begin(deed, edit, table), { className: "plain deed", "aria-label": `${words}: ${deed.name}` });
  });
}
