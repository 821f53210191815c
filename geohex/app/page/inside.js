// Going into a hex, a town or a dungeon, and coming out again.
/** @import {Table} from "./table.js" */
import { button } from "./forms.js";
import { element } from "./map/dom.js";
import { addressOf, makeAndOpen } from "./server.js";

const PLANS_SHOWN = 2;

/** Return the link to the atlas that a close-up or a plan is of, if it has one. @param {Table} table */
export function wayOut({ state: { parent } }) {
  return parent && element("a", { id: "out-of", href: `${addressOf(parent.file)}#${parent.label}`, dir: "auto" }, `‹ ${parent.title}`);
}

/** Return the buttons that open a hex's close-up and the plans of its places. @param {Table} table @param {string} label @param {string[]} plans */
export function waysIn(table, label, plans = []) {
  const open = (title, place) => () => table.telling(makeAndOpen(title, `${table.path}/look-into`, { label, place }));
  const buttons = plans.map((place) => button(`Plan of ${place}`, open(`Drawing ${place}`, place)));
  const more = buttons.length > PLANS_SHOWN ? buttons.splice(1) : [];
  const unfold = button(`${more.length} more plans`, () => unfold.replaceWith(...more));
  return [button("Close-up", open(`Looking into hex ${label}`, null)), ...buttons, ...(more.length ? [unfold] : [])];
}

/** Return the button that shows the players a room or a town's plan, or hides it again. @param {Table} table @param {string} label @param {number | null} room @returns {HTMLElement | false} */
export function seenButton(table, label, room) {
  const { plan, seenRooms, revealed } = table.state;
  const isTown = plan === "town";
  if (!isTown && !room) return false;
  const marks = isTown ? revealed.map((hex) => table.labelOf(hex)) : seenRooms.filter(({ number }) => number === room).map((seen) => seen.label);
  async function toggle() {
    if (!marks.length) await table.do("mark", { where: String(room ?? label), reveal: true });
    for (const where of isTown ? marks : marks.slice(-1)) await table.do("mark", { where, hide: true });
    table.reader.tell(`The players ${marks.length ? "no longer" : "now"} see ${isTown ? "this plan" : `room ${room}`}.`);
  }
  return button(marks.length ? "Mark as not seen" : "Mark as seen", () => table.telling(toggle()));
}

/** Tint the rooms that the players have seen. @param {Table} table */
export function tintSeenRooms(table) {
  table.overlay("seen", (sheet) => {
    const { shapes, theme } = sheet.picture.data;
    for (const row of new Set(table.state.seenRooms.map((seen) => seen.row))) sheet.fill(sheet.picture.pathOf(shapes.rooms[row]), theme.chosen, 0.3);
  });
}
